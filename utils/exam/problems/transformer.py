"""The Transformer's other parts: positions, normalisation, layer sizes and the learning rate."""

from fractions import Fraction
from math import cos, isqrt, sin

from utils import arithmetic
from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import added, decimal, matrix, show, table, vector

# Deviations from the mean whose standard deviation is a whole number.
_DEVIATIONS = (
    (-1, -1, 1, 1),
    (-2, -2, 2, 2),
    (-3, -3, 3, 3),
    (-7, -1, 1, 7),
    (-3, -1, 0, 1, 3),
    (-1, -1, -1, -1, 4),
    (-4, 1, 1, 1, 1),
    (-6, -2, 0, 2, 6),
)


def positional_encoding(dice: Dice) -> Worked:
    d, digit = dice.pick((8, 16, 32, 64, 128, 512)), dice.pick((1, 2, 3, 4, 5))
    scale, parities = dice.integer(0, 1), dice.shuffled((0, 1))
    position = digit * 10**scale
    encoding = arithmetic.positional_encoding(position + 1, d)[position].tolist()
    blanks, steps = [], []
    # The denominator is a power of ten at every quarter of the dimensions.
    for quarter, is_odd in zip((scale, scale + 1), parities, strict=True):
        even, name = quarter * d // 4, "cos" if is_odd else "sin"
        column, angle = even + is_odd, decimal(Fraction(position, 10**quarter))
        blanks.append(Number(f"{column}번 차원의 값", encoding[column], may_round=True))
        steps.append(
            f"{column}번은 {'홀수' if is_odd else '짝수'} 차원이므로 {name}을 쓰고 2i = {even}"
            f"입니다. 분모는 $10000^{{({even}/{d})}}$ = {10**quarter}이므로 값은 "
            f"{name}({position}/{10**quarter}) = {name} {angle} ≈ {show(encoding[column])}입니다."
        )
    angles = [Fraction(digit, 100), Fraction(digit, 10), Fraction(digit), Fraction(10 * digit)]
    return Worked(
        [
            f"$d_{{model}}$ = {d}일 때 위치 pos = {position}의 포지셔널 인코딩을 구하세요. "
            "위치와 차원은 0번부터 세고, 각의 단위는 라디안입니다.",
            "$PE(pos, 2i) = \\sin(pos / 10000^{(2i/d_{model})})$, "
            "$PE(pos, 2i+1) = \\cos(pos / 10000^{(2i/d_{model})})$",
            table(
                ["x", *map(decimal, angles)],
                ["sin x", *map(sin, angles)],
                ["cos x", *map(cos, angles)],
            ),
        ],
        blanks,
        steps,
    )


def layer_normalization(dice: Dice) -> Worked:
    deviations, mean = dice.shuffled(dice.pick(_DEVIATIONS)), dice.integer(1, 8)
    gamma, beta, place = dice.integer(2, 4), dice.pick((-2, -1, 1, 2, 3)), dice.integer(0, 1)
    row, size = [mean + deviation for deviation in deviations], len(deviations)
    rows = [dice.sample(range(10), size)]
    rows.insert(place, row)
    squares = [deviation**2 for deviation in deviations]
    variance = sum(squares) // size
    standard = [Fraction(deviation, isqrt(variance)) for deviation in deviations]
    result = [gamma * value + beta for value in standard]
    return Worked(
        [
            f"한 행이 한 단어인 행렬에 층 정규화를 적용합니다. 모든 차원에서 γ = {gamma}, "
            f"β = {show(beta)}이고 ε = 0입니다. 분산은 편차의 제곱의 평균입니다. "
            f"{('첫째', '둘째')[place]} 단어에 대해 답하세요.",
            matrix("입력", rows),
        ],
        [Number("평균", mean), Number("분산", variance), Numbers("출력", result, may_round=True)],
        [
            f"층 정규화는 한 단어의 벡터 안에서 계산합니다. 평균은 ({added(row)}) / {size} = "
            f"{mean}입니다.",
            f"편차는 {vector(deviations)}이므로 분산은 ({added(squares)}) / {size} = {variance}, "
            f"표준편차는 {isqrt(variance)}입니다.",
            f"편차를 표준편차로 나누면 {vector(standard)}입니다.",
            f"이어서 γ를 곱하고 β를 더하면 {vector(result)}입니다.",
        ],
    )


def encoder_parameters(dice: Dice) -> Worked:
    d, heads, layers = dice.pick((4, 6, 8, 10, 20, 30)), 2, dice.pick((2, 3, 4, 6))
    d_ff = d * dice.pick((2, 3, 4, 5))
    attention, forward, norms = 4 * (d * d + d), 2 * d * d_ff + d_ff + d, 4 * d
    layer = attention + forward + norms
    return Worked(
        [
            f"$d_{{model}}$ = {d}, $d_{{ff}}$ = {d_ff}, 헤드 {heads}개인 트랜스포머 인코더 층을 "
            f"{layers}개 쌓습니다. 모든 Dense에 편향이 있고 층 정규화마다 γ와 β가 있습니다. "
            "임베딩은 세지 않습니다."
        ],
        [
            Number("포지션-와이즈 FFNN 하나의 파라미터 수", forward),
            Number("인코더 층 하나의 파라미터 수", layer),
            Number("쌓은 층 전체의 파라미터 수", layers * layer),
        ],
        [
            f"FFNN은 Dense 둘입니다. ({d}×{d_ff} + {d_ff}) + ({d_ff}×{d} + {d}) = {forward:,}",
            f"어텐션은 Q, K, V와 출력의 Dense 넷입니다. 4 × ({d}×{d} + {d}) = {attention:,}",
            f"층 정규화는 서브층마다 하나씩 둘이고, 각각 γ와 β가 {d}개씩입니다. "
            f"2 × 2 × {d} = {norms}",
            f"한 층은 {added((forward, attention, norms))} = {layer:,}개입니다. 층끼리 가중치를 "
            f"함께 쓰지 않으므로 전체는 {layers} × {layer:,} = {layers * layer:,}개입니다.",
        ],
    )


def learning_rate(dice: Dice) -> Worked:
    d_root, warm_root = dice.pick((4, 8, 10, 16, 20)), dice.pick((10, 20, 40, 50, 100))
    warmup, (share, times) = warm_root**2, dice.sample((2, 4, 5, 10), 2)
    early, late, peak = warmup // share, warmup * times**2, Fraction(1, d_root * warm_root)
    return Worked(
        [
            "트랜스포머의 t번째 단계(t = 1, 2, …)의 학습률은 "
            "$d_{model}^{-0.5} \\times \\min(t^{-0.5},\\ t \\times w^{-1.5})$입니다. "
            f"$d_{{model}}$ = {d_root**2}, 웜업 단계 수 w = {warmup:,}일 때 학습률을 분수나 "
            "반올림하지 않은 소수로 구하세요."
        ],
        [
            Number("가장 높은 학습률", peak),
            Number(f"t = {early:,}일 때", peak / share),
            Number(f"t = {late:,}일 때", peak / times),
        ],
        [
            f"min 안의 두 값이 같아지는 t = w에서 가장 높습니다. 1 / (√{d_root**2} × √{warmup}) = "
            f"1 / ({d_root} × {warm_root}) = {show(peak)} = {decimal(peak)}",
            f"t < w에서는 t에 비례합니다. t가 w의 1/{share}이므로 {show(peak)} × 1/{share} = "
            f"{show(peak / share)} = {decimal(peak / share)}",
            f"t > w에서는 √t에 반비례합니다. t가 w의 {times**2}배이므로 {show(peak)} × 1/{times} = "
            f"{show(peak / times)} = {decimal(peak / times)}",
        ],
    )


KINDS = (
    Kind("positional-encoding", "28", "포지셔널 인코딩", positional_encoding),
    Kind("layer-normalization", "28", "층 정규화", layer_normalization),
    Kind("encoder-parameters", "28", "인코더 층의 파라미터 수", encoder_parameters),
    Kind("learning-rate", "29", "학습률 스케줄러", learning_rate),
)
