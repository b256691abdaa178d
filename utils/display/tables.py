"""Tables of values, layers and scores."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from numpy.typing import ArrayLike

from utils.display.plots import axes_or_new
from utils.display.style import BLUE, GREY
from utils.metrics import class_probabilities, entity_scores, entity_scores_by_type
from utils.scores import METRIC_NAMES, Score


def table(rows: Iterable[Mapping[str, Any]]) -> None:
    """Show dicts as rows, their keys as the header. Values are shown whole, as text."""
    rows = list(rows)
    if not rows:
        print("(해당하는 행이 없습니다)")
        return
    lines = [[str(name) for name in rows[0]], *([_text(v) for v in row.values()] for row in rows)]
    header, *body = (
        "<tr>"
        + "".join(f'<{tag} style="text-align: left">{inert(cell)}</{tag}>' for cell in line)
        + "</tr>"
        for tag, line in zip(["th", *["td"] * len(rows)], lines, strict=True)
    )
    page = f"<table><thead>{header}</thead><tbody>{''.join(body)}</tbody></table>"
    display({"text/html": page, "text/plain": "\n".join(map(" | ".join, lines))}, raw=True)


def inert(text: str) -> str:
    """Text for a page, where it can be neither markup nor (between dollar signs) an equation."""
    return escape(text).replace("$", "<span>$</span>")


def _text(value: Any) -> str:
    return f"{value:,}" if type(value) is int else str(value)


def layer_table(model: Any) -> None:
    """`model.summary()` in brief: each layer's output shape and parameter count."""
    rows = [
        (type(layer).__name__, _shapes(layer.output), layer.count_params())
        for layer in model.layers
    ]
    header = ("층", "출력 모양", "파라미터 수")
    total = ("합계", "", model.count_params())
    table(dict(zip(header, row, strict=True)) for row in [*rows, total])


def _shapes(output: Any) -> str:
    tensors = output if isinstance(output, list | tuple) else [output]
    return ", ".join(str(tuple(tensor.shape)) for tensor in tensors)


def worst_mistakes(
    rows: pd.DataFrame, outputs: ArrayLike, classes: Sequence[str], count: int = 5
) -> None:
    """The wrong predictions that the model was surest of. Tag the cell `corpus-rows`."""
    probabilities = class_probabilities(outputs)
    predicted, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    wrong = np.flatnonzero(predicted != rows["label"].to_numpy())
    table(
        {
            "정답": classes[rows["label"].iloc[row]],
            "예측": f"{classes[predicted[row]]} {confidence[row]:.1%}",
            "텍스트": _shortened(rows["text"].iloc[row]),
        }
        for row in wrong[np.argsort(-confidence[wrong])][:count]
    )


def _shortened(text: str, most: int = 300) -> str:
    return text[:most] + " …" * (len(text) > most)


def entity_table(true: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> None:
    """Precision, recall and F1 for each type of entity, and over all of them."""
    by_type = {**entity_scores_by_type(true, predicted), "전체": entity_scores(true, predicted)}
    table(
        {
            "유형": kind,
            "정답 개체": found.true,
            "예측한 개체": found.predicted,
            "맞힌 개체": found.correct,
            "정밀도": f"{100 * found.precision:.1f}",
            "재현율": f"{100 * found.recall:.1f}",
            "F1": f"{100 * found.f1:.1f}",
        }
        for kind, found in by_type.items()
    )


def compare_scores(scores: Sequence[Score]) -> None:
    """A table of the scores, and a chart of their 95% intervals."""
    metric = METRIC_NAMES[scores[0].metric]
    table(
        {
            "모델": score.model + (" (기준선)" if score.baseline else ""),
            metric: f"{score.value:.2f}",
            "95% 구간": f"{score.low:.2f} ~ {score.high:.2f}",
            "파라미터 수": score.parameters,
            "훈련 시간": f"{score.train_seconds:.1f}초",
            "테스트 데이터": f"{score.corpus}, {score.test_rows:,}개",
        }
        for score in scores
    )
    # A rule that lies far below the trained models would squeeze their intervals into dots,
    # but a chart needs two rows.
    floor = 0.9 * min((score.value for score in scores if score.parameters), default=0)
    runner_up = sorted(score.value for score in scores)[-2:][0]
    charted = [score for score in scores if score.value >= min(floor, runner_up)]
    ax = axes_or_new(None, 7, 0.9 + 0.36 * len(charted))
    for row, score in enumerate(charted):
        colour = GREY if score.baseline else BLUE
        ax.plot([score.low, score.high], [row, row], "|-", c=colour)
        ax.plot(score.value, row, "o", c=colour)
    is_mixed = len({score.corpus for score in charted}) > 1
    names = [f"{score.model}, {score.corpus}" if is_mixed else score.model for score in charted]
    ax.set_yticks(range(len(charted)), names, parse_math=False)
    ax.set(xlabel=f"테스트 {metric} (점)과 95% 구간 (선)", ylim=(len(charted) - 0.5, -0.5))
    ax.grid(axis="x", alpha=0.3)
