"""Plots, diagrams, tables, widgets and listings for the lessons' pages. No Keras."""

from utils.display.diagrams import arrow, box, canvas, encoder_decoder, flow, unrolled_rnn
from utils.display.listings import quiz, source
from utils.display.plots import (
    bars,
    confusion_matrix,
    heatmap,
    learning_curve,
    length_histogram,
    outline,
    scores_by_group,
)
from utils.display.replies import (
    alignment,
    chips,
    entities,
    notice,
    passage_with_answer,
    ranking,
    reply,
    stacked,
    tagged,
    verdict,
)
from utils.display.seeds import compare_seeds
from utils.display.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, use_course_style
from utils.display.tables import compare_scores, entity_table, layer_table, table, worst_mistakes
from utils.display.widgets import sentence_box, slider

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PURPLE",
    "RED",
    "alignment",
    "arrow",
    "bars",
    "box",
    "canvas",
    "chips",
    "compare_scores",
    "compare_seeds",
    "confusion_matrix",
    "encoder_decoder",
    "entities",
    "entity_table",
    "flow",
    "heatmap",
    "layer_table",
    "learning_curve",
    "length_histogram",
    "notice",
    "outline",
    "passage_with_answer",
    "quiz",
    "ranking",
    "reply",
    "scores_by_group",
    "sentence_box",
    "slider",
    "source",
    "stacked",
    "table",
    "tagged",
    "unrolled_rnn",
    "use_course_style",
    "verdict",
    "worst_mistakes",
]
