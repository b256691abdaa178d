"""Scores and their intervals. No Keras, so quick to import."""

from utils.metrics.answers import answer_scores, character_f1, exact_match
from utils.metrics.entities import (
    EntityScores,
    Span,
    TagMeasure,
    entity_f1,
    entity_scores,
    entity_scores_by_novelty,
    entity_scores_by_type,
    illegal_transitions,
    spans_from_tags,
    tag_accuracy,
    tags_from_spans,
)
from utils.metrics.estimates import Estimate, accuracy, class_probabilities, most_likely
from utils.metrics.similarity import cosine, cosine_table, spearman
from utils.metrics.translations import (
    bleu,
    bleu_estimate,
    bleu_from_counts,
    brevity_penalty,
    clipped_precision,
    closest_length,
    ngrams,
    sentence_counts,
)

__all__ = [
    "EntityScores",
    "Estimate",
    "Span",
    "TagMeasure",
    "accuracy",
    "answer_scores",
    "bleu",
    "bleu_estimate",
    "bleu_from_counts",
    "brevity_penalty",
    "character_f1",
    "class_probabilities",
    "clipped_precision",
    "closest_length",
    "cosine",
    "cosine_table",
    "entity_f1",
    "entity_scores",
    "entity_scores_by_novelty",
    "entity_scores_by_type",
    "exact_match",
    "illegal_transitions",
    "most_likely",
    "ngrams",
    "sentence_counts",
    "spans_from_tags",
    "spearman",
    "tag_accuracy",
    "tags_from_spans",
]
