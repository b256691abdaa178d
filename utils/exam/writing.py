"""Numbers, tables and matrices as Markdown that also reads well in a terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import ArrayLike

# A float stands for an irrational value, which is shown rounded. The other two are exact.
Value = int | Fraction | float

PLACES = 2


def exact(value: float) -> Fraction:
    """The simple fraction that NumPy's result stands for."""
    return Fraction(float(value)).limit_denominator(10_000)


def rounded(value: Value | Decimal) -> Fraction:
    """As on paper: a half goes away from zero."""
    steps = floor(abs(Fraction(value)) * 10**PLACES + Fraction(1, 2))
    return Fraction(steps if value >= 0 else -steps, 10**PLACES)


def is_safe_to_round(value: float) -> bool:
    """Far enough from a half that a table's three-place constants round to the same answer."""
    return rounded(value - 0.001) == rounded(value + 0.001)


def show(value: Value) -> str:
    if isinstance(value, float):
        return f"{float(rounded(value)):.{PLACES}f}".replace("-", "−")
    return (f"{int(value):,}" if value == int(value) else str(value)).replace("-", "−")


def decimal(value: Value) -> str:
    """A value whose decimal ends, in full."""
    top, bottom = value.as_integer_ratio()
    return f"{Decimal(top) / bottom:f}".replace("-", "−")


def both(value: Value) -> str:
    """A fraction with its decimal: `1/4 = 0.25`, `2/3 ≈ 0.67`."""
    if isinstance(value, float) or value == int(value):
        return show(value)
    if rounded(value) == value:
        return f"{show(value)} = {decimal(value)}"
    return f"{show(value)} ≈ {show(float(rounded(value)))}"


def ratio(top: int, bottom: int) -> str:
    """`6/8 = 3/4 = 0.75`."""
    value = Fraction(top, bottom)
    return both(value) if str(value) == f"{top}/{bottom}" else f"{top}/{bottom} = {both(value)}"


def term(value: Value) -> str:
    """A number inside a sum or a product."""
    return f"({show(value)})" if value < 0 else show(value)


def added(values: Iterable[Value]) -> str:
    return " + ".join(map(term, values))


def products(left: Iterable[Value], right: Iterable[Value]) -> str:
    return " + ".join(f"{term(a)}×{term(b)}" for a, b in zip(left, right, strict=True))


def vector(values: Iterable[Value]) -> str:
    return f"({', '.join(map(show, values))})"


def code(items: Iterable[str]) -> str:
    return ", ".join(f"`{item}`" for item in items)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def stacked(lines: Iterable[str]) -> str:
    """For lines that bring their own numbers."""
    return "  \n".join(lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def matrix(name: str, rows: ArrayLike) -> str:
    cells = [[show(value) for value in row] for row in np.asarray(rows).tolist()]
    width = max(len(cell) for row in cells for cell in row)
    lines = ("  ".join(cell.rjust(width) for cell in row) for row in cells)
    return "\n".join(["```text", name, *lines, "```"])


def table(*rows: Sequence[str | Value]) -> str:
    """The first row is the header. Columns are padded to line up in a terminal."""
    cells = [[cell if isinstance(cell, str) else show(cell) for cell in row] for row in rows]
    widths = [max(3, *map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, [":".ljust(width, "-") for width in widths])
    padded = (
        (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) == "W" else 1 for letter in text)
