"""Boxes and sliders that leave something to read when there is no kernel."""

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import HTML, display

from utils.display.replies import EMPTY_SENTENCE, notice
from utils.display.tables import inert
from utils.errors import CourseError
from utils.text import normalize

MAX_CHARACTERS = 5_000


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
        reply = reply_to(example, respond)
        page = f'<div style="margin-top: 0.6em"><b>{inert(example)}</b></div>{reply}'
        display({"text/html": page, "text/plain": example}, raw=True)
    field = ipywidgets.Text(placeholder="여기에 문장을 입력하세요", layout={"width": "95%"})
    panel = ipywidgets.HTML(reply_to("", respond))

    def answer(change: dict[str, Any]) -> None:
        panel.value = reply_to(change["new"], respond)

    field.observe(answer, "value")
    still = {"text/plain": "(이 셀을 실행하면 여기에 문장 입력 상자가 나타납니다.)"}
    show_widget(ipywidgets.VBox([field, panel]), still)


def slider(draw: Callable[..., None], **controls: tuple[str, Sequence[Any], Any]) -> None:
    """Redraw a figure as sliders move. A control is `argument=(label, values, first value)`."""
    sliders = {
        name: ipywidgets.SelectionSlider(
            description=label, options=list(values), value=first, style={"description_width": "8em"}
        )
        for name, (label, values, first) in controls.items()
    }
    picture = ipywidgets.Image(
        format="png", layout={"max_width": "100%", "align_self": "flex-start"}
    )

    def redraw(change: Any = None) -> None:
        with io.BytesIO() as png:
            draw(**{name: control.value for name, control in sliders.items()})
            plt.savefig(png, format="png")
            plt.close()
            picture.value = png.getvalue()

    for control in sliders.values():
        control.observe(redraw, "value")
    redraw()
    still = {"image/png": base64.b64encode(picture.value).decode(), "text/plain": "(슬라이더)"}
    show_widget(ipywidgets.VBox([*sliders.values(), picture]), still)


def show_widget(widget: ipywidgets.Widget, still: dict[str, str]) -> None:
    """Display a widget together with the still that a saved page shows in its place."""
    display({**widget._repr_mimebundle_(), **still}, raw=True)
