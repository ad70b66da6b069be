"""`sentiment_classifier`: the polarity of documents and sentences, learned from stars or labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, islice
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..annotations import Sentiment, layers
from ..learning.classifiers import Classifier, SubjectivityFilter, create
from ..learning.classifiers.base import POLES, configured
from ..learning.classifiers.labels import polarities, spellings, star_labels
from ..learning.classifiers.subjectivity import CLASSES
from ..learning.features import Passage
from ..learning.features.tokens import parts_of
from ..learning.inputs import checked_texts
from ..learning.scales import checked_scale, likely_scale
from ..learning.topic_words import sentences_of
from ..scoring.predictions import score_classes
from .parses import is_blank, with_parse
from .shipped import FORMAT_VERSION, require_known_format
from .state import OneFileState

LEVELS = ("both", "document", "sentence")
_SILENT = Sentiment("neutral", 0.0, 0.0)

Text = Doc | Span


class SentimentClassifier(OneFileState):
    """Assigns `Doc._.sentiment` and `Span._.sentiment`."""

    file_name = "model.msgpack"

    def __init__(
        self,
        name: str,
        classifier: Classifier,
        *,
        level: str = "both",
        neutral: bool = False,
        scale: Sequence[float] | None = None,
        subjectivity: Mapping[str, Any] | None = None,
    ) -> None:
        if level not in LEVELS:
            raise ValueError(f"{name}: level is {', '.join(LEVELS)}, not {level!r}.")
        self.name, self.classifier, self.level, self.neutral = name, classifier, level, neutral
        self.scale = checked_scale(scale)
        settings = dict(subjectivity or {})
        detector = create(settings.pop("backend", "naive_bayes"), settings.pop("settings", None))
        self.filter: SubjectivityFilter = configured(
            SubjectivityFilter, {"detector": detector, **settings}, "subjectivity"
        )
        self.scorer = score_sentiment

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.classifier.classes)

    @property
    def needs_tags(self) -> bool:
        return self.classifier.needs_tags or self.filter.detector.needs_tags

    def fit(
        self,
        texts: Iterable[Text] = (),
        labels: Iterable[Any] | None = None,
        unlabelled: Iterable[Text] = (),
    ) -> Self:
        """Learn from `labels`, or without them from each Doc's `review["rating"]`.

        Texts that have neither join `unlabelled`, whose stars and emoticons some back ends use.
        """
        given, others = _checked(texts), _checked(unlabelled)
        known = None if labels is None else polarities(labels)
        if known is not None and len(known) != len(given):
            raise ValueError(f"There are {len(given)} texts, but {len(known)} labels.")
        everything = given + others
        is_labelled = [*(known or [None] * len(given)), *[None] * len(others)]
        ratings = [
            None if label else layers.get_review(text).get("rating")
            for text, label in zip(everything, is_labelled, strict=True)
        ]
        stars = star_labels(ratings, self.scale or likely_scale(ratings))
        if known is None:
            if given and not any(stars[: len(given)]):
                raise ValueError('Give labels, or Docs with a rating in `doc._.review["rating"]`.')
            known = [s if self.neutral or s in POLES else None for s in stars[: len(given)]]
        known += [None] * len(others)
        self.classifier.fit(
            self._filtered(list(compress(everything, known)))[0],
            filter(None, known),
            [(text, stars[row]) for row, text in enumerate(everything) if not known[row]],
        )
        return self

    def fit_subjectivity(self, subjective: Iterable[Text], objective: Iterable[Text]) -> Self:
        """From now on, documents are learned and judged by their subjective sentences."""
        sides = [_checked(objective), _checked(subjective)]
        labels = [name for name, side in zip(CLASSES, sides, strict=True) for _ in side]
        self.filter.detector.fit(sides[0] + sides[1], labels)
        return self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        unlabelled: Callable[[Language], Iterable[Example]] | None = None,
    ) -> None:
        """Learn from the references' `cats` or `sentiment`, or else from their stars.

        Give `corpus` for a streamed training set, of which spaCy passes only a sample. With
        nothing to learn from, nothing changes.
        """

        def prepared(doc: Doc) -> Doc:
            if not self.needs_tags or doc.has_annotation("TAG"):
                return doc
            return with_parse(doc, nlp, self, self.name)

        references = [e.reference for e in (corpus(nlp) if corpus and nlp else get_examples())]
        others = [prepared(e.reference) for e in (unlabelled(nlp) if unlabelled and nlp else ())]
        gold = list(map(_gold, references))
        if any(gold):
            texts: list[Text] = []
            labels: list[str] = []
            for doc, parts in zip(map(prepared, references), gold, strict=True):
                others += [] if parts else [doc]
                texts += (doc[part[:].start : part[:].end] for part, _ in parts)
                labels += (label for _, label in parts)
            self.fit(texts, labels, others)
        elif any("rating" in layers.get_review(doc) for doc in references):
            self.fit(map(prepared, references), None, others)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            if self.level != "sentence":
                self._assign(docs, "document_sentiment", [[doc[:]] for doc in docs])
            if self.level != "document":
                self._assign(docs, "sentence_sentiment", list(map(sentences_of, docs)))
            yield from docs

    def _assign(self, docs: list[Doc], layer: str, parts: list[list[Span]]) -> None:
        """A model that knows only the two poles keeps an earlier component's subjectivity."""
        is_whole = layer == "document_sentiment"
        verdicts = iter(self.predict(docs if is_whole else chain(*parts), sentences=not is_whole))
        judges_subjectivity = "neutral" in self.labels or self.filter.detector.classes
        for doc, spans in zip(docs, parts, strict=True):
            stored = [] if judges_subjectivity else layers.get_sentiments(doc, layer)
            earlier = {(span.start, span.end): tone.subjectivity for span, tone in stored}
            tones = [
                replace(tone, subjectivity=earlier.get((span.start, span.end), tone.subjectivity))
                for span, tone in zip(spans, islice(verdicts, len(spans)), strict=True)
            ]
            layers.set_sentiments(doc, layer, zip(spans, tones, strict=True))

    def predict(self, texts: Iterable[Text], sentences: bool = False) -> list[Sentiment]:
        """The likeliest class of each whole text. Many `sentences` judge nothing, so there a
        model without a neutral class gives that label to scores near zero."""
        if not self.labels:
            raise ValueError(f"{self.name} is not trained. Call its fit, or nlp.initialize.")
        given = _checked(texts)
        passages, subjectivity = self._filtered(given)
        chances = self.classifier.probabilities(passages)
        signs = [(name == "positive") - (name == "negative") for name in self.labels]
        scores, polar = chances @ signs, chances @ np.abs(signs)
        if subjectivity is None:
            subjectivity = polar if "neutral" in self.labels else abs(scores)
        found = []
        for text, row, score, share in zip(given, chances, scores, subjectivity, strict=True):
            label: Any = self.labels[row.argmax()]
            if is_blank(text):  # type: ignore[arg-type]
                found.append(_SILENT)
            elif sentences and "neutral" not in self.labels:
                found.append(Sentiment.from_score(float(score), float(share)))
            else:
                found.append(Sentiment(label, round(float(score), 4), round(float(share), 4)))
        return found

    def _filtered(self, texts: list[Text]) -> tuple[Sequence[Passage], Any]:
        """What to read of each text, and how subjective it is, if there is a filter to say."""
        if not self.filter.detector.classes:
            return texts, None
        sentences = list(map(sentences_of, texts))
        chances = self.filter.subjectivity(sentences)
        means = [
            each @ list(map(len, spans)) / (len(text) or 1)
            for text, spans, each in zip(texts, sentences, chances, strict=True)
        ]
        return self.filter.extracts(sentences, chances), means

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(
            {
                "format": FORMAT_VERSION,
                "classifier": self.classifier.to_plain() if self.labels else None,
                "detector": self.filter.detector.to_plain(),
            }
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved: Any = srsly.msgpack_loads(bytes_data)
        require_known_format(saved["format"], self.name)
        if saved["classifier"]:
            self.classifier = Classifier.from_plain(saved["classifier"])
        self.filter.detector = Classifier.from_plain(saved["detector"])
        return self


def score_sentiment(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    gold, found = [], []
    for example in examples:
        for part, label in _gold(example.reference):
            text: Any = example.predicted
            if isinstance(part, Span):
                text = text.char_span(part.start_char, part.end_char, alignment_mode="expand")
            sentiment = text and layers.get_sentiment(text)
            gold.append(label)
            found.append(sentiment.label if sentiment else "neutral")
    scores = score_classes(gold, found) if gold else {}
    return {
        "polarity_acc": scores.get("accuracy"),
        "polarity_macro_f": scores.get("macro_f"),
        "polarity_per_type": scores.get("per_class"),
    }


def _gold(reference: Doc) -> list[tuple[Text, str]]:
    """The labelled parts of a reference: itself, and its sentences."""
    own = [spellings().get(name.casefold()) for name, v in reference.cats.items() if v > 0.5]
    own += [tone.label for _, tone in layers.get_sentiments(reference, "document_sentiment")]
    parts: list[tuple[Text, str]] = [(reference, label) for label in [*filter(None, own)][:1]]
    return parts + [(s, t.label) for s, t in layers.get_sentiments(reference, "sentence_sentiment")]


def _checked(texts: Iterable[Text]) -> list[Text]:
    given: Any = list(checked_texts(texts))
    return list(parts_of(given))
