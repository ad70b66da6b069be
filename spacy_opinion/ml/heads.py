"""The extractor's three Thinc heads. Each reads one array of token vectors."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from thinc.api import Dropout, Linear, Model, Ops, Relu, chain, glorot_uniform_init, zero_init

Ints = NDArray[numpy.int64]

ASPECT, EXPRESSION = range(2)
PAIR_CLASSES = 4  # The three polarities, then "no opinion".
TONE_OUTPUTS = 4  # The three polarities, then subjectivity.
TONE_WEIGHT = 0.5  # Of its loss, against the other heads'.
PAIR_FEATURES = 68
_SPAN_PRIOR_LOGIT = -4.0


class Pairs(NamedTuple):
    """Candidate pairs. `targets` and `expressions` hold (start, end) rows; `links` holds a row
    index into each, where -1 is an absent side; `features` holds one-hot positions."""

    targets: Ints
    expressions: Ints
    links: Ints
    features: Ints


def span_scorer(width: int, hidden: int, max_length: int) -> Model:
    """Vectors to logits of shape (start, length - 1, ASPECT or EXPRESSION).

    A span is scored from its two ends and its length, plus a sum over the tokens inside, which
    stops it from running across two terms.
    """
    return Model(
        "span-scorer",
        _score_spans,
        init=_init_span_scorer,
        layers=[
            Linear(2 * hidden + 2, width, init_W=glorot_uniform_init),
            Linear(2, hidden, init_W=glorot_uniform_init),
        ],
        dims={"hidden": hidden, "max_length": max_length},
        params={"lengths": None},
    )


def init_layers(model: Model, X: Any = None, Y: Any = None) -> None:
    for layer in model.layers:
        layer.initialize()


def _init_span_scorer(model: Model, X: Any = None, Y: Any = None) -> None:
    init_layers(model)
    project, output = model.layers
    project.get_param("W")[-2:] = 0
    output.get_param("b")[:] = _SPAN_PRIOR_LOGIT
    shape = model.get_dim("max_length"), model.get_dim("hidden")
    model.set_param("lengths", model.ops.alloc2f(*shape))


def _score_spans(model: Model, vectors: Any, is_train: bool) -> tuple[Any, Callable]:
    xp = model.ops.xp
    project, output = model.layers
    size, hidden, max_length = len(vectors), model.get_dim("hidden"), model.get_dim("max_length")
    projected, backprop_project = project(vectors, is_train)
    last = xp.minimum(xp.arange(size)[:, None] + xp.arange(max_length), size - 1)
    states = projected[:, hidden:-2][last]
    states += projected[:, None, :hidden]
    states += model.get_param("lengths")
    xp.maximum(states, 0, out=states)
    logits, backprop_output = output(states.reshape(-1, hidden), is_train)
    logits = logits.reshape(size, max_length, 2) + projected[:, -2:][last].cumsum(axis=1)

    def backprop(d_logits: Any) -> Any:
        d_states = backprop_output(d_logits.reshape(-1, 2)).reshape(states.shape) * (states > 0)
        model.inc_grad("lengths", d_states.sum(axis=0))
        d_inside = d_logits[:, ::-1].cumsum(axis=1)[:, ::-1]
        d_last = xp.concatenate([d_states, d_inside], axis=2).reshape(-1, hidden + 2)
        d_ends = scatter(model, size, last.ravel(), d_last)
        return backprop_project(xp.hstack([d_states.sum(axis=1), d_ends]))

    return logits, backprop


def pair_classifier(width: int, hidden: int) -> Model:
    """(vectors, Pairs) to logits of shape (pair, PAIR_CLASSES).

    A target paired with nothing gives its overall polarity; an expression paired with nothing
    says that its target is implicit.
    """
    classify = chain(
        Relu(hidden, 3 * hidden + PAIR_FEATURES),
        Dropout(),
        Linear(PAIR_CLASSES, hidden, init_W=zero_init),
    )
    sides = [Relu(hidden, 2 * width) for _ in ("target", "expression")]
    return Model("pair-classifier", _classify_pairs, init=_init_pairs, layers=[*sides, classify])


def _init_pairs(model: Model, X: Any = None, Y: Any = None) -> None:
    """A feature that never occurs in training, as on unparsed text, then has no effect."""
    init_layers(model)
    model.layers[-1].layers[0].get_param("W")[:, -PAIR_FEATURES:] = 0


def _classify_pairs(
    model: Model, inputs: tuple[Any, Pairs], is_train: bool
) -> tuple[Any, Callable]:
    xp = model.ops.xp
    vectors, pairs = inputs
    target_layer, expression_layer, classify = model.layers
    target, backprop_target = _side(target_layer, vectors, pairs.targets, pairs.links[:, 0])
    words, backprop_words = _side(expression_layer, vectors, pairs.expressions, pairs.links[:, 1])
    features = model.ops.alloc2f(len(target), PAIR_FEATURES)
    features[xp.arange(len(target))[:, None], xp.asarray(pairs.features)] = 1
    logits, backprop_classify = classify(
        xp.hstack([target, words, target * words, features]), is_train
    )

    def backprop(d_logits: Any) -> Any:
        d_joined = backprop_classify(d_logits)[:, :-PAIR_FEATURES]
        d_target, d_words, d_product = xp.split(d_joined, 3, axis=1)
        d_vectors = backprop_target(d_target + d_product * words)
        return d_vectors + backprop_words(d_words + d_product * target)

    return logits, backprop


def _side(layer: Model, vectors: Any, spans: Ints, rows: Ints) -> tuple[Any, Callable]:
    """One vector for each pair's span on this side. An absent span is read as zeros."""
    xp, width = layer.ops.xp, vectors.shape[1]
    ends = xp.asarray(spans - (0, 1)).ravel()
    chosen = xp.asarray(rows % (len(spans) + 1))
    absent = layer.ops.alloc2f(1, 2 * width)
    states, backprop_layer = layer.begin_update(
        xp.vstack([vectors[ends].reshape(-1, 2 * width), absent])
    )

    def backprop(d_chosen: Any) -> Any:
        d_ends = backprop_layer(scatter(layer, len(states), chosen, d_chosen))[:-1]
        return scatter(layer, len(vectors), ends, d_ends.reshape(-1, width))

    return states[chosen], backprop


def tone_classifier(width: int, hidden: int) -> Model:
    """(vectors, (start, end) rows) to logits of shape (row, TONE_OUTPUTS), by mean pooling."""
    classify = chain(Relu(hidden, hidden), Linear(TONE_OUTPUTS, hidden, init_W=zero_init))
    layers = [Relu(hidden, width), classify]
    return Model("tone-classifier", _classify_tone, init=init_layers, layers=layers)


def _classify_tone(model: Model, inputs: tuple[Any, Ints], is_train: bool) -> tuple[Any, Callable]:
    vectors, spans = inputs
    project, classify = model.layers
    states, backprop_project = project(vectors, is_train)
    tokens = model.ops.asarray1i(numpy.concatenate([numpy.arange(*span) for span in spans]))
    lengths = model.ops.asarray1i(spans[:, 1] - spans[:, 0])
    logits, backprop_classify = classify(model.ops.reduce_mean(states[tokens], lengths), is_train)

    def backprop(d_logits: Any) -> Any:
        d_tokens = model.ops.backprop_reduce_mean(backprop_classify(d_logits), lengths)
        return backprop_project(scatter(model, len(states), tokens, d_tokens))

    return logits, backprop


def tone_probabilities(ops: Ops, logits: Any) -> Any:
    return ops.xp.hstack([ops.softmax(logits[:, :-1]), ops.sigmoid(logits[:, -1:])])


def scatter(model: Model, size: int, rows: Any, values: Any) -> Any:
    """The gradient of `table[rows]`."""
    table = model.ops.alloc2f(size, values.shape[1])
    if len(rows):
        model.ops.scatter_add(table, model.ops.asarray1i(rows), model.ops.as_contig(values))
    return table
