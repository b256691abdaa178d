"""Convolution and pooling that ignore padding, which Keras' own versions do not."""

from typing import Any

import keras
from keras import ops


def _zero_padded_steps(inputs: Any, mask: Any) -> Any:
    return inputs if mask is None else inputs * ops.cast(mask, inputs.dtype)[:, :, None]


@keras.saving.register_keras_serializable("dlnlp")
class MaskedConv1D(keras.layers.Conv1D):
    """`Conv1D` with one window for each token, which sees zeros beyond the sentence's ends."""

    def __init__(self, filters: int, kernel_size: int, **options: Any) -> None:
        super().__init__(filters, kernel_size, **{"padding": "same", **options})
        if self.padding == "valid" or self.strides != (1,):
            raise ValueError("MaskedConv1D는 길이를 유지해야 합니다: padding='same', strides=1")
        self.supports_masking = True

    def call(self, inputs: Any, mask: Any = None) -> Any:
        return super().call(_zero_padded_steps(inputs, mask))


@keras.saving.register_keras_serializable("dlnlp")
class MaskedMaxPooling(keras.layers.Layer):
    """The largest value of each feature over the real tokens; zeros if there are none."""

    def call(self, inputs: Any, mask: Any = None) -> Any:
        if mask is None:
            return ops.max(inputs, axis=1)
        is_token = ops.cast(mask, inputs.dtype)[:, :, None]
        return ops.max(inputs + (is_token - 1) * 1e9, axis=1) * ops.max(is_token, axis=1)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> None:
        return None


@keras.saving.register_keras_serializable("dlnlp")
class MaskedAveragePooling(keras.layers.Layer):
    """The mean of each feature over the real tokens; zeros (not NaN) if there are none."""

    def call(self, inputs: Any, mask: Any = None) -> Any:
        if mask is None:
            return ops.mean(inputs, axis=1)
        lengths = ops.sum(ops.cast(mask, inputs.dtype), axis=1, keepdims=True)
        return ops.sum(_zero_padded_steps(inputs, mask), axis=1) / ops.maximum(lengths, 1)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> None:
        return None
