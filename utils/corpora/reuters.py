"""Keras' Reuters newswires, turned back into words and read without loading Keras."""

import json
import pickle
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from utils.corpora.corpus import Corpus, split
from utils.corpora.sources import locate

KERAS_SPLIT_SEED = 113
TOPICS = (
    *("cocoa", "grain", "veg-oil", "earn", "acq", "wheat", "copper", "housing", "money-supply"),
    *("coffee", "sugar", "trade", "reserves", "ship", "cotton", "carcass", "crude", "nat-gas"),
    *("cpi", "money-fx", "interest", "gnp", "meal-feed", "alum", "oilseed", "gold", "tin"),
    *("strategic-metal", "livestock", "retail", "ipi", "iron-steel", "rubber", "heat", "jobs"),
    *("lei", "bop", "zinc", "orange", "pet-chem", "dlr", "gas", "silver", "wpi", "hog", "lead"),
)


def load_reuters() -> Corpus:
    """Newswires on 46 topics, tested on the same 20% as `keras.datasets.reuters`."""
    files = locate("reuters")
    words = files.read("reuters_word_index.json", _read_words)
    rows = files.read("reuters.npz", lambda path: _read_stories(path, words))
    rows = rows.iloc[np.random.RandomState(KERAS_SPLIT_SEED).permutation(len(rows))]
    test_start = int(len(rows) * 0.8)
    train, validation = split(rows[:test_start], 0.1)
    test = rows[test_start:].reset_index(drop=True)
    return Corpus(files.title, files.size, train, validation, test, TOPICS)


class _ArrayUnpickler(pickle.Unpickler):
    """The stories are a pickle, and a file from a classmate must not be able to run code."""

    def find_class(self, module: str, name: str) -> Any:
        if module.split(".")[0] != "numpy" or name not in ("_reconstruct", "ndarray", "dtype"):
            raise pickle.UnpicklingError(f"배열이 아닌 것이 들어 있습니다: {module}.{name}")
        return super().find_class(module.replace("numpy.core", "numpy._core"), name)


def _read_words(path: Path) -> dict[int, str]:
    return {rank: word for word, rank in json.loads(path.read_text(encoding="utf-8")).items()}


def _read_stories(path: Path, words: dict[int, str]) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        with archive.open("x.npy") as file:
            np.lib.format.read_magic(file)
            np.lib.format.read_array_header_1_0(file)
            stories = _ArrayUnpickler(file, encoding="latin1").load()
        with archive.open("y.npy") as file:
            labels = np.load(file)
    texts = [" ".join(words[rank] for rank in story) for story in stories]
    return pd.DataFrame({"text": texts, "label": labels.astype(int)})
