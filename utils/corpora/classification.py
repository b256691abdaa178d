"""The labelled corpora. Every lesson on a corpus gets the same split from here."""

import csv
from pathlib import Path
from typing import Any

import pandas as pd

from utils.corpora.corpus import Corpus, split
from utils.corpora.sources import Files, locate

SENTIMENTS = ("부정", "긍정")
INTENTS = (
    "AddToPlaylist",
    "BookRestaurant",
    "GetWeather",
    "RateBook",
    "SearchCreativeWork",
    "SearchScreeningEvent",
)
STEAM_LAPTOP_ROWS = 30_002


def read_sms_spam() -> pd.DataFrame:
    """The SMS file as published: `v1` is ham or spam and `v2` the message."""
    return locate("sms_spam").read("spam.csv", _read_sms)


def load_sms_spam() -> Corpus:
    """Distinct SMS messages, a stratified 20% of them for the test."""
    files = locate("sms_spam")
    rows = files.read(
        "spam.csv", lambda path: _labelled(_read_sms(path), "v2", "v1", "ham", "spam")
    )
    train, test = split(rows.drop_duplicates("text"), 0.2)
    return _corpus(files, train, test, ("정상", "스팸"), validation_share=0.15)


def load_nsmc() -> Corpus:
    """Naver film reviews, in the official split, with their repeats and empty rows."""

    def read(path: Path) -> pd.DataFrame:
        return _labelled(read_table(path, sep="\t"), "document", "label", "0", "1")

    files = locate("nsmc")
    train, test = (files.read(f"ratings_{part}.txt", read) for part in ("train", "test"))
    return _corpus(files, train, test, SENTIMENTS, validation_share=0.05)


def load_steam() -> Corpus:
    """Korean game reviews, a stratified 25% of them for the test."""

    def read(path: Path) -> pd.DataFrame:
        table = read_table(path, sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
        return _labelled(table, "text", "label", "0", "1")

    files = locate("steam")
    rows = files.read("steam.txt", read)
    train, test = split(rows if files.size == "full" else rows.tail(STEAM_LAPTOP_ROWS), 0.25)
    return _corpus(files, train, test, SENTIMENTS, validation_share=0.1)


def load_snips() -> Corpus:
    """Requests to a voice assistant, with six intents."""

    def read(path: Path) -> pd.DataFrame:
        # The column named "intent" holds the sentence.
        return _labelled(read_table(path), "intent", "label", *INTENTS)

    files = locate("snips")
    train, test = (files.read(f"intent_{part}_data.csv", read) for part in ("train", "test"))
    return _corpus(files, train, test, INTENTS, validation_share=0.1)


def _corpus(
    files: Files,
    train: pd.DataFrame,
    test: pd.DataFrame,
    classes: tuple[str, ...],
    validation_share: float,
) -> Corpus:
    train, validation = split(train, validation_share)
    return Corpus(files.title, files.size, train, validation, test, classes)


def read_table(path: Path, **options: Any) -> pd.DataFrame:
    # Without na_filter=False, an empty review and the review "NA" would become NaN.
    return pd.read_csv(path, dtype=str, na_filter=False, **options)


def _read_sms(path: Path) -> pd.DataFrame:
    return read_table(path, encoding="latin1")[["v1", "v2"]]


def _labelled(table: pd.DataFrame, text: str, label: str, *classes: str) -> pd.DataFrame:
    if missing := {text, label} - set(table.columns):
        raise ValueError(f"{', '.join(sorted(missing))} 열이 없습니다.")
    names = table[label].str.strip().str.lower()
    ids = names.map({name.lower(): number for number, name in enumerate(classes)})
    if ids.isna().any():
        row = int(ids.isna().to_numpy().argmax())
        raise ValueError(f"{row + 1}번째 데이터의 레이블이 {', '.join(classes)} 중에 없습니다.")
    if ids.nunique() < len(classes):
        raise ValueError("데이터가 하나도 없는 클래스가 있습니다.")
    return pd.DataFrame({"text": table[text], "label": ids.astype(int)})
