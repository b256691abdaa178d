"""Plots, diagrams, tables, widgets and listings for the lessons' pages. No Keras."""

from utils.display.diagrams import arrow, box, canvas, flow, unrolled_rnn
from utils.display.listings import quiz, source
from utils.display.plots import bars, confusion_matrix, heatmap, learning_curve, length_histogram
from utils.display.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, use_course_style
from utils.display.tables import compare_scores, layer_table, table
from utils.display.widgets import notice, sentence_box, slider, verdict

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "arrow",
    "bars",
    "box",
    "canvas",
    "compare_scores",
    "confusion_matrix",
    "flow",
    "heatmap",
    "layer_table",
    "learning_curve",
    "length_histogram",
    "notice",
    "quiz",
    "sentence_box",
    "slider",
    "source",
    "table",
    "unrolled_rnn",
    "use_course_style",
    "verdict",
]
