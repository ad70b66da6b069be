"""Shows why each opinion was found, with displaCy."""

from collections.abc import Iterator
from typing import Any

from spacy import displacy
from spacy.tokens import Doc, Span

from ..annotations import layers

_COLOURS = {"positive": "#8fd6a5", "negative": "#f4a29a", "neutral": "#d9d9d9"}
_TARGET, _CUE, _SCOPE = "#a9c9f5", "#f7d37c", "#fbeec8"


def render(doc: Doc, **options: Any) -> str:
    """Underline targets, expressions with the rules that fired, and shifters with their scopes.

    In a notebook this displays the view; elsewhere it returns HTML. `options` are those of
    `displacy.render`, such as `page=True`.
    """
    marks = list(dict.fromkeys(_marks(doc)))
    spans = [{"start_token": s.start, "end_token": s.end, "label": label} for s, label, _ in marks]
    parsed = {"text": doc.text, "tokens": [token.text for token in doc], "spans": spans}
    style = {"colors": {label: colour for _, label, colour in marks}, **options.pop("options", {})}
    return displacy.render(parsed, style="span", manual=True, options=style, **options)


def _marks(doc: Doc) -> Iterator[tuple[Span, str, str]]:
    """Labels hold none of the review's words: displaCy escapes the text, but not labels."""
    for number, opinion in enumerate(layers.opinions.get(doc), start=1):
        verdict = f"{number} {opinion.sentiment}: {', '.join(opinion.rules)}".rstrip(": ")
        if judging := opinion.expression or opinion.span:
            yield judging, verdict, _COLOURS[opinion.sentiment]
        if opinion.target and opinion.expression:
            yield opinion.target, f"{number} target", _TARGET
    for shifter in layers.shifters.get(doc):
        yield shifter.cue, shifter.kind, _CUE
        yield shifter.scope, f"{shifter.kind} scope", _SCOPE
