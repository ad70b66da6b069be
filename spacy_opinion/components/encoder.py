"""`opinion_encoder`: the one transformer pass that every head reads."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from thinc.types import Floats2d

from ..ml.blas import use_numpy_blas
from ..ml.listener import EncoderListener, Encoding, encodings
from .shipped import FORMAT_VERSION, ShippedWeights


@dataclass
class _Batch:
    backprop: Callable[[list[Floats2d]], Any]
    gradients: list[Floats2d]
    optimizer: Optimizer | None = None


class OpinionEncoder(ShippedWeights, Tok2Vec):
    """Assigns nothing to the Doc: heads get its vectors through `spacy_opinion.Listener.v1`."""

    shipped_name = "opinion_encoder"

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        Tok2Vec.__init__(self, vocab, model, name)
        self.cfg = {"format": FORMAT_VERSION}
        self._batch: _Batch | None = None

    @property
    def has_weights(self) -> bool:
        return all(getattr(shim, "pieces", True) for shim in self.model.shims)

    def find_listeners(self, component: Any) -> None:
        """Only ours: a wildcard listener of the user's must stay with their own tok2vec."""
        if isinstance(getattr(component, "model", None), Model):
            for node in component.model.walk():
                if isinstance(node, EncoderListener):
                    self.add_listener(node, component.name)
                    use_numpy_blas(component.model)

    def predict(self, docs: Iterable[Doc]) -> list[Floats2d]:
        self.ensure_weights()
        self._run_backward()
        return self.model.predict(list(docs))

    def set_annotations(self, docs: Sequence[Doc], tokvecses: list[Floats2d]) -> None:
        readers = len(self.listeners)
        for doc, vectors in zip(docs, tokvecses, strict=True):
            encodings[doc] = Encoding(self.model.predict, vectors, readers)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.ensure_weights()
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 100)])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Run forward only. Any head may skip a batch that has no labels for it, so none is
        trusted to start the backward pass: it runs when this component is next called."""
        self.ensure_weights()
        self._run_backward()
        docs = [example.predicted for example in examples]
        vectors, backprop = self.model.begin_update(docs)
        self._batch = _Batch(backprop, [self.model.ops.xp.zeros_like(v) for v in vectors], sgd)
        for doc, values, gradient in zip(docs, vectors, self._batch.gradients, strict=True):
            encodings[doc] = Encoding(self.model.predict, values, gradient=gradient)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # It has none of its own, but spaCy's logger asks.
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._batch is not None:
            self._batch.optimizer = sgd
            # `nlp.update` calls this before the heads have run, and `spacy train` after.
            if any(gradient.any() for gradient in self._batch.gradients):
                self._run_backward()

    def _run_backward(self) -> None:
        batch, self._batch = self._batch, None
        if batch is not None:
            batch.backprop(batch.gradients)
            if batch.optimizer:
                self.model.finish_update(batch.optimizer)
