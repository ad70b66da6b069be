"""The SFU Review Corpus's negation scopes, for scoring only: its licence is the GPL."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..annotations import layers
from .catalog import Split
from .detokenize import detokenize


class Sentence(NamedTuple):
    words: list[str]
    negated: set[int]


def read_sentences(data: Path, split: Split) -> Iterator[Sentence]:
    """The corpus has no splits: odd-numbered reviews are for development, even ones for test."""
    paths = sorted(data.glob("sfu-negation/*/*.xml"))
    if not paths:
        raise FileNotFoundError(f"No SFU Review Corpus in {data / 'sfu-negation'}.")
    for path in paths:
        if int(re.sub(r"\D", "", path.stem)) % 2 == (split == "dev"):
            sentences = map(_sentence, ElementTree.parse(path).iter("SENTENCE"))
            yield from (sentence for sentence in sentences if sentence.words)


def _sentence(element: ElementTree.Element) -> Sentence:
    cues = {cue.get("ID") for cue in element.iter("cue") if cue.get("type") == "negation"}
    negated = {
        word
        for scope in element.iter("xcope")
        if any(reference.get("SRC") in cues for reference in scope.findall("ref"))
        for word in scope.iter("W")
    }
    words = [word for word in element.iter("W") if (word.text or "").strip()]
    return Sentence(
        [(word.text or "").strip() for word in words],
        {index for index, word in enumerate(words) if word in negated},
    )


def as_doc(nlp: Language, sentence: Sentence) -> Doc:
    """In the corpus's own tokens, so that scores need no alignment."""
    text, offsets = detokenize(sentence.words)
    words = [text[start:end] for start, end in offsets]
    return Doc(nlp.vocab, words, [text[end : end + 1] == " " for _, end in offsets])


def negated_tokens(doc: Doc) -> set[int]:
    scopes = [shifter.scope for shifter in layers.shifters.get(doc) if shifter.kind == "negation"]
    return {token.i for scope in scopes for token in scope}


def scope_score(
    docs: list[Doc], sentences: list[Sentence], negated: Callable[[Doc], set[int]] = negated_tokens
) -> PRFScore:
    """Token-level, over every sentence, with punctuation counted."""
    score = PRFScore()
    for doc, sentence in zip(docs, sentences, strict=True):
        score.score_set(negated(doc), sentence.negated)
    return score
