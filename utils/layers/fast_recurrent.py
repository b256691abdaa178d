"""Keras' LSTM and GRU, with the same weights and results, quicker to train on a CPU."""

from typing import Any

import keras
import tensorflow as tf
from keras import activations, layers

from utils.layers.time_loop import Gates, Tensor, Tensors, flat, time_loop, with_ones

SigmoidGrad, TanhGrad = tf.raw_ops.SigmoidGrad, tf.raw_ops.TanhGrad


class _LstmGates:
    kept = 6

    def forward(self, from_x: Tensor, from_h: Tensor, state: Tensors) -> tuple[Tensors, Tensors]:
        i, f, g, o = tf.split(from_x + from_h, 4, axis=1)
        i, f, g, o = tf.sigmoid(i), tf.sigmoid(f), tf.tanh(g), tf.sigmoid(o)
        c = f * state[1] + i * g
        squashed = tf.tanh(c)
        return [o * squashed, c], [i, f, g, o, state[1], squashed]

    def backward(self, d_state: Tensors, kept: Tensors) -> tuple[Tensor, Tensor, Tensors]:
        (d_h, d_c), (i, f, g, o, old_c, squashed) = d_state, kept
        d_c += TanhGrad(y=squashed, dy=d_h * o)
        d_gates = [
            SigmoidGrad(y=i, dy=d_c * g),
            SigmoidGrad(y=f, dy=d_c * old_c),
            TanhGrad(y=g, dy=d_c * i),
            SigmoidGrad(y=o, dy=d_h * squashed),
        ]
        d_sum = tf.concat(d_gates, axis=1)
        return d_sum, d_sum, [0, d_c * f]


class _GruGates:
    kept = 5

    def forward(self, from_x: Tensor, from_h: Tensor, state: Tensors) -> tuple[Tensors, Tensors]:
        (x_z, x_r, x_g), (h_z, h_r, h_g) = (tf.split(each, 3, axis=1) for each in (from_x, from_h))
        z, r = tf.sigmoid(x_z + h_z), tf.sigmoid(x_r + h_r)
        g = tf.tanh(x_g + r * h_g)
        gap = state[0] - g
        return [g + z * gap], [z, r, g, h_g, gap]

    def backward(self, d_state: Tensors, kept: Tensors) -> tuple[Tensor, Tensor, Tensors]:
        (d_h,), (z, r, g, h_g, gap) = d_state, kept
        d_old = d_h * z
        d_g = TanhGrad(y=g, dy=d_h - d_old)
        d_z, d_r = SigmoidGrad(y=z, dy=d_h * gap), SigmoidGrad(y=r, dy=d_g * h_g)
        return tf.concat([d_z, d_r, d_g], axis=1), tf.concat([d_z, d_r, d_g * r], axis=1), [d_old]


class _FastLoop(layers.RNN):
    gates: Gates

    def inner_loop(
        self, sequences: Tensor, initial_state: Tensors, mask: Any, training: bool = False
    ) -> tuple[Tensor, Tensor, Tensors]:
        if not self._is_plain() or tf.config.list_logical_devices("GPU"):
            return super().inner_loop(sequences, initial_state, mask, training)
        cell, x = self.cell, tf.transpose(sequences, (1, 0, 2))
        mask = mask[0] if isinstance(mask, list | tuple) else mask
        is_token = tf.ones(tf.shape(x)[:2], tf.bool) if mask is None else tf.transpose(mask)
        if self.go_backwards:
            x, is_token = tf.reverse(x, [0]), tf.reverse(is_token, [0])

        # A GRU has a bias for x and one for h; an LSTM's only one can go with h.
        biases, width = tf.convert_to_tensor(cell.bias), cell.kernel.shape[1]
        if len(biases.shape) == 2:
            from_x, bias = flat(with_ones(x)) @ tf.concat([cell.kernel, biases[:1]], 0), biases[1]
        else:
            from_x, bias = flat(x) @ tf.convert_to_tensor(cell.kernel), biases
        from_x = tf.reshape(from_x, (tf.shape(x)[0], tf.shape(x)[1], width))
        hs, state = time_loop(
            self.gates, from_x, is_token, cell.recurrent_kernel, bias, initial_state
        )

        # As in Keras, a padded step puts out zeros or the output before it.
        shown = tf.cast(is_token, tf.float32)[..., None]
        if not self.zero_output_for_mask:
            shown = tf.minimum(tf.cumsum(shown), 1)
        return state[0] * shown[-1], tf.transpose(hs * shown, (1, 0, 2)), state

    def _is_plain(self) -> bool:
        """Whether the cell is the one that `gates` computes."""
        cell = self.cell
        return (
            (cell.activation, cell.recurrent_activation) == (activations.tanh, activations.sigmoid)
            and cell.use_bias
            and getattr(cell, "reset_after", True)
            and not (cell.dropout or cell.recurrent_dropout)
            and self.compute_dtype == "float32"
        )


@keras.saving.register_keras_serializable("dlnlp")
class FastLSTM(_FastLoop, layers.LSTM):
    gates = _LstmGates()


@keras.saving.register_keras_serializable("dlnlp")
class FastGRU(_FastLoop, layers.GRU):
    gates = _GruGates()
