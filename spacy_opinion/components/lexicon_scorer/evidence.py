"""A piece of evidence for an opinion, and what shifters do to its score."""

from typing import NamedTuple

from spacy.tokens import Span, Token

from ..shifters import NEGATED_NEGATIVE, Shift

_NEGATED_SUPERLATIVE = 0.3
USER_LEXICON = "user lexicon"
EXCESS = -0.6
SUFFICIENCY = 0.4


class Evidence(NamedTuple):
    """`about` is the word judged, where the parse shows it. `reads` holds the other tokens that
    a rule has accounted for."""

    span: Span
    score: float
    about: Token | None
    rules: tuple[str, ...]
    shifters: tuple[Span, ...] = ()
    implied: bool = False
    reads: tuple[int, ...] = ()

    def shifted(self, shift: Shift, word: Token) -> "Evidence":
        if not shift.shifters:
            return self
        score = self.score
        if shift.has("excess"):
            score = EXCESS
        elif shift.has("sufficiency") and score > -SUFFICIENCY:  # "Bad enough" is bad.
            score = SUFFICIENCY
        if shift.negated:
            is_superlative = word.tag_ in ("JJS", "RBS") and score < 0
            score *= -(
                _NEGATED_SUPERLATIVE if is_superlative else NEGATED_NEGATIVE if score < 0 else 1
            )
        if shift.counterfactual:
            # Whatever is wished for is lacking, but "could be worse" is no complaint.
            score = (
                -0.3 * score
                if score < 0 and word.tag_ == "JJR" and word.lemma_ == "bad"
                else -max(abs(score), 0.5)
            )
        return self._replace(
            score=score * shift.strength,
            rules=(*self.rules, *shift.kinds),
            shifters=(*self.shifters, *shift.cues),
        )
