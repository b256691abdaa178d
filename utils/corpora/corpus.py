"""A corpus divided into its three parts."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from utils.errors import CourseError
from utils.settings import Setting, Size

# Fixed, so that DLNLP_SEED never moves a row between training and test.
SPLIT_SEED = 0


def marked_name(title: str, size: Size) -> str:
    """The name that scores carry, so that a sample's cannot pass for a real one."""
    return f"{title} (sample)" if size == "sample" else title


@dataclass(frozen=True, repr=False)
class Corpus:
    """Rows of `text` and `label` (an index into `classes`), of `tokens` and `tags`, or of `source`
    and `targets`.
    """

    title: str
    size: Size
    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame
    classes: tuple[str, ...]

    @property
    def name(self) -> str:
        return marked_name(self.title, self.size)

    def by_size(self, *, sample: Setting, laptop: Setting, full: Setting) -> Setting:
        """The setting that suits what was really loaded."""
        return {"sample": sample, "laptop": laptop, "full": full}[self.size]

    def part(self, **most_rows: int) -> Self:
        """At most so many rows of `train`, `validation` or `test`: random, but always the same."""
        shuffled = {
            name: getattr(self, name).sample(frac=1, random_state=SPLIT_SEED) for name in most_rows
        }
        parts = {
            name: rows[: most_rows[name]].reset_index(drop=True) for name, rows in shuffled.items()
        }
        return replace(self, **parts)

    def tag_ids(self, rows: pd.DataFrame) -> list[list[int]]:
        """Each sentence's tags as indexes into `classes`."""
        ids = {tag: number for number, tag in enumerate(self.classes)}
        return [[ids[tag] for tag in tags] for tags in rows["tags"]]

    def __repr__(self) -> str:
        return (
            f"{self.name}: 훈련 {len(self.train):,}개, 검증 {len(self.validation):,}개, "
            f"테스트 {len(self.test):,}개"
        )


def split(
    rows: pd.DataFrame, share: float, stratify: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Shuffle the rows and hold out a share of them, by default in equal class ratios."""
    from sklearn.model_selection import train_test_split

    labels = rows["label"] if stratify else None
    try:
        kept, held_out = train_test_split(
            rows, test_size=share, random_state=SPLIT_SEED, stratify=labels
        )
    except ValueError:
        raise CourseError(
            f"데이터가 너무 적어서({len(rows):,}개) 훈련, 검증, 테스트로 나눌 수 없습니다. "
            "DLNLP_DATA의 파일이 중간에 잘리지 않았는지 확인하세요."
        ) from None
    return kept.reset_index(drop=True), held_out.reset_index(drop=True)
