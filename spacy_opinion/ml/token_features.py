"""The CRF's feature functions, which are `spacy_misc` entry points.

A feature function returns named columns, each with one value for every token: a whole number or
a string. Working on whole columns is what lets tagging cost a fraction of parsing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, LOWER, SENT_START, SHAPE, SUFFIX, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from .word_classes import WordClasses

Columns = Mapping[str, np.ndarray | Sequence[str]]
FeatureFunction = Callable[["Tokens"], Columns]

# The tables of `WordClasses` that the features below read, where they exist.
POLARITY = "polarity"
CLUSTERS = "clusters"
CONTEXT_CLUSTERS = f"{CLUSTERS}.context"

_MIXER = np.array(0x9E3779B97F4A7C15, np.uint64)


class Tokens:
    """A parsed Doc as columns of hashes, and the ways to read them at another token."""

    def __init__(self, doc: Doc, word_classes: WordClasses) -> None:
        self.doc = doc
        array = doc.to_array([LOWER, LEMMA, SUFFIX, SHAPE, TAG, DEP, HEAD, SENT_START]).T.copy()
        self.word, self.lemma, self.suffix, self.shape, self.tag, self.dep = array[:6]
        self._positions = np.arange(len(doc))
        self.head = self._positions + array[6].view(np.int64)
        self.starts_sentence = array[7] == 1
        self.classes = word_classes.look_up(self.word)
        self._sentence = self.starts_sentence.cumsum()
        self._neighbours: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def at(self, offset: int, column: np.ndarray) -> np.ndarray:
        """The values `offset` tokens to the right, and 0 beyond the sentence."""
        if offset not in self._neighbours:
            wanted = self._positions + offset
            nearest = np.minimum(np.maximum(wanted, 0), len(wanted) - 1)
            inside = (nearest == wanted) & (self._sentence[nearest] == self._sentence)
            self._neighbours[offset] = nearest, inside.astype(np.uint64)
        nearest, inside = self._neighbours[offset]
        return column[nearest] * inside

    def at_child(self, chosen: np.ndarray, column: np.ndarray) -> np.ndarray:
        """The value at each token's last child among the `chosen` ones, else 0."""
        children = (chosen & (self.head != self._positions)).nonzero()[0]
        values = np.zeros(len(column), np.uint64)
        values[self.head[children]] = column[children]
        return values

    def has_dep(self, label: str) -> np.ndarray:
        return self.dep == np.uint64(get_string_id(label))

    def classes_in(self, table: str) -> np.ndarray:
        return self.classes[table] if table in self.classes else np.zeros_like(self.word)


def both(*columns: np.ndarray) -> np.ndarray:
    """One value for each combination of values."""
    return reduce(lambda mixed, column: mixed * _MIXER + column, columns)


def extract(tokens: Tokens, functions: Iterable[FeatureFunction]) -> dict[str, np.ndarray]:
    return {
        name: column
        if isinstance(column, np.ndarray)
        else np.array([get_string_id(value) for value in column], np.uint64)
        for function in functions
        for name, column in function(tokens).items()
    }


def word_features(tokens: Tokens) -> Columns:
    before, after = tokens.at(-1, tokens.word), tokens.at(1, tokens.word)
    return {
        "word": tokens.word,
        "lemma": tokens.lemma,
        "word-2": tokens.at(-2, tokens.word),
        "word-1": before,
        "word+1": after,
        "word+2": tokens.at(2, tokens.word),
        "word-1 word": both(before, tokens.word),
        "word word+1": both(tokens.word, after),
    }


def shape_features(tokens: Tokens) -> Columns:
    return {
        "suffix": tokens.suffix,
        "shape": tokens.shape,
        "shape-1": tokens.at(-1, tokens.shape),
        "shape+1": tokens.at(1, tokens.shape),
    }


def tag_features(tokens: Tokens) -> Columns:
    return {
        "tag": tokens.tag,
        "tag-1 tag": both(tokens.at(-1, tokens.tag), tokens.tag),
        "tag tag+1": both(tokens.tag, tokens.at(1, tokens.tag)),
    }


def dependency_features(tokens: Tokens) -> Columns:
    """The paths to the head, its head, and the words that describe the token."""
    head, dep, lemma = tokens.head, tokens.dep, tokens.lemma
    step = both(dep, lemma[head])
    predicate = tokens.at_child(tokens.has_dep("acomp"), lemma)
    determiner = tokens.at_child(tokens.has_dep("det") | tokens.has_dep("poss"), lemma)
    return {
        "dep tag": both(dep, tokens.tag),
        "dep head.dep": both(dep, dep[head]),
        "head": lemma[head],
        "dep head": step,
        "dep head.head": both(dep, lemma[head[head]]),
        "dep predicate": both(dep, predicate[head]),
        "modifier": tokens.at_child(tokens.has_dep("amod"), lemma),
        "determiner": determiner,
    }


def lexicon_features(tokens: Tokens) -> Columns:
    """Opinion words and the short dependency paths to them (Jakob and Gurevych, 2010)."""
    polarity = tokens.classes_in(POLARITY)
    below = tokens.at_child(polarity > 0, tokens.dep)
    return {
        "polarity tag": both(polarity, tokens.tag),
        "path up to opinion": both(tokens.dep, polarity[tokens.head]),
        "path down to opinion": below,
        "path across to opinion": both(tokens.dep, below[tokens.head]),
    }


def cluster_features(tokens: Tokens) -> Columns:
    context = tokens.classes_in(CONTEXT_CLUSTERS)
    return {
        **{name: column for name, column in tokens.classes.items() if name.startswith(CLUSTERS)},
        "cluster-1": tokens.at(-1, context),
        "cluster+1": tokens.at(1, context),
        "dep head.cluster": both(tokens.dep, context[tokens.head]),
    }


def make_word_features() -> FeatureFunction:
    return word_features


def make_shape_features() -> FeatureFunction:
    return shape_features


def make_tag_features() -> FeatureFunction:
    return tag_features


def make_dependency_features() -> FeatureFunction:
    return dependency_features


def make_lexicon_features() -> FeatureFunction:
    return lexicon_features


def make_cluster_features() -> FeatureFunction:
    return cluster_features
