"""A student's own classifier: from a table to splits, a saved model and predictions.

Importing this loads Keras.
"""

from utils.project.classifier import TextClassifier
from utils.project.preparing import EXAMPLE, EXAMPLE_TO_LABEL, prepare, split_table
from utils.project.results import label_table, new_results_folder, write_workbook
from utils.project.tokenizing import detect_language, tokenize

__all__ = [
    "EXAMPLE",
    "EXAMPLE_TO_LABEL",
    "TextClassifier",
    "detect_language",
    "label_table",
    "new_results_folder",
    "prepare",
    "split_table",
    "tokenize",
    "write_workbook",
]
