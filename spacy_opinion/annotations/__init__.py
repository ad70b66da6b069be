from .extensions import register_extensions
from .records import (
    AUTHOR,
    GENERAL,
    POLARITIES,
    Comparison,
    Intent,
    Opinion,
    Polarity,
    Quintuple,
    Sentiment,
)

GIVEN_TARGETS = "given_targets"

__all__ = [
    "AUTHOR",
    "GENERAL",
    "GIVEN_TARGETS",
    "POLARITIES",
    "Comparison",
    "Intent",
    "Opinion",
    "Polarity",
    "Quintuple",
    "Sentiment",
    "register_extensions",
]
