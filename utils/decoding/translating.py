"""A trained encoder-decoder that takes and gives text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from utils import translation_scores
from utils.corpora import Corpus
from utils.decoding.search import Decoder
from utils.errors import CourseError
from utils.layers import Seq2Seq
from utils.scores import Score
from utils.text import END_ID, FRENCH, START_ID, ParallelText, Tokenizer

MAX_SOURCE_TOKENS = 200


class Alignment(NamedTuple):
    weights: np.ndarray  # (target tokens, source tokens), after an axis of heads if there are any
    target: list[str]
    source: list[str]


class Translator:
    def __init__(self, model: Seq2Seq, pairs: ParallelText) -> None:
        self.pairs, self.decoder = pairs, Decoder(model)
        ids = tf.TensorSpec((1, None), tf.int32)
        self._attention = tf.function(
            lambda source, previous: model.decode(previous, model.encode(source)).attention,
            input_signature=[ids, ids],
            autograph=False,
        )

    def translate_all(self, sentences: Iterable[str], beam_width: int = 1) -> list[str]:
        found = self._search(self.pairs.source_ids(sentences), beam_width)
        return list(map(self.pairs.target_text, found))

    def translate(self, sentence: str, beam_width: int = 1) -> str:
        """One typed sentence. It is refused if the model knows none of its words."""
        return self.pairs.target_text(self._search([self._typed(sentence)], beam_width)[0])

    def align(self, sentence: str) -> Alignment:
        """Where the decoder looked as it wrote each token of its greedy translation."""
        source = self._typed(sentence)
        (target,) = self._search([source], 1)
        weights = self._attention(source[None], np.array([[START_ID, *target]], dtype=np.int32))
        written = self.pairs.target.decode([*target, END_ID])
        return Alignment(weights.numpy()[0], written, self.pairs.source.decode(source))

    def score(
        self,
        name: str,
        corpus: Corpus,
        seconds: float,
        beam_width: int = 1,
        tokenizer: Tokenizer = FRENCH,
    ) -> Score:
        """Record the BLEU of the whole test split, written with no sight of the answers."""
        outputs = self.translate_all(corpus.test["source"], beam_width)
        parameters = self.decoder.model.count_params()
        return translation_scores.record(name, corpus, outputs, seconds, parameters, tokenizer)

    def _typed(self, sentence: str) -> np.ndarray:
        tokens = self.pairs.source_tokenizer(sentence)
        if not any(token in self.pairs.source and any(map(str.isalnum, token)) for token in tokens):
            raise CourseError("모델이 아는 단어가 하나도 없습니다. 더 쉬운 말로 써 보세요.")
        return self.pairs.source_ids([sentence])[0]

    def _search(self, sources: list[np.ndarray], beam_width: int) -> list[list[int]]:
        if (longest := max(map(len, sources), default=0)) > MAX_SOURCE_TOKENS:
            raise CourseError(
                f"문장이 너무 깁니다({longest:,}토큰). {MAX_SOURCE_TOKENS}토큰 이하로 줄여 주세요."
            )
        return self.decoder.search(sources, self.pairs.longest_target + 1, beam_width)
