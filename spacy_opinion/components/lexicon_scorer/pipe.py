"""`lexicon_scorer`: opinions from a lexicon and rules, or amendments to the neural ones."""

import json
import math
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...annotations import Sentiment, layers
from ...english.phrases import PhraseTable, tokenized
from ...learning.lexicon import ANY, Entry, LearnedLexicon, parse_score, read_entries
from ..attribution import Attribution, freshly_extracted, set_tones
from ..parses import require_parse, with_parse
from ..shifters import Shifting, shifters_were_sought
from ..state import JsonState
from .amending import amend
from .reading import Reader
from .verdicts import add_targets_to_aspects, as_opinion, score_sentences

if TYPE_CHECKING:
    from ...learning.induction import InducedLexicon


class LexiconScorer(JsonState):
    """Assigns `Doc._.opinions`, `Doc._.aspects` and `Doc._.sentiment`.

    After `opinion_extractor` it changes only the opinions that users' entries or the rules of
    quantity speak to, and plain words that it misread.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._entries: dict[str, dict[str, float]] = {}
        self._learned_json: str | None = None
        # Off after fine-tuning, where the user's labels know the domain better than the rules.
        self.overrules_model = True

    def add_entry(self, phrase: str, score: float | str, aspect: str | None = None) -> None:
        """`score` runs from -1 to 1, and 0 says that the phrase is no opinion. With `aspect`,
        the entry holds only where the phrase is said of that noun."""
        self._add([Entry(phrase, parse_score(score), aspect or ANY)])

    def add_entries(self, path: str | Path, score: float | str | None = None) -> None:
        """From a CSV file, or from a word list whose words all get `score`."""
        self._add(read_entries(Path(path), score))

    def add_lexicon(self, lexicon: "InducedLexicon") -> None:
        """What `induce_lexicon` gave, as if from its CSV file."""
        self._add(list(lexicon.by_noun()))

    def _add(self, entries: list[Entry]) -> None:
        for phrase, score, aspect in entries:
            if not phrase.strip():
                raise ValueError("A lexicon entry needs a word or phrase.")
            self._entries.setdefault(tokenized(phrase), {})[tokenized(aspect)] = score
        vars(self).pop("_user_table", None)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        entries: Path | str | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        inducer: Callable | None = None,
        taxonomy: Path | None = None,
    ) -> None:
        """Induces a lexicon only from a `corpus`: the examples are there to train other components.
        `entries` come after it, and replace its own for the same aspect and word."""
        if corpus and nlp:
            from .inducing import DEFAULT_INDUCER, induce_lexicon

            docs = (with_parse(e.reference, nlp, self, self.name) for e in corpus(nlp))
            self.add_lexicon(induce_lexicon(docs, inducer or DEFAULT_INDUCER, taxonomy=taxonomy))
        if entries:
            self.add_entries(entries)

    def set_lexicon(self, lexicon: LearnedLexicon) -> None:
        self._set_learned_json(json.dumps(lexicon, sort_keys=True))

    def _set_learned_json(self, text: str) -> None:
        self._learned_json = text
        vars(self).pop("lexicon", None)

    @cached_property
    def lexicon(self) -> LearnedLexicon:
        """Decoded on first use, to keep loading quick."""
        return json.loads(self.get_state()["lexicon"])

    @cached_property
    def _user_table(self) -> PhraseTable[dict[str, float]]:
        return PhraseTable(self._entries.items())

    def __call__(self, doc: Doc) -> Doc:
        if doc in freshly_extracted:
            self._amend(doc, freshly_extracted.pop(doc))
        else:
            self._score(doc)
        return doc

    def _score(self, doc: Doc) -> None:
        shifting = self._shifting(doc)
        reader = Reader(doc, shifting, self.lexicon)
        evidence = reader.user_entries(self._user_table) + reader.everything_else()
        aspects = layers.get_aspects(doc)
        verdicts, tones = [], []
        for scorer, found in score_sentences(doc, shifting, evidence, aspects):
            verdicts += found
            scores = [piece.score for piece in scorer.evidence]
            scores += [verdict.score for verdict in found if verdict.is_inferred]
            tone = math.tanh(1.2 * sum(scores)), math.tanh(1.5 * sum(map(abs, scores)))
            tones.append((scorer.sentence, Sentiment.from_score(*tone)))
        attribution = Attribution(doc)
        layers.opinions.set(doc, [as_opinion(attribution, verdict) for verdict in verdicts])
        add_targets_to_aspects(doc, aspects, verdicts)
        # The mean over sentences that say anything, so that length neither adds nor dilutes.
        spoken = [tone.score for _, tone in tones if tone.subjectivity]
        set_tones(doc, tones, score=sum(spoken) / (len(spoken) or 1))

    def _amend(self, doc: Doc, polarities: dict[int, str]) -> None:
        shifting = self._shifting(doc)
        reader = Reader(doc, shifting, self.lexicon)
        evidence = reader.user_entries(self._user_table) if self._entries else []
        if self.overrules_model:
            evidence += reader.plain_idioms() + reader.rules_of_quantity()
            evidence += reader.misread(polarities)
        amend(doc, shifting, evidence)

    def _shifting(self, doc: Doc) -> Shifting:
        require_parse(doc, self.name, lemmas=False)
        if len(doc) and not shifters_were_sought(doc):
            raise ValueError(
                f"{self.name} would read every negation as praise without shifter_scope. Add it: "
                f'nlp.add_pipe("shifter_scope", before="{self.name}").'
            )
        return Shifting(doc)

    def get_state(self) -> dict[str, Any]:
        if self._learned_json is None:
            self._learned_json = self.shipped_state("lexicon_scorer")["lexicon"]
        return {
            "entries": self._entries,
            "lexicon": self._learned_json,
            "overrules_model": self.overrules_model,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._entries, self.overrules_model = state["entries"], state["overrules_model"]
        vars(self).pop("_user_table", None)
        self._set_learned_json(state["lexicon"])
