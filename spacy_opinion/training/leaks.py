"""Keeps dev and test sentences out of training text: the corpora reuse each other's."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from .catalog import CORPORA
from .labelled import LabelledText

_SENTENCE = re.compile(r"[^.!?\n]+[.!?\n]*\s*")
_ESCAPE_OR_NON_WORD = re.compile(r"-[lr]rb-|[^a-z0-9]")


def fingerprint(text: str) -> str:
    """The same for copies that differ in case, spacing or punctuation."""
    return _ESCAPE_OR_NON_WORD.sub("", text.lower())


class HeldOut:
    def __init__(self, texts: Iterable[str]) -> None:
        self._fingerprints = {
            fingerprint(part) for text in texts for part in (text, *_SENTENCE.findall(text))
        } - {""}

    @classmethod
    def from_corpora(cls, data: Path) -> Self:
        return cls(
            item.text
            for corpus in CORPORA.values()
            for item in (*corpus.texts(data, "dev"), *corpus.texts(data, "test"))
        )

    def clean(self, item: LabelledText) -> LabelledText | None:
        """`item` without its held-out sentences, or None if nothing is left."""
        if fingerprint(item.text) in self._fingerprints:
            return None
        for sentence in reversed(list(_SENTENCE.finditer(item.text))):
            if fingerprint(sentence[0]) in self._fingerprints:
                item = item.without(*sentence.span())
        return item if fingerprint(item.text) else None
