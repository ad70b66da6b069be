"""The shipped encoder: an int8 graph under ONNX Runtime. It predicts and cannot be trained."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from typing import Any, cast

import numpy
import srsly
from spacy.tokens import Doc
from thinc.api import Model, Shim
from thinc.types import Floats2d

from .pieces import PieceTokenizer


class OnnxShim(Shim):
    def __init__(self) -> None:
        super().__init__(None)
        self.graph = b""
        self.pieces: PieceTokenizer | None = None

    @cached_property
    def session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # One thread, like the rest of spaCy: a thread pool would not survive `n_process`'s fork.
        options.intra_op_num_threads = 1
        # The graph is written fused already, so optimising it would only slow loading.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "session"}

    def set_graph(self, graph: bytes, pieces: PieceTokenizer | None) -> None:
        self.graph, self.pieces = graph, pieces
        self.__dict__.pop("session", None)

    def encode(self, doc: Doc, width: int) -> Any:
        """Each window is its own call: the int8 range is taken over a call's whole input, and a
        text's vectors must not depend on its batch."""
        if self.pieces is None:
            raise ValueError("This opinion_encoder has no weights. Load or export a trained one.")
        vectors = numpy.empty((len(doc), width), numpy.float32)
        start = 0
        for window in self.pieces.windows(doc):
            inputs = {"ids": window.ids[None], "types": window.types[None]}
            hidden = self.session.run(None, inputs)[0][0]
            end = start + len(window.first)
            numpy.add(hidden[window.first], hidden[window.last], out=vectors[start:end])
            start = end
        vectors *= 0.5
        return vectors

    def finish_update(self, optimizer: Any) -> None:
        """The graph is frozen."""

    def to_device(self, device_type: str, device_id: int) -> None:
        """The graph always runs on the CPU; `_forward` moves its output."""

    def to_bytes(self) -> bytes:
        pieces = self.pieces and asdict(self.pieces)
        return srsly.msgpack_dumps({"graph": self.graph, "pieces": pieces})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message: Any = srsly.msgpack_loads(data)
        self.set_graph(message["graph"], message["pieces"] and PieceTokenizer(**message["pieces"]))
        return self


def build(width: int) -> Model:
    return Model("onnx-opinion-encoder", _forward, dims={"nO": width}, shims=[OnnxShim()])


def shim_of(model: Model) -> OnnxShim:
    return cast(OnnxShim, model.shims[0])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim, width = shim_of(model), model.get_dim("nO")
    return [model.ops.asarray2f(shim.encode(doc, width)) for doc in docs], lambda d_vectors: docs
