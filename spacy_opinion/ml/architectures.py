"""The functions behind the `spacy_architectures` entry points."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from spacy.tokens import Doc
from thinc.api import Dropout, Model, chain, list2array
from thinc.types import Floats2d

from . import cue_heads, heads, onnx_encoder
from .listener import EncoderListener


def require_train_extra() -> None:
    if not all(map(find_spec, ("spacy_transformers", "onnx"))):
        raise ImportError(
            "Training or exporting the encoder needs the train extra: run "
            'pip install ".[train]" in a clone of spacy_opinion.'
        )


def int8_encoder(width: int) -> Model[list[Doc], list[Floats2d]]:
    return onnx_encoder.build(width)


def trainable_encoder(
    name: str,
    layers: int | None = None,
    feed_forward: int | None = None,
    rate_factor: float = 0.15,
    bfloat16: bool = True,
    frozen_layers: int = 0,
    train_pieces: bool = False,
    dropout: bool = True,
) -> Model[list[Doc], list[Floats2d]]:
    """The first `layers` of the pretrained model `name`, narrowed to `feed_forward` units and
    learning at `rate_factor` times the heads' rate, but for the lowest `frozen_layers`.

    `bfloat16` applies in training, on hardware that has it. `train_pieces` trains the piece
    embeddings too, which needs a large corpus: otherwise rare words stay where they were put.
    Without `dropout`, a student that sees most texts only once learns faster."""
    require_train_extra()
    from . import torch_encoder

    shim = torch_encoder.EncoderShim(rate_factor, frozen_layers, train_pieces, dropout)
    return torch_encoder.build(name, layers, feed_forward, bfloat16, shim)


def listener(width: int, grad_factor: float = 1.0) -> Model[list[Doc], list[Floats2d]]:
    """`grad_factor` weighs this head against the others in the encoder's gradient."""
    return EncoderListener(width, grad_factor)


def extractor(
    tok2vec: Model[list[Doc], list[Floats2d]],
    span_width: int = 128,
    pair_width: int = 192,
    tone_width: int = 96,
    max_span_length: int = 8,
) -> Model[list[Doc], Floats2d]:
    """Gives the batch's token vectors. The component runs the heads on them, by reference,
    because the pairs to classify depend on the spans found."""
    width = tok2vec.get_dim("nO")
    refs: dict[str, Model | None] = {
        "vectors": chain(tok2vec, list2array(), Dropout()),
        "spans": heads.span_scorer(width, span_width, max_span_length),
        "pairs": heads.pair_classifier(width, pair_width),
        "tone": heads.tone_classifier(width, tone_width),
    }
    layers = [layer for layer in refs.values() if layer is not None]
    refs["tok2vec"] = tok2vec
    return Model("opinion-extractor", _vectors, init=heads.init_layers, layers=layers, refs=refs)


def extractor_with_cues(
    tok2vec: Model[list[Doc], list[Floats2d]],
    span_width: int = 128,
    pair_width: int = 192,
    tone_width: int = 96,
    max_span_length: int = 8,
    cue_width: int = 96,
    role_width: int = 128,
) -> Model[list[Doc], Floats2d]:
    """`extractor`, with heads for comparisons and emotions too."""
    model = extractor(tok2vec, span_width, pair_width, tone_width, max_span_length)
    width = tok2vec.get_dim("nO")
    for name, head in (
        ("cues", cue_heads.cue_scorer(width, cue_width)),
        ("roles", cue_heads.role_tagger(width, role_width)),
    ):
        model.layers.append(head)
        model.set_ref(name, head)
    return model


def _vectors(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    return model.get_ref("vectors")(docs, is_train)
