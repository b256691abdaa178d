"""Choosing between a corpus and its sample, and reading the files."""

import html
import pickle
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from utils import settings
from utils.corpora.downloads import Download, UnreachableError, fetch, register
from utils.errors import CourseError
from utils.progress import in_notebook

Content = TypeVar("Content")

_SAMPLE_NOTICE = (
    "실제 {title} 대신 연습용 샘플을 씁니다. "
    "언어 모델이 쓰고 레이블을 붙인 작은 데이터이므로, 아래 점수는 실제 성능이 아닙니다."
)
_BANNER_STYLE = (
    "border: 4px solid #c0392b; background-color: #fdecea; color: #7b241c; "
    "padding: 12px; font-size: 1.1em; font-weight: bold; white-space: pre-wrap"
)
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    OSError,
    pickle.UnpicklingError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True)
class Files:
    """The files of one corpus, and the size that they really are."""

    title: str
    size: settings.Size
    found: dict[str, tuple[Download, Path]]

    def read(self, file_name: str, parse: Callable[[Path], Content]) -> Content:
        download, path = self.found[file_name]
        try:
            return parse(path)
        except _DAMAGE as error:
            raise CourseError(
                f"파일이 손상되었거나 {self.title}의 형식이 아닙니다: {path}\n"
                f"원인: {str(error).strip()[:200]}\n"
                f"이 파일을 지우고 다시 실행하거나, {download.url} 에서 새로 받으세요."
            ) from None


def locate(corpus: str) -> Files:
    """Find or download a corpus. Offline, `laptop` goes on with the sample under a banner."""
    source, size = register()[corpus], settings.size()
    notice = _SAMPLE_NOTICE.format(title=source.title)
    if size != "sample":
        try:
            return Files(source.title, size, {f.file_name: (f, fetch(f)) for f in source.files})
        except UnreachableError:
            if size == "full":
                raise
            remedies = [download.remedy for download in source.files]
            notice = "\n".join([notice, "인터넷에 연결할 수 없기 때문입니다.", *remedies])
    show_banner(notice)
    samples = {f.file_name: (f, f.path_in(settings.SAMPLES)) for f in source.files}
    return Files(source.title, "sample", samples)


def show_banner(message: str) -> None:
    """Say something that must not be missed, in a notebook or a terminal."""
    if not in_notebook():
        print(f"[주의] {message}", file=sys.stderr)
        return
    from IPython.display import display

    page = f'<div style="{_BANNER_STYLE}">⚠ {html.escape(message)}</div>'
    display({"text/html": page, "text/plain": message}, raw=True, metadata={"dlnlp_banner": True})
