"""Keras layers that the lessons teach or need."""

from utils.layers.attention import (
    MultiHeadAttention,
    attend,
    look_ahead_mask,
    padding_mask,
    scaled_dot_product_attention,
)
from utils.layers.bert import (
    BERT_INPUTS,
    BertEncoder,
    MaskedWordHead,
    bert_inputs,
    next_sentence_head,
)
from utils.layers.characters import EachWord
from utils.layers.crf import CRF, crf_decode, crf_loss
from utils.layers.dropout import WordDropout
from utils.layers.fast_recurrent import FastGRU, FastLSTM
from utils.layers.gpt import GptBlock, GptDecoder, GptWriter, LastToken
from utils.layers.masked import MaskedAveragePooling, MaskedConv1D, MaskedMaxPooling
from utils.layers.recurrent import RecurrentEncoder, word_embedding, word_scorer
from utils.layers.seq2seq import Seq2Seq, Step, token_loss
from utils.layers.transformer import (
    AddAndNorm,
    DecoderLayer,
    EncoderLayer,
    FeedForward,
    PositionalEmbedding,
)
from utils.layers.translator import Transformer

__all__ = [
    "BERT_INPUTS",
    "CRF",
    "AddAndNorm",
    "BertEncoder",
    "DecoderLayer",
    "EachWord",
    "EncoderLayer",
    "FastGRU",
    "FastLSTM",
    "FeedForward",
    "GptBlock",
    "GptDecoder",
    "GptWriter",
    "LastToken",
    "MaskedAveragePooling",
    "MaskedConv1D",
    "MaskedMaxPooling",
    "MaskedWordHead",
    "MultiHeadAttention",
    "PositionalEmbedding",
    "RecurrentEncoder",
    "Seq2Seq",
    "Step",
    "Transformer",
    "WordDropout",
    "attend",
    "bert_inputs",
    "crf_decode",
    "crf_loss",
    "look_ahead_mask",
    "next_sentence_head",
    "padding_mask",
    "scaled_dot_product_attention",
    "token_loss",
    "word_embedding",
    "word_scorer",
]
