"""The Korean corpora that BERT is fine-tuned on: entities, sentence pairs and questions.

At `laptop` their large training files are not downloaded, and a development file is divided.
"""

import csv
import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from utils.corpora.classification import read_table
from utils.corpora.corpus import Corpus, split
from utils.corpora.sources import Files, locate
from utils.corpora.tagging import tagged_rows

KLUE_TYPES = ("PS", "LC", "OG", "DT", "TI", "QT")
KLUE_TAGS = ("O", *(f"{edge}-{kind}" for kind in KLUE_TYPES for edge in "BI"))
RELATIONS = {"entailment": "함의", "neutral": "중립", "contradiction": "모순"}
_SENTENCE_END = re.compile(r"(?<=[가-힣)][.?!])\s+")
Parts = tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]


def load_klue_ner() -> Corpus:
    """Korean news and reviews: rows of `text`, its characters as `tokens`, and their `tags`."""
    files = locate("klue_ner")
    rows = files.read("klue-ner-v1.1_dev.tsv", _read_klue)
    parts = _divided(files, rows, "text", "klue_ner_train", _read_klue)
    return Corpus(files.title, files.size, *parts, KLUE_TAGS)


def load_kornli() -> Corpus:
    """Premises (`first`), hypotheses (`second`) and their relation (`label`)."""
    files = locate("kornli")
    rows, test = (files.read(f"xnli.{part}.ko.tsv", _read_nli) for part in ("dev", "test"))
    if files.size == "full":
        train, validation = _training_file("kornli_train", _read_nli), rows
    else:
        train, validation = _split_groups(rows, "first", 0.1)
    return Corpus(files.title, files.size, train, validation, test, tuple(RELATIONS.values()))


def load_korsts() -> Corpus:
    """Two sentences (`first`, `second`) and their similarity from 0 to 5 (`label`)."""
    files = locate("korsts")
    parts = (files.read(f"sts-{part}.tsv", _read_sts) for part in ("train", "dev", "test"))
    train, validation, test = parts
    return Corpus(files.title, files.size, train, validation, test, ())


def load_korquad() -> Corpus:
    """Rows of `article`, `passage`, `question`, `answer` and its `start` in the passage."""
    files = locate("korquad")
    rows = files.read("KorQuAD_v1.0_dev.json", _read_korquad)
    parts = _divided(files, rows, "article", "korquad_train", _read_korquad)
    return Corpus(files.title, files.size, *parts, ())


def _divided(
    files: Files, rows: pd.DataFrame, group: str, larger: str, read: Callable[[Path], pd.DataFrame]
) -> Parts:
    """The same validation and test rows at every size; `full` adds the official training file."""
    train, test = _split_groups(rows, group, 0.15)
    train, validation = _split_groups(train, group, 0.06)
    if files.size == "full":
        train = pd.concat([_training_file(larger, read), train], ignore_index=True)
    return train, validation, test


def _training_file(corpus: str, read: Callable[[Path], pd.DataFrame]) -> pd.DataFrame:
    files = locate(corpus)
    return pd.concat([files.read(name, read) for name in files.found], ignore_index=True)


def _split_groups(rows: pd.DataFrame, column: str, share: float) -> tuple[pd.DataFrame, ...]:
    """Rows that agree in the column stay on one side."""
    sides = split(rows[[column]].drop_duplicates(), share, stratify=False)
    return tuple(side.merge(rows, on=column)[rows.columns] for side in sides)


def _read_klue(path: Path) -> pd.DataFrame:
    sentences: list[list[tuple[str, str]]] = [[]]
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        # No strip: a space is a token. So is "#", which a tab follows.
        if line[1:2] == "\t" and line[2:].strip() in KLUE_TAGS:
            sentences[-1].append((line[0], line[2:].strip()))
        elif not line.strip() or line.startswith("##"):
            sentences.append([])
        else:
            raise ValueError(f"{number}번째 줄이 '글자, 탭, 태그'의 형식이 아닙니다.")
    rows = tagged_rows(sentences)
    return rows.assign(text=rows["tokens"].map("".join))


def _read_pairs(path: Path, label: str) -> pd.DataFrame:
    # The quotation marks are unbalanced: as CSV quoting they would swallow whole rows.
    table = read_table(path, sep="\t", quoting=csv.QUOTE_NONE)
    return table[["sentence1", "sentence2", label]].set_axis(["first", "second", "label"], axis=1)


def _read_nli(path: Path) -> pd.DataFrame:
    rows = _read_pairs(path, "gold_label")
    return rows.assign(
        label=[list(RELATIONS).index(name.strip().lower()) for name in rows["label"]]
    )


def _read_sts(path: Path) -> pd.DataFrame:
    return _read_pairs(path, "score").astype({"label": np.float32})


def _read_korquad(path: Path) -> pd.DataFrame:
    rows = [
        (
            article["title"],
            paragraph["context"],
            asked["question"],
            first["text"],
            first["answer_start"],
        )
        for article in json.loads(path.read_bytes())["data"]
        for paragraph in article["paragraphs"]
        for asked in paragraph["qas"]
        for first in asked["answers"][:1]
    ]
    if not all(passage.startswith(answer, start) for _, passage, _, answer, start in rows):
        raise ValueError("answer_start가 정답의 위치를 가리키지 않는 질문이 있습니다.")
    return pd.DataFrame(rows, columns=["article", "passage", "question", "answer", "start"])


def answer_sentences(corpus: Corpus) -> Corpus:
    """An easier KorQuAD: each passage cut down to the sentence that holds the answer."""

    def cut(rows: pd.DataFrame) -> pd.DataFrame:
        passages, starts = [], []
        for passage, answer, start in rows[["passage", "answer", "start"]].to_numpy():
            edges = [0, *(found.end() for found in _SENTENCE_END.finditer(passage)), len(passage)]
            first = max(edge for edge in edges if edge <= start)
            last = min(edge for edge in edges if edge >= start + len(answer))
            passages.append(passage[first:last].rstrip())
            starts.append(start - first)
        return rows.assign(passage=passages, start=starts)

    train, validation, test = map(cut, (corpus.train, corpus.validation, corpus.test))
    return Corpus(f"{corpus.title} 한 문장", corpus.size, train, validation, test, ())
