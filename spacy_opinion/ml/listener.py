"""How heads get the encoder's vectors without touching `doc.tensor`, which is the user's."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d


@dataclass
class Encoding:
    """A Doc's vectors. They are large, so the last expected reader drops them, and `encode`
    makes them again for any later one. Heads in training add to `gradient`."""

    encode: Callable[[list[Doc]], list[Floats2d]]
    vectors: Floats2d | None = None
    readers_left: int = 0
    gradient: Floats2d | None = None


encodings: WeakKeyDictionary[Doc, Encoding] = WeakKeyDictionary()


class EncoderListener(Tok2VecListener):
    def __init__(self, width: int, grad_factor: float) -> None:
        Model.__init__(
            self,
            "opinion-encoder-listener",
            _forward,
            init=_init,
            dims={"nO": width},
            attrs={"grad_factor": grad_factor},
        )
        self.upstream_name = "opinion_encoder"


def _init(model: Model, X: list[Doc] | None = None, Y: object = None) -> None:
    """spaCy infers a head's shapes by running it on sample Docs that no encoder has seen."""
    ops, width = model.ops, model.get_dim("nO")
    for doc in X or ():
        encodings.setdefault(doc, Encoding(lambda docs: [ops.alloc2f(len(docs[0]), width)]))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    vectors = [_read(doc, model.get_dim("nO"), keep=is_train) for doc in docs]

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        for doc, d_doc in zip(docs, d_vectors, strict=True):
            if (gradient := encodings[doc].gradient) is not None:
                gradient += d_doc * model.attrs["grad_factor"]
        return []

    return vectors, backprop


def _read(doc: Doc, width: int, keep: bool) -> Floats2d:
    encoding = encodings.get(doc)
    if encoding is None:
        raise ValueError(
            "This component reads the vectors of opinion_encoder, which has not run on this Doc. "
            "Put it earlier in the pipeline and keep it enabled: "
            'nlp.add_pipe("opinion_encoder", first=True), with the same source= as this '
            "component if it has one. In training, do not freeze it unless it is annotating."
        )
    vectors = encoding.vectors
    if vectors is None or len(vectors) != len(doc):  # Dropped, or the Doc was retokenised.
        vectors = encoding.encode([doc])[0]
    if vectors.shape[1] != width:
        raise ValueError(
            f"This component needs vectors of width {width}, but opinion_encoder gives "
            f"{vectors.shape[1]}. Take both from the same pipeline."
        )
    encoding.readers_left -= not keep
    encoding.vectors = vectors if keep or encoding.readers_left > 0 else None
    return vectors
