"""One comparison, repeated with several seeds."""

from collections.abc import Mapping, Sequence

import numpy as np

from utils.display.plots import axes_or_new
from utils.display.style import BLUE, GREY
from utils.display.tables import table


def compare_seeds(scores: Mapping[str, Sequence[float]]) -> None:
    """Two settings' scores, seed by seed, and what the second gains over the first."""
    (before, first), (after, second) = scores.items()
    gains = np.subtract(second, first)
    table(
        {
            "설정": name,
            "시드마다": ", ".join(format(value, form) for value in values),
            "평균": format(np.mean(values), form),
        }
        for name, values, form in [
            (before, first, ".1f"),
            (after, second, ".1f"),
            ("차이", gains, "+.1f"),
        ]
    )
    print(f"시드 {len(gains)}개 중 {np.sum(gains > 0)}개에서 '{after}' 쪽이 높았습니다.")
    ax = axes_or_new(None, 6.5, 1.8)
    ax.plot([first, second], [0, 1], c="#cccccc", zorder=1)
    for row, (values, colour) in enumerate([(first, GREY), (second, BLUE)]):
        ax.scatter(values, [row] * len(values), c=colour, zorder=2)
    ax.set_yticks([0, 1], [before, after])
    ax.set(xlabel="검증 정확도 (선 하나가 시드 하나)", ylim=(1.4, -0.4))
