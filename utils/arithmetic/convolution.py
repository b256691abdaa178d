"""Convolution and pooling on paper. Axes are in Keras' order, without the batch axis."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from utils.errors import CourseError


def output_size(size: int, kernel: int, stride: int = 1, padding: int = 0) -> int:
    """How many places a kernel takes along one axis."""
    if min(size, kernel, stride) < 1 or padding < 0:
        raise CourseError("입력, 커널, 스트라이드는 1 이상이고 패딩은 0 이상이어야 합니다.")
    if kernel > size + 2 * padding:
        raise CourseError(f"커널({kernel})이 패딩한 입력({size + 2 * padding})보다 큽니다.")
    return (size - kernel + 2 * padding) // stride + 1


def convolve(
    image: ArrayLike, kernel: ArrayLike, stride: int = 1, padding: int = 0, bias: float = 0
) -> np.ndarray:
    """One kernel's feature map. Both arrays are (height, width) or (height, width, channels)."""
    image, kernel = np.atleast_3d(image).astype(float), np.atleast_3d(kernel)
    if image.shape[2:] != kernel.shape[2:]:
        raise CourseError(f"채널 수가 다릅니다: 입력 {image.shape}, 커널 {kernel.shape}")
    height, width, _ = kernel.shape
    rows = output_size(image.shape[0], height, stride, padding)
    columns = output_size(image.shape[1], width, stride, padding)
    padded = np.pad(image, [(padding, padding), (padding, padding), (0, 0)])

    feature_map = np.zeros((rows, columns))
    for row, column in np.ndindex(rows, columns):
        top, left = row * stride, column * stride
        patch = padded[top : top + height, left : left + width]
        feature_map[row, column] = (patch * kernel).sum() + bias
    return feature_map


def pool(
    feature_map: ArrayLike,
    size: int = 2,
    stride: int | None = None,
    reduce: Callable[..., np.ndarray] = np.max,
) -> np.ndarray:
    """The maximum (or `np.mean`) of each window, channel by channel. Windows abut by default."""
    feature_map, stride = np.asarray(feature_map), size if stride is None else stride
    for length in feature_map.shape[:2]:
        output_size(length, size, stride)
    windows = np.lib.stride_tricks.sliding_window_view(feature_map, (size, size), axis=(0, 1))
    return reduce(windows[::stride, ::stride], axis=(-2, -1))
