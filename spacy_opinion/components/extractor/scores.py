"""Runs the extractor's heads over one Doc."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ...ml.heads import ASPECT, EXPRESSION, tone_probabilities
from ..attribution import given_targets
from ..proposals import Proposal
from .candidates import (
    Range,
    as_rows,
    best_spans,
    keep_to_words,
    linked_spans,
    make_pairs,
    select_pairs,
    sentence_rows,
)
from .cues import Feeling

# The heads' temporary arrays are wide, so long texts go through in slices.
_SLICE = 2048


@dataclass
class Scores:
    """Probabilities. `pairs` has the three polarities and "no opinion"; the tones have the three
    polarities and subjectivity."""

    targets: dict[Range, float]
    expressions: dict[Range, float]
    given: list[Range]
    pairs: dict[tuple[Range | None, Range | None], list[float]]
    sentences: dict[Range, list[float]]
    document: list[float]
    # None from a model that has no head for them.
    comparisons: list[Proposal] | None = None
    feelings: list[Feeling] = field(default_factory=list)


def score_doc(model: Model, doc: Doc, vectors: Any) -> Scores:
    """One Doc at a time: the last digits of a matrix product depend on its other rows."""
    ops = model.ops
    scorer = model.get_ref("spans")
    reach = _SLICE + scorer.get_dim("max_length")
    logits = [scorer.predict(vectors[i : i + reach])[:_SLICE] for i in range(0, len(doc), _SLICE)]
    spans = ops.to_numpy(ops.sigmoid(ops.xp.concatenate(logits)))
    keep_to_words(spans, doc)

    given = [(span.start, span.end) for span in given_targets(doc)]
    targets = best_spans(spans[..., ASPECT], given)
    expressions = best_spans(spans[..., EXPRESSION])
    pairs = make_pairs(doc, targets, expressions, parse=doc)
    rows: list[list[float]] = []
    for start in range(0, len(pairs.links), _SLICE):
        part = (
            select_pairs(pairs, slice(start, start + _SLICE))
            if start or len(pairs.links) > _SLICE
            else pairs
        )
        rows += ops.softmax(model.get_ref("pairs").predict((vectors, part))).tolist()

    sentences = [(start, end) for start, end in sentence_rows(doc).tolist()]
    logits = model.get_ref("tone").predict((vectors, as_rows([*sentences, (0, len(doc))])))
    *tones, document = tone_probabilities(ops, logits).tolist()
    return Scores(
        targets,
        expressions,
        given,
        dict(zip(linked_spans(pairs), rows, strict=True)),
        dict(zip(sentences, tones, strict=True)),
        document,
    )
