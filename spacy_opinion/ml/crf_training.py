"""Learns a `SpanCRF` with sklearn-crfsuite."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .span_crf import OUTSIDE, SpanCRF, chain_states, feature_keys

Tags = list[str | None]  # A BIO tag for each token, or None where the labels leave it open.

_UNSEEN_STATE = -20.0  # CRFsuite has no weights against a state that it never saw.


@dataclass(frozen=True)
class TaggedText:
    """`tags` has one list for each chain."""

    columns: Mapping[str, np.ndarray]
    starts_sentence: np.ndarray
    tags: Sequence[Tags]


def bio_tags(
    length: int, spans: Iterable[tuple[int, int, str]], unsure: Iterable[tuple[int, int]] = ()
) -> Tags:
    """Of two spans that overlap, the shorter is kept."""
    tags: Tags = [OUTSIDE] * length
    for start, end in unsure:
        tags[start:end] = [None] * (end - start)
    for start, end, label in sorted(spans, key=lambda span: (span[1] - span[0], span)):
        if all(tag in (OUTSIDE, None) for tag in tags[start:end]):
            tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def train_crf(
    texts: Sequence[TaggedText], chains: list[list[str]], *, l1: float, l2: float, iterations: int
) -> SpanCRF:
    """A chain that no text has a span of is left out."""
    from sklearn_crfsuite import CRF

    fitted = []
    for index, labels in enumerate(chains):
        runs = [(text, run) for text in texts for run in _labelled_runs(text, text.tags[index])]
        tags = [text.tags[index][run] for text, run in runs]
        if any(tag != OUTSIDE for run in tags for tag in run):
            crf = CRF(c1=l1, c2=l2, max_iterations=iterations, all_possible_transitions=True)
            fitted.append((labels, crf.fit((_attributes(text, run) for text, run in runs), tags)))
    states = [(crf, state) for labels, crf in fitted for state in chain_states(labels)]
    position = {state: index for index, state in enumerate(states)}
    keys = sorted({0, *(int(key, 16) for _, crf in fitted for key, _ in crf.state_features_)})
    row = {key: index for index, key in enumerate(keys)}
    weights = np.zeros((len(keys), len(states)), np.float16)
    transitions = np.zeros((len(states), len(states)))
    transitions[:, [state not in crf.classes_ for crf, state in states]] = _UNSEEN_STATE
    for _, crf in fitted:
        for (key, state), weight in crf.state_features_.items():
            weights[row[int(key, 16)], position[crf, state]] = weight
        for (previous, state), weight in crf.transition_features_.items():
            transitions[position[crf, previous], position[crf, state]] = weight
    chains = [labels for labels, _ in fitted]
    return SpanCRF(chains, list(texts[0].columns), np.array(keys, np.uint64), weights, transitions)


def _labelled_runs(text: TaggedText, tags: Tags) -> Iterator[slice]:
    """CRFsuite cannot leave a tag open, so sentences are cut there. The features, having been
    read from the whole sentence, keep their context."""
    sentence = text.starts_sentence.cumsum().tolist()
    for (_, is_open), run in groupby(range(len(tags)), lambda i: (sentence[i], tags[i] is None)):
        if not is_open:
            positions = list(run)
            yield slice(positions[0], positions[-1] + 1)


def _attributes(text: TaggedText, run: slice) -> list[list[str]]:
    keys = feature_keys({name: column[run] for name, column in text.columns.items()})
    return [[f"{key:x}" for key in token] for token in keys.T.tolist()]
