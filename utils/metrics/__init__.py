"""Scores and their intervals. No Keras, so quick to import."""

from utils.metrics.entities import (
    EntityScores,
    Span,
    entity_f1_interval,
    entity_scores,
    entity_scores_by_type,
    illegal_transitions,
    spans_from_tags,
    tags_from_spans,
)

__all__ = [
    "EntityScores",
    "Span",
    "entity_f1_interval",
    "entity_scores",
    "entity_scores_by_type",
    "illegal_transitions",
    "spans_from_tags",
    "tags_from_spans",
]
