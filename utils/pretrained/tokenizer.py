"""A checkpoint's own tokenizer, which never cuts a text short unless told to."""

from collections.abc import Iterable, Sequence

import numpy as np
from tokenizers import Encoding, normalizers

from utils.checkpoints import Checkpoint
from utils.errors import CourseError

Columns = dict[str, list[np.ndarray]]


class Tokenizer:
    def __init__(self, checkpoint: Checkpoint, max_tokens: int) -> None:
        self.max_tokens, self._library = max_tokens, checkpoint.read_tokenizer()
        if len(self) > checkpoint.setting("vocab_size"):
            raise checkpoint.damaged("토크나이저의 토큰이 임베딩 테이블의 행보다 많습니다.")
        # Some files switch both on, and would cut every text at 128 tokens in silence.
        self._library.no_padding()
        self._library.no_truncation()
        # Decomposed Hangul (macOS) would be unknown. Done here, it leaves the offsets right.
        own = [self._library.normalizer] if self._library.normalizer else []
        self._library.normalizer = normalizers.Sequence([normalizers.NFC(), *own])

    def __len__(self) -> int:
        return self._library.get_vocab_size()

    def __contains__(self, token: str) -> bool:
        return token not in ("[UNK]", "<unk>") and self.id_of(token) is not None

    def id_of(self, token: str) -> int | None:
        return self._library.token_to_id(token)

    def token_of(self, number: int) -> str:
        return self._library.id_to_token(number) or "[UNK]"

    def pieces(self, text: str) -> list[str]:
        """The subwords of a text, without the special tokens."""
        return list(map(self.token_of, self._library.encode(text, add_special_tokens=False).ids))

    def decode(self, ids: Sequence[int]) -> str:
        return self._library.decode(ids)

    def encode(self, text: str, second: str | None = None) -> Encoding:
        """One text or pair, with its `tokens`, `ids`, `type_ids` and character `offsets`."""
        if not all(part.strip() for part in (text, second) if part is not None):
            raise CourseError("문장이 비어 있습니다. 한 단어 이상 입력해 주세요.")
        return self.encode_all([text], None if second is None else [second])[0]

    def encode_all(
        self, texts: Iterable[str], seconds: Iterable[str] | None = None, cut_at: int | None = None
    ) -> list[Encoding]:
        """Many texts or pairs. One over the model's limit is an error unless `cut_at` is given."""
        if isinstance(texts, str):
            raise CourseError('문장 하나가 아니라 문장의 리스트가 필요합니다: ["문장"]')
        rows = list(texts) if seconds is None else list(zip(texts, seconds, strict=True))
        if cut_at is not None:
            self._library.enable_truncation(min(cut_at, self.max_tokens))
        try:
            encodings = self._library.encode_batch(rows)
        finally:
            self._library.no_truncation()
        if (longest := max(map(len, encodings), default=0)) > self.max_tokens:
            raise CourseError(
                f"입력이 너무 깁니다({longest:,}토큰). "
                f"이 모델은 {self.max_tokens:,}토큰까지만 읽습니다. 글을 줄여 주세요."
            )
        return encodings

    def windows(self, question: str, passage: str, size: int, overlap: int) -> list[Encoding]:
        """The question beside each of the overlapping stretches that cover the passage."""
        size, asked = min(size, self.max_tokens), len(self.pieces(question))
        room = size - asked - self._library.num_special_tokens_to_add(True)
        if room < 2:
            raise CourseError(f"질문이 너무 깁니다({asked:,}토큰). 더 짧게 써 주세요.")
        self._library.enable_truncation(
            size, stride=min(overlap, room // 2), strategy="only_second"
        )
        try:
            whole = self._library.encode(question, passage)
        finally:
            self._library.no_truncation()
        return [whole, *whole.overflowing]

    def inputs(
        self, texts: Iterable[str], seconds: Iterable[str] | None = None, cut_at: int | None = None
    ) -> Columns:
        """`encode_all`, as the columns that `training.batches` and `training.predict` take."""
        return as_inputs(self.encode_all(texts, seconds, cut_at))


def as_inputs(encodings: Sequence[Encoding]) -> Columns:
    """The model's inputs. Batching pads them with zeros, which the attention mask hides."""
    fields = {"token_ids": "ids", "segment_ids": "type_ids", "attention_mask": "attention_mask"}
    return {
        name: [np.array(getattr(encoding, field), np.int32) for encoding in encodings]
        for name, field in fields.items()
    }
