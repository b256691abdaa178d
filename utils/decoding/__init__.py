"""Letting a trained model write, token by token. Importing this loads Keras."""

from utils.decoding.sampling import Sampler
from utils.decoding.search import Decoder
from utils.decoding.translating import Translator

__all__ = ["Decoder", "Sampler", "Translator"]
