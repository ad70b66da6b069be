"""Reviews in, one flat row for each opinion out."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .annotations import Opinion, layers
from .tables.reviews import SourceReview

_SCALARS = ("entity", "aspect", "group", "sentiment", "holder", "time", "score", "confidence")
_DETAILS = ("kind", "emotion", "past")
_SPANS = ("target", "expression", "reason")
COLUMNS = (
    "file",
    "row",
    *_SCALARS,
    *_DETAILS,
    *(name + suffix for name in _SPANS for suffix in ("", "_start", "_end")),
    "shifters",
)
# Batches are cut by size, so that a file of long reviews takes no more memory than any other.
_BATCH_CHARACTERS = 50_000


def process(nlp: Language, reviews: Iterable[SourceReview]) -> Iterator[tuple[SourceReview, Doc]]:
    for batch in _batches(reviews):
        docs = [nlp.make_doc(review.text) for review in batch]
        for review, doc in zip(batch, docs, strict=True):
            layers.set_review(doc, review.metadata)
        yield from zip(batch, nlp.pipe(docs), strict=True)


def mine(nlp: Language, reviews: Iterable[SourceReview]) -> Iterator[dict[str, Any]]:
    """Rows with the keys in `COLUMNS`. Offsets count characters of the review's text."""
    for review, doc in process(nlp, reviews):
        for opinion in layers.opinions.get(doc):
            yield {"file": review.file, "row": review.row, **_flatten(opinion)}


def _batches(reviews: Iterable[SourceReview]) -> Iterator[list[SourceReview]]:
    batch: list[SourceReview] = []
    size = 0
    for review in reviews:
        batch.append(review)
        size += len(review.text) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def _flatten(opinion: Opinion) -> dict[str, Any]:
    row = {name: getattr(opinion, name) for name in (*_SCALARS, *_DETAILS)}
    row["time"] = opinion.time and opinion.time.isoformat()
    for name in _SPANS:
        span = getattr(opinion, name)
        values = (span.text, span.start_char, span.end_char) if span else (None, None, None)
        row[name], row[f"{name}_start"], row[f"{name}_end"] = values
    row["shifters"] = "; ".join(shifter.text for shifter in opinion.shifters)
    return row
