"""What a strategy for discovering terms takes and gives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from spacy.tokens import Doc

from ..annotations import Polarity, Sentiment
from .propagation_rules import Rule

Kind = Literal["aspect", "opinion_word"]


@dataclass(frozen=True, kw_only=True, slots=True)
class LearnedTerm:
    """A term in lower-case lemmas, with the rule, the known term and the sentence that found it.

    `count` is its mentions, and `confidence` grows with the share of them that support it.
    `score` runs from -1 to 1: an opinion word's polarity, or the mean opinion of an aspect.
    """

    text: str
    kind: Kind
    count: int
    confidence: float
    score: float | None = None
    rule: str
    source: str | None = None
    sentence: str | None = None

    @property
    def polarity(self) -> Polarity | None:
        return None if self.score is None else Sentiment.from_score(self.score, 1.0).label


# From parsed Docs, which it may read only once, the seeds' polarities and the rules.
Strategy = Callable[[Iterable[Doc], Mapping[str, float], Sequence[Rule]], list[LearnedTerm]]
