"""What is known about words before any labelled text is seen: clusters and lexicon entries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from spacy.strings import get_string_id


def find_rows(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted key is among the sorted `keys`, whose first is 0 and stands for unknown."""
    rows = keys.searchsorted(wanted, side="right") - 1
    return rows * (keys[rows] == wanted)


@dataclass(frozen=True)
class WordClasses:
    """Named ways to sort lower-case words into numbered classes. Class 0 is the unknown word's."""

    names: list[str]
    words: np.ndarray
    classes: np.ndarray

    @classmethod
    def from_tables(cls, tables: Mapping[str, Mapping[str, int]]) -> Self:
        """Each table gives its words a class from 1 to 65,535."""
        words = sorted({""}.union(*tables.values()), key=get_string_id)
        classes = [[table.get(word, 0) for word in words] for table in tables.values()]
        return cls(
            list(tables),
            np.array([get_string_id(word) for word in words], np.uint64),
            np.array(classes, np.uint16).reshape(len(tables), len(words)),
        )

    def look_up(self, words: np.ndarray) -> dict[str, np.ndarray]:
        classes = self.classes[:, find_rows(self.words, words)].astype(np.uint64)
        return dict(zip(self.names, classes, strict=True))
