"""A loaded GPT-2 that takes and gives text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import tensorflow as tf

from utils.decoding import Decoder, Sampler
from utils.errors import CourseError
from utils.layers import GptDecoder, GptWriter, LastToken
from utils.pretrained.tokenizer import Tokenizer
from utils.text import pad

CACHED_TOKENS_PER_BATCH = 4096  # each holds a key and a value in every block


class Gpt:
    def __init__(self, name: str, tokenizer: Tokenizer, decoder: GptDecoder, end_id: int) -> None:
        self.name, self.tokenizer, self.decoder = name, tokenizer, decoder
        self.writer = GptWriter(decoder, end_id)
        self._last_token = LastToken()

    def __repr__(self) -> str:
        return (
            f"{self.name}: {len(self.decoder.blocks)}층, d_model {self.decoder.d_model}, "
            f"헤드 {self.decoder.num_heads}개, 토큰 {len(self.tokenizer):,}종"
        )

    @cached_property
    def search(self) -> Decoder:
        return Decoder(self.writer)

    def generate(self, prompt: str, max_tokens: int = 20, sampler: Sampler | None = None) -> str:
        """What follows the prompt: the likeliest token each time, or one drawn by the sampler."""
        ids = self.tokenizer.encode(prompt).ids
        room = min(max_tokens, self.tokenizer.max_tokens - len(ids) + 1)
        return self.tokenizer.decode(self.search.search([ids], room, sampler=sampler)[0])

    def next_logits(self, prompt: str) -> np.ndarray:
        """A score for every token that could come next."""
        vectors = self._last_vectors([], [self.tokenizer.encode(prompt).ids])
        return np.array(self.decoder.logits(vectors))[0]

    def choose(self, prefix: str, prompts: Sequence[str], words: Sequence[str]) -> np.ndarray:
        """For each `prefix + prompt`, the logits of these words as the next one.

        The prefix is read once, and its keys and values serve every prompt.
        """
        choices = [self.tokenizer.encode(f" {word.strip()}").ids[0] for word in words]
        if len(set(choices)) < len(words):
            raise CourseError("첫 토큰이 같은 단어들은 구별할 수 없습니다. 다른 단어를 고르세요.")
        if not prompts or not all(prompts):
            raise CourseError("비어 있지 않은 문장을 하나 이상 넣어 주세요.")
        whole = [each.ids for each in self.tokenizer.encode_all([prefix + p for p in prompts])]
        # A token can span the seam, so the shared part is found among the ids.
        shared = sum(np.cumprod([len(set(column)) == 1 for column in zip(*whole, strict=False)]))
        shared = min(int(shared), min(map(len, whole)) - 1)
        vectors = self._last_vectors(whole[0][:shared], [ids[shared:] for ids in whole])
        return vectors @ np.array(tf.gather(self.decoder.token.embeddings, choices)).T

    def _last_vectors(self, prefix: list[int], endings: list[list[int]]) -> np.ndarray:
        read_prefix, read_endings = self._compiled
        state = read_prefix(self.writer.prepare([[*prefix, 0]])[0])
        order = np.argsort(list(map(len, endings)), kind="stable")
        count = max(1, CACHED_TOKENS_PER_BATCH // (len(prefix) + len(endings[order[-1]])))
        vectors = np.empty((len(endings), self.decoder.d_model), np.float32)
        for start in range(0, len(order), count):
            rows = order[start : start + count]
            ids = [endings[row] for row in rows]
            vectors[rows] = read_endings(pad(ids), pad([[1] * len(each) for each in ids]), state)
        return vectors

    @cached_property
    def _compiled(self) -> tuple[Any, Any]:
        def read_endings(ids: Any, is_token: Any, state: Any) -> Any:
            copies = tf.nest.map_structure(lambda part: tf.gather(part, 0 * ids[:, 0]), state)
            return self._last_token(self.decoder.read(ids, is_token, copies)[0], is_token)

        ids = tf.TensorSpec((None, None), tf.int32)
        compiled = tf.function(read_endings, autograph=False)
        return self.search.encode, compiled.get_concrete_function(ids, ids, self.search.state_spec)
