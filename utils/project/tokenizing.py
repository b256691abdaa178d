"""Choosing between Mecab and English words."""

import re
from collections.abc import Iterable

from utils import text
from utils.errors import CourseError
from utils.progress import progress_bar

_TOKENIZERS = {"ko": text.morphemes, "en": text.words}
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
# Mecab copes with English words far better than splitting on spaces copes with Korean.
_KOREAN_SHARE = 0.1
_CHARACTERS_PER_TOKEN = 20  # generous: it only spares cutting up what will not be read


def detect_language(texts: Iterable[str]) -> str:
    """`ko` if a fair share of the texts hold Hangul, and else `en`."""
    has_hangul = [bool(_HANGUL.search(each)) for each in texts]
    return "ko" if sum(has_hangul) > _KOREAN_SHARE * len(has_hangul) else "en"


def tokenize(texts: Iterable[str], language: str, max_tokens: int) -> list[list[str]]:
    """The first tokens of each text. Not cached: a student's texts are not copied elsewhere."""
    if language not in _TOKENIZERS:
        raise CourseError(f'\'{language}\'은(는) 없는 언어입니다. "ko"나 "en"으로 정하세요.')
    if max_tokens < 1:
        raise CourseError("글에서 읽을 토큰 수는 1 이상이어야 합니다.")
    if isinstance(texts, str):
        raise CourseError('글이 하나여도 ["문장"]처럼 리스트에 넣어 주세요.')
    split, shared = _TOKENIZERS[language], dict[str, str]()
    openings = (
        each[: max_tokens * _CHARACTERS_PER_TOKEN] for each in progress_bar(texts, "토큰화")
    )
    documents = (split(opening)[:max_tokens] for opening in openings)
    # One string for each distinct token, or a large table would need gigabytes.
    return [[shared.setdefault(token, token) for token in tokens] for tokens in documents]
