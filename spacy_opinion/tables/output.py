"""Writes rows as JSON Lines or CSV."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from ..files import atomic_path
from .errors import TableError

SUFFIXES = (".jsonl", ".csv", ".tsv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Rows = Iterable[Mapping[str, Any]]


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise TableError(f"{path}: the output's name must end in {', '.join(SUFFIXES)}.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise TableError(f"{path} is also an input. Choose another name for the output.")


def write_table(rows: Rows, columns: Sequence[str], path: Path) -> int:
    """Returns the number of rows. An existing file is replaced only once all are written."""
    suffix = path.suffix.lower()
    try:
        with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            if suffix == ".jsonl":
                return write_json_lines(rows, file)
            return _write_csv(rows, columns, file, "\t" if suffix == ".tsv" else ",")
    except OSError as error:
        raise TableError(f"{path} cannot be written: {error.strerror}") from None


def write_json_lines(rows: Rows, file: TextIO) -> int:
    count = 0
    for row in rows:
        # Escaped, because some readers take U+2028 and its kin for the end of a line.
        file.write(json.dumps(row) + "\n")
        count += 1
    return count


def _write_csv(rows: Rows, columns: Sequence[str], file: TextIO, separator: str) -> int:
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(columns)
    count = 0
    for row in rows:
        writer.writerow(_as_text(row[column]) for column in columns)
        count += 1
    return count


def _as_text(value: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running a reviewer's words as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
