"""One quiet kind of progress bar."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def progress_bar(items: Iterable[Any] | None = None, title: str = "", **options: Any) -> tqdm:
    """A bar that appears only if the wait is noticeable, and wipes itself at the end."""
    # On stdout, because JupyterLab paints stderr red. A log file gets no bar.
    watched = in_notebook() or sys.stdout.isatty()
    return tqdm(
        items,
        title,
        file=sys.stdout,
        disable=not watched,
        leave=False,
        delay=1,
        mininterval=0.5,
        ncols=80,
        **options,
    )
