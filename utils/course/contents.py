"""The table of contents, made from the saved lessons."""

from itertools import groupby

from utils.course.lessons import Lesson, all_lessons, duration

CHAPTERS = {
    "1_rnn_classification": "1장. RNN을 이용한 텍스트 분류",
    "2_cnn": "2장. 자연어 처리를 위한 합성곱 신경망",
    "3_tagging": "3장. 태깅 작업",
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


def _row(lesson: Lesson) -> str:
    seconds = lesson.saved_run().get("seconds")
    link = f"[{lesson.number}. {lesson.title()}]({lesson.relative_path.as_posix()})"
    return f"| {lesson.topics()} | {link} | {duration(seconds) if seconds else ''} |"
