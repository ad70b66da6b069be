"""Frequent nouns and noun phrases as aspects (Hu and Liu, 2004)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc

from ..english import read_groups
from .phrases import Words
from .propagation_rules import Rule
from .terms import LearnedTerm, Strategy

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class FrequentNouns:
    """Keeps what `min_support` of the sentences mention, and at least two do. A part of a kept
    phrase ("life" in "battery life") must also stand alone `min_alone` times."""

    min_support: float = 0.01
    min_alone: int = 3

    def __call__(
        self, docs: Iterable[Doc], seeds: Mapping[str, float], rules: Sequence[Rule]
    ) -> list[LearnedTerm]:
        sentences = 0
        mentions: Counter[Phrase] = Counter()
        support: Counter[Phrase] = Counter()
        examples: dict[Phrase, str] = {}
        for doc in docs:
            phrases = dict(Words(doc).noun_phrases())
            for sentence in doc.sents:
                sentences += 1
                here = [
                    phrases[i].nouns for i in range(sentence.start, sentence.end) if i in phrases
                ]
                mentions.update(here)
                for part in dict.fromkeys(part for nouns in here for part in _parts(nouns)):
                    support[part] += 1
                    if part not in examples:
                        examples[part] = sentence.text
        no_aspect = {*read_groups("propagation_words")["vague"], *seeds}
        frequent = {
            phrase
            for phrase, count in support.items()
            if count >= max(2, self.min_support * sentences) and " ".join(phrase) not in no_aspect
        }
        covered = {part for phrase in frequent for part in _parts(phrase) if part != phrase}
        alone: Counter[Phrase] = Counter()
        for nouns, count in mentions.items():
            kept = [part for part in _parts(nouns) if part in frequent]
            inner = {part for phrase in kept for part in _parts(phrase) if part != phrase}
            alone.update({part: count for part in kept if part not in inner})
        return [
            LearnedTerm(
                text=" ".join(phrase),
                kind="aspect",
                count=count,
                confidence=round(count / (count + self.min_support * sentences), 4),
                rule="frequent_noun",
                sentence=examples[phrase],
            )
            for phrase, count in alone.items()
            if phrase not in covered or count >= self.min_alone
        ]


def _parts(nouns: Phrase) -> Iterator[Phrase]:
    for start in range(len(nouns)):
        for end in range(start + 1, len(nouns) + 1):
            yield nouns[start:end]


def make_frequent_nouns(
    min_support: float = FrequentNouns.min_support, min_alone: int = FrequentNouns.min_alone
) -> Strategy:
    return FrequentNouns(min_support, min_alone)
