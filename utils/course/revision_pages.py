"""The sections of lesson 41, as Markdown, and the groupings that the printed sheet shares."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from utils.course.contents import CHAPTERS
from utils.course.revision import Digest, Term
from utils.markdown import markdown_table
from utils.scores import METRIC_NAMES, Score


def by_chapter(digests: Iterable[Digest]) -> dict[str, list[Digest]]:
    chapters = defaultdict(list)
    for digest in digests:
        chapters[CHAPTERS[digest.lesson.chapter]].append(digest)
    return chapters


def sorted_terms(digests: Iterable[Digest]) -> list[tuple[Term, Digest]]:
    """In dictionary order, Hangul first."""
    terms = ((term, digest) for digest in digests for term in digest.terms)
    return sorted(terms, key=lambda pair: (pair[0].korean[0] < "가", pair[0].korean.lower()))


def scores_by_test(digests: Iterable[Digest]) -> dict[str, list[tuple[Score, Digest]]]:
    """The scores that share a test split and a metric, best first.

    A baseline that several lessons repeat is listed once, under the first of them.
    """
    tests: dict[str, dict[tuple[str, float], tuple[Score, Digest]]] = defaultdict(dict)
    for digest in digests:
        for score in digest.lesson.scores():
            test = f"{score.corpus}, 테스트 {score.test_rows:,}개, {METRIC_NAMES[score.metric]}"
            tests[test].setdefault((score.model, score.value), (score, digest))
    return {
        test: sorted(rows.values(), key=lambda row: -row[0].value) for test, rows in tests.items()
    }


def summaries(digests: Sequence[Digest]) -> str:
    return _chapters(digests, lambda d: [f"**{_link(d, f'. {d.title}')}**", d.summary])


def formulas(digests: Sequence[Digest]) -> str:
    return _chapters(
        digests, lambda d: [f"**{f.name}** ({_link(d)})\n\n$${f.latex}$$" for f in d.formulas]
    )


def comparisons(digests: Sequence[Digest]) -> str:
    return _chapters(
        digests,
        lambda d: [f"**{c.title()}** ({_link(d)})\n\n{c.table}" for c in d.comparisons],
    )


def traps(digests: Sequence[Digest]) -> str:
    return _chapters(
        digests,
        lambda d: [
            f"**{t.title}** ({_link(d)})\n\n- 흔한 표현: {t.usual}\n- 정확한 표현: {t.exact}"
            for t in d.traps
        ],
    )


def glossary(digests: Sequence[Digest]) -> str:
    rows = ((term.korean, term.english, _link(digest)) for term, digest in sorted_terms(digests))
    return markdown_table(("용어", "영어", "레슨"), rows)


def scores(digests: Sequence[Digest]) -> str:
    blocks = []
    for test, found in scores_by_test(digests).items():
        rows = (
            (
                score.model + " (기준선)" * score.baseline,
                f"{score.value:.2f}",
                f"{score.low:.1f}–{score.high:.1f}",
                f"{score.train_seconds:.0f}초",
                _link(digest),
            )
            for score, digest in found
        )
        blocks += [
            f"**{test}**",
            markdown_table(("모델", "점수", "95% 구간", "훈련", "레슨"), rows),
        ]
    return "\n\n".join(blocks)


def _chapters(digests: Sequence[Digest], blocks_of: Callable[[Digest], list[str]]) -> str:
    blocks = []
    for chapter, members in by_chapter(digests).items():
        if found := [block for digest in members for block in blocks_of(digest)]:
            blocks += [f"### {chapter}", *found]
    return "\n\n".join(blocks)


def _link(digest: Digest, rest: str = "") -> str:
    return f"[{digest.lesson.number}{rest}](../{digest.lesson.relative_path.as_posix()})"
