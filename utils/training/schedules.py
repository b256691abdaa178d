"""Learning rates that warm up."""

from typing import Any

import keras
from keras import ops


@keras.saving.register_keras_serializable("dlnlp")
class WarmUpSchedule(keras.optimizers.schedules.LearningRateSchedule):
    """Rises for `warmup_steps`, then falls as 1 / sqrt(step).

    Given `total_steps`, it also fades to 0 over their second half, which a short run needs.
    """

    def __init__(self, d_model: int, warmup_steps: int, total_steps: int | None = None) -> None:
        self.d_model, self.warmup_steps, self.total_steps = d_model, warmup_steps, total_steps

    def __call__(self, steps_done: Any) -> Any:
        step = ops.cast(steps_done, "float32") + 1
        rate = self.d_model**-0.5 * ops.minimum(step**-0.5, step * self.warmup_steps**-1.5)
        if self.total_steps:
            rate *= ops.clip(2 * (1 - step / self.total_steps), 0, 1)
        return rate

    def get_config(self) -> dict[str, Any]:
        return dict(vars(self))


def warm_cosine(
    peak: float, total_steps: int, climb_share: float = 0.04
) -> keras.optimizers.schedules.CosineDecay:
    """A short climb to `peak`, then a cosine down to 0."""
    climb = max(1, int(total_steps * climb_share))
    return keras.optimizers.schedules.CosineDecay(
        0.0, max(1, total_steps - climb), warmup_target=peak, warmup_steps=climb
    )
