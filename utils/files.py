"""Writing a file so that nobody ever sees half of it."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH_PATTERN = f".{'[0-9a-f]' * 32}.part*"
_ABANDONED_SECONDS = 24 * 60 * 60


@contextmanager
def replacing(path: Path, suffix: str = "") -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    `suffix` ends its name, for a library that chooses the format by that.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path.parent)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part{suffix}")
    try:
        yield scratch
        # Or a power cut could leave the new name on the disk without the new content.
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """Scratch files of killed processes. A recent one may be another kernel's, still in use."""
    for scratch in folder.glob(_SCRATCH_PATTERN):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                scratch.unlink()
