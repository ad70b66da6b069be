"""More text like a small corpus, for a teacher to label (Tang et al., 2019)."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

_CONTENT = {"ADJ", "ADV", "NOUN", "PROPN", "VERB"}
_REPLACED_WORDS = 0.35
_CROPPED_TEXTS = 0.4
_MIN_CROPPED_LENGTH = 3


def variations(parsed: Sequence[Doc], rounds: int, rng: random.Random) -> Iterator[str]:
    """Each text with words swapped for the corpus's others of that tag, or cut to one phrase."""
    words_by_tag = defaultdict(list)
    for token in (token for doc in parsed for token in doc if token.pos_ in _CONTENT):
        words_by_tag[token.tag_].append(token.text)
    for doc in list(parsed) * rounds:
        phrases = [doc[token.left_edge.i : token.right_edge.i + 1] for token in doc]
        phrases = [phrase for phrase in phrases if _MIN_CROPPED_LENGTH <= len(phrase) < len(doc)]
        if phrases and rng.random() < _CROPPED_TEXTS:
            yield rng.choice(phrases).text
            continue
        yield "".join(
            rng.choice(words_by_tag[token.tag_]) + token.whitespace_
            if token.pos_ in _CONTENT and token.is_alpha and rng.random() < _REPLACED_WORDS
            else token.text_with_ws
            for token in doc
        )
