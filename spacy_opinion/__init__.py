"""Opinion mining for spaCy."""

from .annotations import (
    Comparison,
    Intent,
    Opinion,
    Quintuple,
    Sentiment,
    Shifter,
    register_extensions,
)
from .loading import add_pipes, load, use_preset
from .report.highlighting import render

register_extensions()

__all__ = [
    "Comparison",
    "Intent",
    "Opinion",
    "Quintuple",
    "Sentiment",
    "Shifter",
    "add_pipes",
    "load",
    "render",
    "use_preset",
]
