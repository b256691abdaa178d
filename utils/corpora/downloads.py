"""The register of downloads, and fetching a file from it into the cache."""

import functools
import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path

from utils import settings
from utils.errors import CourseError
from utils.files import replacing
from utils.progress import progress_bar

TIMEOUT_SECONDS = 20


class UnreachableError(CourseError):
    """No connection could be made, as opposed to a server that answered wrongly."""


@dataclass(frozen=True)
class Download:
    folder: str
    file_name: str
    url: str
    checksum: str
    may_be_unpacked: bool = False  # an own copy may be the folder that this zip holds

    def path_in(self, root: Path) -> Path:
        return root / self.folder / self.file_name

    @property
    def remedy(self) -> str:
        place = self.path_in(settings.own_data_folder() or settings.cache_folder())
        return f"직접 받으려면 {self.url} 의 파일을 {place} 에 두세요."


@dataclass(frozen=True)
class Source:
    title: str
    credit: str
    licence: str
    files: tuple[Download, ...]
    only_full: bool = False  # no other size reads it


@functools.cache
def register() -> dict[str, Source]:
    entries = tomllib.loads((settings.DATA / "downloads.toml").read_text(encoding="utf-8"))
    sources = {}
    for corpus, entry in entries.items():
        folder = entry.pop("folder", corpus)
        files = tuple(Download(folder, name, **file) for name, file in entry.pop("files").items())
        sources[corpus] = Source(**entry, files=files)
    return sources


def fetch(download: Download) -> Path:
    """The user's own copy as it is, or else the cached file, downloaded and verified."""
    if own_folder := settings.own_data_folder():
        copy = download.path_in(own_folder)
        if copy.is_file():
            return copy
        if download.may_be_unpacked and copy.with_suffix("").is_dir():
            return copy.with_suffix("")
    path = download.path_in(settings.cache_folder())
    if not (path.is_file() and _is_intact(path, download.checksum)):
        _download(download, path)
    return path


def _is_intact(path: Path, checksum: str) -> bool:
    algorithm, expected = checksum.split(":")
    content = path.read_bytes()
    if algorithm == "git-blob":
        algorithm, content = "sha1", b"blob %d\0" % len(content) + content
    return hashlib.new(algorithm, content, usedforsecurity=False).hexdigest() == expected


def _download(download: Download, path: Path) -> None:
    import pooch
    import requests

    def explained(cause: str) -> str:
        return f"{download.file_name} 파일을 내려받지 못했습니다. {cause}\n{download.remedy}"

    try:
        with (
            replacing(path) as scratch,
            progress_bar(title=download.file_name, total=1, unit="B", unit_scale=True) as bar,
        ):
            downloader = pooch.HTTPDownloader(bar, chunk_size=2**16, timeout=TIMEOUT_SECONDS)
            downloader(download.url, scratch, None)
            if not _is_intact(scratch, download.checksum):
                cause = "받은 내용이 원본과 다릅니다. 와이파이 로그인 화면이 아닌지 확인하세요."
                raise CourseError(explained(cause))
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "?")
        raise CourseError(explained(f"서버가 요청을 거절했습니다(HTTP {status}).")) from None
    except requests.exceptions.SSLError:
        cause = "서버의 인증서를 믿을 수 없습니다. 와이파이 로그인 화면이 아닌지 확인하세요."
        raise CourseError(explained(cause)) from None
    except requests.RequestException as error:
        # A stall in mid-file is a ConnectionError too, but one that names no request.
        if isinstance(error, requests.ConnectionError | requests.Timeout) and error.request:
            raise UnreachableError(explained("인터넷에 연결할 수 없습니다.")) from None
        raise CourseError(explained("받는 도중에 끊겼습니다. 다시 실행해 보세요.")) from None
    except OSError as error:
        cause = f"디스크에 쓸 수 없습니다({error.strerror}). DLNLP_CACHE로 다른 폴더를 정하세요."
        raise CourseError(explained(cause)) from None
