"""Results that are slow to compute and safe to throw away."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from utils import settings
from utils.files import replacing

Result = TypeVar("Result")


def cached(compute: Callable[[], Result], *key: object) -> Result:
    """Return `compute()`, from disk if it ran before with this key and its module is unchanged."""
    digest = hashlib.sha256(Path(inspect.getfile(compute)).read_bytes())
    digest.update(repr(key).encode())
    path = settings.cache_folder() / "computed" / f"{digest.hexdigest()[:32]}.pickle"
    with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
        return pickle.loads(path.read_bytes())
    result = compute()
    # A full or read-only disk should cost only time.
    with suppress(OSError), replacing(path) as scratch:
        scratch.write_bytes(pickle.dumps(result))
    return result
