"""The tables of contents and of results, made from the saved lessons."""

from collections.abc import Iterable
from itertools import groupby

from utils.course.lessons import Lesson, all_lessons, duration
from utils.markdown import markdown_table

TITLE = "딥러닝과 자연어처리"
CHAPTERS = {
    "1_rnn_classification": "1장. RNN을 이용한 텍스트 분류",
    "2_cnn": "2장. 자연어 처리를 위한 합성곱 신경망",
    "3_tagging": "3장. 태깅 작업",
    "4_subwords": "4장. 서브워드 토크나이저",
    "5_seq2seq": "5장. Seq2Seq와 어텐션",
    "6_transformer": "6장. 트랜스포머",
    "7_bert_and_gpt": "7장. BERT와 GPT",
    "8_review": "8장. 시험 대비와 내 데이터",
}


def contents() -> str:
    """Markdown: for each chapter, its lecture topics with their lesson and its run time."""
    lessons = [lesson for lesson in all_lessons() if lesson.chapter in CHAPTERS]
    lines = []
    for chapter, members in groupby(lessons, key=lambda lesson: lesson.chapter):
        lines += [
            f"\n### {CHAPTERS[chapter]}\n",
            "| 강의 주제 | 레슨 | 실행 시간 |",
            "|:--|:--|:--|",
        ]
        lines += map(_row, members)
    return "\n".join(lines)


def results_table(lessons: Iterable[Lesson]) -> str:
    """Markdown: every score that is saved in these lessons."""
    header = ["lesson", "model", "test split", "metric", "score", "95% interval", "training s"]
    rows = [
        [
            lesson.number,
            score.model + " (baseline)" * score.baseline,
            f"{score.corpus}, {score.test_rows:,}",
            score.metric,
            f"{score.value:.2f}",
            f"{score.low:.1f}–{score.high:.1f}",
            f"{score.train_seconds:.0f}",
        ]
        for lesson in lessons
        for score in lesson.scores()
    ]
    return markdown_table(header, rows)


def _row(lesson: Lesson) -> str:
    seconds = lesson.saved_run().get("seconds")
    return f"| {lesson.topics()} | {lesson.link()} | {duration(seconds) if seconds else ''} |"
