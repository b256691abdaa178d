"""Real BERT and GPT-2 weights in the course's own layers. Importing this loads Keras."""

from utils.pretrained.alignment import character_ranges, character_tags, subword_tags
from utils.pretrained.answering import Windows, best_span
from utils.pretrained.bert import Bert
from utils.pretrained.gpt import Gpt
from utils.pretrained.loading import load_bert, load_gpt
from utils.pretrained.tokenizer import Tokenizer, as_inputs

__all__ = [
    "Bert",
    "Gpt",
    "Tokenizer",
    "Windows",
    "as_inputs",
    "best_span",
    "character_ranges",
    "character_tags",
    "load_bert",
    "load_gpt",
    "subword_tags",
]
