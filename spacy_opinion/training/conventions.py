"""Recuts other corpora's labels to ASTE-V2's convention, so that one head learns from them all.

ASTE-V2 marks the opinion word ("sturdy") where others mark a phrase ("is really very sturdy").
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..annotations import Opinion, layers, partial
from ..components.extractor.candidates import split_negators
from ..english import read_groups

Phrase = tuple[str, ...]

MAX_PHRASE_LENGTH = 4
_CONTENT = {"ADJ", "ADV", "NOUN", "PROPN", "VERB", "INTJ", "NUM", "X"}
_GRAMMAR = {"AUX", "DET", "PRON", "PUNCT", "CCONJ", "SCONJ", "SPACE"}


def _words(span: Span) -> Phrase:
    return tuple(token.lower_ for token in span)


def _subspans(span: Span) -> Iterator[Span]:
    for start in range(len(span)):
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(span)) + 1):
            yield span[start:end]


def usual_phrases(docs: Sequence[Doc], part: str, min_count: int) -> set[Phrase]:
    """Phrases that are marked as this part of an opinion in a good share of their uses."""
    marked = Counter(
        _words(span)
        for doc in docs
        for span in {getattr(opinion, part) for opinion in layers.opinions.get(doc)}
        if span
    )
    uses = Counter(w for doc in docs for w in map(_words, _subspans(doc[:])) if w in marked)
    return {w for w, count in marked.items() if count >= max(min_count, uses[w] * 0.15)}


def mentions(doc: Doc, phrases: set[Phrase]) -> list[Span]:
    return [span for span in _subspans(doc[:]) if _words(span) in phrases]


class Recutter:
    def __init__(self, aste_expressions: set[Phrase], opinion_words: Iterable[str]) -> None:
        self.opinion_words = set(opinion_words)
        self.known = aste_expressions | {(word,) for word in self.opinion_words}
        self.negators = set(read_groups("function_words")["negator"])

    def recut(self, doc: Doc) -> None:
        """A phrase with no opinion word makes its opinion implied. What is cut away is left
        open, not marked wrong."""
        opinions, unsure = [], []
        for opinion in layers.opinions.get(doc):
            expression = opinion.expression and self._expression(opinion.expression, opinion)
            if opinion.expression:
                unsure.append(opinion.expression)
            target = opinion.target and _target(opinion.target)
            opinions.append(
                replace(
                    opinion,
                    target=target,
                    expression=expression and _from_word_start(expression),
                    kind="direct" if expression else "implied",
                    span=None,
                )
            )
        layers.opinions.set(doc, opinions)
        layers.set_aspects(doc, {opinion.target for opinion in opinions if opinion.target})
        doc.spans[partial.UNSURE_EXPRESSIONS] = unsure

    def _expression(self, phrase: Span, opinion: Opinion) -> Span | None:
        target = opinion.target
        options = [
            span
            for span in _subspans(phrase)
            if _words(span) in self.known
            and any(t.pos_ in _CONTENT and not self._modifies(t.i, phrase) for t in span)
            and not (target and span.start < target.end and target.start < span.end)
        ]
        content = [t for t in phrase if t.pos_ not in _GRAMMAR and not self._modifies(t.i, phrase)]
        if options:
            core = max(options, key=self._rank)
        elif len(content) == 1 or (len(content) == 2 and content[0].pos_ in ("ADJ", "ADV")):
            core = phrase.doc[content[0].i : content[-1].i + 1]
        else:
            return None
        for start in range(max(phrase.start, core.start - 2), core.start):
            if phrase.doc[start].lower_ in self.negators:
                return phrase.doc[start : core.end]
        return core

    def _rank(self, span: Span) -> tuple[bool, int, bool]:
        has_opinion_word = not self.opinion_words.isdisjoint(_words(span))
        return has_opinion_word, len(span), span.root.pos_ == "ADJ"

    def _modifies(self, index: int, phrase: Span) -> bool:
        """Whether the token only negates or grades the rest of the phrase."""
        token = phrase.doc[index]
        if len(phrase) > 1 and token.lower_ in self.negators:
            return True
        grades = token.dep_ in ("advmod", "npadvmod") and token.head.pos_ in ("ADJ", "ADV")
        return grades and index < token.head.i < phrase.end


def _from_word_start(span: Span) -> Span:
    return span.doc[span.start - 1 : span.end] if span.start in split_negators(span.doc) else span


def _target(span: Span) -> Span | None:
    """Without its determiners. A bare pronoun is an implicit target."""
    while len(span) and span[0].pos_ in ("DET", "PRON"):
        span = span[1:]
    return span or None
