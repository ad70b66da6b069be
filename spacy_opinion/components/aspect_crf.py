"""`aspect_crf`: tags aspect terms and opinion words with a conditional random field."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import layers, partial
from ..annotations.records import Term
from ..ml.crf_training import TaggedText, Tags, bio_tags, train_crf
from ..ml.span_crf import OUTSIDE, SpanCRF
from ..ml.token_features import FeatureFunction, Tokens, extract
from ..ml.word_classes import WordClasses
from .parses import is_blank, require_parse, with_parse
from .shipped import FORMAT_VERSION, require_known_format
from .state import OneFileState


class AspectCRF(OneFileState):
    """Assigns `Doc._.aspects`, and stores both kinds of term with their probabilities."""

    file_name = "model.msgpack"

    def __init__(
        self,
        name: str,
        *,
        features: Sequence[FeatureFunction],
        threshold: float,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if not 0 < threshold <= 1:
            raise ValueError(f"{name}: threshold must be above 0 and at most 1, not {threshold}.")
        if not features:
            raise ValueError(f"{name} needs at least one feature function.")
        self.name = name
        self.features = features
        self.threshold = threshold
        self.scorer = scorer
        self._model: tuple[SpanCRF, WordClasses] | None = None

    def _trained(self) -> tuple[SpanCRF, WordClasses]:
        if self._model is None:
            self._model = self._decode(self.shipped_bytes("aspect_crf"))
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        terms = self.predict(doc)
        layers.crf_terms.set(doc, terms)
        layers.set_aspects(doc, [term.span for term in terms if term.kind == "aspect"])
        return doc

    def predict(self, doc: Doc) -> list[Term]:
        """The terms in text order, each with its marginal probability."""
        if is_blank(require_parse(doc, self.name)):
            return []
        crf, word_classes = self._trained()
        tokens = Tokens(doc, word_classes)
        found = crf.find_spans(
            extract(tokens, self.features), tokens.starts_sentence, self.threshold
        )
        return [
            Term(
                span=doc[start:end],
                kind="aspect" if label == "aspect" else "opinion_word",
                confidence=round(probability, 4),
            )
            for start, end, label, probability in found
            if not (doc[start].is_space or doc[end - 1].is_space)
        ]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        word_classes: WordClasses | None = None,
        l1: float = 0.05,
        l2: float = 0.5,
        iterations: int = 100,
    ) -> None:
        """Learn from `corpus` if given: of a streamed training set, spaCy passes only a sample.

        With no labelled term the weights stay as they are, and so do the word classes by default.
        """
        examples = corpus(nlp) if corpus and nlp else get_examples()
        labelled = [
            (example.reference, _gold_tags(example.reference))
            for example in examples
            if partial.labelled_regions(example.reference)
        ]
        if all(set(tags) <= {OUTSIDE, None} for _, chains in labelled for tags in chains):
            return
        word_classes = word_classes or self._trained()[1]
        texts = []
        for reference, chains in labelled:
            tokens = Tokens(with_parse(reference, nlp, self, self.name), word_classes)
            texts.append(TaggedText(extract(tokens, self.features), tokens.starts_sentence, chains))
        crf = train_crf(texts, [["aspect"], ["opinion_word"]], l1=l1, l2=l2, iterations=iterations)
        self._model = crf, word_classes

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        crf, word_classes = (
            {field.name: getattr(part, field.name) for field in fields(part)}
            for part in self._trained()
        )
        return srsly.msgpack_dumps(
            {"format": FORMAT_VERSION, "crf": crf, "word_classes": word_classes}
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._model = self._decode(bytes_data)
        return self

    def _decode(self, bytes_data: bytes) -> tuple[SpanCRF, WordClasses]:
        saved: Any = srsly.msgpack_loads(bytes_data)
        require_known_format(saved["format"], self.name)
        return SpanCRF(**saved["crf"]), WordClasses(**saved["word_classes"])


def _gold_tags(doc: Doc) -> list[Tags]:
    """The aspect chain's tags and the opinion-word chain's."""
    opinions = layers.opinions.get(doc)
    aspects = [*layers.get_aspects(doc), *(o.target for o in opinions if o.target)]
    expressions = [opinion.expression for opinion in opinions if opinion.expression]
    labelled = {
        i for region in partial.labelled_regions(doc) for i in range(region.start, region.end)
    }
    unlabelled = [(i, i + 1) for i in range(len(doc)) if i not in labelled]

    def tags(spans: list[Span], label: str, unsure_key: str) -> Tags:
        unsure = [(span.start, span.end) for span in doc.spans.get(unsure_key, [])]
        return bio_tags(len(doc), [(s.start, s.end, label) for s in spans], unsure + unlabelled)

    return [
        tags(aspects, "aspect", partial.UNSURE_ASPECTS),
        tags(expressions, "opinion_word", partial.UNSURE_EXPRESSIONS),
    ]
