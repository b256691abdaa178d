"""Lesson 24: clipped precision, the brevity penalty and BLEU."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import exp, isqrt, prod

import numpy as np

from utils import metrics
from utils.exam.blanks import Number
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import (
    both,
    bullets,
    decimal,
    is_safe_to_round,
    ratio,
    show,
    table,
)

_WHOLE = 120  # every precision is a simple fraction of this


def clipped_precision(dice: Dice) -> Worked | None:
    animal, other = dice.sample(("cat", "dog", "bird", "fox"), 2)
    place, verb = dice.pick(("mat", "bed", "roof")), dice.pick(("is", "sits", "sleeps"))
    sentences = (
        f"the {animal} {verb} on the {place}",
        f"a {animal} {verb} on a {place}",
        f"there is a {animal} on the {place}",
        f"the {animal} {verb} there",
    )
    references = [sentence.split() for sentence in dice.sample(sentences, 2)]
    phrases = (f"the {animal}", f"the {place}", f"a {other}", "on the", "the", verb, animal)
    candidate = " ".join(dice.pick(phrases) for _ in range(dice.integer(3, 4))).split()
    plain = sum(word in references[0] + references[1] for word in candidate)
    found = [metrics.clipped_precision(candidate, references, n) for n in (1, 2)]
    if not 5 <= len(candidate) <= 7 or found[0][0] == plain:
        return None
    steps = [f"어느 한 참조에라도 있는 단어를 모두 세면 {ratio(plain, len(candidate))}입니다."]
    for n, name in ((1, "유니그램"), (2, "바이그램")):
        rows = []
        for gram, count in metrics.ngrams(candidate, n).items():
            limit = max(metrics.ngrams(reference, n)[gram] for reference in references)
            rows.append((" ".join(gram), count, limit, min(count, limit)))
        steps.append(
            f"{name}마다 참조 하나에 나온 최대 횟수까지만 인정합니다.\n\n"
            + table([name, "후보에서", "참조에서 최대", "인정"], *rows)
            + f"\n\n보정된 {name} 정밀도는 {ratio(*found[n - 1])}입니다."
        )
    return Worked(
        [
            "번역 후보의 정밀도를 0과 1 사이의 값으로 구하세요. 토큰은 빈칸으로 나눕니다.",
            bullets(
                [
                    f"후보: `{' '.join(candidate)}`",
                    *(f"참조 {n}: `{' '.join(words)}`" for n, words in enumerate(references, 1)),
                ]
            ),
        ],
        [
            Number("보정하지 않은 유니그램 정밀도", Fraction(plain, len(candidate)), True),
            Number("보정된 유니그램 정밀도", Fraction(*found[0]), may_round=True),
            Number("보정된 바이그램 정밀도", Fraction(*found[1]), may_round=True),
        ],
        steps,
    )


def _exponentials(powers: list[Fraction]) -> str:
    values = (f"{exp(-power):.3f}" for power in powers)
    return table(["x", *map(decimal, powers)], ["exp(−x)", *values])


def _penalty(c: int, r: int) -> tuple[Number, str]:
    if c >= r:
        return Number("BP", 1.0, may_round=True), f"c = {c:,} ≥ r = {r:,}이므로 BP = 1입니다."
    penalty = metrics.brevity_penalty(c, r)
    return Number("BP", penalty, may_round=True), (
        f"c < r이므로 BP = exp(1 − r/c) = exp(1 − {r:,}/{c:,}) = "
        f"exp({decimal(1 - Fraction(r, c))}) ≈ {penalty:.3f}입니다."
    )


def brevity_penalty(dice: Dice) -> Worked | None:
    c = dice.pick((5, 8, 10, 16, 20))
    lengths = sorted(dice.sample([c + gap for gap in (-4, -3, -2, 1, 2, 3, 4) if c + gap > 2], 3))
    r = metrics.closest_length(["word"] * c, [["word"] * length for length in lengths])
    blank, step = _penalty(c, r)
    if not is_safe_to_round(float(blank.value)):
        return None
    gaps = [abs(length - c) for length in lengths]
    rule = "가장 가까운 둘 중 짧은 쪽은" if gaps.count(min(gaps)) > 1 else "가장 가까운 길이는"
    return Worked(
        [
            f"후보 문장의 길이는 c = {c}이고 참조 세 개의 길이는 {', '.join(map(str, lengths))}"
            "입니다. 브레버티 페널티(BP)를 구하세요. r은 c에 가장 가까운 참조의 길이이고, "
            "똑같이 가까우면 짧은 쪽입니다.",
            _exponentials([Fraction(gap, c) for gap in range(1, 5)]),
        ],
        [Number("r", r), blank],
        [f"c와의 차이는 차례로 {', '.join(map(str, gaps))}입니다. {rule} r = {r}입니다.", step],
    )


@cache
def _precisions() -> list[tuple[tuple[int, ...], int]]:
    """Falling p1 to p4 whose geometric mean is a simple fraction too, all in 120ths."""
    simple = [n for n in range(_WHOLE - 1, 0, -1) if Fraction(n, _WHOLE).denominator <= 12]
    rooted = ((four, isqrt(isqrt(prod(four)))) for four in combinations(simple, 4))
    return [(four, root) for four, root in rooted if root**4 == prod(four)]


def bleu(dice: Dice) -> Worked | None:
    matched, root = dice.pick(_precisions())
    powers = [Fraction(1, 10), Fraction(1, 5), Fraction(1, 4), Fraction(1, 2)]
    c = 1200 * dice.integer(1, 5)
    r = int(c * (1 + dice.pick([Fraction(-1, 10), *powers])))
    score = metrics.bleu_from_counts(np.array([c, r, *matched, *[_WHOLE] * 4]))
    if not is_safe_to_round(score):
        return None
    precisions, mean = [Fraction(n, _WHOLE) for n in matched], Fraction(root, _WHOLE)
    blank, step = _penalty(c, r)
    penalty = f"{float(blank.value):.3f}" if c < r else "1"
    return Worked(
        [
            f"어떤 말뭉치에서 후보의 길이의 합은 c = {c:,}, 참조의 길이의 합은 r = {r:,}이고 "
            "보정된 n-gram 정밀도는 표와 같습니다. 가중치가 모두 1/4인 BLEU-4를 "
            "0과 1 사이의 값으로 구하세요.",
            table(["n", 1, 2, 3, 4], ["정밀도", *precisions]),
            _exponentials(powers),
        ],
        [
            Number("네 정밀도의 기하 평균", mean, may_round=True),
            Number("BLEU", score, may_round=True),
        ],
        [
            f"정밀도의 곱은 {' × '.join(map(show, precisions))} = {show(mean**4)} = "
            f"({show(mean)})⁴이므로 기하 평균은 {both(mean)}입니다.",
            step,
            f"BLEU = BP × 기하 평균 = {penalty} × {show(mean)} ≈ {show(score)}입니다.",
        ],
    )


KINDS = (
    Kind("clipped-precision", "24", "보정된 n-gram 정밀도", clipped_precision),
    Kind("brevity-penalty", "24", "브레버티 페널티", brevity_penalty),
    Kind("bleu", "24", "BLEU", bleu),
)
