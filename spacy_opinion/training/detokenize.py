"""Turns the corpora's space-separated tokens back into text as people type it."""

import re
from collections.abc import Sequence

from .labelled import Offsets

_ESCAPES = {"-lrb-": "(", "-rrb-": ")", "``": '"', "''": '"'}
_JOINS_PREVIOUS = re.compile(r"[.,!?;:%)\]]+|n't|'(s|t|m|d|re|ve|ll)|-\w.*", re.IGNORECASE)
_CLITIC = re.compile(r"s|t|m|d|re|ve|ll", re.IGNORECASE)


def detokenize(tokens: Sequence[str]) -> tuple[str, list[Offsets]]:
    """The text, and each token's offsets in it."""
    words = [_ESCAPES.get(token.lower(), token) for token in tokens]
    padded = [*words, "", ""]
    text, offsets, joins_next, in_quote = "", [], True, False
    for index, word in enumerate(words):
        split_clitic = word == "'" and bool(_CLITIC.fullmatch(padded[index + 1]))
        split_not = padded[index : index + 3] == ["n", "'", "t"]
        closes = word == '"' and in_quote
        if not (
            joins_next or split_clitic or split_not or closes or _JOINS_PREVIOUS.fullmatch(word)
        ):
            text += " "
        offsets.append((len(text), len(text) + len(word)))
        text += word
        in_quote ^= word == '"'
        joins_next = split_clitic or word in ("(", "[", "$") or (word == '"' and in_quote)
    return text, offsets
