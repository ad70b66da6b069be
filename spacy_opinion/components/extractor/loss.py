"""One training step of the extractor's heads: cross-entropy, summed over what is labelled."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy
from spacy.training import Example
from thinc.api import Model, Ops

from ...ml.heads import ASPECT, EXPRESSION, TONE_WEIGHT, tone_probabilities
from .candidates import as_rows, best_spans, concatenate_pairs, make_pairs
from .gold import Gold
from .lessons import backprop_lesson_loss


def backprop_loss(model: Model, examples: Sequence[Example]) -> float:
    """Accumulate the gradients for a batch and return its squared error."""
    ops = model.ops
    docs, golds = [example.predicted for example in examples], list(map(Gold, examples))
    vectors, backprop_vectors = model.begin_update(docs)
    d_vectors = ops.xp.zeros_like(vectors)
    offsets = list(accumulate(map(len, docs), initial=0))
    loss = 0.0

    if labelled := [index for index, gold in enumerate(golds) if gold.labelled]:
        rows = ops.asarray1i([i for d in labelled for i in range(offsets[d], offsets[d + 1])])
        d_rows, loss = _backprop_opinions(
            model, vectors[rows], [docs[d] for d in labelled], [golds[d] for d in labelled]
        )
        d_vectors[rows] = d_rows

    tones = [
        ((start + offsets[index], end + offsets[index]), truth)
        for index, gold in enumerate(golds)
        for (start, end), truth in gold.tones
    ]
    if tones:
        spans, truths = zip(*tones, strict=True)
        logits, backprop = model.get_ref("tone").begin_update((vectors, as_rows(spans)))
        d_logits = _errors(ops, tone_probabilities(ops, logits), truths) * TONE_WEIGHT
        d_vectors += backprop(d_logits)
        loss += float((d_logits**2).sum())

    if model.has_ref("cues"):
        from .cue_loss import backprop_cue_loss  # SciPy is slow to import.

        for backprop_part in (backprop_cue_loss, backprop_lesson_loss):
            d_part, part_loss = backprop_part(model, vectors, examples, offsets)
            d_vectors += d_part
            loss += part_loss

    backprop_vectors(d_vectors)
    return loss


def _backprop_opinions(
    model: Model, vectors: Any, docs: list[Any], golds: list[Gold]
) -> tuple[Any, float]:
    ops = model.ops
    logits, backprop_spans = model.get_ref("spans").begin_update(vectors)
    probabilities = ops.sigmoid(logits)
    truths = numpy.concatenate([gold.span_truths(logits.shape[1]) for gold in golds])
    d_spans = _errors(ops, probabilities, truths)
    d_vectors, loss = backprop_spans(d_spans), float((d_spans**2).sum())

    # The model's own wrong spans are the negative examples for pairing.
    offsets = list(accumulate(map(len, docs), initial=0))[:-1]
    found = numpy.split(ops.to_numpy(probabilities), offsets[1:])
    pairs = [
        make_pairs(
            doc,
            best_spans(scores[..., ASPECT], gold.spans[ASPECT]),
            best_spans(scores[..., EXPRESSION], gold.spans[EXPRESSION]),
            parse=gold.parse,
        )
        for doc, gold, scores in zip(docs, golds, found, strict=True)
    ]
    truths = numpy.vstack([gold.pair_truths(p) for gold, p in zip(golds, pairs, strict=True)])
    if len(truths):
        inputs = vectors, concatenate_pairs(pairs, offsets)
        logits, backprop_pairs = model.get_ref("pairs").begin_update(inputs)
        d_pairs = _errors(ops, ops.softmax(logits), truths)
        d_vectors += backprop_pairs(d_pairs)
        loss += float((d_pairs**2).sum())
    return d_vectors, loss


def _errors(ops: Ops, probabilities: Any, truths: Any) -> Any:
    return ops.xp.nan_to_num(probabilities - ops.xp.asarray(truths, dtype="float32"))
