"""The blanks of a problem. Each knows its key and marks what was typed into it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from utils.exam import parsing, writing
from utils.exam.writing import PLACES, Value, rounded
from utils.questions import circled


class Mark(StrEnum):
    RIGHT = "맞음"
    WRONG = "틀림"
    EMPTY = "답 없음"
    UNDECIDED = "직접 채점"  # it may be right, so the student compares it with the key


@dataclass(frozen=True)
class Blank(ABC):
    label: str
    hint: ClassVar[str]

    @abstractmethod
    def key(self) -> str:
        """The right answer, as Markdown."""

    @abstractmethod
    def is_right(self, typed: str) -> bool | None:
        """None where the program cannot tell."""

    def mark(self, typed: str) -> Mark:
        if not typed.strip():
            return Mark.EMPTY
        return {True: Mark.RIGHT, False: Mark.WRONG, None: Mark.UNDECIDED}[self.is_right(typed)]


@dataclass(frozen=True)
class Number(Blank):
    value: Value
    may_round: bool = False
    hint = "수 하나"

    def key(self) -> str:
        return (writing.both if self.may_round else writing.show)(self.value)

    def is_right(self, typed: str) -> bool | None:
        return _judge_sides(typed, self._is_side_right)

    def _is_side_right(self, typed: str) -> bool | None:
        given = parsing.number(typed)
        return None if given is None else _agrees(given, self.value, self.may_round)


@dataclass(frozen=True)
class Numbers(Blank):
    """A shape, a vector, or a row of a matrix."""

    values: Sequence[Value]
    may_round: bool = False
    hint = "수를 쉼표나 빈칸으로 나누어 차례로"

    def key(self) -> str:
        if all(isinstance(value, float) or value == int(value) for value in self.values):
            return writing.vector(self.values)
        decimals = writing.vector(float(rounded(value)) for value in self.values)
        sign = "=" if all(rounded(value) == value for value in self.values) else "≈"
        return f"{writing.vector(self.values)} {sign} {decimals}"

    def is_right(self, typed: str) -> bool | None:
        return _judge_sides(typed, self._is_side_right)

    def _is_side_right(self, typed: str) -> bool | None:
        if all(value in range(10) for value in self.values) and parsing.tidy(typed).isdecimal():
            typed = " ".join(parsing.tidy(typed))  # a mask, written as 11100
        readings = parsing.number_lists(typed)
        return any(map(self._is_key, readings)) if readings else None

    def _is_key(self, reading: list[parsing.Written]) -> bool:
        return len(reading) == len(self.values) and all(
            _agrees(given, value, self.may_round)
            for given, value in zip(reading, self.values, strict=True)
        )


@dataclass(frozen=True)
class Tokens(Blank):
    """The pieces of a word, in Latin letters."""

    tokens: Sequence[str]
    hint = "빈칸이나 쉼표로 나누어 차례로"

    def key(self) -> str:
        return f"`{' '.join(self.tokens)}`"

    def is_right(self, typed: str) -> bool | None:
        given = parsing.tokens(typed)
        if self._is_key(given):
            return True
        is_read = given and all(re.fullmatch("(##|[bi]-)?[a-z]+|0", token) for token in given)
        return False if is_read else None

    def _is_key(self, given: list[str]) -> bool:
        return given == parsing.tokens(self.key())


class Tags(Tokens):
    """Tags stay the same when run together, as in `BIO`. A zero is taken for an O."""

    def _is_key(self, given: list[str]) -> bool:
        letters = "".join(given).replace("-", "").replace("0", "o")
        return letters == "".join(self.tokens).replace("-", "").lower()


class Merge(Tokens):
    """The pair, the piece that it makes, or both: `e+s`, `es`, `e+s → es`."""

    hint = "x+y"

    def key(self) -> str:
        return f"`{'+'.join(self.tokens)}`"

    def _is_key(self, given: list[str]) -> bool:
        pair, joined = list(self.tokens), ["".join(self.tokens)]
        return given in (pair, joined, pair + joined)


@dataclass(frozen=True)
class Choice(Blank):
    options: Sequence[str]
    answer: str
    hint = "번호"

    def numbered(self) -> list[str]:
        return list(circled(self.options).values())

    def key(self) -> str:
        return self.numbered()[self.options.index(self.answer)]

    def is_right(self, typed: str) -> bool | None:
        if typed in self.numbered():
            return typed == self.key()
        place = parsing.number(typed)
        return None if place is None else place == self.options.index(self.answer) + 1


@dataclass(frozen=True)
class FreeText(Blank):
    """A short answer of the bank, whose key is prose such as `2,480개` or `정상 90통, 스팸 10통`.

    It is right if it has the key's words or numbers, but wrong only if it and the key are two
    different whole numbers: any other key may be rounded, or one wording among many.
    """

    model: str
    hint = "답"

    def key(self) -> str:
        return self.model

    def is_right(self, typed: str) -> bool | None:
        if parsing.tidy(typed) == parsing.tidy(self.model):
            return True
        readings = parsing.number_lists(self.model)
        if not readings:
            return None
        wanted, given = readings[0], parsing.number(typed)
        if wanted == [given] or wanted in parsing.number_lists(typed):
            return True
        is_whole = not re.search("[%/.약≈]|퍼센트", parsing.tidy(f"{self.model} {typed}"))
        return False if len(wanted) == 1 and given is not None and is_whole else None


@dataclass(frozen=True)
class Essay(Blank):
    model: str
    hint = "문장으로 쓰세요. 채점할 때 모범 답안과 견줍니다."

    def key(self) -> str:
        return self.model

    def is_right(self, typed: str) -> bool | None:
        return None


def _judge_sides(typed: str, judge: Callable[[str], bool | None]) -> bool | None:
    """Of `F1 = 3/4 = 0.75`, the sides that can be read count, and they must agree."""
    sides = [judge(side) for side in re.split("[=≈＝]", typed, maxsplit=4)]
    verdicts = set(sides) - {None}
    if verdicts == {False} and sides[-1] is None:
        return None
    return verdicts.pop() if len(verdicts) == 1 else None


def _agrees(given: parsing.Written, value: Value, may_round: bool) -> bool:
    if given == value or not may_round:
        return given == value
    if isinstance(given, Fraction) and not isinstance(value, float):
        return given == rounded(value)  # 5/8 is not a rounding of 17/27, however near
    is_near = abs(Fraction(given) - Fraction(value)) < Fraction(1, 2 * 10**PLACES)
    return is_near or rounded(given) == rounded(value)
