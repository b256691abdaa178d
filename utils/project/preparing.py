"""From a student's table to training, validation and test rows that share no text."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from utils import settings
from utils.corpora import SPLIT_SEED, Corpus
from utils.corpora.labelled_text import ROWS_TO_SPLIT, Table, plain_label, require_classes
from utils.errors import CourseError
from utils.text import normalize

EXAMPLE = settings.DATA / "examples" / "campus_requests.csv"
EXAMPLE_TO_LABEL = EXAMPLE.with_name("new_requests.csv")
EXAMPLE_TITLE = "예제 표(모델이 작성)"
FEWEST_ROWS = 20
MOST_CLASSES = 300
TEST_SHARE, VALIDATION_SHARE = 0.2, 0.15
MOST_VALIDATION_ROWS = 10_000


def prepare(table: Table, rename: Mapping[object, object] | None = None) -> Table:
    """Rename labels (None leaves one out), and keep one row a text, in classes that can split."""
    table = _renamed(table, rename or {})
    keys = table.rows["text"].map(lambda text: normalize(text).casefold())
    labels = table.rows["label"]
    votes = labels.groupby([keys, labels], sort=False).transform("size")
    is_leading = votes == votes.groupby(keys, sort=False).transform("max")
    is_tied = labels.where(is_leading).groupby(keys, sort=False).transform("nunique") > 1
    table = table.without(~is_leading | is_tied, "같은 글에 다른 레이블")
    table = table.without(keys[table.rows.index].duplicated(), "중복된 글")

    require_classes(table)
    sizes = table.rows.groupby("label")["label"].transform("size")
    is_rare, kinds = sizes < ROWS_TO_SPLIT, table.rows["label"].nunique()
    if is_rare.mean() > 0.5 or table.rows["label"][~is_rare].nunique() > MOST_CLASSES:
        raise CourseError(
            f"'{table.chosen['label']}' 열의 레이블이 {kinds:,}가지로 너무 많습니다. "
            f"클래스는 {MOST_CLASSES}개 이하이고 저마다 여러 행이 있어야 합니다. "
            "레이블 열이 맞는지 확인하거나 비슷한 레이블끼리 합치세요."
        )
    table = table.without(is_rare, f"{ROWS_TO_SPLIT}행이 안 되는 클래스")
    if len(table.rows) < FEWEST_ROWS:
        raise CourseError(
            f"서로 다른 글이 {len(table.rows)}개로 너무 적어서 훈련할 수 없습니다. "
            f"적어도 {FEWEST_ROWS}개, 되도록 클래스마다 100개 이상 모으세요."
        )
    return table


def _renamed(table: Table, rename: Mapping[object, object]) -> Table:
    known = {label.casefold(): label for label in table.rows["label"].unique()}
    names: dict[str, str] = {label: label for label in known.values()}
    for old, new in rename.items():
        if (key := plain_label(str(old)).casefold()) not in known:
            listed = ", ".join(sorted(known.values())[:20])
            raise CourseError(f"바꾸려는 레이블 '{old}'이(가) 표에 없습니다. 있는 레이블: {listed}")
        names[known[key]] = "" if new is None else plain_label(str(new))
    table = replace(table, rows=table.rows.assign(label=table.rows["label"].map(names)))
    return table.without(table.rows["label"] == "", "빼기로 한 레이블")


def split_table(table: Table) -> Corpus:
    """Divide every class of a prepared table in the same ratios, with a row in each part."""
    rows = table.rows.sample(frac=1, random_state=SPLIT_SEED)
    classes = tuple(sorted(rows["label"].unique(), key=_numbers_first))
    rows["label"] = pd.Categorical(rows["label"], classes).codes.astype(int)
    by_class = rows.groupby("label")["label"]
    rank, size = by_class.cumcount(), by_class.transform("size")
    validation_share = min(VALIDATION_SHARE, MOST_VALIDATION_ROWS / len(rows))
    tested = np.maximum(1, (size * TEST_SHARE).round())
    held_out = tested + np.maximum(1, (size * validation_share).round())
    parts = rows[rank >= held_out], rows[(rank >= tested) & (rank < held_out)], rows[rank < tested]
    train, validation, test = (part.reset_index(names="row") for part in parts)
    title = EXAMPLE_TITLE if table.path.resolve() == EXAMPLE else table.path.name
    # A table is always used whole, whatever DLNLP_SIZE says.
    return Corpus(title, "full", train, validation, test, classes)


def _numbers_first(label: str) -> tuple[float, str]:
    return (float(label) if label.removeprefix("-").isdecimal() else np.inf, label)
