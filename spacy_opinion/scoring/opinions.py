"""Precision, recall and F1 of mined opinions against labelled ones."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import layers, partial

Offsets = tuple[int, int]


def offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def triplets(doc: Doc) -> set[tuple[Offsets, Offsets, str]]:
    """ASTE's unit: the opinions that have both a target and an expression."""
    return {
        (offsets(opinion.target), offsets(opinion.expression), opinion.sentiment)
        for opinion in layers.opinions.get(doc)
        if opinion.target and opinion.expression
    }


def judged_targets(doc: Doc) -> set[tuple[Offsets, str]]:
    return {(offsets(o.target), o.sentiment) for o in layers.opinions.get(doc) if o.target}


def overlap_score(found: set[tuple[Offsets, str]], gold: set[tuple[Offsets, str]]) -> PRFScore:
    """Match (target, sentiment) pairs one to one, where targets need only overlap."""
    unmatched = sorted(gold)
    for (start, end), sentiment in sorted(found):
        for (gold_start, gold_end), gold_sentiment in unmatched:
            if sentiment == gold_sentiment and start < gold_end and gold_start < end:
                unmatched.remove(((gold_start, gold_end), gold_sentiment))
                break
    hits = len(gold) - len(unmatched)
    return PRFScore(tp=hits, fp=len(found) - hits, fn=len(unmatched))


def score_opinions(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """`triplet_*` and `aspect_*` match exactly, `target_*` by overlap.

    A reference that is not labelled for opinions is left out, and so is one that is unsure of
    its expressions or aspects, from the score that needs them.
    """
    scores = {name: PRFScore() for name in ("triplet", "target", "aspect")}
    for example in examples:
        found, gold = example.predicted, example.reference
        if not partial.labelled_regions(gold):
            continue
        scores["target"] += overlap_score(judged_targets(found), judged_targets(gold))
        if not gold.spans.get(partial.UNSURE_EXPRESSIONS):
            scores["triplet"].score_set(triplets(found), triplets(gold))
        if not gold.spans.get(partial.UNSURE_ASPECTS):
            terms = (set(map(offsets, layers.get_aspects(doc))) for doc in (found, gold))
            scores["aspect"].score_set(*terms)
    return flatten(scores)


def flatten(scores: dict[str, PRFScore]) -> dict[str, float | None]:
    """As spaCy reports scores: `NAME_p`, `NAME_r` and `NAME_f`, or None with nothing to count."""
    return {
        f"{name}_{letter}": getattr(score, measure) if len(score) else None
        for name, score in scores.items()
        for letter, measure in (("p", "precision"), ("r", "recall"), ("f", "fscore"))
    }


def make_opinion_scorer() -> Callable[..., dict[str, float | None]]:
    return score_opinions
