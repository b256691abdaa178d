"""What a student typed, to numbers or tokens. Patterns only: nothing is evaluated.

Whatever could be meant in a way that these patterns do not know is left unread, never guessed.
"""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

# The type keeps how it was written: a decimal may have been rounded, a fraction was not.
Written = Decimal | Fraction

MAX_LENGTH = 300
_LOOK_ALIKES = str.maketrans("−–—‐⁄∕÷✕、", "----///×,")
_UNIT = r"(?:개|차원|칸|번째|번|통|가지|종류|토큰|회|점|층|에포크)?"
_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_NUMBER = re.compile(
    rf"(?P<top>[-+]?{_DECIMAL})"
    rf"(?:/(?P<bottom>[-+]?{_DECIMAL})|e(?P<power>[-+]?[0-9]{{1,2}}))?"
    rf"(?:(?P<percent>%|퍼센트)|{_UNIT})"
)
_THOUSANDS = r"(?<![0-9.])[1-9][0-9]{{0,2}}(?:{}[0-9]{{3}})+(?![0-9])"
_TIMES_TEN = re.compile(r"[×x*]10\^[({]?([-+]?[0-9]+)[)}]?")
_INNER_SPACE = re.compile(r"(?<=[-+/]) | (?=[/%가-힣])")
_BETWEEN_NUMBERS = re.compile(r"[ ,;×x*()\[\]{}]+")
# `(8, 2x64)` and `(1/4)(1, 3)` hold arithmetic, not more numbers.
_PRODUCT = re.compile(r"[,;].*[×x*]|[×x*].*[,;(]|[×x].*\*|\*.*[×x]|[0-9)] ?\(")
_BETWEEN_TOKENS = re.compile(r"""[ ,;+/|·→()\[\]{}<>'"`‘’“”]+""")


def tidy(typed: str) -> str:
    """Half-width, lower case, single spaces, and no closing full stop."""
    # NFKC alone would make 102 of 10² and 11/2 of 1½.
    apart = "".join(
        f" {letter}" if unicodedata.category(letter) == "No" else letter
        for letter in typed
        if unicodedata.category(letter) != "Cf"
    )
    plain = unicodedata.normalize("NFKC", apart).translate(_LOOK_ALIKES).casefold()
    return " ".join(plain.replace("`", "").split()).removesuffix(".").strip()


def number(typed: str) -> Written | None:
    """`1/2`, `0.5`, `50 %`, `5e-1`, `2,480개`."""
    if len(typed) > MAX_LENGTH:
        return None
    text = re.sub(r"^(약|≈|=)|입니다$", "", tidy(typed))
    text = _without_grouping(text, "(?: ?, ?| )")
    if re.search("[0-9] [0-9]", text):
        return None
    return _value(_TIMES_TEN.sub(r"e\1", text.replace(" ", "")).strip("()[]"))


def number_lists(typed: str) -> list[list[Written]]:
    """The readings of `(3, 3)`, `3x3` or `3 3`. In `8,128` the comma may group or separate."""
    if len(typed) > MAX_LENGTH:
        return []
    text = _INNER_SPACE.sub("", tidy(typed).removesuffix("입니다"))
    readings = []
    for version in dict.fromkeys([_without_grouping(text, ","), text]):
        if _PRODUCT.search(version):
            continue
        values = [_value(part) for part in _BETWEEN_NUMBERS.split(version) if part]
        if values and None not in values:
            readings.append([value for value in values if value is not None])
    return readings


def tokens(typed: str) -> list[str]:
    """`B-PER, O`, `['low', 'est']`, `e+s`."""
    if len(typed) > MAX_LENGTH:
        return []
    text = re.sub(" ?[-_] ?", "-", tidy(typed).replace("->", " "))
    return [token for token in _BETWEEN_TOKENS.split(re.sub("# ", "#", text)) if token]


def _without_grouping(text: str, separator: str) -> str:
    return re.sub(_THOUSANDS.format(separator), lambda found: re.sub("[, ]", "", found[0]), text)


def _value(text: str) -> Written | None:
    found = _NUMBER.fullmatch(text)
    if not found:
        return None
    power = int(found["power"] or 0) - 2 * bool(found["percent"])
    top = Decimal(f"{found['top']}e{power}")
    if not found["bottom"]:
        return top
    bottom = Fraction(Decimal(found["bottom"]))
    return Fraction(top) / bottom if bottom else None
