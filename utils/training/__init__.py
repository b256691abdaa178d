"""What surrounds a lesson's own `compile` and `fit`. Importing this loads Keras."""

import logging
import warnings

from utils.training.adam import Adam
from utils.training.batching import batches, predict, predict_steps
from utils.training.progress import Progress
from utils.training.schedules import WarmUpSchedule, warm_cosine
from utils.training.scoring import ValidationF1, predict_tags, score_classifier, score_tagger

__all__ = [
    "Adam",
    "Progress",
    "ValidationF1",
    "WarmUpSchedule",
    "batches",
    "predict",
    "predict_steps",
    "predict_tags",
    "score_classifier",
    "score_tagger",
    "warm_cosine",
]

# Both notices are false alarms here: `batches` shuffles, and each new model is traced on purpose.
warnings.filterwarnings("ignore", "`shuffle=True` was passed")
logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())
