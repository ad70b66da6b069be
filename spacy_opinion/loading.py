"""The two ways to get a pipeline that mines opinions."""

from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

from .components.shipped import SHIPPED_PIPELINE, require_english

PRESETS = {"neural": ("opinion_encoder", "opinion_extractor")}


def load(preset: str = "neural", **overrides: Any) -> Language:
    """The shipped pipeline. `overrides` are those of `spacy.load`, which calls this."""
    _components(preset)
    return load_model_from_path(SHIPPED_PIPELINE, **overrides)


def add_pipes(nlp: Language, preset: str = "neural") -> Language:
    """Append the trained opinion components to an English pipeline that has a parser.

    They use its tokens, sentences and lemmas, and overwrite nothing. Any that it already has
    are left as they are.
    """
    components = _components(preset)
    require_english(nlp, "spacy_opinion")
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise ValueError(
            "add_pipes needs a pipeline with an enabled parser, such as en_core_web_sm. "
            'spacy.load("spacy_opinion") has its own.'
        )
    present = {nlp.get_pipe_meta(name).factory: name for name in nlp.component_names}
    for factory in components:
        if factory in present:
            nlp.enable_pipe(present[factory])
        else:
            nlp.add_pipe(factory)
    return nlp


def _components(preset: str) -> tuple[str, ...]:
    if preset not in PRESETS:
        raise ValueError(f"There is no preset {preset!r}; use {' or '.join(map(repr, PRESETS))}.")
    return PRESETS[preset]
