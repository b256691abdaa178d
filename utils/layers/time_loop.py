"""An RNN's loop over time with its gradient written out, for `FastLSTM` and `FastGRU`.

Differentiating Keras' loop gives six small matrix products a time step. Only two depend on the
step before; the other four are done here for all steps at once, which a CPU does far quicker.
"""

from collections.abc import Sequence
from typing import Any, Protocol

import tensorflow as tf

Tensor = Any
Tensors = Sequence[Tensor]


class Gates(Protocol):
    """What a cell does between its matrix products. A state is [h] or [h, c]."""

    kept: int  # how many tensors `forward` keeps for `backward`

    def forward(self, from_x: Tensor, from_h: Tensor, state: Tensors) -> tuple[Tensors, Tensors]:
        """The next state, and what is kept."""

    def backward(self, d_state: Tensors, kept: Tensors) -> tuple[Tensor, Tensor, Tensors]:
        """The gradients of `from_x`, of `from_h`, and of the state other than through `from_h`."""


def time_loop(
    gates: Gates, from_x: Tensor, is_token: Tensor, kernel: Tensor, bias: Tensor, state: Tensors
) -> tuple[Tensor, Tensors]:
    """Every step's h, and the last state. Time is the first axis; padding leaves the state be."""
    steps = tf.shape(from_x)[0]

    def rows(t: Tensor, of_tokens: Tensor, of_padding: Tensor) -> Tensor:
        return tf.raw_ops.Select(condition=tf.gather(is_token, t), x=of_tokens, y=of_padding)

    def arrays(count: int) -> list[tf.TensorArray]:
        return [tf.TensorArray(tf.float32, steps, clear_after_read=False) for _ in range(count)]

    def written(targets: Tensors, t: Tensor, values: Tensors) -> list[tf.TensorArray]:
        return [array.write(t, value) for array, value in zip(targets, values, strict=True)]

    def loop(body: Any, first_step: Tensor, state: Tensors, records: Tensors) -> Any:
        def shaped(t: Tensor, old: Tensors, records: Tensors) -> Any:
            t, new, records = body(t, old, records)
            return t, list(map(tf.ensure_shape, new, (part.shape for part in old))), records

        start = (first_step, list(state), records)
        return tf.while_loop(lambda t, *_: (t >= 0) & (t < steps), shaped, start)[1:]

    @tf.custom_gradient
    def run(from_x: Tensor, kernel: Tensor, bias: Tensor, *first: Tensor) -> Any:
        def forward(t: Tensor, state: Tensors, records: Tensors) -> Any:
            new, kept = gates.forward(from_x[t], tf.nn.bias_add(state[0] @ kernel, bias), state)
            new = [rows(t, *pair) for pair in zip(new, state, strict=True)]
            return t + 1, new, written(records, t, [new[0], *kept])

        last, (hs, *kept) = loop(forward, 0, first, arrays(1 + gates.kept))
        outputs = hs.stack()

        def gradient(d_outputs: Tensor, *d_last: Tensor) -> Tensors:
            d_outputs, *d_state = map(tf.convert_to_tensor, (d_outputs, *d_last))
            transposed, zeros = tf.transpose(kernel), tf.zeros_like(first[0])

            def backward(t: Tensor, d_state: Tensors, records: Tensors) -> Any:
                d_state = [d_state[0] + d_outputs[t], *d_state[1:]]
                d_new = [rows(t, part, zeros) for part in d_state]
                d_x, d_h, d_old = gates.backward(d_new, [array.read(t) for array in kept])
                d_old = [d_old[0] + d_h @ transposed, *d_old[1:]]
                d_old = [rows(t, *pair) for pair in zip(d_old, d_state, strict=True)]
                return t - 1, d_old, written(records, t, [d_x, d_h])

            d_first, records = loop(backward, steps - 1, d_state, arrays(2))
            d_from_x, d_from_h = (array.stack() for array in records)
            before = with_ones(tf.concat([first[0][None], outputs[:-1]], axis=0))
            d_weights = tf.matmul(flat(before), flat(d_from_h), transpose_a=True)
            return [d_from_x, d_weights[:-1], d_weights[-1], *d_first]

        return (outputs, *last), gradient

    outputs, *last = run(from_x, *map(tf.convert_to_tensor, (kernel, bias, *state)))
    return outputs, last


def flat(steps: Tensor) -> Tensor:
    return tf.reshape(steps, (-1, steps.shape[-1]))


def with_ones(vectors: Tensor) -> Tensor:
    """A last feature of 1, which lets a matrix product add a bias, or sum its gradient."""
    return tf.pad(vectors, [(0, 0), (0, 0), (0, 1)], constant_values=1)
