"""Boxes and sliders that leave something to read when there is no kernel."""

import base64
import io
from collections.abc import Callable, Container, Sequence
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import HTML, display
from numpy.typing import ArrayLike

from utils.display.style import BLUE, GREY
from utils.display.tables import inert
from utils.errors import CourseError
from utils.metrics import class_probabilities
from utils.text import normalize

MAX_CHARACTERS = 5_000
SHOWN_TOKENS = 60
SHOWN_CLASSES = 3
EMPTY_SENTENCE = "문장이 비어 있습니다. 한 단어 이상 입력해 주세요."
_CHIP = "padding: 1px 5px; border-radius: 4px; border: 1px {line} {colour}"


def notice(message: str) -> HTML:
    return HTML(f"<p><i>{inert(message)}</i></p>")


def verdict(
    outputs: ArrayLike, classes: Sequence[str], tokens: Sequence[str], vocabulary: Container[str]
) -> HTML:
    """One sentence's likeliest classes, above its tokens with the unknown ones struck out."""
    if not tokens:
        return notice(EMPTY_SENTENCE)
    if not any(token in vocabulary for token in tokens):
        return notice("모델이 아는 단어가 하나도 없어 판단할 수 없습니다. 다른 말로 써 보세요.")
    probabilities = class_probabilities(outputs)
    best, *others = (
        f"{inert(classes[label])} {probabilities[label]:.1%}"
        for label in (-probabilities).argsort(kind="stable")[:SHOWN_CLASSES]
    )
    chips = [
        f'<span style="{_CHIP.format(line="solid", colour=BLUE)}">{inert(token)}</span>'
        if token in vocabulary
        else f'<s style="{_CHIP.format(line="dashed", colour=GREY)}">{inert(token)}</s>'
        for token in tokens[:SHOWN_TOKENS]
    ]
    more = " …" if len(tokens) > SHOWN_TOKENS else ""
    return HTML(
        f'<div style="line-height: 2">→ <b>{best}</b> ({", ".join(others)})'
        f"<br>{' '.join(chips)}{more}</div>"
    )


def reply_to(sentence: str, respond: Callable[[str], HTML]) -> str:
    """What a box shows for a sentence: the model's reply, or a plain message."""
    try:
        if len(sentence) > MAX_CHARACTERS:
            raise CourseError(f"문장이 너무 깁니다. {MAX_CHARACTERS:,}자 이하로 줄여 주세요.")
        if not normalize(sentence):
            raise CourseError(EMPTY_SENTENCE)
        return respond(normalize(sentence)).data
    except CourseError as error:
        return notice(str(error)).data


def sentence_box(respond: Callable[[str], HTML], examples: Sequence[str]) -> None:
    """Show the replies to the examples, then a box that answers as the student types."""
    for example in examples:
        page = f"<div><b>{inert(example)}</b></div>{reply_to(example, respond)}"
        display({"text/html": page, "text/plain": example}, raw=True)
    field = ipywidgets.Text(placeholder="여기에 문장을 입력하세요", layout={"width": "95%"})
    reply = ipywidgets.HTML(reply_to("", respond))

    def answer(change: dict[str, Any]) -> None:
        reply.value = reply_to(change["new"], respond)

    field.observe(answer, "value")
    still = {"text/plain": "(이 셀을 실행하면 여기에 문장 입력 상자가 나타납니다.)"}
    _show(ipywidgets.VBox([field, reply]), still)


def slider(draw: Callable[..., None], **controls: tuple[str, Sequence[Any], Any]) -> None:
    """Redraw a figure as sliders move. A control is `argument=(label, values, first value)`."""
    sliders = {
        name: ipywidgets.SelectionSlider(
            description=label, options=list(values), value=first, style={"description_width": "8em"}
        )
        for name, (label, values, first) in controls.items()
    }
    picture = ipywidgets.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})

    def redraw(change: Any = None) -> None:
        with plt.ioff(), io.BytesIO() as png:
            draw(**{name: control.value for name, control in sliders.items()})
            plt.savefig(png, format="png")
            plt.close()
            picture.value = png.getvalue()

    for control in sliders.values():
        control.observe(redraw, "value")
    redraw()
    still = {"image/png": base64.b64encode(picture.value).decode(), "text/plain": "(슬라이더)"}
    _show(ipywidgets.VBox([*sliders.values(), picture]), still)


def _show(widget: ipywidgets.Widget, still: dict[str, str]) -> None:
    """Display a widget together with the still that a saved page shows in its place."""
    display({**widget._repr_mimebundle_(), **still}, raw=True)
