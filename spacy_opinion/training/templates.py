"""Draws labelled sentences from a grammar. The file's header gives its syntax."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..annotations import Polarity
from .labelled import Label, LabelledText, Offsets

_SLOT = re.compile(r"\{([^{}]*)\}")
_MARK = re.compile(r"<(\d+) ([^>]+)>|\((\d+) ([^)]+)\)")
_MIRROR = str.maketrans("+-", "-+")
_POLARITY: dict[str, Polarity] = {"+": "positive", "-": "negative"}


def generate(path: Path, per_template: int) -> list[LabelledText]:
    slots: dict[str, list[str]] = defaultdict(list)
    templates: list[tuple[str, str]] = []
    for line in path.read_text("utf-8").splitlines():
        if definition := re.fullmatch(r"([\w+-]+) = (.*)", line):
            slots[definition[1]] += map(str.strip, definition[2].split(","))
        elif line and not line.startswith("#"):
            templates += _with_mirror(*line.split("| ", 1))
    rng = random.Random(0)

    def fill(text: str) -> str:
        return _SLOT.sub(lambda m: fill(rng.choice(slots.get(m[1]) or m[1].split("/"))), text)

    drawn = {(signs, fill(text)): None for signs, text in templates for _ in range(per_template)}
    return [_labelled(signs, " ".join(text.split())) for signs, text in drawn]


def _with_mirror(head: str, text: str) -> Iterator[tuple[str, str]]:
    signs = re.sub("[^+-]", "", head)
    yield signs, text
    if "~" in head:
        mirrored = re.sub(r"(?<=\w)[+-]\}", lambda m: m[0].translate(_MIRROR), text)
        if mirrored != text:
            yield signs.translate(_MIRROR), mirrored


def _labelled(signs: str, marked: str) -> LabelledText:
    targets: dict[int, Offsets] = {}
    expressions: dict[int, Offsets] = {}
    text, position = "", 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        words, position = mark[2] or mark[4], mark.end()
        for number in mark[1] or mark[3]:
            (targets if mark[1] else expressions)[int(number)] = len(text), len(text) + len(words)
        text += words
    text += marked[position:]
    labels = [
        Label(targets.get(n), expressions.get(n), _POLARITY[sign], implied=n not in expressions)
        for n, sign in enumerate(signs, start=1)
    ]
    return LabelledText(text[0].upper() + text[1:], labels)
