"""Rewrites labelled sentences so that the nearest opinion word no longer gives the answer."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..annotations import Polarity
from .labelled import Label, LabelledText

_OPPOSITE: dict[Polarity, Polarity] = {"positive": "negative", "negative": "positive"}
_COPULA_BEFORE = re.compile(r"\b(is|are|was|were)( (very|so|that|really|always))? $")
_NEGATION = re.compile(r"\b(not|no|never|and|or)\b|n't", re.IGNORECASE)
_MAX_CLAUSE_WORDS = 9
_CONNECTIVES = (", but ", ", but ", " but ", ", although ", ", though ", ", while ", "; however, ")


def contrasts(
    items: Sequence[LabelledText], donors: Sequence[LabelledText], rng: random.Random
) -> Iterator[LabelledText]:
    """Each text with one verdict denied, and with short `donors` of the other polarity appended."""
    clauses = {
        polarity: [item for item in donors if _is_clause(item, polarity)] for polarity in _OPPOSITE
    }
    for item in items:
        if not item.labels:
            continue
        if denied := _denied(item, rng):
            yield denied
        said = rng.choice(item.labels).sentiment
        polarity = _OPPOSITE[said if said in _OPPOSITE else rng.choice(list(_OPPOSITE))]
        if clauses[polarity]:
            connectives = [rng.choice(_CONNECTIVES), ", ", " and "]
            del connectives[1 : rng.randint(1, 3)]
            for connective in connectives:
                item = _joined(item, connective, rng.choice(clauses[polarity]))
            yield item


def _is_clause(item: LabelledText, polarity: Polarity) -> bool:
    labels = item.labels or []
    return (
        len(item.text.split()) <= _MAX_CLAUSE_WORDS
        and {label.sentiment for label in labels} == {polarity}
        and all(label.target and label.expression for label in labels)
    )


def _denied(item: LabelledText, rng: random.Random) -> LabelledText | None:
    """Only a plain "is good" with nothing joined to it, where "not" surely flips just that."""
    options = [
        (label.expression, copula.span(1))
        for label in item.labels or ()
        if label.expression and label.sentiment in _OPPOSITE
        if not _NEGATION.search(item.text[label.expression[0] : label.expression[1] + 6])
        if (copula := _COPULA_BEFORE.search(item.text, 0, label.expression[0]))
    ]
    if not options:
        return None
    (start, end), (copula_start, place) = rng.choice(options)
    word = rng.choice((" not", " not", "n't"))
    # ASTE-V2's expressions start at the "not", or at the whole "isn't".
    denied = place + 1 if word == " not" else copula_start, end + len(word)
    moved = item.inserted(place, word)
    labels = [
        replace(new, expression=denied, sentiment=_OPPOSITE[old.sentiment])
        if old.expression == (start, end) and old.sentiment in _OPPOSITE
        else new
        for old, new in zip(item.labels or (), moved.labels or (), strict=True)
    ]
    return replace(moved, labels=labels)


def _joined(first: LabelledText, connective: str, second: LabelledText) -> LabelledText:
    end = len(first.text.rstrip(" .!"))
    first = first.without(end, len(first.text))
    if second.text.split()[0].istitle() and not second.text.startswith(("I ", "I'")):
        second = replace(second, text=second.text[0].lower() + second.text[1:])
    second = second.inserted(0, first.text + connective)
    labels: list[Label] = [*(first.labels or ()), *(second.labels or ())]
    return replace(second, labels=labels, aspects=first.aspects + second.aspects)
