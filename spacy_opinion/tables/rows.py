"""Reads CSV, JSON Lines and plain text as rows of named cells."""

import csv
import gzip
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from .errors import TableError

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".txt")
_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 20
_MAX_CELL_CHARACTERS = 2**31 - 1


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]


def read_rows(path: Path, encoding: str, is_text_column: Callable[[str], bool]) -> list[Row]:
    """Every row that is not blank. A text file has one review on each line."""
    zipped = path.suffix.lower() == ".gz"
    suffix = (path.with_suffix("") if zipped else path).suffix.lower()
    if suffix not in SUFFIXES:
        raise TableError(f"{path}: cannot read this kind of file; use {', '.join(SUFFIXES)}.")
    try:
        with (gzip.open if zipped else open)(path, "rt", encoding=encoding, newline="") as file:
            if suffix == ".txt":
                return [Row(n, {"text": line}) for n, line in _filled_lines(file)]
            if suffix in (".jsonl", ".ndjson"):
                return list(_json_rows(path, file))
            return list(_csv_rows(path, list(file), is_text_column))
    except UnicodeError as error:
        raise TableError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}). "
            "Name its encoding with --encoding, such as cp1252 or utf-16."
        ) from None
    except (OSError, EOFError) as error:
        raise TableError(f"{path} cannot be read: {error}") from None


def _filled_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    return ((n, line.rstrip("\r\n")) for n, line in enumerate(file, start=1) if line.strip())


def _json_rows(path: Path, file: TextIO) -> Iterator[Row]:
    for number, line in _filled_lines(file):
        try:
            cells = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise TableError(f"{path}, line {number} is not valid JSON: {error}") from None
        if not isinstance(cells, dict):
            raise TableError(f'{path}, line {number} is not an object such as {{"text": "..."}}.')
        yield Row(number, cells)


def _csv_rows(path: Path, lines: list[str], is_text_column: Callable[[str], bool]) -> Iterator[Row]:
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    skipped, separator, header = _find_header(lines, is_text_column)
    for name in filter(None, header):
        if header.count(name) > 1:
            raise TableError(f"{path} has two columns named {name!r}. Rename one.")
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise TableError(
                    f"{path}, line {line} has {len(cells)} cells under {len(header)} column names. "
                    f"Put double quotes around text that contains {separator!r}."
                )
            if any(cell.strip() for cell in cells):
                yield Row(line, dict(zip(header, cells + [""] * len(header), strict=False)))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"{path}, line {line} has a stray or unclosed quote: {error}") from None


def _find_header(
    lines: list[str], is_text_column: Callable[[str], bool]
) -> tuple[int, str, list[str]]:
    """The widest early line that names a text column; failing that, the first line."""
    splits = [
        (number, separator, [name.strip() for name in cells])
        for number, line in islice(enumerate(lines, start=1), _MAX_TITLE_LINES)
        for separator in _SEPARATORS
        for cells in csv.reader(
            [re.sub("[\r\n]", "", line)], delimiter=separator, skipinitialspace=True
        )
        if line.strip()
    ]
    headers = [split for split in splits if any(map(is_text_column, split[2]))]
    headers = headers or splits[: len(_SEPARATORS)] or [(0, ",", [])]
    return max(headers, key=lambda split: sum(map(bool, split[2])))
