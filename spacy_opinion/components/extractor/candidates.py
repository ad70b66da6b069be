"""From span scores to the (target, expression) pairs worth classifying."""

from collections.abc import Iterable
from typing import Any

import numpy
from spacy.attrs import LOWER, SPACY
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ...english import word_class
from ...ml.heads import Ints, Pairs
from ..proposals import Range
from .features import pair_features

ABSENT = -1
NO_OPINION = 3
MIN_SPAN_PROBABILITY = 0.1
MAX_PAIR_DISTANCE = 40
_CONTRACTED_NEGATORS = frozenset(map(get_string_id, word_class("function_words", "contracted")))


def best_spans(probabilities: Any, fixed: Iterable[Range] = ()) -> dict[Range, float]:
    """Likely spans that overlap neither each other nor `fixed`, then `fixed`, in text order.

    `probabilities` is indexed by start and length - 1.
    """
    spans = dict.fromkeys(fixed, 1.0)
    taken = bytearray(len(probabilities))
    for start, end in spans:
        taken[start:end] = b"\1" * (end - start)
    starts, lengths = numpy.nonzero(probabilities > MIN_SPAN_PROBABILITY)
    likely = zip(probabilities[starts, lengths].tolist(), starts.tolist(), lengths.tolist())  # noqa: B905
    for probability, start, length in sorted(likely, reverse=True):
        end = start + length + 1
        if end <= len(taken) and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            spans[start, end] = probability
    return dict(sorted(spans.items()))


def split_negators(doc: Doc) -> list[int]:
    """Where an "n't" is cut from its word. ASTE-V2 marks "don't like", never "n't like"."""
    lower, spaces = doc.to_array([LOWER, SPACY]).T.tolist()
    if _CONTRACTED_NEGATORS.isdisjoint(lower):
        return []
    return [i for i in range(1, len(doc)) if lower[i] in _CONTRACTED_NEGATORS and not spaces[i - 1]]


def keep_to_words(probabilities: Any, doc: Doc) -> None:
    """No span starts at the end of a contraction, and none starts or ends with whitespace."""
    for i in split_negators(doc):
        probabilities[i - 1, 1:] = (probabilities[i - 1, 1:] + probabilities[i, :-1]).clip(max=1)
        probabilities[i] = 0
    spaces = numpy.flatnonzero(doc.to_array("IS_SPACE"))
    if len(spaces):
        probabilities[spaces] = 0
        for length in range(1, probabilities.shape[1]):
            probabilities[spaces[spaces >= length] - length, length] = 0


def as_rows(spans: Iterable[Range]) -> Ints:
    return numpy.array(list(spans), dtype=numpy.int64).reshape(-1, 2)


def sentence_rows(doc: Doc) -> Ints:
    starts = [0, *(numpy.flatnonzero(doc.to_array("SENT_START")[1:] == 1) + 1).tolist()]
    return as_rows(zip(starts, [*starts[1:], len(doc)], strict=True))


def make_pairs(
    doc: Doc, target_spans: Iterable[Range], expression_spans: Iterable[Range], parse: Doc | None
) -> Pairs:
    """Each span alone, and each target with the expressions near it. Spans come sorted.

    `parse` has the same tokens as `doc`, with their heads.
    """
    targets, expressions = as_rows(target_spans), as_rows(expression_spans)
    firsts = expressions[:, 0].searchsorted(targets[:, 0] - MAX_PAIR_DISTANCE).tolist()
    stops = expressions[:, 0].searchsorted(targets[:, 0] + MAX_PAIR_DISTANCE, "right").tolist()
    near = as_rows((t, e) for t, first in enumerate(firsts) for e in range(first, stops[t]))
    alone = [(t, ABSENT) for t in range(len(targets))]
    alone += [(ABSENT, e) for e in range(len(expressions))]
    features = pair_features(doc, parse, targets, expressions, near)
    return Pairs(targets, expressions, numpy.vstack([near, as_rows(alone)]), features)


def linked_spans(pairs: Pairs) -> list[tuple[Range | None, Range | None]]:
    targets, expressions = (
        [*((start, end) for start, end in spans.tolist()), None]
        for spans in (pairs.targets, pairs.expressions)
    )
    return [(targets[t], expressions[e]) for t, e in pairs.links.tolist()]


def select_pairs(pairs: Pairs, rows: slice) -> Pairs:
    """Some of the pairs, with only the spans that they use."""
    links = pairs.links[rows].copy()
    sides = []
    for column, spans in enumerate((pairs.targets, pairs.expressions)):
        present = links[:, column] != ABSENT
        used, links[present, column] = numpy.unique(links[present, column], return_inverse=True)
        sides.append(spans[used])
    return Pairs(sides[0], sides[1], links, pairs.features[rows])


def concatenate_pairs(parts: list[Pairs], token_offsets: list[int]) -> Pairs:
    """Several Docs' pairs, for their concatenated vectors."""
    links, seen = [], numpy.zeros(2, numpy.int64)
    for part in parts:
        links.append(numpy.where(part.links == ABSENT, ABSENT, part.links + seen))
        seen += len(part.targets), len(part.expressions)
    placed = list(zip(parts, token_offsets, strict=True))
    return Pairs(
        numpy.vstack([part.targets + offset for part, offset in placed]),
        numpy.vstack([part.expressions + offset for part, offset in placed]),
        numpy.vstack(links),
        numpy.vstack([part.features for part in parts]),
    )
