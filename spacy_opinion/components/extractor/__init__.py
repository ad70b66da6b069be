from .decoding import Thresholds
from .pipe import OpinionExtractor

__all__ = ["OpinionExtractor", "Thresholds"]
