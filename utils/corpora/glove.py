"""Pretrained GloVe word vectors."""

import gzip
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from utils.corpora.corpus import marked_name
from utils.corpora.sources import locate
from utils.errors import CourseError
from utils.text import Vocabulary

LAPTOP_WORDS = 100_000


@dataclass(frozen=True, repr=False)
class WordVectors:
    """`table[i]` is the vector of `vocabulary.tokens[i]`; padding and <unk> have zeros."""

    name: str
    vocabulary: Vocabulary
    table: np.ndarray

    def __contains__(self, word: str) -> bool:
        return word in self.vocabulary

    def __getitem__(self, word: str) -> np.ndarray:
        if word not in self:
            raise CourseError(f"{self.name}에 없는 단어입니다: {word!r}. 영어 소문자로 써 보세요.")
        return self.table[self.vocabulary.encode([word])[0]]

    def nearest(self, word: str, count: int = 5) -> list[str]:
        """The other words whose vectors have the highest cosine with this word's."""
        lengths = np.maximum(np.linalg.norm(self.table, axis=1), 1e-9)
        ranked = np.argsort(-(self.table @ self[word]) / lengths)[: count + 1]
        return [other for other in self.vocabulary.decode(ranked) if other != word][:count]

    def __repr__(self) -> str:
        return f"{self.name}: 단어 {len(self.table) - 2:,}개, {self.table.shape[1]}차원"


def load_glove() -> WordVectors:
    """Lower-case English words, the commonest first: 100,000 at `laptop`, all at `full`."""
    files = locate("glove")
    limit = None if files.size == "full" else LAPTOP_WORDS

    def read(path: Path) -> tuple[Vocabulary, np.ndarray]:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            dimensions = int(file.readline().split()[1])
            # Not a CSV reader: some of the words are quotation marks.
            entries = dict(line.split(" ", 1) for line in islice(file, limit) if line.strip())
        vocabulary, zeros = Vocabulary(entries), "0 " * dimensions
        lines = [entries.get(word, zeros) for word in vocabulary.tokens]
        return vocabulary, np.loadtxt(lines, dtype=np.float32)

    return WordVectors(
        marked_name(files.title, files.size), *files.read("glove-wiki-gigaword-50.gz", read)
    )
