"""Attention: its weights, its masks and its sizes."""

from math import exp, log

import numpy as np

from utils import arithmetic
from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import (
    added,
    bullets,
    exact,
    is_safe_to_round,
    matrix,
    products,
    show,
    table,
    vector,
)


def dot_product(dice: Dice) -> Worked | None:
    base, query = dice.pick((2, 2, 3)), dice.integers(-1, 2, 2)
    states = np.array(dice.matrix(0, 3, 3, 2))
    dots = (states @ query).tolist()
    if not all(query) or min(dots) < 0 or base ** max(dots) > 9 or len(set(dots)) == 1:
        return None
    if not states.any(axis=0).all() or not states.any(axis=1).all():
        return None
    weights = arithmetic.softmax(log(base) * np.array(dots))
    shares, value = list(map(exact, weights)), list(map(exact, weights @ states))
    powers, rows = [base**dot for dot in dots], states.tolist()
    scores = (
        f"$h_{i + 1}$: ({products(query, row)}) × ln {base} = {dots[i]} ln {base}"
        for i, row in enumerate(rows)
    )
    weighted = " + ".join(f"{show(a)} × {vector(h)}" for a, h in zip(shares, rows, strict=True))
    return Worked(
        [
            f"디코더의 은닉 상태는 $s_t$ = ln {base} × {vector(query)}이고 인코더의 은닉 상태는 "
            "다음과 같습니다. 스케일링 없는 닷-프로덕트 어텐션을 계산하세요.",
            bullets(f"$h_{i}$ = {vector(row)}" for i, row in enumerate(rows, start=1)),
        ],
        [
            Numbers("어텐션 분포 (가중치 세 개)", shares, may_round=True),
            Numbers("어텐션 값 (컨텍스트 벡터)", value, may_round=True),
        ],
        [
            "어텐션 스코어는 $s_t$와 $h_i$의 내적입니다.\n\n" + bullets(scores),
            f"exp(k ln {base}) = ${base}^k$이므로 지수를 취하면 {vector(powers)}이고 합은 "
            f"{sum(powers)}입니다. 합으로 나누면 어텐션 분포는 {vector(shares)}입니다.",
            f"인코더의 은닉 상태를 가중합합니다. {weighted} = {vector(value)}",
        ],
    )


def scaled_dot_product(dice: Dice) -> Worked | None:
    query, keys = dice.integers(0, 2, 4), np.array(dice.matrix(0, 2, 3, 4))
    dots, hidden = (keys @ query).tolist(), dice.chance()
    if any(dot % 2 or dot > 6 for dot in dots) or dots[0] == dots[1] or query.count(0) > 1:
        return None
    scores = [dot // 2 for dot in dots]
    visible = scores[:2] if hidden else scores
    weights = arithmetic.softmax([*visible, *[-np.inf] * hidden]).tolist()
    if not all(map(is_safe_to_round, weights)):
        return None
    lines = (
        f"$k_{i + 1}$: ({products(query, row)}) / 2 = {scores[i]}"
        for i, row in enumerate(keys.tolist())
    )
    powers = [round(exp(score), 3) for score in visible]
    return Worked(
        [
            f"쿼리 $q$ = {vector(query)}에 대한 스케일드 닷-프로덕트 어텐션을 계산합니다. "
            + ("셋째 키는 `<pad>`여서 패딩 마스크로 가립니다." if hidden else "마스크는 없습니다."),
            bullets(f"$k_{i}$ = {vector(row)}" for i, row in enumerate(keys.tolist(), start=1)),
            table(["x", 0, 1, 2, 3], ["exp(x)", *(f"{exp(x):.3f}" for x in range(4))]),
        ],
        [
            Numbers(f"스케일링한 스코어 세 개{' (가리기 전)' * hidden}", scores),
            Numbers("어텐션 가중치 세 개", weights, may_round=True),
        ],
        [
            "키가 4차원이므로 내적을 $\\sqrt{d_k}$ = 2로 나눕니다.\n\n" + bullets(lines),
            "가린 키의 스코어는 절댓값이 아주 큰 음수로 바뀌어 exp 값이 0이 됩니다. "
            * hidden
            + f"exp 값의 합은 {' + '.join(f'{power:.3f}' for power in powers)} = "
            f"{sum(powers):.3f}입니다.",
            f"각 exp 값을 합으로 나누면 {vector(weights)}입니다.",
        ],
    )


def bahdanau_sizes(dice: Dice) -> Worked:
    encoder, decoder, inner = dice.sample((8, 10, 16, 20, 30, 40), 3)
    embedding, length = dice.pick((12, 25, 50)), dice.integer(5, 9)
    count = inner * (decoder + encoder + 1)
    return Worked(
        [
            "바다나우 어텐션의 스코어는 $v^\\top \\tanh(W s_{t-1} + U h_i)$이고 편향은 없습니다. "
            f"원문은 {length}단어, 인코더의 은닉 상태는 {encoder}차원, 디코더의 은닉 상태는 "
            f"{decoder}차원, tanh 안의 벡터는 {inner}차원, 디코더의 임베딩은 "
            f"{embedding}차원입니다."
        ],
        [
            Number("스코어 함수의 파라미터 수", count),
            Number("한 시점의 어텐션 가중치의 수", length),
            Number("디코더 셀의 입력 차원 (이전 은닉 상태 제외)", embedding + encoder),
        ],
        [
            f"$W$, $U$, $v$의 원소를 더하면 {inner}×{decoder} + {inner}×{encoder} + {inner} = "
            f"{count:,}개입니다.",
            f"가중치는 원문의 단어마다 하나이므로 {length}개입니다.",
            f"컨텍스트 벡터는 인코더 상태의 가중합이므로 {encoder}차원입니다. 임베딩과 연결해 "
            f"셀에 넣으므로 {embedding} + {encoder} = {embedding + encoder}차원입니다.",
        ],
    )


def multi_head(dice: Dice) -> Worked:
    heads, d_k = dice.pick(((2, 4), (2, 5), (2, 10), (4, 4), (4, 5), (4, 10), (5, 4), (5, 20)))
    d, (source, target) = heads * d_k, dice.sample(range(6, 14), 2)
    count = 4 * (d * d + d)
    return Worked(
        [
            f"$d_{{model}}$ = {d}, 헤드 {heads}개인 트랜스포머의 인코더-디코더 어텐션입니다. "
            f"원문은 {source}토큰, 디코더의 입력은 {target}토큰입니다. Q, K, V와 출력을 만드는 "
            "Dense에는 모두 편향이 있습니다. 모양에서 배치 축은 뺍니다."
        ],
        [
            Number("헤드 하나의 키의 차원", d_k),
            Numbers("헤드 하나의 스코어 행렬의 모양 (행이 쿼리)", (target, source)),
            Numbers("멀티 헤드 어텐션의 출력 모양", (target, d)),
            Number("멀티 헤드 어텐션의 파라미터 수", count),
        ],
        [
            f"$d_k$ = {d} / {heads} = {d_k}입니다.",
            "쿼리는 디코더에서, 키는 인코더에서 오므로 스코어 행렬은 "
            f"{vector((target, source))}입니다.",
            f"출력은 쿼리마다 하나이고 헤드를 연결하면 다시 {d}차원이므로 "
            f"{vector((target, d))}입니다.",
            f"모든 헤드의 것을 합치면 Q, K, V와 출력의 행렬이 각각 {d}×{d}입니다. "
            f"4 × ({d}×{d} + {d}) = {count:,}개이고 헤드의 수와는 상관없습니다.",
        ],
    )


def masks(dice: Dice) -> Worked:
    source, target = (
        [*dice.sample(range(4, 10), dice.integer(2, 4)), *[0] * dice.integer(1, 2)] for _ in "st"
    )
    target.insert(0, 2)
    size, row = len(target), dice.integer(2, len(target))
    allowed = np.tri(size, dtype=int) * (np.array(target) != 0)
    per_row, crossed = (size - allowed.sum(axis=1)).tolist(), size * source.count(0)
    return Worked(
        [
            f"트랜스포머의 인코더 입력은 {vector(source)}, 디코더 입력은 {vector(target)}이고 "
            "0은 패딩입니다. 마스크는 행이 쿼리, 열이 키이며 볼 수 있는 칸을 1, 가리는 칸을 0으로 "
            "씁니다. 패딩 마스크는 키만 가리고, 쿼리가 패딩인 행도 빼지 않고 셉니다. 디코더의 "
            "셀프 어텐션에는 룩-어헤드 마스크와 패딩 마스크를 함께 씁니다."
        ],
        [
            Numbers(f"디코더 셀프 어텐션 마스크의 위에서 {row}번째 행", allowed[row - 1].tolist()),
            Number("디코더 셀프 어텐션에서 가리는 칸의 수", sum(per_row)),
            Number("인코더-디코더 어텐션에서 가리는 칸의 수", crossed),
        ],
        [
            "각 행에서 자기보다 뒤의 열과 패딩인 열을 가립니다.\n\n"
            + matrix("디코더 셀프 어텐션의 마스크", allowed),
            f"행마다 0을 세면 {added(per_row)} = {sum(per_row)}칸입니다.",
            "인코더-디코더 어텐션에는 룩-어헤드 마스크가 없고 원문의 패딩 열만 가립니다. "
            f"{size}행 × {source.count(0)}열 = {crossed}칸입니다.",
        ],
    )


KINDS = (
    Kind("attention-weights", "26", "닷-프로덕트 어텐션", dot_product),
    Kind("bahdanau-sizes", "27", "바다나우 어텐션의 크기", bahdanau_sizes),
    Kind("scaled-attention", "28", "스케일드 닷-프로덕트 어텐션", scaled_dot_product),
    Kind("attention-parameters", "28", "멀티 헤드 어텐션의 모양과 파라미터 수", multi_head),
    Kind("masks", "29", "패딩 마스크와 룩-어헤드 마스크", masks),
)
