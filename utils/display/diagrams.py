"""Boxes and arrows, for drawing a model's structure."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from utils.display.plots import axes_or_new
from utils.display.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED


def canvas(width: float, height: float, title: str = "", ax: Axes | None = None) -> Axes:
    """Blank axes from (0, 0) to (width, height); on a new figure a unit is an inch."""
    ax = axes_or_new(ax, width, height + (0.3 if title else 0))
    ax.set(xlim=(0, width), ylim=(0, height), title=title)
    ax.set_axis_off()
    return ax


def box(ax: Axes, x: float, y: float, label: str, colour: str = BLUE) -> Text:
    frame = {"boxstyle": "round,pad=0.45", "fc": to_rgba(colour, 0.16), "ec": colour}
    return ax.text(x, y, label, ha="center", va="center", bbox=frame, linespacing=1.4)


def arrow(
    ax: Axes, start: Text, end: Text, colour: str = "#555555", bend: float = 0, style: str = "-"
) -> None:
    """An arrow from the edge of one box to the edge of another."""
    look = {
        "linestyle": style,
        "arrowstyle": "-|>",
        "color": colour,
        "patchA": start.get_bbox_patch(),
        "patchB": end.get_bbox_patch(),
        "connectionstyle": f"arc3,rad={bend}",
    }
    ax.annotate("", end.get_position(), start.get_position(), arrowprops=look)


def flow(stages: Mapping[str, str], title: str = "") -> None:
    """Stages from left to right, each with a caption (a shape, say) below it."""
    ax = canvas(1.45 * len(stages), 1.3, title)
    colours = [PURPLE, *[BLUE] * (len(stages) - 2), GREEN]
    previous = None
    for index, (label, caption) in enumerate(stages.items()):
        current = box(ax, 1.45 * (index + 0.5), 0.9, label, colours[index])
        ax.text(
            1.45 * (index + 0.5),
            0.5,
            caption,
            ha="center",
            va="top",
            size=9.5,
            c="#555555",
            linespacing=1.5,
        )
        if previous:
            arrow(ax, previous, current)
        previous = current


def unrolled_rnn(
    tokens: Sequence[str],
    outputs: str | Sequence[str],
    cell: str = "RNN",
    bidirectional: bool = False,
    title: str = "",
    ax: Axes | None = None,
) -> None:
    """An RNN over the tokens: many-to-one for one output label, many-to-many for a list."""
    top = 2.9 if bidirectional else 2.0
    ax = canvas(1.3 * len(tokens) + 0.5, top + 0.3, title, ax)
    places = [1.3 * step + 0.8 for step in range(len(tokens))]
    inputs = [box(ax, x, 0.25, token, PURPLE) for x, token in zip(places, tokens, strict=True)]
    lanes = [(0.3, 1.1, BLUE, 1), (-0.3, 1.9, ORANGE, -1)] if bidirectional else [(0, 1.1, BLUE, 1)]
    if isinstance(outputs, str):
        x = places[-1] + lanes[0][0]
        targets = [box(ax, x, top, outputs, GREEN)]
    else:
        targets = [box(ax, x, top, label, GREEN) for x, label in zip(places, outputs, strict=True)]
    for shift, y, colour, direction in lanes:
        cells = [box(ax, x + shift, y, cell, colour) for x in places]
        reading_order = cells[::direction]
        sources = reading_order[-1:] if isinstance(outputs, str) else cells
        for start, end in zip([*inputs, *sources], [*cells, *targets], strict=True):
            # The backward summary crosses the whole sentence, so it arches over the other cells.
            is_far = abs(start.get_position()[0] - end.get_position()[0]) > 1
            arrow(ax, start, end, bend=-0.15 if is_far else 0)
        for start, end in zip(reading_order, reading_order[1:], strict=False):
            arrow(ax, start, end, colour)


def encoder_decoder(source: Sequence[str], target: Sequence[str]) -> None:
    """Seq2Seq at work: each token that the decoder writes becomes its next input."""
    inputs, outputs = [*source, "", "<sos>", *target], [*target, "<eos>"]
    ax = canvas(1.05 * len(inputs), 2.5, "파랑은 인코더, 주황은 디코더")
    chain, written = [], None
    for step, token in enumerate(inputs):
        x, decoder_step = 1.05 * (step + 0.5), step - len(source) - 1
        if decoder_step == -1:
            chain.append(box(ax, x, 1.2, "컨텍스트\n벡터", RED))
            continue
        chain.append(box(ax, x, 1.2, "LSTM", BLUE if decoder_step < 0 else ORANGE))
        read = box(ax, x, 0.3, token, PURPLE)
        arrow(ax, read, chain[-1])
        if written:
            arrow(ax, written, read, GREY, style=":")
        if decoder_step >= 0:
            written = box(ax, x, 2.1, outputs[decoder_step], GREEN)
            arrow(ax, chain[-1], written)
    for start, end in zip(chain, chain[1:], strict=False):
        arrow(ax, start, end)
