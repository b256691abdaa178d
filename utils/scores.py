"""Test scores, recorded as data in a notebook's output and read back from there."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from utils.corpora import Corpus
    from utils.metrics import Estimate

MIME_TYPE = "application/vnd.dlnlp.score.v1+json"
METRIC_NAMES = {
    "accuracy": "정확도",
    "f1": "F1",
    "bleu": "BLEU",
    "spearman": "스피어만 상관",
    "exact_match": "완전 일치",
}


@dataclass(frozen=True)
class Score:
    model: str
    baseline: bool
    corpus: str
    test_rows: int
    metric: str
    value: float
    low: float
    high: float
    train_seconds: float
    parameters: int
    by_group: dict[str, float] = field(default_factory=dict)  # the metric on parts of the split

    def __str__(self) -> str:
        return (
            f"{self.model}{' [기준선]' if self.baseline else ''}: "
            f"{METRIC_NAMES[self.metric]} {self.value:.2f} "
            f"(95% 구간 {self.low:.2f}~{self.high:.2f}), "
            f"{self.corpus} 테스트 {self.test_rows:,}개, 훈련 {self.train_seconds:.1f}초"
        )


def record(
    model: str,
    corpus: "Corpus",
    estimate: "Estimate",
    seconds: float,
    parameters: int,
    baseline: bool = False,
    by_group: Mapping[str, float] | None = None,
) -> Score:
    """Show a score on the corpus' whole test split, and keep it in the cell's output."""
    from IPython.display import display

    figures = (round(float(figure), 2) for figure in (estimate.value, estimate.low, estimate.high))
    value, low, high = figures
    score = Score(
        model=model,
        baseline=baseline,
        corpus=corpus.name,
        test_rows=len(corpus.test),
        metric=estimate.metric,
        value=value,
        low=low,
        high=high,
        train_seconds=round(seconds, 1),
        parameters=int(parameters),
        by_group={name: round(figure, 2) for name, figure in (by_group or {}).items()},
    )
    display({MIME_TYPE: asdict(score), "text/plain": str(score)}, raw=True)
    return score


def recorded_in(outputs: Iterable[Mapping[str, Any]]) -> list[Score]:
    bundles = (output.get("data", {}) for output in outputs)
    return [Score(**bundle[MIME_TYPE]) for bundle in bundles if MIME_TYPE in bundle]
