"""A model's answer for one sentence, as a piece of a page."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from IPython.display import HTML
from numpy.typing import ArrayLike

from utils.display.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from utils.display.tables import inert
from utils.metrics import class_probabilities, spans_from_tags

SHOWN_TOKENS = 60
SHOWN_CLASSES = 3
MAPPED_TOKENS = 30
EMPTY_SENTENCE = "문장이 비어 있습니다. 한 단어 이상 입력해 주세요."
# One colour for a kind of entity, as CoNLL, KLUE, NLTK and the lessons' examples name it.
ENTITY_COLOURS = {
    **dict.fromkeys(["PER", "PS", "PERSON", "사람"], BLUE),
    **dict.fromkeys(["ORG", "OG", "ORGANIZATION", "조직"], ORANGE),
    **dict.fromkeys(["LOC", "LC", "LOCATION", "GPE"], GREEN),
    **dict.fromkeys(["MISC", "DT", "TI", "시간"], PURPLE),
    "QT": GREY,
}
_CHIP = "padding: 1px 5px; border-radius: 4px; border: 1px {line} {colour}"


def notice(message: str) -> HTML:
    return HTML(f"<div><i>{inert(message)}</i></div>")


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
    shown = [_chip(token, token in vocabulary) for token in tokens[:SHOWN_TOKENS]]
    more = " …" if len(tokens) > SHOWN_TOKENS else ""
    return HTML(
        f'<div style="line-height: 2">→ <b>{best}</b> ({", ".join(others)})'
        f"<br>{' '.join(shown)}{more}</div>"
    )


def tagged(tokens: Sequence[str], tags: Sequence[str], known: Container[str]) -> HTML:
    """Each word above its tag, with the unknown words struck out."""
    columns = (
        '<span style="display: inline-block; text-align: center; margin: 2px">'
        f"{_chip(token, token in known)}<br><b>{inert(tag)}</b></span>"
        for token, tag in zip(tokens, tags, strict=True)
    )
    return HTML(f'<div style="line-height: 1.8">{" ".join(columns)}</div>')


def entities(tokens: Sequence[str], tags: Sequence[str], separator: str = " ") -> HTML:
    """A sentence with its entities highlighted and their types named."""
    pieces = [inert(token) for token, _ in zip(tokens, tags, strict=True)]
    spans = spans_from_tags(tags)
    for start, end, kind in spans:
        colour = ENTITY_COLOURS.get(kind, RED)
        style = f"{_CHIP.format(line='solid', colour=colour)}; {_tint(colour, 0.2)}"
        pieces[start] = f'<span style="{style}">{pieces[start]}'
        pieces[end - 1] += f" <small><b>{inert(kind)}</b></small></span>"
    remark = "" if spans else " <i>(찾은 개체가 없습니다)</i>"
    return HTML(f'<div style="line-height: 2.2">{separator.join(pieces)}{remark}</div>')


def chips(label: str, tokens: Sequence[str], known: Container[str]) -> HTML:
    """A labelled row of tokens, with the unknown ones struck out."""
    row = " ".join(_chip(token, token in known) for token in tokens)
    return HTML(f'<div style="line-height: 2">{inert(label)} ({len(tokens)}개): {row}</div>')


def reply(sentence: str, label: str = "") -> HTML:
    """What a model wrote."""
    return HTML(f"<div>{inert(label)} → <b>{inert(sentence or '(빈 문장)')}</b></div>")


def ranking(candidates: Iterable[tuple[str, float]], number_format: str = ".1%") -> HTML:
    """Candidates, each with a bar for its value between 0 and 1."""
    lines = (
        f'<div><span style="display: inline-block; width: {80 * max(0, value):.0f}px; '
        f'height: 0.7em; margin-right: {86 - 80 * max(0, value):.0f}px; {_tint(BLUE, 0.8)}"></span>'
        f"{value:{number_format}} &nbsp;<b>{inert(name)}</b></div>"
        for name, value in candidates
    )
    return HTML("".join(lines))


def passage_with_answer(passage: str, start: int, end: int) -> HTML:
    before, answer, after = map(inert, (passage[:start], passage[start:end], passage[end:]))
    return HTML(f'<div>{before}<b style="{_tint(ORANGE, 0.35)}">{answer}</b>{after}</div>')


def alignment(weights: ArrayLike, target: Sequence[str], source: Sequence[str]) -> HTML:
    """An attention map as a shaded table, which is drawn far quicker than a figure."""
    header = "".join(f"<th>{inert(token)}</th>" for token in source[:MAPPED_TOKENS])
    rows = (
        f"<tr><th>{inert(token)}</th>{''.join(map(_shaded, row[:MAPPED_TOKENS]))}</tr>"
        for token, row in zip(target, np.asarray(weights), strict=True)
    )
    style = "margin: 0.3em 0; font-size: 0.85em; line-height: 1.2; border-collapse: collapse"
    return HTML(f'<table style="{style}"><tr><th></th>{header}</tr>{"".join(rows)}</table>')


def _shaded(weight: float) -> str:
    shade = _tint(BLUE, 0.75 * weight)
    number = f"{weight:.1f}" if weight >= 0.05 else ""
    return f'<td style="{shade}; text-align: center; padding: 2px 8px">{number}</td>'


def stacked(pages: Sequence[HTML]) -> HTML:
    """Several replies, one under another."""
    return HTML("".join(page.data for page in pages))


def _tint(colour: str, opacity: float) -> str:
    # Not #rrggbbaa, which JupyterLab strips from a notebook that has not been run yet.
    red, green, blue = bytes.fromhex(colour[1:])
    return f"background-color: rgba({red}, {green}, {blue}, {opacity:.2f})"


def _chip(token: str, is_known: bool) -> str:
    tag, line, colour = ("span", "solid", BLUE) if is_known else ("s", "dashed", GREY)
    return f'<{tag} style="{_CHIP.format(line=line, colour=colour)}">{inert(token)}</{tag}>'
