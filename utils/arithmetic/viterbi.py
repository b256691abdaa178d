"""A CRF on paper: the score of a tag path, the forward algorithm and Viterbi, for one sentence.

`emissions[t, j]` scores tag j at word t, and `transitions[i, j]` scores tag j right after tag i.
`start` and `end` score the first and the last tag. A forbidden move may be given as -inf.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from utils.errors import CourseError


class Forward(NamedTuple):
    log_partition: float  # log Z: the log of the sum of exp(score) over all paths
    table: np.ndarray  # [t, j]: the same over the paths up to word t that end in j, before `end`


class Viterbi(NamedTuple):
    path: list[int]
    score: float
    table: np.ndarray  # [t, j]: the best score of a path up to word t that ends in j, before `end`
    pointers: np.ndarray  # [t, j]: that path's tag at word t - 1; -1 in the first row


def path_score(
    path: Sequence[int],
    emissions: ArrayLike,
    transitions: ArrayLike,
    start: ArrayLike = 0,
    end: ArrayLike = 0,
) -> float:
    """Start, emissions, transitions and end, added up along one path."""
    emissions, transitions, start, end = _checked(emissions, transitions, start, end)
    words, tags = emissions.shape
    if len(path) != words or not all(0 <= tag < tags for tag in path):
        raise CourseError(f"경로는 0부터 {tags - 1}까지의 태그 번호 {words}개로 적어 주세요.")
    emitted = sum(emissions[t, path[t]] for t in range(words))
    moved = sum(transitions[path[t - 1], path[t]] for t in range(1, words))
    return float(start[path[0]] + emitted + moved + end[path[-1]])


def forward(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike = 0, end: ArrayLike = 0
) -> Forward:
    """Sum over all paths, one word at a time."""
    emissions, transitions, start, end = _checked(emissions, transitions, start, end)
    table = [start + emissions[0]]
    for emission in emissions[1:]:
        candidates = table[-1][:, None] + transitions
        table.append(np.logaddexp.reduce(candidates, axis=0) + emission)
    return Forward(float(np.logaddexp.reduce(table[-1] + end)), np.array(table))


def viterbi(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike = 0, end: ArrayLike = 0
) -> Viterbi:
    """The forward algorithm with max for sum, then a walk back along the pointers.

    A tie goes to the smaller tag id: first for the last word, then at each step back.
    """
    emissions, transitions, start, end = _checked(emissions, transitions, start, end)
    table, pointers = [start + emissions[0]], [np.full(len(start), -1)]
    for emission in emissions[1:]:
        candidates = table[-1][:, None] + transitions
        table.append(candidates.max(axis=0) + emission)
        pointers.append(candidates.argmax(axis=0))

    final = table[-1] + end
    path = [int(final.argmax())]
    for pointer in reversed(pointers[1:]):
        path.insert(0, int(pointer[path[0]]))
    return Viterbi(path, float(final.max()), np.array(table), np.array(pointers))


def _checked(
    emissions: ArrayLike, transitions: ArrayLike, start: ArrayLike, end: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The four as arrays. Broadcasting would turn a wrong shape into a wrong answer."""
    emissions, transitions = np.asarray(emissions), np.asarray(transitions)
    if emissions.ndim != 2 or emissions.size == 0:
        raise CourseError("방출 점수는 (단어 수, 태그 수) 크기의 비어 있지 않은 표여야 합니다.")
    tags = emissions.shape[1]
    if transitions.shape != (tags, tags):
        raise CourseError(f"태그가 {tags}개이므로 전이 점수는 {tags}×{tags} 표여야 합니다.")
    if not {np.shape(start), np.shape(end)} <= {(), (tags,)}:
        raise CourseError(f"시작 점수와 끝 점수는 태그마다 하나씩, {tags}개여야 합니다.")
    return emissions, transitions, np.full(tags, start), np.full(tags, end)
