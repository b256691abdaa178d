"""The corpora with a tag on every word: rows of `tokens` and `tags`."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from utils.corpora.corpus import Corpus, split
from utils.corpora.sources import locate

ENTITY_TAGS = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC", "B-MISC", "I-MISC")
_TREE_START = re.compile(r"^\(", re.MULTILINE)
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\s*\)")


def load_conll() -> Corpus:
    """English news with named entities, in CoNLL-2003's three official files."""
    files = locate("conll2003")
    train, validation, test = (
        files.read(f"{part}.txt", _read_conll) for part in ("train", "valid", "test")
    )
    return Corpus(files.title, files.size, train, validation, test, ENTITY_TAGS)


def load_treebank() -> Corpus:
    """English news with parts of speech, 20% of the sentences for the test.

    The treebank's traces (tag -NONE-) are left out: they are not words, and nobody types them.
    """
    files = locate("treebank")
    rows = files.read("corpora/treebank.zip", _read_treebank)
    train, test = split(rows, 0.2, stratify=False)
    train, validation = split(train, 0.1, stratify=False)
    classes = tuple(sorted({tag for tags in rows["tags"] for tag in tags}))
    return Corpus(files.title, files.size, train, validation, test, classes)


def _read_conll(path: Path) -> pd.DataFrame:
    sentences: list[list[tuple[str, str]]] = [[]]
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        columns = line.split()
        if not columns or columns[0] == "-DOCSTART-":
            sentences.append([])
        elif len(columns) == 4 and columns[-1].upper() in ENTITY_TAGS:
            sentences[-1].append((columns[0], columns[-1].upper()))
        else:
            raise ValueError(f"{number}번째 줄이 '단어 품사 청크 개체명태그'의 네 열이 아닙니다.")
    return tagged_rows(sentences)


def _read_treebank(path: Path) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".mrg"))
        trees = _TREE_START.split("\n".join(archive.read(name).decode() for name in names))
    return tagged_rows(
        [(word, tag) for tag, word in _LEAF.findall(tree) if tag != "-NONE-"] for tree in trees
    )


def tagged_rows(sentences: Iterable[list[tuple[str, str]]]) -> pd.DataFrame:
    rows = [list(map(list, zip(*pairs, strict=True))) for pairs in sentences if pairs]
    if not rows:
        raise ValueError("문장이 하나도 없습니다.")
    return pd.DataFrame(rows, columns=["tokens", "tags"])
