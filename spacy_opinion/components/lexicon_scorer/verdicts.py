"""Scores a Doc sentence by sentence, and turns the verdicts into records."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from spacy.tokens import Doc, Span

from ...annotations import Opinion, Polarity, layers
from ..attribution import Attribution, given_targets
from ..shifters import Shifting
from .evidence import USER_LEXICON, Evidence
from .scoring import SentenceScorer, Verdict

Item = TypeVar("Item")


def score_sentences(
    doc: Doc,
    shifting: Shifting,
    evidence: list[Evidence],
    aspects: list[Span],
    skip_silent: bool = False,
) -> Iterator[tuple[SentenceScorer, list[Verdict]]]:
    sentences = list(doc.sents)
    starts = [sentence.start for sentence in sentences]

    def grouped(items: Sequence[Item], start: Callable[[Item], int]) -> list[list[Item]]:
        groups: list[list[Item]] = [[] for _ in sentences]
        for item in items:
            groups[bisect_right(starts, start(item)) - 1].append(item)
        return groups

    asserted = [
        piece
        for piece in evidence
        if (piece.score or USER_LEXICON in piece.rules) and shifting.asserts(piece.span.root)
    ]
    for sentence, pieces, shifters, terms, given in zip(
        sentences,
        grouped(asserted, lambda piece: piece.span.start),
        grouped(shifting.shifters, lambda shifter: shifter.cue.start),
        grouped(
            [a for a in aspects if a.start not in shifting.cue_tokens], lambda span: span.start
        ),
        grouped(given_targets(doc), lambda span: span.start),
        strict=True,
    ):
        if pieces or not skip_silent:
            scorer = SentenceScorer(sentence, pieces, shifters)
            yield scorer, scorer.verdicts(terms, given)


def as_opinion(attribution: Attribution, verdict: Verdict) -> Opinion:
    target, score, evidence = verdict
    sentiment: Polarity = "positive" if score > 0 else "negative" if score < 0 else "neutral"
    is_implied = evidence is not None and evidence.implied
    place = target or (evidence and evidence.span)
    assert place
    return attribution.opinion(
        span=place,
        target=target,
        expression=evidence.span if evidence and evidence.span != target else None,
        sentiment=sentiment,
        score=round(max(-1.0, min(1.0, score)), 4),
        confidence=round(0.4 + 0.5 * math.tanh(abs(score)), 4),
        kind="implied" if is_implied else "direct",
        shifters=evidence.shifters if evidence else (),
        rules=evidence.rules if evidence else (),
    )


def add_targets_to_aspects(doc: Doc, aspects: list[Span], verdicts: list[Verdict]) -> None:
    spans = {
        (span.start, span.end): span for span in (*aspects, *(v.target for v in verdicts)) if span
    }
    if len(spans) > len(aspects):
        layers.set_aspects(doc, spans.values())
