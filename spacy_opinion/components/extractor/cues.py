"""Runs the heads for comparisons and emotions over one Doc."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy
from thinc.api import Model

from ...annotations import EMOTIONS, Emotion
from ...ml.cue_heads import (
    COMPARATIVE,
    EMOTION_COLUMNS,
    PREDICATE,
    PREDICATE_TAG,
    PREFERENCES,
    ROLES,
    TAGS,
)
from ..proposals import Proposal, Range

_ROLE_REACH = 40
_ANOTHER_PREDICATE = 0.0  # The logit above which a sentence's next best word is one too.
_PREDICATES_AT_ONCE = 32


class Feeling(NamedTuple):
    """`peak` is the token that shows the emotion most."""

    sentence: Range
    peak: int
    emotion: Emotion
    probability: float


def role_window(predicate: int, sentence: Range) -> tuple[int, int, int]:
    start, end = sentence
    return predicate, max(start, predicate - _ROLE_REACH), min(end, predicate + _ROLE_REACH)


def read_cues(
    model: Model, vectors: Any, sentences: list[Range], comparison: float, emotion: float
) -> tuple[list[Proposal], list[Feeling]]:
    """`comparison` and `emotion` are the least probabilities of a sentence's having one."""
    logits = model.ops.to_numpy(model.get_ref("cues").predict(vectors))
    pooled = pooled_cues(logits, sentences)
    feelings = [
        Feeling((start, end), start + int(logits[start:end, column].argmax()), name, row[column])
        for (start, end), row in zip(sentences, pooled, strict=True)
        if max(row[EMOTION_COLUMNS]) >= emotion
        for column, name in enumerate(EMOTIONS, EMOTION_COLUMNS.start)
        if row[column] >= emotion
    ]
    likely = dict(comparison_windows(logits, pooled, sentences, comparison))
    tagged = _tag(model, vectors, list(likely))
    proposals = [
        proposal._replace(confidence=proposal.confidence * confidence)
        for proposal, confidence in zip(tagged, likely.values(), strict=True)
    ]
    return proposals, feelings


def comparison_windows(
    logits: Any, pooled: list[list[float]], sentences: list[Range], least: float
) -> Iterator[tuple[tuple[int, int, int], float]]:
    """Where to tag roles, each with the probability that its sentence compares."""
    for (start, end), row in zip(sentences, pooled, strict=True):
        if (probability := row[COMPARATIVE]) >= least:
            for predicate in _predicates(logits[start:end, PREDICATE]):
                yield role_window(start + predicate, (start, end)), probability


def pooled_cues(logits: Any, sentences: list[Range]) -> list[list[float]]:
    """Each sentence's probability of having each cue."""
    odds = numpy.add.reduceat(numpy.exp(logits), [start for start, _ in sentences])
    return (odds / (1 + odds)).tolist()


def _predicates(logits: Any) -> list[int]:
    """Of two neighbours only the likelier, since both end one predicate."""
    padded = numpy.concatenate(([-numpy.inf], logits, [-numpy.inf]))
    is_peak = (logits > padded[:-2]) & (logits >= padded[2:])
    likely = numpy.flatnonzero(is_peak & (logits > _ANOTHER_PREDICATE)).tolist()
    return likely or [int(logits.argmax())]


def _tag(model: Model, vectors: Any, windows: list[tuple[int, int, int]]) -> Iterator[Proposal]:
    for first in range(0, len(windows), _PREDICATES_AT_ONCE):
        part = windows[first : first + _PREDICATES_AT_ONCE]
        logits = model.ops.to_numpy(model.get_ref("roles").predict((vectors, numpy.array(part))))
        row = 0
        for last, start, end in part:
            yield _decode(logits[row : row + end - start], last - start, start)
            row += end - start


def _decode(logits: Any, last: int, offset: int) -> Proposal:
    tags = logits[:, :TAGS].argmax(axis=1).tolist()
    first = last
    while first and tags[first - 1] == PREDICATE_TAG:
        first -= 1
    spans: dict[str, list[Range]] = {role: [] for role in ROLES}
    for index, tag in enumerate(tags, offset):
        if 0 < tag < PREDICATE_TAG and index != last + offset:
            role, is_inside = divmod(tag - 1, 2)
            found = spans[ROLES[role]]
            goes_on = is_inside and found and found[-1][1] == index
            found.append((found.pop()[0] if goes_on else index, index + 1))
    odds = numpy.exp(logits[last, TAGS:] - logits[last, TAGS:].max())
    return Proposal(
        (offset + first, offset + last + 1),
        tuple(sorted(spans["first"] + spans["both"])),
        tuple(sorted(spans["second"] + spans["both"])),
        tuple(spans["aspect"]),
        PREFERENCES[int(odds.argmax())],
        float(1 / odds.sum()),
        "neural comparison",
    )
