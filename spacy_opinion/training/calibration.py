"""Fits `Opinion.confidence` to how often opinions turn out to be right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import POLARITIES, layers
from ..components.extractor.decoding import Finding, decode
from ..components.extractor.pipe import log_odds
from ..loading import COMPONENTS

_PRIOR_WEIGHT = 5.0
_NEWTON_STEPS = 25


def calibrate(nlp: Language, references: Iterable[Doc]) -> None:
    """With few examples, each curve stays near the one that the extractor already has."""
    curves = nlp.get_pipe("opinion_extractor").cfg["calibration"]  # type: ignore[attr-defined]
    outcomes = defaultdict(list)
    for finding, right in judged_findings(nlp, references):
        outcomes[finding.evidence].append((log_odds(finding.probability), right))
    for evidence, rows in outcomes.items():
        odds, rights = numpy.array(rows, dtype=float).T
        curves[evidence] = fit_logistic(odds, rights, prior=curves.get(evidence, (1.0, 0.0)))


def judged_findings(nlp: Language, references: Iterable[Doc]) -> Iterator[tuple[Finding, bool]]:
    """A finding is right if a labelled opinion has its polarity and shares a word with it."""
    extractor: Any = nlp.get_pipe("opinion_extractor")
    gold = list(references)
    docs = nlp.pipe((reference.text for reference in gold), disable=COMPONENTS)
    for reference, doc in zip(gold, docs, strict=True):
        labelled = layers.opinions.get(reference)
        scores = extractor.predict([doc])[0]
        for finding in decode(scores, extractor.thresholds) if scores else ():
            words = [
                doc[r[0] : r[1]] for r in (finding.place, finding.target, finding.expression) if r
            ]
            yield (
                finding,
                any(
                    _overlap(part, found)
                    for opinion in labelled
                    if opinion.sentiment == POLARITIES[finding.polarity]
                    for part in (opinion.span or reference[:], opinion.expression)
                    for found in words
                    if part
                ),
            )


def fit_logistic(inputs: Any, outcomes: Any, prior: Iterable[float]) -> list[float]:
    """Slope and intercept, with a quadratic penalty for leaving `prior`."""
    design = numpy.column_stack([inputs, numpy.ones_like(inputs)])
    centre, weights = numpy.array(list(prior)), numpy.zeros(2)
    for _ in range(_NEWTON_STEPS):
        predicted = (1 + numpy.tanh(design @ weights / 2)) / 2
        gradient = design.T @ (predicted - outcomes) + _PRIOR_WEIGHT * (weights - centre)
        curvature = (design.T * predicted * (1 - predicted)) @ design + _PRIOR_WEIGHT * numpy.eye(2)
        weights -= numpy.linalg.solve(curvature, gradient)
    return weights.round(4).tolist()


def _overlap(first: Span, second: Span) -> bool:
    return first.start_char < second.end_char and second.start_char < first.end_char
