"""Word clusters from unlabelled text: k-means over a factorised PPMI matrix.

Words that fill the same slots (Levy and Goldberg, 2014) cluster by kind, and words that share
sentences cluster by topic. A tagger profits from both, at several grains.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, LOWER, SENT_START
from spacy.tokens import Doc

from ..ml.token_features import CLUSTERS, CONTEXT_CLUSTERS, both

_DIMENSIONS = 100
_TOPIC_WINDOW = 5
_CONTEXT_SMOOTHING = 0.75
# Name, the weight of slots against topics, and the number of clusters.
_CLUSTERINGS = (
    (CONTEXT_CLUSTERS, 0.7, 150),
    (f"{CLUSTERS}.slot.60", 1.0, 60),
    (f"{CLUSTERS}.slot.400", 1.0, 400),
    (f"{CLUSTERS}.mixed.40", 0.5, 40),
    (f"{CLUSTERS}.mixed.300", 0.5, 300),
    (f"{CLUSTERS}.mixed.1000", 0.5, 1000),
    (f"{CLUSTERS}.topic.25", 0.0, 25),
    (f"{CLUSTERS}.topic.200", 0.0, 200),
)


def learn_clusters(docs: Iterable[Doc], *, min_count: int = 4) -> dict[str, dict[str, int]]:
    """Tables for `WordClasses`, of the words that parsed `docs` use at least `min_count` times."""
    from sklearn.cluster import KMeans

    arrays = []
    for doc in docs:
        arrays.append(doc.to_array([LOWER, DEP, HEAD, SENT_START]))
        strings = doc.vocab.strings
    if not arrays:
        raise ValueError("Word clusters need some text to learn from.")
    hashes, dep, head, starts_sentence = np.concatenate(arrays).T
    vocabulary, word, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    position = np.arange(len(word))
    head = position + head.astype(np.int64)
    sentence = (starts_sentence == 1).cumsum()

    def neighbours(offset: int) -> tuple[np.ndarray, np.ndarray]:
        left = (sentence[:-offset] == sentence[offset:]).nonzero()[0]
        return left, left + offset

    left, right = neighbours(1)
    slots = [
        (word[left], hashes[right]),
        (word[right], hashes[left]),
        (word, both(dep, hashes[head])),
        (word[head], both(dep, hashes)),
    ]
    topics = [(word[a], word[b]) for a, b in map(neighbours, range(1, _TOPIC_WINDOW + 1))]
    kept = counts >= min_count
    slot_vectors = _vectors(_slot_counts(slots, len(vocabulary), min_count)[kept])
    nearby: Any = sum(_count(rows, columns, len(vocabulary)) for rows, columns in topics)
    topic_vectors = _vectors((nearby + nearby.T)[kept][:, kept])
    words = [strings[key] for key in vocabulary[kept].tolist()]
    tables = {}
    for name, slot_weight, size in _CLUSTERINGS:
        parts = ((slot_vectors, slot_weight), (topic_vectors, 1 - slot_weight))
        vectors = np.hstack([part * weight**0.5 for part, weight in parts if weight])
        k_means = KMeans(
            min(size, len(words)), init="random", n_init=1, max_iter=30, random_state=0
        )
        tables[name] = dict(zip(words, (k_means.fit_predict(vectors) + 1).tolist(), strict=True))
    return tables


def _count(rows: np.ndarray, columns: np.ndarray, height: int, width: int | None = None) -> Any:
    from scipy.sparse import csr_array

    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows, columns)), shape=(height, width or height))


def _slot_counts(slots: list[tuple[np.ndarray, np.ndarray]], height: int, min_count: int) -> Any:
    from scipy.sparse import hstack

    blocks = []
    for words, contexts in slots:
        _, columns, counts = np.unique(contexts, return_inverse=True, return_counts=True)
        blocks.append(_count(words, columns, height, len(counts))[:, counts >= min_count])
    return hstack(blocks, format="csr")


def _vectors(counts: Any) -> np.ndarray:
    """Unit vectors from the positive pointwise mutual information of words and contexts."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    matrix = counts.tocoo()
    contexts = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[matrix.row] * contexts[matrix.col] / contexts.sum()
    matrix.data = np.log(matrix.data / expected).clip(min=0)
    matrix.eliminate_zeros()
    rows = normalize(matrix.tocsr())
    left, values, _ = randomized_svd(rows, min(_DIMENSIONS, *rows.shape), n_iter=4, random_state=0)
    return normalize(left * values**0.5)
