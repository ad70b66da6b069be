"""`opinion_lemmatizer`: suffix rules by tag, learned from a lemmatised corpus.

spaCy's edit trees are case-sensitive, so they fail on shouted text; its rule lemmatizer needs
tables that would have to be downloaded.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.attrs import LEMMA, ORTH, TAG
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from .state import JsonState

Edit = tuple[int, str]  # Characters to strip from the end, and what to append.
Rules = dict[str, dict[str, Edit]]  # By tag, then by ending; a whole word starts with _START.

_START = "^"
_UNCHANGED: Edit = (0, "")
_PROPER_TAGS = ("NNP", "NNPS")
_MAX_WORD_LENGTH = 30
_MAX_CACHED_WORDS = 200_000


class SuffixLemmatizer(JsonState):
    """Assigns `Token.lemma` where it is not set."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._rules: Rules | None = None
        self._lemmas: dict[tuple[int, int], str] = {}

    @property
    def rules(self) -> Rules:
        if self._rules is None:
            self._rules = self.shipped_state("lemmatizer")["rules"]
        return self._rules

    def __call__(self, doc: Doc) -> Doc:
        if not doc.has_annotation("TAG"):
            raise ValueError(f"{self.name} needs Token.tag. Put a tagger before it.")
        strings = doc.vocab.strings
        if len(self._lemmas) > _MAX_CACHED_WORDS:
            self._lemmas.clear()
        for token, (orth, tag, lemma) in zip(
            doc, doc.to_array([ORTH, TAG, LEMMA]).tolist(), strict=True
        ):
            if not lemma:
                if (orth, tag) not in self._lemmas:
                    self._lemmas[orth, tag] = self.lemmatize(strings[orth], strings[tag])
                token.lemma_ = self._lemmas[orth, tag]
        return doc

    def lemmatize(self, word: str, tag: str) -> str:
        lower = word.lower()
        strip, suffix = _longest_match(self.rules.get(tag, {}), _START + lower[-_MAX_WORD_LENGTH:])
        if not strip and not suffix:
            return word if tag in _PROPER_TAGS else lower
        return lower[: len(lower) - strip] + suffix or lower

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Learn from `corpus` if given: of a streamed training set, spaCy passes only a sample."""
        examples = corpus(nlp) if corpus and nlp else get_examples()
        self._rules = _learn_rules(example.reference for example in examples) or None
        self._lemmas.clear()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return Scorer.score_token_attr(examples, "lemma")

    def get_state(self) -> dict[str, Any]:
        return {"rules": self.rules}

    def set_state(self, state: dict[str, Any]) -> None:
        self._rules = state["rules"]
        self._lemmas.clear()


def _longest_match(rules: dict[str, Edit], word: str) -> Edit:
    endings = (word[start:] for start in range(len(word)))
    return next((tuple(rules[e]) for e in endings if e in rules), _UNCHANGED)  # type: ignore[return-value]


def _learn_rules(docs: Iterable[Doc]) -> Rules:
    """Each ending takes the edit that most of its words take, unless a shorter one gives it."""
    tokens: Counter[tuple[str, str, str]] = Counter()
    for doc in docs:
        tokens.update((t.tag_, t.lower_, t.lemma_) for t in doc if t.tag and t.lemma)
    lemmas = {(tag, word): lemma for (tag, word, lemma), _ in reversed(tokens.most_common())}
    votes: defaultdict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
    for (tag, word), lemma in lemmas.items():
        if len(word) < _MAX_WORD_LENGTH and not word.isspace():
            lemma = lemma.lower() if tag in _PROPER_TAGS or len(lemma) > 1 else lemma
            shared = len(os.path.commonprefix([word, lemma]))  # noqa: RUF071
            marked = _START + word
            for start in range(len(marked)):
                votes[tag, marked[start:]][len(word) - shared, lemma[shared:]] += 1
    rules: Rules = {}
    for tag, ending in sorted(votes, key=lambda key: (len(key[1]), key)):
        edit = votes[tag, ending].most_common(1)[0][0]
        by_ending = rules.setdefault(tag, {})
        if edit[0] <= len(ending) and edit != _longest_match(by_ending, ending):
            by_ending[ending] = edit
    return rules
