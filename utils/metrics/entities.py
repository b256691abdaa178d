"""Tag sequences: BIO tags to spans and back, and precision, recall and F1 as CoNLL scores them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import eq
from typing import NamedTuple

import numpy as np

from utils.errors import CourseError
from utils.metrics.estimates import Estimate, bootstrap

Tags = Sequence[str]
TagMeasure = Callable[[Sequence[Tags], Sequence[Tags]], Estimate]


class Span(NamedTuple):
    """An entity over `words[start:end]`."""

    start: int
    end: int
    type: str


@dataclass(frozen=True)
class EntityScores:
    """Counts of entities. A correct one has the right start, end and type; 0 / 0 scores 0."""

    correct: int
    predicted: int
    true: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.true if self.true else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.true) if self.correct else 0.0


def spans_from_tags(tags: Tags) -> list[Span]:
    """The entities of one sentence. An I- tag that continues nothing opens one, as in CoNLL."""
    _check_tags(tags)
    spans: list[Span] = []
    for position, (previous, tag) in enumerate(pairwise(["O", *tags])):
        if tag.startswith("I-") and previous[2:] == tag[2:]:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif tag != "O":
            spans.append(Span(position, position + 1, tag[2:]))
    return spans


def tags_from_spans(spans: Iterable[tuple[int, int, str]], length: int) -> list[str]:
    """The BIO tags of a sentence of `length` words."""
    tags = ["O"] * length
    for start, end, kind in spans:
        if not 0 <= start < end <= length:
            raise CourseError(f"구간 [{start}, {end}): 0 ≤ 시작 < 끝 ≤ {length} 범위여야 합니다.")
        if set(tags[start:end]) != {"O"}:
            raise CourseError(f"구간 [{start}, {end}): 겹치는 개체는 BIO로 나타낼 수 없습니다.")
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags


def illegal_transitions(sentences: Iterable[Tags]) -> int:
    """How many I- tags open a sentence, follow O, or follow a tag of another type."""
    return sum(
        tags[span.start].startswith("I-") for tags in sentences for span in spans_from_tags(tags)
    )


def entity_scores(true: Sequence[Tags], predicted: Sequence[Tags]) -> EntityScores:
    """Scores over all entities of all sentences (the micro average)."""
    return EntityScores(*_counts(true, predicted).sum(axis=0).tolist())


def entity_scores_by_type(
    true: Sequence[Tags], predicted: Sequence[Tags]
) -> dict[str, EntityScores]:
    """Scores for each type that occurs on either side, in alphabetical order."""
    correct, guessed, wanted = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in _span_pairs(true, predicted):
        correct.update(span.type for span in truth & guess)
        guessed.update(span.type for span in guess)
        wanted.update(span.type for span in truth)
    kinds = sorted(guessed | wanted)
    return {kind: EntityScores(correct[kind], guessed[kind], wanted[kind]) for kind in kinds}


def entity_f1(true: Sequence[Tags], predicted: Sequence[Tags]) -> Estimate:
    """F1 with its 95% interval. It draws sentences, whose entities are not independent."""
    return bootstrap("f1", _counts(true, predicted), lambda totals: EntityScores(*totals).f1)


def tag_accuracy(true: Sequence[Tags], predicted: Sequence[Tags]) -> Estimate:
    """The share of words with the right tag, of any tag set, with its 95% interval."""
    rows = [(sum(map(eq, *pair)), len(pair[0])) for pair in _aligned(true, predicted)]
    return bootstrap("accuracy", np.array(rows), lambda totals: totals[0] / max(1, totals[1]))


def entity_scores_by_novelty(
    true: Sequence[Tags], predicted: Sequence[Tags], is_unseen: Sequence[Sequence[bool]]
) -> tuple[EntityScores, EntityScores]:
    """Scores for the entities of familiar words only, and for those that hold an unseen word."""
    counts = np.zeros((2, 3), dtype=int)
    for (truth, guess), flags in zip(_span_pairs(true, predicted), is_unseen, strict=True):
        for column, spans in enumerate((truth & guess, guess, truth)):
            for span in spans:
                counts[int(any(flags[span.start : span.end])), column] += 1
    familiar, novel = (EntityScores(*row) for row in counts.tolist())
    return familiar, novel


def _counts(true: Sequence[Tags], predicted: Sequence[Tags]) -> np.ndarray:
    """One row a sentence: its correct, predicted and true entities."""
    pairs = _span_pairs(true, predicted)
    rows = [(len(truth & guess), len(guess), len(truth)) for truth, guess in pairs]
    return np.array(rows, dtype=int).reshape(-1, 3)


def _span_pairs(
    true: Sequence[Tags], predicted: Sequence[Tags]
) -> list[tuple[set[Span], set[Span]]]:
    pairs = _aligned(true, predicted)
    return [(set(spans_from_tags(truth)), set(spans_from_tags(guess))) for truth, guess in pairs]


def _aligned(true: Sequence[Tags], predicted: Sequence[Tags]) -> list[tuple[Tags, Tags]]:
    if len(true) != len(predicted):
        raise CourseError(
            f"문장 수가 다릅니다: 정답은 {len(true)}개, 예측은 {len(predicted)}개입니다."
        )
    pairs = list(zip(true, predicted, strict=True))
    for number, (truth, guess) in enumerate(pairs, start=1):
        if len(_require_list(truth)) != len(_require_list(guess)):
            raise CourseError(
                f"{number}번째 문장의 태그 수가 다릅니다: 정답은 {len(truth)}개, "
                f"예측은 {len(guess)}개입니다. 패딩이 남아 있지 않은지 확인해 주세요."
            )
    return pairs


def _require_list(tags: Tags) -> Tags:
    if isinstance(tags, str):
        raise CourseError(
            f"태그 리스트가 올 자리에 문자열이 왔습니다: {tags!r}. 한 문장은 ['B-PER', 'O'], "
            "채점할 문장들은 [['B-PER', 'O'], ['O']]처럼 적어 주세요."
        )
    return tags


def _check_tags(tags: Tags) -> None:
    for tag in _require_list(tags):
        if not isinstance(tag, str) or not (tag == "O" or (tag[:2] in ("B-", "I-") and tag[2:])):
            raise CourseError(
                f"BIO 태그가 아닙니다: {tag!r}. O, B-종류, I-종류 중 하나여야 합니다."
            )
