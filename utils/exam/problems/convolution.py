"""Chapter 2: feature maps, pooling and the sizes of convolutional layers."""

import numpy as np

from utils import arithmetic
from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import (
    added,
    bullets,
    exact,
    matrix,
    products,
    show,
    term,
    vector,
)


def _size_step(name: str, size: int, kernel: int, stride: int, padding: int = 0) -> str:
    result = arithmetic.output_size(size, kernel, stride, padding)
    return f"{name}: ⌊({size} − {kernel} + 2×{padding}) / {stride}⌋ + 1 = {result}"


def feature_map_size(dice: Dice) -> Worked:
    height, width = dice.sample(range(7, 33), 2)
    kernel, stride = dice.pick((2, 3, 3, 4, 5)), dice.integer(1, 3)
    padding = dice.integer(0, kernel // 2)
    shape = [arithmetic.output_size(size, kernel, stride, padding) for size in (height, width)]
    padded = f"상하좌우에 0을 {padding}칸씩 덧댑니다" if padding else "패딩은 없습니다"
    return Worked(
        [
            f"높이 {height}, 너비 {width}인 입력에 {kernel}×{kernel} 커널을 적용합니다. "
            f"스트라이드는 {stride}이고, {padded}. 커널이 다 들어가지 않는 자리는 버립니다."
        ],
        [Numbers("특성 맵의 (높이, 너비)", shape)],
        [
            "축마다 ⌊(입력 − 커널 + 2×패딩) / 스트라이드⌋ + 1을 계산합니다. ⌊ ⌋는 버림입니다.",
            _size_step("높이", height, kernel, stride, padding),
            _size_step("너비", width, kernel, stride, padding),
        ],
    )


def convolution(dice: Dice) -> Worked | None:
    stride, bias = dice.integer(1, 2), dice.integer(-1, 2)
    image = np.array(dice.matrix(0, 3, 2 + stride, 2 + stride))
    kernel = np.array(dice.matrix(-1, 2, 2, 2))
    if np.count_nonzero(kernel) < 3:
        return None
    result = arithmetic.convolve(image, kernel, stride, bias=bias).astype(int).tolist()
    lines = []
    for row, column in np.ndindex(2, 2):
        patch = image[row * stride :, column * stride :][:2, :2]
        lines.append(
            f"{row + 1}행 {column + 1}열: {products(patch.flat, kernel.flat)} + {term(bias)} = "
            f"{show(result[row][column])}"
        )
    return Worked(
        [
            f"스트라이드는 {stride}, 편향은 {show(bias)}이고 패딩과 활성화 함수는 없습니다. "
            "CNN에서처럼 커널을 뒤집지 않고 합성곱한 특성 맵을 구하세요.",
            matrix("입력", image),
            matrix("커널", kernel),
        ],
        [Numbers("특성 맵의 첫째 행", result[0]), Numbers("특성 맵의 둘째 행", result[1])],
        [
            _size_step("특성 맵의 한 변", len(image), 2, stride),
            "커널과 겹친 영역을 같은 자리끼리 곱해 더하고, 편향을 더합니다.\n\n" + bullets(lines),
        ],
    )


def pooling(dice: Dice) -> Worked:
    values, is_max = np.array(dice.matrix(0, 9, 4, 4)), dice.chance(0.6)
    pooled = arithmetic.pool(values, reduce=np.max if is_max else np.mean)
    result = [[exact(value) for value in row] for row in pooled]
    lines = []
    for row, column in np.ndindex(2, 2):
        window = values[2 * row :, 2 * column :][:2, :2].ravel().tolist()
        work = f"max{vector(window)}" if is_max else f"({added(window)}) / 4"
        lines.append(f"{row + 1}행 {column + 1}열: {work} = {show(result[row][column])}")
    return Worked(
        [
            f"다음 특성 맵에 크기 2×2, 스트라이드 2인 {'맥스' if is_max else '평균'} 풀링을 "
            "패딩 없이 적용하세요.",
            matrix("특성 맵", values),
        ],
        [
            Numbers("결과의 첫째 행", result[0], may_round=not is_max),
            Numbers("결과의 둘째 행", result[1], may_round=not is_max),
        ],
        [
            "특성 맵을 겹치지 않는 2×2 영역 네 개로 나눕니다.",
            f"영역마다 {'가장 큰 값' if is_max else '평균'}을 적습니다.\n\n" + bullets(lines),
        ],
    )


def conv2d_parameters(dice: Dice) -> Worked:
    size, channels = dice.pick((12, 16, 20, 28, 32)), dice.pick((1, 3, 3, 4, 8))
    kernel, filters = dice.pick((3, 5)), dice.pick((2, 5, 6, 10, 16, 20))
    side = arithmetic.output_size(size, kernel)
    half, weights = arithmetic.output_size(side, 2, 2), kernel * kernel * channels
    count = (weights + 1) * filters
    return Worked(
        [
            f"(높이, 너비, 채널)이 {vector((size, size, channels))}인 입력이 "
            f"`Conv2D(filters={filters}, kernel_size={kernel})`, `MaxPooling2D(pool_size=2)`를 "
            "차례로 지납니다. 합성곱의 스트라이드는 1, 풀링의 스트라이드는 2이고 패딩은 없습니다."
        ],
        [
            Numbers("풀링 뒤의 (높이, 너비, 채널)", (half, half, filters)),
            Number("두 층의 파라미터 수의 합 (편향 포함)", count),
        ],
        [
            f"합성곱 뒤의 한 변은 {size} − {kernel} + 1 = {side}이고, 채널 수는 커널의 수와 "
            f"같은 {filters}입니다.",
            f"풀링은 높이와 너비만 반으로 줄이므로 {vector((half, half, filters))}입니다.",
            f"커널의 깊이는 입력의 채널 수와 같아서, 커널 하나에 가중치 {kernel}×{kernel}×"
            f"{channels} = {weights}개와 편향 1개가 있습니다.",
            f"({weights} + 1) × {filters} = {count:,}개입니다. 풀링에는 파라미터가 없습니다.",
        ],
    )


def sentence_convolution(dice: Dice) -> Worked | None:
    height = dice.integer(2, 3)
    sentence = np.array(dice.matrix(0, 2, height + 2, 2))
    kernel = np.array(dice.matrix(-1, 2, height, 2))
    result = arithmetic.convolve(sentence, kernel).astype(int).ravel().tolist()
    if len(set(result)) < len(result):
        return None
    lines = (
        f"단어 {top + 1}부터 {top + height}까지: "
        f"{products(sentence[top : top + height].flat, kernel.flat)} = {show(value)}"
        for top, value in enumerate(result)
    )
    return Worked(
        [
            "한 행이 한 단어인 문장 행렬에 1D 합성곱 커널 하나를 뒤집지 않고 적용합니다. "
            "스트라이드는 1이고 패딩, 편향, 활성화 함수는 없습니다.",
            matrix("문장 행렬", sentence),
            matrix("커널", kernel),
        ],
        [Numbers("합성곱의 출력", result), Number("전역 맥스 풀링한 값", max(result))],
        [
            f"커널은 아래로만 움직이므로 출력의 길이는 {len(sentence)} − {height} + 1 = 3입니다.",
            "겹친 영역을 같은 자리끼리 곱해 더합니다.\n\n" + bullets(lines),
            f"맥스 풀링은 커널마다 가장 큰 값 하나를 남기므로 {show(max(result))}입니다.",
        ],
    )


def multi_kernel(dice: Dice) -> Worked:
    length, width = dice.pick((9, 12, 15, 30)), dice.pick((4, 5, 8, 10, 20))
    heights, filters = sorted(dice.sample(range(2, 6), dice.integer(2, 3))), dice.pick((2, 4, 10))
    lengths = [arithmetic.output_size(length, height) for height in heights]
    counts = [(height * width + 1) * filters for height in heights]
    lines = (
        f"크기 {height}: ({height}×{width} + 1) × {filters} = {count:,}"
        for height, count in zip(heights, counts, strict=True)
    )
    return Worked(
        [
            f"길이 {length}, 임베딩 차원 {width}인 문장에 크기가 {', '.join(map(str, heights))}인 "
            f"1D 커널을 {filters}개씩 나란히 적용합니다. 스트라이드는 1이고 패딩은 없습니다. "
            "커널마다 전역 맥스 풀링을 한 다음 모두 연결합니다."
        ],
        [
            Numbers("풀링 전 출력의 길이 (작은 커널부터)", lengths),
            Number("연결한 벡터의 차원", filters * len(heights)),
            Number("합성곱의 파라미터 수 (편향 포함)", sum(counts)),
        ],
        [
            f"출력의 길이는 {length} − (커널의 크기) + 1이므로 차례로 {vector(lengths)}입니다.",
            f"길이와 상관없이 커널마다 값이 하나 남으므로 {len(heights)} × {filters} = "
            f"{filters * len(heights)}차원입니다.",
            "커널 하나에는 (크기) × (임베딩 차원)개의 가중치와 편향 1개가 있습니다.\n\n"
            + bullets(lines),
            f"모두 더하면 {added(counts)} = {sum(counts):,}개입니다.",
        ],
    )


KINDS = (
    Kind("feature-map-size", "09", "특성 맵의 크기", feature_map_size),
    Kind("convolution", "09", "합성곱", convolution),
    Kind("pooling", "09", "풀링", pooling),
    Kind("convolution-parameters", "09", "합성곱 층의 모양과 파라미터 수", conv2d_parameters),
    Kind("sentence-convolution", "10", "1D 합성곱과 맥스 풀링", sentence_convolution),
    Kind("multi-kernel", "12", "멀티 커널 1D CNN", multi_kernel),
)
