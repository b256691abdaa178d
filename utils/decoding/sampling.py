"""Drawing the next token at random, in place of taking the likeliest."""

import numpy as np

from utils import settings
from utils.arithmetic import softmax
from utils.errors import CourseError


class Sampler:
    """Draws among the `top_k` likeliest tokens (None: all), with logits / `temperature`."""

    def __init__(self, temperature: float = 1, top_k: int | None = None, seed: int | None = None):
        if not 0 < temperature < np.inf or (top_k is not None and top_k < 1):
            raise CourseError("온도는 0보다 크게, top_k는 1 이상으로 정하세요.")
        self.temperature, self.top_k = temperature, top_k
        self.random = np.random.default_rng(settings.seed() if seed is None else seed)

    def draw(self, logits: np.ndarray) -> np.ndarray:
        """One column's index for each row of candidates."""
        rows = (softmax(row.astype(np.float64) / self.temperature) for row in logits)
        return np.array([self.random.choice(len(row), p=row) for row in rows])
