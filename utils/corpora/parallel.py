"""The corpora of sentence pairs: rows of one `source` and all of its `targets`.

A row holds every translation of its sentence, so no source can be both trained on and tested.
"""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from utils.corpora.corpus import Corpus, split
from utils.corpora.sources import Files, locate
from utils.text import lowered

FRENCH_LAPTOP_ROWS = 60_000

Pairs = list[tuple[str, str]]


def load_english_french() -> Corpus:
    """Tatoeba sentences in lower case. `laptop` takes the short end of the sorted file."""

    def read(path: Path) -> Pairs:
        with zipfile.ZipFile(path) as archive:
            names = {name.rpartition("/")[2]: name for name in archive.namelist()}
            return _read_tatoeba(archive.read(names["fra.txt"]))

    files = locate("tatoeba_french")
    pairs = files.read("fra-eng.zip", read)
    return _corpus(files, pairs if files.size == "full" else pairs[:FRENCH_LAPTOP_ROWS])


def load_english_korean() -> Corpus:
    """Tatoeba's few thousand English sentences with a Korean translation."""
    files = locate("tatoeba_korean")
    return _corpus(files, files.read("kor.txt", lambda path: _read_tatoeba(path.read_bytes())))


def load_chatbot() -> Corpus:
    """Korean small talk: a remark and the replies to it."""

    def read(path: Path) -> Pairs:
        table = pd.read_csv(path, dtype=str, na_filter=False)
        return _cleaned(zip(table["Q"], table["A"], strict=True))

    files = locate("chatbot")
    return _corpus(files, files.read("ChatbotData.csv", read))


def _read_tatoeba(content: bytes) -> Pairs:
    # Later releases add a third column, the attribution.
    rows = (line.split("\t") for line in content.decode().split("\n") if line.strip())
    return _cleaned((row[0], row[1]) for row in rows)


def _cleaned(pairs: Iterable[tuple[str, str]]) -> Pairs:
    cleaned = [(lowered(source), lowered(target)) for source, target in pairs]
    if not cleaned or not all(map(all, cleaned)):
        raise ValueError("문장이 없거나 한쪽이 빈 쌍이 있습니다.")
    return cleaned


def _corpus(files: Files, pairs: Pairs) -> Corpus:
    targets: dict[str, list[str]] = {}
    for source, target in dict.fromkeys(pairs):
        targets.setdefault(source, []).append(target)
    rows = pd.DataFrame({"source": list(targets), "targets": list(targets.values())})
    train, test = split(rows, 0.05, stratify=False)
    train, validation = split(train, 0.025, stratify=False)
    return Corpus(files.title, files.size, train, validation, test, classes=())
