"""The factories of the classic preset's two taggers."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

_CRF_FEATURES = ("word", "shape", "tag", "dependency", "lexicon", "cluster")


@Language.factory(
    "aspect_crf",
    requires=["token.tag", "token.dep", "token.head", "token.lemma"],
    assigns=["doc._.aspects"],
    default_config={
        "features": {
            kind: {"@misc": f"spacy_opinion.{kind}_features.v1"} for kind in _CRF_FEATURES
        },
        "threshold": 0.35,
        "scorer": {"@scorers": "spacy_opinion.term_scorer.v1"},
    },
    default_score_weights={"term_f": 0.0, "opinion_word_f": 0.0},
)
def make_aspect_crf(
    nlp: Language, name: str, features: dict[str, Any], threshold: float, scorer: Callable | None
) -> Any:
    from .components.aspect_crf import AspectCRF
    from .components.shipped import require_english

    require_english(nlp, name)
    functions = [features[kind] for kind in sorted(features) if features[kind]]
    return AspectCRF(name, features=functions, threshold=threshold, scorer=scorer)


@Language.factory(
    "double_propagation",
    requires=["token.tag", "token.dep", "token.head", "token.lemma"],
    assigns=["doc._.aspects"],
    default_config={"strategy": {"@misc": "spacy_opinion.double_propagation.v1"}},
)
def make_double_propagation(nlp: Language, name: str, strategy: Callable) -> Any:
    from .components.double_propagation import DoublePropagation
    from .components.shipped import require_english

    require_english(nlp, name)
    return DoublePropagation(name, strategy=strategy)
