"""Distillation (Hinton, Vinyals and Dean, 2015): what each of a teacher's heads makes of a text,
and the loss that draws a student's heads towards that."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy
import srsly
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Ops

from ...annotations import storage
from ...ml.cue_heads import EMOTION_COLUMNS, TAGS
from ...ml.heads import ASPECT, EXPRESSION, TONE_WEIGHT, Ints, tone_probabilities
from .candidates import best_spans, concatenate_pairs, make_pairs, sentence_rows
from .cues import comparison_windows, pooled_cues
from .gold import training_parse

_LAYER = "lesson"
_LIKELY_COMPARISON = 0.3
_ROLE_WEIGHT = 0.25


class Lesson(NamedTuple):
    """Each head's probabilities, after the token rows that it was asked about."""

    spans: Any
    cues: Any
    targets: Ints
    expressions: Ints
    pairs: Any
    sentences: Ints
    tones: Any
    windows: Ints
    roles: Any


def _probabilities(ops: Ops, head: str, logits: Any) -> Any:
    if head == "tone":
        return tone_probabilities(ops, logits)
    if head == "roles":
        return ops.xp.hstack([ops.softmax(logits[:, :TAGS]), ops.softmax(logits[:, TAGS:])])
    return ops.softmax(logits) if head == "pairs" else ops.sigmoid(logits)


def teach(model: Model, doc: Doc, emotions: bool) -> Lesson:
    """What the extractor `model` makes of a Doc that is parsed and encoded. NaN is not taught."""
    ops, vectors = model.ops, model.predict([doc])

    def ask(head: str, inputs: Any) -> Any:
        logits = model.get_ref(head).predict(inputs)
        return ops.to_numpy(_probabilities(ops, head, logits)).astype(numpy.float16)

    spans, sentences = ask("spans", vectors), sentence_rows(doc)
    pairs = make_pairs(doc, best_spans(spans[..., ASPECT]), best_spans(spans[..., EXPRESSION]), doc)
    cue_logits = model.get_ref("cues").predict(vectors)
    on_host, bounds = ops.to_numpy(cue_logits), sentences.tolist()
    pooled = pooled_cues(on_host, bounds)
    windows = list(dict(comparison_windows(on_host, pooled, bounds, _LIKELY_COMPARISON)))
    rows = numpy.array(windows, numpy.int64).reshape(-1, 3)
    cues = ops.to_numpy(ops.sigmoid(cue_logits)).astype(numpy.float16)
    if not emotions:
        cues[:, EMOTION_COLUMNS] = numpy.nan
    return Lesson(
        spans,
        cues,
        pairs.targets,
        pairs.expressions,
        ask("pairs", (vectors, pairs)) if len(pairs.links) else None,
        sentences,
        ask("tone", (vectors, sentences)),
        rows,
        ask("roles", (vectors, rows)) if windows else None,
    )


def set_lesson(doc: Doc, lesson: Lesson) -> None:
    entry = storage.Entry(doc[:], {"arrays": srsly.msgpack_dumps(list(lesson))})
    storage.write(doc, _LAYER, [entry])


def lesson_of(doc: Doc) -> Lesson | None:
    """A lesson counts in tokens, so it serves only a Doc that has the same ones."""
    for entry in storage.read(doc, _LAYER):
        arrays: Any = srsly.msgpack_loads(entry.fields["arrays"])
        return Lesson(*arrays)
    return None


def backprop_lesson_loss(
    model: Model, vectors: Any, examples: Sequence[Example], offsets: Sequence[int]
) -> tuple[Any, float]:
    """The gradient of the batch's `vectors`, and the squared error."""
    taught = [
        (example, offset, lesson)
        for example, offset in zip(examples, offsets, strict=False)
        if (lesson := lesson_of(example.reference)) and len(lesson.spans) == len(example)
    ]
    if not taught:
        return 0, 0.0
    ops, d_vectors, loss = model.ops, model.ops.xp.zeros_like(vectors), 0.0
    texts, starts, lessons = zip(*taught, strict=True)

    def learn(head: str, inputs: Any, field: str, weight: float = 1.0) -> Any:
        nonlocal loss
        truths = [part for lesson in lessons if (part := getattr(lesson, field)) is not None]
        if not truths:
            return 0
        logits, backprop = model.get_ref(head).begin_update(inputs)
        wanted = ops.xp.asarray(numpy.concatenate(truths), dtype="float32")
        d_logits = ops.xp.nan_to_num(_probabilities(ops, head, logits) - wanted) * weight
        loss += float((d_logits**2).sum())
        return backprop(d_logits)

    def placed(rows: Callable[[Lesson], Ints]) -> Ints:
        return numpy.concatenate([rows(lesson) + start for _, start, lesson in taught])

    tokens = ops.asarray1i(placed(lambda lesson: numpy.arange(len(lesson.spans))))
    own = vectors[tokens]
    d_vectors[tokens] = learn("spans", own, "spans") + learn("cues", own, "cues")
    pairs = [
        make_pairs(text.predicted, lesson.targets, lesson.expressions, training_parse(text))
        for text, lesson in zip(texts, lessons, strict=True)
    ]
    d_vectors += learn("pairs", (vectors, concatenate_pairs(pairs, list(starts))), "pairs")
    d_vectors += learn("tone", (vectors, placed(lambda it: it.sentences)), "tones", TONE_WEIGHT)
    d_vectors += learn("roles", (vectors, placed(lambda it: it.windows)), "roles", _ROLE_WEIGHT)
    return d_vectors, loss
