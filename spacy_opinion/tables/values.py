"""Dates and ratings as exports spell them."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache

from dateutil import parser

DATE_ORDERS = ("dmy", "mdy")

_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?![\d/])")
_RATING = re.compile(r"(\d+(?:\.\d+|,\d{1,2})?)\s*(?:(?:/|out of|of)\s*\d+)?\s*(?:stars?)?", re.I)
_MAX_DATE_CHARACTERS = 60


def date_order(cells: Iterable[str]) -> str:
    """Whether a column puts the day or the month first. Raises if the column does not say."""
    evidence: dict[str, str] = {}
    for cell in cells:
        if match := _NUMERIC_DATE.search(cell):
            first, second = int(match[1]), int(match[3])
            if first != second:
                evidence.setdefault("dmy" if first > 12 else "mdy" if second > 12 else "", cell)
    orders = [order for order in DATE_ORDERS if order in evidence]
    if len(orders) == 2:
        raise ValueError(f"has both {evidence['dmy']!r} and {evidence['mdy']!r}")
    if evidence and not orders:
        raise ValueError(f"has {evidence['']!r}, which could start with the day or the month")
    return orders[0] if orders else "mdy"


@lru_cache(maxsize=4096)
def parse_date(cell: str, order: str) -> datetime.date:
    if len(cell) > _MAX_DATE_CHARACTERS or (cell.isdigit() and len(cell) != len("20240315")):
        raise ValueError
    numeric = _NUMERIC_DATE.search(cell)
    # dateutil takes missing parts from its default, so two defaults expose an incomplete date.
    first, second = (
        parser.parse(
            numeric[0] if numeric else cell,
            default=datetime.datetime(n, n, n),
            dayfirst=bool(numeric) and order == "dmy",
            ignoretz=True,
        ).date()
        for n in (1, 3)
    )
    if first != second:
        raise ValueError
    return first


def parse_rating(cell: str) -> float:
    if not (match := _RATING.fullmatch(cell)):
        raise ValueError
    return float(match[1].replace(",", "."))
