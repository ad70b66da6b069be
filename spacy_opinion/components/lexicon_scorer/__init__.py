from .pipe import LexiconScorer

__all__ = ["LexiconScorer"]
