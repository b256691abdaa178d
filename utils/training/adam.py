"""Adam without the intermediate tensors."""

from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("dlnlp")
class Adam(keras.optimizers.Adam):
    """Keras' Adam (with `weight_decay`, its AdamW), each update done by one TensorFlow kernel.

    Keras spells the update out in a dozen operations, each a pass over a whole embedding table.
    It also squares the gradient of each use of a word by itself; here they are summed first.
    """

    def build(self, variables: Any) -> None:
        # Variables made while `fit` compiles its step would have it compiled a second time.
        with tf.init_scope():
            super().build(variables)

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        gradient = tf.convert_to_tensor(gradient)
        if self.amsgrad:
            return super().update_step(gradient, variable, learning_rate)
        index, step = self._get_variable_index(variable), tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].handle,
            v=self._velocities[index].handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )

    def _clip_gradients(self, gradients: list[Any]) -> list[Any]:
        if not self.global_clipnorm:
            return super()._clip_gradients(gradients)
        dense = list(map(tf.convert_to_tensor, gradients))
        return tf.clip_by_global_norm(dense, self.global_clipnorm)[0]

    def _apply_weight_decay(self, variables: list[Any]) -> None:
        if self.weight_decay:
            # Keras computes the schedule again for every variable.
            share = self.weight_decay * tf.convert_to_tensor(self.learning_rate)
            for variable in filter(self._use_weight_decay, variables):
                tf.raw_ops.ResourceApplyGradientDescent(
                    var=variable.handle, alpha=share, delta=variable
                )
