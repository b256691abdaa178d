"""Between a tag on every character and a tag on every subword."""

from collections.abc import Sequence

from tokenizers import Encoding

from utils.metrics import Span, spans_from_tags, tags_from_spans


def character_ranges(text: str, encoding: Encoding) -> list[range]:
    """The characters of each token, without a leading space; none for a special token or ▁."""
    ranges = []
    for token, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
        spaces = len(text[start:end]) - len(text[start:end].lstrip())
        ranges.append(range(0) if token == "▁" else range(start + spaces, end))
    return ranges


def subword_tags(ranges: Sequence[range], character_tags: Sequence[str]) -> list[str | None]:
    """Each token takes the tag of its first character. One with no characters has no tag."""
    return [character_tags[covered[0]] if covered else None for covered in ranges]


def character_tags(ranges: Sequence[range], tags: Sequence[str | None], length: int) -> list[str]:
    """Back again: an entity runs from its first token's start to its last token's end."""
    kept = [(covered, tag) for covered, tag in zip(ranges, tags, strict=True) if covered and tag]
    spans: list[Span] = []
    for first, stop, kind in spans_from_tags([tag for _, tag in kept]):
        # Two tokens can share a character, such as the halves of a ligature.
        start = max(kept[first][0].start, spans[-1].end if spans else 0)
        if start < (end := kept[stop - 1][0].stop):
            spans.append(Span(start, end, kind))
    return tags_from_spans(spans, length)
