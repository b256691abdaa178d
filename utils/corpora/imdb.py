"""The IMDB film reviews, read from their archive."""

import re
import tarfile
from pathlib import Path

import pandas as pd

from utils.cache import cached
from utils.corpora.classification import SENTIMENTS
from utils.corpora.corpus import SPLIT_SEED, Corpus, split
from utils.corpora.sources import locate

LABELS = ("neg", "pos")
# The archive also holds unlabelled reviews, under train/unsup.
_REVIEW = re.compile(r"aclImdb/(train|test)/(neg|pos)/(\d+)_\d+\.txt")
_FILM_LIST = re.compile(r"aclImdb/(train|test)/urls_(neg|pos)\.txt")


def load_imdb() -> Corpus:
    """English film reviews, in the official split.

    The test split shares no film with training, so validation holds out whole films too.
    Otherwise it would reward a model for remembering titles and actors.
    """
    files = locate("imdb")
    rows = files.read("aclImdb_v1.tar.gz", _read_reviews)
    labelled = rows[rows["part"] == "train"].sample(frac=1, random_state=SPLIT_SEED)
    _, held_out = split(labelled[["film"]].drop_duplicates(), 0.08, stratify=False)
    is_held_out = labelled["film"].isin(held_out["film"])
    train, validation, test = (
        part[["text", "label"]].reset_index(drop=True)
        for part in (labelled[~is_held_out], labelled[is_held_out], rows[rows["part"] == "test"])
    )
    return Corpus(files.title, files.size, train, validation, test, SENTIMENTS)


def _read_reviews(path: Path) -> pd.DataFrame:
    def unpack() -> list[tuple[str, str, int, str]]:
        reviews, films = {}, {}
        with tarfile.open(path, "r|gz") as archive:
            for member in archive:
                if (match := _REVIEW.fullmatch(member.name)) and (f := archive.extractfile(member)):
                    reviews[match[1], match[2], int(match[3])] = f.read().decode()
                if (match := _FILM_LIST.fullmatch(member.name)) and (
                    f := archive.extractfile(member)
                ):
                    films[match[1], match[2]] = f.read().decode().split()  # line n is review n's
        if len({key[:2] for key in reviews}) < 4 or len(films) < 4:
            raise ValueError("train과 test에 pos, neg 리뷰와 urls 목록이 모두 있어야 합니다.")
        # Sorted, so that the split does not depend on how the archive was packed.
        return [
            (part, films[part, label][number], LABELS.index(label), text)
            for (part, label, number), text in sorted(reviews.items())
        ]

    stat = path.stat()
    reviews = cached(unpack, path, stat.st_size, stat.st_mtime_ns)
    return pd.DataFrame(reviews, columns=["part", "film", "label", "text"])
