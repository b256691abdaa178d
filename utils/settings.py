"""The size, the seed, and where lessons, data and the cache lie."""

import os
from pathlib import Path
from typing import Literal, TypeVar, get_args

import platformdirs

from utils.errors import CourseError

Size = Literal["sample", "laptop", "full"]
Setting = TypeVar("Setting")
DEFAULT_SEED = 42
MAX_SEED = 2**31 - 1

_PACKAGE = Path(__file__).resolve().parent
IS_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent if IS_CHECKOUT else _PACKAGE / "bundled"
NOTEBOOKS = ROOT / "notebooks"
DATA = ROOT / "data"
SAMPLES = DATA / "samples"


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def size() -> Size:
    """How much data the lessons use, from DLNLP_SIZE."""
    chosen = _variable("DLNLP_SIZE") or "laptop"
    for known in get_args(Size):
        if chosen.lower() == known:
            return known
    raise CourseError(
        f"DLNLP_SIZE의 값 '{chosen}'은(는) 없는 크기입니다. sample, laptop, full 중에서 고르세요."
    )


def by_size(*, sample: Setting, laptop: Setting, full: Setting) -> Setting:
    """A setting that goes with the model: unlike a corpus, it never falls back to its sample."""
    return {"sample": sample, "laptop": laptop, "full": full}[size()]


def seed() -> int:
    """The seed of initialisation and batch order, from DLNLP_SEED. It never changes a split."""
    chosen = _variable("DLNLP_SEED") or str(DEFAULT_SEED)
    if not chosen.isdecimal() or int(chosen) > MAX_SEED:
        raise CourseError(
            f"DLNLP_SEED의 값 '{chosen}'은(는) 시드로 쓸 수 없습니다. "
            f"0부터 {MAX_SEED}까지의 정수로 정하세요."
        )
    return int(chosen)


def own_data_folder() -> Path | None:
    """The folder of the user's own copies of the corpora, from DLNLP_DATA."""
    chosen = _variable("DLNLP_DATA")
    if not chosen:
        return None
    folder = Path(chosen).expanduser()
    if not folder.is_dir():
        raise CourseError(
            f"DLNLP_DATA가 가리키는 폴더가 없습니다: {folder.absolute()}\n"
            "말뭉치가 든 폴더의 절대 경로로 고치거나, 자동으로 내려받도록 DLNLP_DATA를 지우세요."
        )
    return folder.resolve()


def cache_folder() -> Path:
    """Where downloads and tokenised corpora are kept, from DLNLP_CACHE."""
    chosen = _variable("DLNLP_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("dlnlp")
