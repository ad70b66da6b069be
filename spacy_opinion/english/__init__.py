"""Word lists, kept as data files beside this module."""

from functools import cache
from pathlib import Path


@cache
def read_groups(name: str) -> dict[str, tuple[str, ...]]:
    """A file of `label: word word ...` lines, where a label may repeat and # starts a comment."""
    groups: dict[str, tuple[str, ...]] = {}
    for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, _, words = line.partition(": ")
            groups[label] = (*groups.get(label, ()), *words.split())
    return groups
