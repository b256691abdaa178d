"""Finding, copying, running and reading lessons."""

from utils.course.contents import contents, results_table
from utils.course.lessons import Lesson, all_lessons, find, select

__all__ = ["Lesson", "all_lessons", "contents", "find", "results_table", "select"]
