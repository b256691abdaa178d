"""Keras layers that the lessons teach or need."""

from utils.layers.characters import EachWord
from utils.layers.crf import CRF, crf_decode, crf_loss
from utils.layers.dropout import WordDropout
from utils.layers.masked import MaskedAveragePooling, MaskedConv1D, MaskedMaxPooling

__all__ = [
    "CRF",
    "EachWord",
    "MaskedAveragePooling",
    "MaskedConv1D",
    "MaskedMaxPooling",
    "WordDropout",
    "crf_decode",
    "crf_loss",
]
