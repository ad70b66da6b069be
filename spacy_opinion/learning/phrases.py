"""A Doc's lemmas and noun phrases, read the same way when terms are learned and when found."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.attrs import DEP, LEMMA, SENT_START, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

MAX_NOUNS = 3

_NOUN_TAGS = {get_string_id(tag) for tag in ("NN", "NNS", "NNP", "NNPS")}
_ADJECTIVE_TAGS = {get_string_id(tag) for tag in ("JJ", "JJR", "JJS")}
_VERB_TAGS = {get_string_id(tag) for tag in ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")}
_CONTENT_TAGS = _NOUN_TAGS | _ADJECTIVE_TAGS | _VERB_TAGS | {get_string_id("RB")}
_COMPOUND, _MODIFIER = get_string_id("compound"), get_string_id("amod")


class NounPhrase(NamedTuple):
    """Adjacent nouns, of which the last is the head, and the adjective just before them."""

    nouns: tuple[str, ...]
    adjective: str | None

    def readings(self) -> Iterator[tuple[str, ...]]:
        """The terms that this could be a mention of, longest first."""
        if self.adjective:
            yield (self.adjective, *self.nouns)
        for start in range(len(self.nouns)):
            yield self.nouns[start:]


class Words:
    """`lemmas` are lower-case, and empty for all but nouns, verbs, adjectives and adverbs."""

    def __init__(self, doc: Doc) -> None:
        strings = doc.vocab.strings
        columns = doc.to_array([LEMMA, TAG, DEP, SENT_START]).T.tolist()
        lemmas, self._tags, self._deps, self._starts_sentence = columns
        self.lemmas = [
            strings[lemma].lower() if tag in _CONTENT_TAGS else ""
            for lemma, tag in zip(lemmas, self._tags, strict=True)
        ]

    def is_adjective(self, i: int) -> bool:
        return self._tags[i] in _ADJECTIVE_TAGS and self.lemmas[i].isalpha()

    def noun_phrases(self) -> Iterator[tuple[int, NounPhrase]]:
        """Each phrase with the index of its head."""
        nouns = {
            i
            for i, (tag, lemma) in enumerate(zip(self._tags, self.lemmas, strict=True))
            if tag in _NOUN_TAGS and len(lemma) > 1 and lemma[0].isalpha() and lemma.isalnum()
        }
        compounds = {i for i in nouns if i + 1 in nouns and self._joins_next(i, _COMPOUND)}
        for head in sorted(nouns - compounds):
            start = head
            while start - 1 in compounds and head - start + 1 < MAX_NOUNS:
                start -= 1
            modified = start and self._joins_next(start - 1, _MODIFIER)
            adjective = (
                self.lemmas[start - 1] if modified and self.is_adjective(start - 1) else None
            )
            yield head, NounPhrase(tuple(self.lemmas[start : head + 1]), adjective)

    def _joins_next(self, i: int, dep: int) -> bool:
        return self._deps[i] == dep and self._starts_sentence[i + 1] != 1
