"""Swaps a pipeline's encoder between its trainable and its int8 form."""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_model_from_config
from thinc.api import Config, Model

from ..files import atomic_path
from ..loading import PRESETS, add_pipes, use_preset
from ..ml import onnx_encoder
from ..ml.architectures import require_train_extra
from ..ml.pieces import PieceTokenizer

ENCODER = "opinion_encoder"
_RANGE_BATCH = 32
_UNTRAINED = ("shifter_scope", "aspect_grouper")


def to_int8(nlp: Language, sample: Sequence[Doc]) -> Language:
    """`sample` is a few hundred typical texts, on which the activations' ranges are measured."""
    require_train_extra()
    from ..ml import onnx_graph

    model = _encoder_model(nlp, "TrainableEncoder")
    config, weights, pieces = _float_encoder(nlp)
    graph = onnx_graph.to_onnx(config, weights, _input_ranges(model, sample))
    exported = _with_encoder(nlp, "Int8Encoder", width=config["hidden_size"])
    onnx_encoder.shim_of(_encoder_model(exported, "Int8Encoder")).set_graph(graph, pieces)
    return exported


def to_trainable(nlp: Language, **settings: Any) -> Language:
    """`settings` are those of `spacy_opinion.TrainableEncoder.v1`."""
    require_train_extra()
    from ..ml import torch_encoder

    restored = _with_encoder(nlp, "TrainableEncoder", name="", **settings)
    model = _encoder_model(restored, "TrainableEncoder")
    torch_encoder.set_weights(model, *_float_encoder(nlp))
    return restored


def is_int8(nlp: Language) -> bool:
    return "Int8Encoder" in nlp.get_pipe_config(ENCODER)["model"]["@architectures"]


def _float_encoder(nlp: Language) -> tuple[dict[str, Any], dict[str, Any], PieceTokenizer]:
    """The configuration, weights and pieces of an encoder in either form."""
    from ..ml import onnx_graph

    encoder: Any = nlp.get_pipe(ENCODER)
    shim = encoder.model.shims[0]
    if is_int8(nlp):
        return *onnx_graph.from_onnx(shim.graph), shim.pieces
    weights = {name: tensor.cpu().numpy() for name, tensor in shim._model.state_dict().items()}
    return shim._model.config.to_dict(), weights, shim.pieces


def add_rule_components(nlp: Language, trained: Path) -> None:
    """Make a freshly trained pipeline whole: both presets, with the neural one enabled."""
    add_pipes(nlp, "classic")
    for name in PRESETS["classic"]:
        if name not in _UNTRAINED:
            nlp.get_pipe(name).from_disk(trained / name)  # type: ignore[attr-defined]
    use_preset(nlp, "neural")


def copy_state(source: Any, target: Any) -> None:
    target.from_bytes(source.to_bytes(exclude=["vocab"]), exclude=["vocab"])


def save_pipeline(nlp: Language, path: Path) -> None:
    """Replaces an earlier pipeline at `path`, and refuses to replace anything else."""
    check_replaceable(path)
    with atomic_path(path) as folder:
        nlp.to_disk(folder)


def check_replaceable(path: Path) -> None:
    if path.is_file() or (any(path.glob("*")) and not (path / "config.cfg").exists()):
        raise FileExistsError(f"{path} exists and is not a pipeline. Choose another place.")


def _encoder_model(nlp: Language, architecture: str) -> Model:
    found = nlp.get_pipe_config(ENCODER)["model"]["@architectures"]
    if architecture not in found:
        raise ValueError(f"This step needs a pipeline with the {architecture}, not the {found}.")
    return nlp.get_pipe(ENCODER).model  # type: ignore[attr-defined]


def _with_encoder(nlp: Language, architecture: str, **settings: Any) -> Language:
    """A fresh pipeline, without the training run's paths or the strings of its corpus."""
    trained = nlp.config.interpolate()
    config = Config({"nlp": trained["nlp"], "components": trained["components"]}).copy()
    config["nlp"]["disabled"] = list(nlp.disabled)
    config["nlp"]["tokenizer"] = {"@tokenizers": "spacy_opinion.Tokenizer.v1"}
    config["components"][ENCODER]["model"] = {
        "@architectures": f"spacy_opinion.{architecture}.v1",
        **settings,
    }
    copy = load_model_from_config(config, auto_fill=True)
    for name, component in nlp.components:
        if name != ENCODER and hasattr(component, "to_bytes"):
            copy_state(component, copy.get_pipe(name))
            for label in getattr(component, "labels", ()):
                copy.vocab.strings.add(label)
    copy.meta.update(
        name="opinion",
        version=version("spacy_opinion"),
        description="Opinion mining for English reviews, with its own tagger and parser.",
        license="MIT",
    )
    return copy


def _input_ranges(model: Model, sample: Sequence[Doc]) -> dict[str, Any]:
    import torch

    ranges: dict[str, Any] = {}

    def record(name: str, layer: Any, inputs: tuple[torch.Tensor]) -> None:
        largest = inputs[0].abs().flatten(0, -2).amax(dim=0).cpu().numpy()
        ranges[name] = numpy.maximum(ranges.get(name, 0), largest)

    hooks = [
        layer.register_forward_pre_hook(partial(record, name))
        for name, layer in model.shims[0]._model.named_modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    for start in range(0, len(sample), _RANGE_BATCH):
        model.predict(sample[start : start + _RANGE_BATCH])
    for hook in hooks:
        hook.remove()
    return ranges
