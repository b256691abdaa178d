"""A loaded BERT that takes text."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf
from keras import ops
from tokenizers import Encoding

from utils.errors import CourseError
from utils.layers import BERT_INPUTS, BertEncoder, MaskedWordHead
from utils.pretrained.tokenizer import Tokenizer, as_inputs

_BLANK = re.compile(r"\[MASK\]|<mask>", re.IGNORECASE)


class Reading(NamedTuple):
    """What happened inside the encoder as it read one input."""

    encoding: Encoding
    states: np.ndarray  # (1 + layers, tokens, d_model); the first are the embeddings
    attention: np.ndarray  # (layers, heads, queries, keys)


class Bert:
    def __init__(
        self,
        name: str,
        tokenizer: Tokenizer,
        encoder: BertEncoder,
        load_again: Callable[[], BertEncoder],
        masked_word_head: MaskedWordHead | None,
        next_sentence_head: keras.Model | None,
    ) -> None:
        self.name, self.tokenizer, self.encoder = name, tokenizer, encoder
        self._load_again = load_again
        self._masked_word, self._next_sentence = masked_word_head, next_sentence_head
        signature = dict.fromkeys(BERT_INPUTS, tf.TensorSpec((1, None), tf.int32))
        self._look = tf.function(encoder.look, input_signature=[signature], autograph=False)

    def __repr__(self) -> str:
        encoder = self.encoder
        return (
            f"{self.name}: {len(encoder.blocks)}층, d_model {encoder.d_model}, "
            f"헤드 {encoder.num_heads}개, 토큰 {len(self.tokenizer):,}종"
        )

    def fresh_encoder(self) -> BertEncoder:
        """One more encoder at the pretrained weights, to fine-tune. It shares the frozen table."""
        return self._load_again()

    def read(self, text: str, second: str | None = None) -> Reading:
        encoding = self.tokenizer.encode(text, second)
        inputs = {name: np.array(column) for name, column in as_inputs([encoding]).items()}
        states, attention = self._look(inputs)
        return Reading(encoding, np.concatenate(states), np.concatenate(attention))

    def fill_mask(self, text: str, count: int = 5) -> list[tuple[str, float]]:
        """The likeliest tokens for the text's one [MASK], with their probabilities."""
        head = self._require(self._masked_word, "마스크드 언어 모델")
        if (blanks := len(_BLANK.findall(text))) != 1:
            raise CourseError(f"[MASK]가 {blanks}개 있습니다. 맞힐 자리 한 곳에만 [MASK]를 쓰세요.")
        mask = "[MASK]" if "[MASK]" in self.tokenizer else "<mask>"
        encoding, states, _ = self.read(_BLANK.sub(mask, text))
        vector = states[-1][np.array(encoding.ids) == self.tokenizer.id_of(mask)]
        probabilities = np.array(ops.softmax(head(vector, self.encoder.token.embeddings.value)))[0]
        best = np.argsort(-probabilities, kind="stable")[:count]
        return [(self.tokenizer.token_of(token), float(probabilities[token])) for token in best]

    def next_sentence_logits(self, first: str, second: str) -> np.ndarray:
        """The scores of "the second follows the first" and of "it was drawn at random"."""
        head = self._require(self._next_sentence, "다음 문장 예측")
        return np.array(head(self.read(first, second).states[-1, :1]))[0]

    def _require(self, head: Any, task: str) -> Any:
        if head is None:
            raise CourseError(
                f"{self.name}에는 {task}의 출력층이 들어 있지 않습니다. "
                "google-bert/bert-base-multilingual-cased처럼 사전 훈련용 출력층이 있는 모델을 "
                "층을 덜어 내지 않고 쓰세요."
            )
        return head
