"""Precision, recall and F1 of tagged terms against labelled ones."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations import layers, partial
from .opinions import flatten, offsets


def score_terms(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """`term_*` and `opinion_word_*` match the CRF's spans exactly. An unlabelled span in a region
    of which the reference is unsure counts neither way."""
    scores = {"term": PRFScore(), "opinion_word": PRFScore()}
    for example in examples:
        gold = example.reference
        if not partial.labelled_regions(gold):
            continue
        terms = layers.crf_terms.get(example.predicted)
        expressions = [o.expression for o in layers.opinions.get(gold) if o.expression]
        for name, kind, spans, unsure_key in (
            ("term", "aspect", layers.get_aspects(gold), partial.UNSURE_ASPECTS),
            ("opinion_word", "opinion_word", expressions, partial.UNSURE_EXPRESSIONS),
        ):
            wanted = set(map(offsets, spans))
            found = {offsets(term.span) for term in terms if term.kind == kind}
            for first, last in map(offsets, gold.spans.get(unsure_key, [])):
                found = {s for s in found if s in wanted or not first <= s[0] < s[1] <= last}
            scores[name].score_set(found, wanted)
    return flatten(scores)


def make_term_scorer() -> Callable[..., dict[str, float | None]]:
    return score_terms
