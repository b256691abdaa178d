"""A corpus divided into its three parts."""

from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from utils.settings import Size

Setting = TypeVar("Setting")

# Fixed, so that DLNLP_SEED never moves a row between training and test.
SPLIT_SEED = 0


@dataclass(frozen=True, repr=False)
class Corpus:
    """Rows of `text` and `label` (an index into `classes`), or of `tokens` and `tags`."""

    title: str
    size: Size
    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame
    classes: tuple[str, ...]

    @property
    def name(self) -> str:
        """The name that scores carry, so that a sample's cannot pass for a real one."""
        return f"{self.title} (sample)" if self.size == "sample" else self.title

    def by_size(self, *, sample: Setting, laptop: Setting, full: Setting) -> Setting:
        """The setting that suits what was really loaded."""
        return {"sample": sample, "laptop": laptop, "full": full}[self.size]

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

    kept, held_out = train_test_split(
        rows, test_size=share, random_state=SPLIT_SEED, stratify=rows["label"] if stratify else None
    )
    return kept.reset_index(drop=True), held_out.reset_index(drop=True)
