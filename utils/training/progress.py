"""A quiet report of `model.fit`."""

import time
from typing import Any

import keras

from utils.progress import progress_bar

_NAMES = {
    "loss": "훈련 손실",
    "accuracy": "훈련 정확도",
    "val_loss": "검증 손실",
    "val_accuracy": "검증 정확도",
    "val_f1": "검증 F1",
}


class Progress(keras.callbacks.Callback):
    """Shows a passing bar and one line an epoch; keeps the seconds and the learning curve."""

    def __init__(self, print_epochs: bool = True) -> None:
        super().__init__()
        self.print_epochs = print_epochs
        self.step_losses: list[float] = []
        self.epochs: list[dict[str, float]] = []
        self.epoch_ends: list[float] = []  # seconds from the start

    @property
    def seconds(self) -> float:
        return self.epoch_ends[-1] if self.epoch_ends else 0.0

    def on_train_begin(self, logs: Any = None) -> None:
        self.step_losses, self.epochs, self.epoch_ends = [], [], []
        self._start = time.perf_counter()

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._title = f"에포크 {epoch + 1}/{self.params['epochs']}"
        self._bar = progress_bar(title=self._title, total=self.params["steps"])
        self._loss_sum = 0.0

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        # Keras reports the epoch's running mean; the step's own loss is the growth of the sum.
        loss_sum = float(logs["loss"]) * (batch + 1)
        self.step_losses.append(loss_sum - self._loss_sum)
        self._loss_sum = loss_sum
        self._bar.update()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._bar.close()
        self.epoch_ends.append(time.perf_counter() - self._start)
        self.epochs.append({name: float(value) for name, value in logs.items()})
        if self.print_epochs:
            figures = (f"{_NAMES.get(name, name)} {logs[name]:.3f}" for name in sorted(logs))
            print(self._title, *figures, f"{self.seconds:.0f}초", sep=" | ")
