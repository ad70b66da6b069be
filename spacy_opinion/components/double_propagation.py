"""`double_propagation`: finds the aspects and opinion words that unlabelled reviews taught it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import layers
from ..annotations.records import Term
from ..learning.phrases import Words
from ..learning.propagation import default_seeds
from ..learning.propagation_rules import BUILT_IN_RULES, Rule, read_rules
from ..learning.terms import Kind, LearnedTerm, Strategy
from .parses import is_blank, require_parse, with_parse
from .state import JsonState


class DoublePropagation(JsonState):
    """Adds to `Doc._.aspects`, and to the terms that the lexicon scorer pairs up."""

    def __init__(self, name: str, *, strategy: Strategy) -> None:
        self.name = name
        self.strategy = strategy
        self._added_rules: list[Rule] = []
        self._added_seeds: dict[str, float] = {}
        self._rows: list[dict[str, Any]] | None = None
        self._index: dict[tuple[str, Kind], LearnedTerm] | None = None

    @property
    def terms(self) -> list[LearnedTerm]:
        """What was learned, the most mentioned first."""
        return list(self._terms_by_text().values())

    def _saved_rows(self) -> list[dict[str, Any]]:
        if self._rows is None:
            self._rows = self.shipped_state("double_propagation")["terms"]
        return self._rows

    def _terms_by_text(self) -> dict[tuple[str, Kind], LearnedTerm]:
        if self._index is None:
            terms = (LearnedTerm(**row) for row in self._saved_rows())
            self._index = {(term.text, term.kind): term for term in terms}
        return self._index

    def set_terms(self, terms: Iterable[LearnedTerm]) -> None:
        """Replace what was learned, as with an edited copy of `terms`."""
        ordered = sorted(terms, key=lambda term: (-term.count, term.text, term.kind))
        self._rows, self._index = [asdict(term) for term in ordered], None

    def add_patterns(self, path: str | Path) -> None:
        """Add the rules of a JSON Lines file to those that the next `fit` uses."""
        self._added_rules += [rule for rule in read_rules(path) if rule not in self._added_rules]

    def add_seeds(self, seeds: Mapping[str, float]) -> None:
        """Add or override seed lemmas, with polarities from -1 to 1, for the next `fit`."""
        for word, score in seeds.items():
            if len(word.split()) != 1 or not isinstance(score, int | float) or not -1 <= score <= 1:
                raise ValueError(
                    f"A seed is one word with a polarity from -1 to 1, not {word!r}: {score!r}."
                )
        self._added_seeds |= {word.strip().lower(): float(score) for word, score in seeds.items()}

    def fit(self, docs: Iterable[Doc]) -> Self:
        """Learn from parsed reviews, which are read once and not kept."""
        rules = read_rules(BUILT_IN_RULES) + self._added_rules
        parsed = (require_parse(doc, self.name) for doc in docs if not is_blank(doc))
        self.set_terms(self.strategy(parsed, default_seeds() | self._added_seeds, rules))
        return self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        patterns: Path | None = None,
        seeds: dict[str, float] | None = None,
    ) -> None:
        """Learn from `corpus` if given: of a streamed training set, spaCy passes only a sample.

        If the texts teach nothing, as with the placeholder of a bare `nlp.initialize()`, the
        terms stay as they are.
        """
        if patterns:
            self.add_patterns(patterns)
        self.add_seeds(seeds or {})
        examples = corpus(nlp) if corpus and nlp else get_examples()
        before = self._rows
        self.fit(with_parse(example.reference, nlp, self, self.name) for example in examples)
        if not self._rows:
            self._rows = before

    def __call__(self, doc: Doc) -> Doc:
        terms = self.predict(doc)
        layers.propagated_terms.set(doc, terms)
        aspects = [term.span for term in layers.crf_terms.get(doc) if term.kind == "aspect"]
        taken = {i for span in aspects for i in range(span.start, span.end)}
        for term in terms:
            if term.kind == "aspect" and taken.isdisjoint(range(term.span.start, term.span.end)):
                aspects.append(term.span)
        layers.set_aspects(doc, aspects)
        return doc

    def predict(self, doc: Doc) -> list[Term]:
        """The mentions of learned terms, in text order. A phrase takes its longest reading."""
        known, words = self._terms_by_text(), Words(require_parse(doc, self.name))
        found: list[Term] = []
        in_aspects: set[int] = set()
        for head, phrase in words.noun_phrases():
            for reading in phrase.readings():
                if term := known.get((" ".join(reading), "aspect")):
                    span = doc[head + 1 - len(reading) : head + 1]
                    found.append(Term(span=span, kind="aspect", confidence=term.confidence))
                    in_aspects.update(range(span.start, span.end))
                    break
        for i, lemma in enumerate(words.lemmas):
            term = known.get((lemma, "opinion_word"))
            if term and words.is_adjective(i) and i not in in_aspects:
                span, confidence = doc[i : i + 1], term.confidence
                found.append(
                    Term(span=span, kind=term.kind, confidence=confidence, score=term.score)
                )
        return sorted(found, key=lambda term: term.span.start)

    def get_state(self) -> dict[str, Any]:
        return {"rules": self._added_rules, "seeds": self._added_seeds, "terms": self._saved_rows()}

    def set_state(self, state: dict[str, Any]) -> None:
        self._added_rules = [Rule(*rule) for rule in state["rules"]]
        self._added_seeds = state["seeds"]
        self._rows, self._index = state["terms"], None
