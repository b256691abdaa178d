"""Practice exams: drawing, marking and printing. No Keras."""

from utils.exam.blanks import Mark
from utils.exam.drawing import CHAPTERS, Exam, draw
from utils.exam.problem import Problem
from utils.exam.problems import KINDS

__all__ = ["CHAPTERS", "KINDS", "Exam", "Mark", "Problem", "draw"]
