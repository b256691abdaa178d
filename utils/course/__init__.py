"""Finding, copying, running and reading lessons."""

from utils.course.contents import contents, results_table
from utils.course.lessons import Lesson, all_lessons, duration, find, select

__all__ = ["Lesson", "all_lessons", "contents", "duration", "find", "results_table", "select"]
