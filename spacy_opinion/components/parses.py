"""The parse that the rule-based and CRF components read."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import layers

_MAKERS = {
    "TAG": "tagger",
    "POS": "morphologizer or attribute ruler",
    "DEP": "parser",
    "LEMMA": "lemmatizer",
}


def is_blank(doc: Doc) -> bool:
    return not len(doc) or (doc[0].is_space and all(token.is_space for token in doc))


def _missing(doc: Doc, lemmas: bool = True) -> list[str]:
    if is_blank(doc):
        return []
    # An attribute ruler gives a few lemmas even where no lemmatizer has run.
    return [
        maker
        for attribute, maker in _MAKERS.items()
        if (lemmas or attribute != "LEMMA")
        and not doc.has_annotation(attribute, require_complete=attribute == "LEMMA")
    ]


def require_parse(doc: Doc, name: str, lemmas: bool = True) -> Doc:
    if missing := _missing(doc, lemmas):
        raise ValueError(
            f"{name} needs parsed text. Put a {' and a '.join(missing)} "
            'before it, or start from a pipeline such as spacy.load("spacy_opinion").'
        )
    return doc


def with_parse(doc: Doc, nlp: Language | None, component: Callable[[Doc], Doc], name: str) -> Doc:
    """A training Doc, or if it lacks a parse, a copy parsed by what comes before `component`."""
    if nlp and _missing(doc):
        words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
        review = layers.get_review(doc)
        doc = Doc(nlp.vocab, words=words, spaces=spaces)
        layers.set_review(doc, review)
        # Not `nlp.pipeline`: spaCy disables frozen components while it initializes the rest.
        for _, earlier in nlp.components:
            if earlier is component or not _missing(doc):
                break
            doc = earlier(doc)
    return require_parse(doc, name)
