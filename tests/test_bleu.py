"""BLEU against sacreBLEU."""

import pytest
import sacrebleu
from hypothesis import example, given, settings
from hypothesis import strategies as st

from utils import metrics
from utils.errors import CourseError

sentence = st.lists(st.sampled_from("ab"), max_size=9) | st.lists(st.sampled_from("abc"))
corpora = st.lists(st.tuples(sentence, st.lists(sentence, min_size=1, max_size=3)), min_size=1)


@settings(max_examples=300)
@given(corpora)
@example([([], [list("abab")])])
@example([(list("ab"), [list("ab")])])
@example([(list("aaaaaaa"), [list("aaaa"), list("aaaaaaaa")])])
@example([(list("aaaaa"), [list("aaaaaa"), list("aaaa")])])
def test_equals_sacrebleu(corpus):
    candidates, references = zip(*corpus, strict=True)
    streams = [
        [" ".join(group[n]) if n < len(group) else None for group in references] for n in range(3)
    ]
    expected = sacrebleu.corpus_bleu(
        list(map(" ".join, candidates)), streams, tokenize="none", smooth_method="none"
    )
    assert metrics.bleu(candidates, references) == pytest.approx(expected.score, abs=1e-9)


def test_no_shared_word_scores_zero_and_a_copy_one_hundred():
    assert metrics.bleu([list("abcde")], [[list("vwxyz")]]) == 0 == metrics.bleu([], [])
    assert metrics.bleu([list("abcde")], [[list("vwxyz"), list("abcde")]]) == 100


def test_the_interval_surrounds_the_score():
    candidates, references = [list("abcde"), list("abcxe")] * 50, [[list("abcde")]] * 100
    estimate = metrics.bleu_estimate(candidates, references)
    assert estimate.low < estimate.value == metrics.bleu(candidates, references) < estimate.high


@pytest.mark.parametrize(
    ("candidates", "references"),
    [(["a b"], [[["a"]]]), ([["a"]], [["a", "b"]]), ([["a"]], [[]]), ([["a"]], [])],
)
def test_wrong_nesting_is_refused(candidates, references):
    with pytest.raises(CourseError, match="참조"):
        metrics.bleu(candidates, references)
