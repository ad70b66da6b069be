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
    Shifter,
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
    "Shifter",
]
