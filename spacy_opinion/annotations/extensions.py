"""Registers the layers on `Doc._` and `Span._`."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc, Span

from . import layers

_ACCESSORS: dict[str, tuple[Callable[..., Any], Callable[..., None] | None]] = {
    "opinions": (layers.opinions.get, layers.opinions.set),
    "comparisons": (layers.comparisons.get, layers.comparisons.set),
    "intents": (layers.intents.get, layers.intents.set),
    "shifters": (layers.shifters.get, layers.shifters.set),
    "aspects": (layers.get_aspects, layers.set_aspects),
    "review": (layers.get_review, layers.set_review),
    "sentiment": (layers.get_sentiment, layers.set_sentiment),
    "topics": (layers.get_topics, None),
}


def register_extensions() -> None:
    """Register every extension whose name is free. A user's own is never replaced."""
    for name, (getter, setter) in _ACCESSORS.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter or _ReadOnly(f"Doc._.{name}"))
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter, setter=_ReadOnly(f"Span._.{name}"))


class _ReadOnly:
    """Without a setter, spaCy would store an assigned value where the getter never looks."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, text: Doc | Span, value: Any) -> None:
        raise AttributeError(f"{self.name} is read-only.")
