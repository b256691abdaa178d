"""Where an export goes. It replaces only what an earlier export wrote and nobody has changed."""

from hashlib import sha256
from pathlib import Path

from utils.errors import CourseError
from utils.files import replacing

# One line of sha256 and path for each file that we wrote into a folder.
LEDGER = ".dlnlp-export"


def _seal(body: bytes) -> bytes:
    return f"<!-- dlnlp {sha256(body).hexdigest()} -->".encode()


SEAL_LENGTH = len(_seal(b""))


class OutFile:
    """A file that ends in the checksum of the rest, by which we know it again."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._require_replaceable()

    def write(self, body: bytes) -> None:
        self._require_replaceable()
        with replacing(self.path) as scratch:
            scratch.write_bytes(body + _seal(body))

    def _require_replaceable(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_file():
            raise CourseError(f"파일이 아닙니다: {self.path}\n만들 파일의 이름까지 적어 주세요.")
        if self.path.stat().st_size and not self._is_sealed():
            raise _not_ours(self.path)

    def _is_sealed(self) -> bool:
        with self.path.open("rb") as file:
            # The end first, so that a large file of the user's is not read in.
            file.seek(max(0, self.path.stat().st_size - SEAL_LENGTH))
            seal = file.read()
        return seal.startswith(b"<!-- dlnlp ") and seal == _seal(
            self.path.read_bytes()[:-SEAL_LENGTH]
        )


class OutFolder:
    """A new or empty folder, or an earlier export, to which the user may have added files."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.exists() and not self.path.is_dir():
            raise CourseError(f"폴더가 아니라 파일입니다: {self.path}\n다른 이름을 골라 주세요.")
        # Hidden entries do not count: a clone for publishing has its .git.
        if not (self.path / LEDGER).exists() and any(self.path.glob("[!.]*")):
            raise CourseError(
                f"다른 파일이 든 폴더에는 내보내지 않습니다: {self.path}\n"
                "새 폴더나 빈 폴더를 골라 주세요."
            )

    def write(self, files: dict[str, bytes]) -> None:
        """Write contents by relative path, and remove what only an earlier export had."""
        ledger = self.path / LEDGER
        earlier = set(ledger.read_text("utf-8").splitlines()) if ledger.exists() else set()
        ours = {name for line in earlier if self._is_intact(name := line[65:], earlier)}
        for path in (self.path / name for name in files.keys() - ours):
            if path.exists() or any(folder.is_file() for folder in path.parents):
                raise _not_ours(path)
        present = {_entry(name, content) for name, content in files.items()}
        # Both versions are on record meanwhile, so an interrupted export can be run again.
        self._put(LEDGER, "\n".join(sorted(earlier | present)).encode())
        for name, content in files.items():
            self._put(name, content)
        for name in ours - files.keys():
            (self.path / name).unlink()
        self._put(LEDGER, "\n".join(sorted(present)).encode())

    def _is_intact(self, name: str, entries: set[str]) -> bool:
        file = self.path / name
        is_inside = file.resolve().is_relative_to(self.path) and file.is_file()
        return is_inside and _entry(name, file.read_bytes()) in entries

    def _put(self, name: str, content: bytes) -> None:
        with replacing(self.path / name) as scratch:
            scratch.write_bytes(content)


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()} {name}"


def _not_ours(path: Path) -> CourseError:
    return CourseError(
        f"직접 만들거나 고친 파일은 덮어쓰지 않습니다: {path}\n"
        "다른 이름을 고르거나 이 파일을 옮겨 주세요."
    )
