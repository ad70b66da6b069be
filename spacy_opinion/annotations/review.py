"""What is known about a review besides its text."""

import datetime
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, NoReturn


class Review(dict[str, Any]):
    """A read-only copy: an edit in place would never reach the Doc, so it is refused."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(
            "Doc._.review cannot be edited in place. Assign it whole: "
            "doc._.review = {**doc._.review, 'author': 'kim'}"
        )

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return Review, (dict(self),)


def validate_review(review: Mapping[str, Any] | None) -> dict[str, Any]:
    """The review as plain data, without its empty fields. Errors name the field."""
    if review is None:
        return {}
    if not isinstance(review, Mapping):
        raise ValueError(f"Doc._.review takes a dict of {', '.join(_FIELDS)}, not {review!r}.")
    valid = {}
    for field, value in review.items():
        if field not in _FIELDS:
            raise ValueError(f"Doc._.review has no field {field!r}; use {', '.join(_FIELDS)}.")
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        convert, expected = _FIELDS[field]
        try:
            valid[field] = convert(value)
        except ValueError:
            raise ValueError(f"Doc._.review: {field} must be {expected}, not {value!r}.") from None
    return valid


def _name(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError
    return value.strip().encode().decode()  # A lone surrogate could not be serialised later.


def _date(value: Any) -> str:
    if isinstance(value, str):
        value = datetime.datetime.fromisoformat(value.strip())
    if not isinstance(value, datetime.date) or value != value:  # pandas' NaT is a date.
        raise ValueError
    return datetime.date(value.year, value.month, value.day).isoformat()


def _rating(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError
    return float(value)


_FIELDS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "author": (_name, "text"),
    "date": (_date, "a date or an ISO date such as '2024-03-15'"),
    "entity": (_name, "text"),
    "rating": (_rating, "a finite number"),
}
