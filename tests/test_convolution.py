"""Paper convolution and pooling against Keras."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keras import ops

from utils.arithmetic import convolve, output_size, pool
from utils.errors import CourseError

sides, kernels = st.tuples(*[st.integers(3, 8)] * 2), st.tuples(*[st.integers(1, 3)] * 2)
small = st.integers(1, 3)


def numbers(*shape):
    return np.random.default_rng(shape).integers(-9, 10, shape).astype("float32")


@given(sides, kernels, small, small, st.integers(0, 2))
def test_convolution_equals_keras(side, kernel_side, channels, stride, padding):
    image, kernel = numbers(*side, channels), numbers(*kernel_side, channels)
    padded = np.pad(image, [(padding, padding), (padding, padding), (0, 0)])
    expected = np.array(ops.conv(padded[None], kernel[..., None], stride))[0, ..., 0] + 2
    np.testing.assert_allclose(
        convolve(image, kernel, stride, padding, bias=2), expected, atol=1e-3
    )


@given(sides, small, small, small)
def test_pooling_equals_keras(side, channels, size, stride):
    image = numbers(*side, channels)
    for reduce, reference in [(np.max, ops.max_pool), (np.mean, ops.average_pool)]:
        expected = reference(image[None], size, stride)[0]
        np.testing.assert_allclose(pool(image, size, stride, reduce), expected, atol=1e-5)


def test_pixel_bytes_do_not_overflow():
    assert convolve(np.full((2, 2), 255, np.uint8), np.full((2, 2), 2, np.uint8)).item() == 2040


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: output_size(2, 3), "보다 큽니다"),
        (lambda: output_size(5, 3, stride=0), "1 이상"),
        (lambda: pool(np.ones((1, 4))), "보다 큽니다"),
        (lambda: convolve(np.ones((5, 5, 3)), np.ones((3, 3))), "채널"),
    ],
)
def test_impossible_sizes_are_explained(call, cause):
    with pytest.raises(CourseError, match=cause):
        call()
