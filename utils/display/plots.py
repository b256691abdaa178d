"""Plots of data and of training. Each draws on `ax`, or on a new figure."""

from collections.abc import Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from utils.display.style import BLUE, GREY, ORANGE, RED
from utils.scores import METRIC_NAMES, Score

if TYPE_CHECKING:
    from utils.training import Progress

CURVE_POINTS = 40


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    return ax or plt.subplots(figsize=(width, height))[1]


def heatmap(
    matrix: ArrayLike,
    rows: Sequence[Any] = (),
    columns: Sequence[Any] = (),
    title: str = "",
    number_format: str | None = "g",
    ax: Axes | None = None,
    **image_options: Any,
) -> None:
    """A matrix in blue (red where negative), with its numbers unless the format is None."""
    matrix = np.asarray(matrix)
    height, width = matrix.shape
    column_width = max([0.6, *(0.14 * len(str(name)) for name in columns)])
    ax = axes_or_new(ax, min(9, 1.6 + column_width * width), min(7, 0.9 + 0.42 * height))
    extent = np.abs(matrix).max() or 1
    colours = (
        {"cmap": "RdBu", "vmin": -extent} if matrix.min() < 0 else {"cmap": "Blues", "vmin": 0}
    )
    image = ax.imshow(matrix, **{"aspect": "auto", "vmax": extent, **colours, **image_options})
    ax.set_xticks(range(len(columns)), [str(name) for name in columns], parse_math=False)
    ax.set_yticks(range(len(rows)), [str(name) for name in rows], parse_math=False)
    ax.set_title(title)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#cccccc")
    if number_format is None:
        return
    is_dark = np.asarray(image.to_rgba(matrix))[..., :3].mean(axis=-1) < 0.5
    for (row, column), value in np.ndenumerate(matrix):
        colour = "white" if is_dark[row, column] else "black"
        ax.text(column, row, format(value, number_format), ha="center", va="center", color=colour)


def outline(
    ax: Axes, row: int, column: int, height: int = 1, width: int = 1, colour: str = ORANGE
) -> None:
    """Frame a block of a heatmap's cells, given its top left cell."""
    corner = (column - 0.5, row - 0.5)
    ax.add_patch(
        Rectangle(corner, width, height, fill=False, ec=colour, lw=3, clip_on=False, zorder=5)
    )


def bars(
    values: Mapping[Any, float],
    title: str = "",
    number_format: str = ",g",
    colour: str | Sequence[str] = BLUE,
    ax: Axes | None = None,
) -> None:
    """Horizontal bars from a dict or a pandas Series, the first on top."""
    names, lengths = zip(*values.items(), strict=True)
    ax = axes_or_new(ax, 6, 0.8 + 0.3 * len(names))
    drawn = ax.barh(range(len(names)), lengths, color=colour)
    ax.bar_label(drawn, [format(length, number_format) for length in lengths], padding=3)
    ax.set_yticks(range(len(names)), [str(name) for name in names], parse_math=False)
    ax.set(title=title, ylim=(len(names) - 0.4, -0.6))
    ax.margins(x=0.15)


def length_histogram(documents: Sequence[Sized], limit: int | None = None) -> None:
    """How long the documents are, and how many a length limit leaves whole."""
    lengths = np.array([len(document) for document in documents])
    ax, step = axes_or_new(None, 7, 2.6), lengths.max() // 80 + 1
    ax.hist(lengths, np.arange(0, lengths.max() + step + 1, step).tolist(), color=BLUE)
    title = f"평균 {lengths.mean():.1f}토큰, 최대 {lengths.max():,}토큰"
    ax.set(title=title, xlabel="길이(토큰 수)", ylabel="문서 수")
    if limit is not None:
        label = f"{limit}토큰 이하: {np.mean(lengths <= limit):.1%}"
        ax.axvline(limit, color=RED, linestyle="--", label=label)
        ax.legend()


def learning_curve(progress: "Progress", title: str = "") -> None:
    """Training loss within the epochs, validation loss after each, and the score if measured."""
    history = {name: [epoch[name] for epoch in progress.epochs] for name in progress.epochs[0]}
    epochs = np.arange(1, len(progress.epochs) + 1)
    measured = {"loss": "손실"} | {
        metric: name for metric, name in METRIC_NAMES.items() if f"val_{metric}" in history
    }
    figure, (panels,) = plt.subplots(
        1, len(measured), figsize=(4.4 * len(measured), 3), squeeze=False
    )
    figure.suptitle(title)

    losses = np.array(progress.step_losses)
    stretches = np.array_split(np.arange(len(losses)), min(CURVE_POINTS, len(losses)))
    positions = [(steps.mean() + 0.5) / len(losses) * len(epochs) for steps in stretches]
    panels[0].plot(positions, [losses[steps].mean() for steps in stretches], c=BLUE, label="훈련")
    for ax, (metric, name) in zip(panels, measured.items(), strict=True):
        if metric != "loss" and metric in history:
            ax.plot(epochs, history[metric], "o-", c=BLUE, label="훈련(에포크 평균)")
        if f"val_{metric}" in history:
            ax.plot(epochs, history[f"val_{metric}"], "o-", c=ORANGE, label="검증")
        ax.set(xlabel="에포크", ylabel=name)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.legend()


def scores_by_group(scores: Sequence[Score]) -> None:
    """One line a model, over the parts of the test split that its score was recorded for."""
    ax = axes_or_new(None, 8, 3.2)
    for score in scores:
        style: dict[str, Any] = {"color": GREY, "linestyle": "--"} if score.baseline else {}
        ax.plot(
            list(score.by_group),
            list(score.by_group.values()),
            marker="o",
            label=score.model,
            **style,
        )
    ax.set(xlabel="영어 문장의 길이", ylabel=f"테스트 {METRIC_NAMES[scores[0].metric]}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def confusion_matrix(
    true: ArrayLike,
    predicted: ArrayLike,
    classes: Sequence[str],
    most: int = 10,
    ax: Axes | None = None,
) -> None:
    """Counts with the truth in rows, shaded by share of the row; rare classes are pooled."""
    true, predicted = np.asarray(true), np.asarray(predicted, dtype=int)
    names, position = list(classes), np.arange(len(classes))
    if len(classes) > most:
        support = np.bincount(true, minlength=len(classes))
        shown = np.argsort(-support, kind="stable")[: min(most, np.count_nonzero(support))]
        names = [*(classes[label] for label in shown), "그 밖"]
        position = np.full(len(classes), len(shown))
        position[shown] = np.arange(len(shown))
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (position[true], position[predicted]), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    ax = axes_or_new(ax, 2.4 + 0.5 * len(names), 1.7 + 0.36 * len(names))
    heatmap(shares, names, names, "혼동 행렬", number_format=None, ax=ax, vmax=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        ax.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    ax.set(xlabel="예측", ylabel="정답")
    if len(names) > 4:
        plt.setp(ax.get_xticklabels(), rotation=40, ha="right", rotation_mode="anchor")
