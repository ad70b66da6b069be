"""Labelled text by character offsets: what every corpus is read into."""

from dataclasses import dataclass, field, replace
from typing import Self

from ..annotations import Polarity, Sentiment

Offsets = tuple[int, int]


@dataclass(frozen=True)
class Label:
    """One opinion. `implied` says that there is no expression, rather than none marked."""

    target: Offsets | None
    expression: Offsets | None
    sentiment: Polarity
    implied: bool = False


@dataclass(frozen=True)
class LabelledText:
    """`labels` is None for text that nobody labelled for opinions."""

    text: str
    labels: list[Label] | None = None
    aspects: list[Offsets] = field(default_factory=list)
    sentiment: Sentiment | None = None

    def without(self, start: int, end: int) -> Self:
        """A copy with these characters cut out, and the labels that touch them."""

        def kept(span: Offsets | None) -> bool:
            return span is None or span[1] <= start or span[0] >= end

        def moved(span: Offsets) -> Offsets:
            return span if span[1] <= start else (span[0] - end + start, span[1] - end + start)

        labels = self.labels and [
            replace(
                label,
                target=moved(label.target) if label.target and kept(label.target) else None,
                expression=label.expression and moved(label.expression),
            )
            for label in self.labels
            if kept(label.expression or label.target)
        ]
        return replace(
            self,
            text=self.text[:start] + self.text[end:],
            labels=labels,
            aspects=[moved(aspect) for aspect in self.aspects if kept(aspect)],
        )
