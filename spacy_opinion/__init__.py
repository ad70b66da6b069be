"""Opinion mining for spaCy."""

from .annotations import Comparison, Intent, Opinion, Quintuple, Sentiment, register_extensions
from .loading import add_pipes, load

register_extensions()

__all__ = ["Comparison", "Intent", "Opinion", "Quintuple", "Sentiment", "add_pipes", "load"]
