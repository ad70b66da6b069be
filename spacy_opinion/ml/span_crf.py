"""A linear-chain CRF that finds labelled spans, for any labels and feature columns.

CRFsuite learns the weights (see `crf_training`). They are applied here in NumPy, which needs no
feature strings, gives the marginal of a whole span and saves as plain arrays.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from .word_classes import find_rows

OUTSIDE = "O"
_RESCALE_EVERY = 6  # Tokens; too few for a product of weights to leave a double's range.


class FoundSpan(NamedTuple):
    start: int
    end: int
    label: str
    probability: float


def chain_states(labels: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{part}-{label}" for label in labels for part in "BI")]


def feature_keys(columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """A hash of each (column, value), with a row for each column."""
    values = np.array(list(columns.values()), np.uint64)
    return values + _salts(tuple(columns))


@cache
def _salts(names: tuple[str, ...]) -> np.ndarray:
    return np.array([[get_string_id(f"column {name}")] for name in names], np.uint64)


@dataclass(frozen=True)
class SpanCRF:
    """Conditional random fields (Lafferty, McCallum and Pereira, 2001) over BIO states.

    The labels of one chain exclude each other. Separate chains are independent, so each can
    learn from the corpora that mark its labels; their states are laid side by side so that one
    pass serves them all.
    """

    chains: list[list[str]]
    columns: list[str]
    keys: np.ndarray
    weights: np.ndarray
    transitions: np.ndarray

    def find_spans(
        self, columns: Mapping[str, np.ndarray], starts_sentence: np.ndarray, threshold: float
    ) -> list[FoundSpan]:
        """The spans whose marginal probability reaches `threshold`, in text order. Where two of
        a chain overlap, the likelier is kept."""
        if changed := set(columns).symmetric_difference(self.columns):
            raise ValueError(
                f"The CRF was trained with other features; these differ: {sorted(changed)}. "
                "Train it again, or restore its feature functions."
            )
        if not len(starts_sentence):
            return []
        steps = self._step_probabilities(columns, starts_sentence)
        marginals = np.empty(steps.shape[:2])
        marginal = self._outside
        for step, row in zip(steps, marginals, strict=True):
            marginal = marginal.dot(step, out=row)
        found, first_state = [], 0
        for labels in self.chains:
            candidates = [
                span
                for index, label in enumerate(labels)
                for span in _spans(label, first_state + 1 + 2 * index, marginals, steps, threshold)
            ]
            found += _without_overlaps(candidates)
            first_state += 1 + 2 * len(labels)
        return sorted(found)

    def _step_probabilities(
        self, columns: Mapping[str, np.ndarray], starts_sentence: np.ndarray
    ) -> np.ndarray:
        """P(state | previous state, text) for each token, by the backward algorithm."""
        rows = find_rows(self.keys, feature_keys(columns))
        scores = self._float_weights.take(rows, axis=0).sum(axis=0, dtype=np.float64)
        steps = self._factors.take(starts_sentence, axis=0) * np.exp(scores)[:, None, :]
        backward = np.empty_like(scores)
        message = np.ones(scores.shape[1])
        for i in range(len(steps) - 1, -1, -1):
            if not i % _RESCALE_EVERY:
                message = message / message.dot(self._same_chain)
            backward[i] = message
            message = steps[i].dot(message)
        steps *= backward[:, None, :]
        return steps / steps.dot(np.ones((len(message), 1)))

    @cached_property
    def _float_weights(self) -> np.ndarray:
        return self.weights.astype(np.float32)

    @cached_property
    def _states(self) -> list[str]:
        return [state for labels in self.chains for state in chain_states(labels)]

    @cached_property
    def _outside(self) -> np.ndarray:
        return np.array([state == OUTSIDE for state in self._states], np.float64)

    @cached_property
    def _same_chain(self) -> np.ndarray:
        chain = self._outside.cumsum()
        return (chain[:, None] == chain).astype(np.float64)

    @cached_property
    def _factors(self) -> np.ndarray:
        """The transition factors inside a sentence, and those at its start."""
        continues = np.array([state.startswith("I-") for state in self._states])
        labels = np.array([state[2:] for state in self._states])
        allowed = ~continues | (labels[:, None] == labels)
        return self._same_chain * np.array(
            [np.exp(self.transitions) * allowed, np.broadcast_to(~continues, allowed.shape)]
        )


def _spans(
    label: str, begin: int, marginals: np.ndarray, steps: np.ndarray, threshold: float
) -> list[FoundSpan]:
    spans, inside = [], begin + 1
    for start in (marginals[:, begin] >= threshold).nonzero()[0].tolist():
        reaches, state, end = marginals.item(start, begin), begin, start + 1
        while reaches >= threshold:
            goes_on = steps.item(end, state, inside) if end < len(steps) else 0.0
            if (probability := reaches * (1 - goes_on)) >= threshold:
                spans.append(FoundSpan(start, end, label, probability))
            reaches, state, end = reaches * goes_on, inside, end + 1
    return spans


def _without_overlaps(spans: list[FoundSpan]) -> list[FoundSpan]:
    kept = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: -span.probability):
        if taken.isdisjoint(positions := range(span.start, span.end)):
            kept.append(span)
            taken.update(positions)
    return kept
