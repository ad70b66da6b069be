"""Lets a component that was added by name alone start from the weights in the package."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe

SHIPPED_PIPELINE = Path(__file__).parent.parent / "pipeline"
FORMAT_VERSION = 1


def require_english(nlp: Language, name: str) -> None:
    if nlp.lang != "en":
        raise ValueError(
            f"{name} reads English only, and this pipeline's language is {nlp.lang!r}. "
            'Use an English pipeline, such as spacy.load("spacy_opinion").'
        )


def require_known_format(version: int, name: str) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{name} was saved in format {version}, and this release reads formats up to "
            f"{FORMAT_VERSION}. Upgrade spacy_opinion."
        )


class ShippedWeights(TrainablePipe):
    """The weights are read on first use, so loading or training other ones costs nothing."""

    shipped_name: str

    @property
    def has_weights(self) -> bool:
        raise NotImplementedError

    def ensure_weights(self) -> None:
        if not self.has_weights:
            try:
                self.from_disk(SHIPPED_PIPELINE / self.shipped_name, exclude=["vocab"])
            except ValueError as error:
                raise ValueError(
                    f"{self.name} has no weights, and the shipped ones do not fit its model. "
                    "Train it, or add it with the default model."
                ) from error

    def to_disk(self, path: Any, *, exclude: Any = ()) -> None:
        self.ensure_weights()
        super().to_disk(path, exclude=exclude)

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        self.ensure_weights()
        return super().to_bytes(exclude=exclude)

    def from_disk(self, path: Any, *, exclude: Any = ()) -> Any:
        super().from_disk(path, exclude=exclude)
        require_known_format(self.cfg["format"], self.name)
        return self

    def from_bytes(self, bytes_data: bytes, *, exclude: Any = ()) -> Any:
        super().from_bytes(bytes_data, exclude=exclude)
        require_known_format(self.cfg["format"], self.name)
        return self
