"""`lexicon_scorer`: opinions from a lexicon and rules, or users' entries over the neural ones."""

import json
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations import Opinion, Polarity, Sentiment, layers
from ...english.phrases import PhraseTable, tokenized
from ...learning.lexicon import ANY, Entry, LearnedLexicon, parse_score, read_entries
from ..attribution import Attribution, freshly_extracted, given_targets
from ..json_state import JsonState
from ..shifters import Shifting, shifters_were_sought
from ..shipped import SHIPPED_PIPELINE, require_parse
from .evidence import Evidence
from .reading import Reader
from .scoring import SentenceScorer, Verdict

Item = TypeVar("Item")


class LexiconScorer(JsonState):
    """Assigns `Doc._.opinions`, `Doc._.aspects` and `Doc._.sentiment`.

    After `opinion_extractor` it changes only the opinions that users' entries speak to.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._entries: dict[str, dict[str, float]] = {}
        self._learned_json: str | None = None

    def add_entry(self, phrase: str, score: float | str, aspect: str | None = None) -> None:
        """`score` runs from -1 to 1, and 0 says that the phrase is no opinion. With `aspect`,
        the entry holds only where the phrase is said of that noun."""
        self._add([Entry(phrase, parse_score(score), aspect or ANY)])

    def add_entries(self, path: str | Path, score: float | str | None = None) -> None:
        """From a CSV file, or from a word list whose words all get `score`."""
        self._add(read_entries(Path(path), score))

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
    ) -> None:
        if entries:
            self.add_entries(entries)

    def set_lexicon(self, lexicon: LearnedLexicon) -> None:
        self._set_learned_json(json.dumps(lexicon, sort_keys=True))

    def _set_learned_json(self, text: str) -> None:
        self._learned_json = text
        vars(self).pop("lexicon", None)

    @cached_property
    def lexicon(self) -> LearnedLexicon:
        """Decoded on first use, since the neural preset never needs it."""
        return json.loads(self.get_state()["lexicon"])

    @cached_property
    def _user_table(self) -> PhraseTable[dict[str, float]]:
        return PhraseTable(self._entries.items())

    def __call__(self, doc: Doc) -> Doc:
        if doc in freshly_extracted:
            freshly_extracted.discard(doc)
            if self._entries:
                self._amend(doc)
        else:
            self._score(doc)
        return doc

    def _score(self, doc: Doc) -> None:
        shifting = self._shifting(doc)
        reader = Reader(doc, shifting)
        evidence = reader.user_entries(self._user_table) + reader.everything_else(self.lexicon)
        aspects = layers.get_aspects(doc)
        verdicts, tones = [], []
        for scorer, found in _score_sentences(doc, shifting, evidence, aspects):
            verdicts += found
            scores = [piece.score for piece in scorer.evidence]
            scores += [
                v.score
                for v in found
                if v.evidence and v.evidence.rules[0] in ("heading", "contrast")
            ]
            tone = math.tanh(1.2 * sum(scores)), math.tanh(1.5 * sum(map(abs, scores)))
            tones.append((scorer.sentence, Sentiment.from_score(*tone)))
        attribution = Attribution(doc)
        layers.opinions.set(doc, [_opinion(attribution, verdict) for verdict in verdicts])
        _add_targets_to_aspects(doc, aspects, verdicts)
        layers.set_sentiments(doc, "sentence_sentiment", tones)
        # The mean over sentences that say anything, so that length neither adds nor dilutes.
        spoken = [tone.score for _, tone in tones if tone.subjectivity]
        subjectivity = sum(len(span) * tone.subjectivity for span, tone in tones) / (len(doc) or 1)
        layers.set_sentiment(
            doc, Sentiment.from_score(sum(spoken) / (len(spoken) or 1), subjectivity)
        )

    def _amend(self, doc: Doc) -> None:
        shifting = self._shifting(doc)
        evidence = Reader(doc, shifting).user_entries(self._user_table)
        if not evidence:
            return
        by_token = {token.i: piece for piece in evidence for token in piece.span}
        by_target = {piece.about.i: piece for piece in evidence if piece.about is not None}
        given = {(span.start, span.end) for span in given_targets(doc)}
        attribution, opinions, applied, amended = Attribution(doc), [], set(), set()
        for opinion in layers.opinions.get(doc):
            target = opinion.target
            is_given = target is not None and (target.start, target.end) in given
            pieces = [
                by_token.get(t.i)
                for t in opinion.expression or (() if target else opinion.span or ())
            ]
            if target and (is_given or not opinion.expression):
                pieces += [by_target.get(token.i) for token in target]
            piece = next(filter(None, pieces), None)
            if piece is None:
                opinions.append(opinion)
            elif (
                target
                and (piece.score or is_given)
                and (target.start, piece.span.start) not in amended
            ):
                amended.add((target.start, piece.span.start))
                applied.add(piece.span.start)
                opinions.append(_opinion(attribution, Verdict(target, piece.score, piece)))
        remaining = [piece for piece in evidence if piece.span.start not in applied]
        aspects = layers.get_aspects(doc)
        verdicts = [
            verdict
            for _, found in _score_sentences(doc, shifting, remaining, aspects)
            for verdict in found
            if verdict.evidence and "user lexicon" in verdict.evidence.rules
            if not (verdict.target and (verdict.target.start, verdict.target.end) in given)
        ]
        layers.opinions.set(doc, opinions + [_opinion(attribution, v) for v in verdicts])
        _add_targets_to_aspects(doc, aspects, verdicts)

    def _shifting(self, doc: Doc) -> Shifting:
        require_parse(doc, self.name)
        if len(doc) and not shifters_were_sought(doc):
            raise ValueError(
                f"{self.name} would read every negation as praise without shifter_scope. Add it: "
                f'nlp.add_pipe("shifter_scope", before="{self.name}").'
            )
        return Shifting(doc)

    def get_state(self) -> dict[str, Any]:
        if self._learned_json is None:
            shipped = LexiconScorer(self.name).from_disk(SHIPPED_PIPELINE / "lexicon_scorer")
            self._learned_json = shipped._learned_json
        return {"entries": self._entries, "lexicon": self._learned_json}

    def set_state(self, state: dict[str, Any]) -> None:
        self._entries = state["entries"]
        vars(self).pop("_user_table", None)
        self._set_learned_json(state["lexicon"])


def _score_sentences(
    doc: Doc, shifting: Shifting, evidence: list[Evidence], aspects: list[Span]
) -> Iterator[tuple[SentenceScorer, list[Verdict]]]:
    sentences = list(doc.sents)
    starts = [sentence.start for sentence in sentences]

    def grouped(items: Sequence[Item], start: Callable[[Item], int]) -> list[list[Item]]:
        groups: list[list[Item]] = [[] for _ in sentences]
        for item in items:
            groups[bisect_right(starts, start(item)) - 1].append(item)
        return groups

    asserted = [piece for piece in evidence if piece.score and shifting.asserts(piece.span.root)]
    for sentence, pieces, shifters, terms, given in zip(
        sentences,
        grouped(asserted, lambda piece: piece.span.start),
        grouped(shifting.shifters, lambda shifter: shifter.cue.start),
        grouped(aspects, lambda span: span.start),
        grouped(given_targets(doc), lambda span: span.start),
        strict=True,
    ):
        scorer = SentenceScorer(sentence, pieces, shifters)
        yield scorer, scorer.verdicts(terms, given)


def _opinion(attribution: Attribution, verdict: Verdict) -> Opinion:
    target, score, evidence = verdict
    sentiment: Polarity = "positive" if score > 0 else "negative" if score < 0 else "neutral"
    is_implied = evidence is not None and evidence.implied
    place = target or (evidence and evidence.span)
    assert place
    return attribution.opinion(
        span=place,
        target=target,
        expression=evidence.span if evidence and evidence.span != target else None,
        sentiment=sentiment,
        score=round(max(-1.0, min(1.0, score)), 4),
        confidence=round(0.4 + 0.5 * math.tanh(abs(score)), 4),
        kind="implied" if is_implied else "direct",
        shifters=evidence.shifters if evidence else (),
        rules=evidence.rules if evidence else (),
    )


def _add_targets_to_aspects(doc: Doc, aspects: list[Span], verdicts: list[Verdict]) -> None:
    spans = {
        (span.start, span.end): span for span in (*aspects, *(v.target for v in verdicts)) if span
    }
    if len(spans) > len(aspects):
        layers.set_aspects(doc, spans.values())
