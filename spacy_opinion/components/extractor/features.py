"""How a target and an expression lie to each other, as positions in a one-hot vector."""

import numpy
from spacy.attrs import DEP, HEAD, ORTH
from spacy.strings import get_string_id
from spacy.symbols import conj
from spacy.tokens import Doc

from ...ml.heads import Ints

_GAP_BUCKETS = numpy.array([-30, -20, -12, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 13, 21, 31])
_NO_EXPRESSION, _NO_TARGET, _NO_PARSE = 19, 20, 21
_COUNTED_MARKS = {
    first_position: numpy.array(list(map(get_string_id, marks)), numpy.uint64)
    for first_position, marks in ((24, (".", "!", "?", "...", "\n", "\n\n")), (28, (",", ";")))
}
_PATH, _PATH_WITHOUT_CONJUNCTS = 32, 50
_PATH_STEPS = 4
_MAX_DEPTH = 16
_COLUMNS = 5


def pair_features(
    doc: Doc, parse: Doc | None, targets: Ints, expressions: Ints, near: Ints
) -> Ints:
    """Rows for the `near` pairs, then for each target alone, then for each expression alone."""
    features = numpy.full((len(near) + len(targets) + len(expressions), _COLUMNS), _NO_TARGET)
    features[len(near) : len(near) + len(targets)] = _NO_EXPRESSION
    if len(near):
        paired = features[: len(near)]
        paired[:, :3] = _surface(doc, targets[near[:, 0]], expressions[near[:, 1]])
        is_parsed = parse is not None and parse.has_annotation("DEP")
        paired[:, 3:] = (
            _paths(parse, targets, expressions, near) if parse and is_parsed else _NO_PARSE
        )
    return features


def _surface(doc: Doc, target: Ints, expression: Ints) -> Ints:
    """The signed gap, and how many full stops and commas lie in it."""
    left = numpy.minimum(target[:, 1], expression[:, 1])
    right = numpy.maximum(numpy.maximum(target[:, 0], expression[:, 0]), left - 1)
    gaps = (right - left + 1) * numpy.sign(expression[:, 0] - target[:, 0])
    columns = [_GAP_BUCKETS.searchsorted(gaps, "right")]
    words = doc.to_array(ORTH)
    for first_position, marks in _COUNTED_MARKS.items():
        positions = (words[:, None] == marks).any(axis=1).nonzero()[0]
        between = positions.searchsorted(right) - positions.searchsorted(left)
        columns.append(first_position + between.clip(0, 3))
    return numpy.column_stack(columns)


def _paths(parse: Doc, targets: Ints, expressions: Ints, near: Ints) -> Ints:
    """The steps from each side up to their common ancestor: as parsed, and with each conjunct
    standing where the first one does, as "wine" does in "the food and wine were good"."""
    arcs = parse.to_array([HEAD, DEP]).view(numpy.int64).tolist()
    heads = [token + offset for token, (offset, _) in enumerate(arcs)]

    def ancestry(start: int, end: int) -> dict[int, tuple[int, int]]:
        token = next(
            (i for i in range(start, end) if heads[i] == i or not start <= heads[i] < end), start
        )
        steps: dict[int, tuple[int, int]] = {}
        plain_steps = 0
        while token not in steps and len(steps) < _MAX_DEPTH:
            steps[token] = min(len(steps), _PATH_STEPS - 1), min(plain_steps, _PATH_STEPS - 1)
            plain_steps += arcs[token][1] != conj
            token = heads[token]
        return steps

    ups, downs = ([ancestry(*span) for span in spans.tolist()] for spans in (targets, expressions))
    rows = []
    for target, expression in near.tolist():
        up, down = ups[target], downs[expression]
        cells = (_PATH_STEPS**2,) * 2  # They are in different sentences.
        for token, (steps, plain_steps) in up.items():
            if other := down.get(token):
                cells = steps * _PATH_STEPS + other[0], plain_steps * _PATH_STEPS + other[1]
                break
        rows.append(cells)
    return numpy.array(rows) + numpy.array([_PATH, _PATH_WITHOUT_CONJUNCTS])
