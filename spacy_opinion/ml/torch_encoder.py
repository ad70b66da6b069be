"""The trainable encoder: BERT or RoBERTa in spacy-transformers' shim. Needs the train extra."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, cast

import numpy
import srsly
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import ArgsKwargs, Model, Optimizer, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, RobertaModel

from ..english import read_groups
from .pieces import PIECE_TYPES, WINDOW_PIECES, PieceTokenizer, Window
from .pruning import narrow_feed_forward

LAYER_RATE_DECAY = 0.9


class ByteDropout(torch.nn.Dropout):
    """Draws one random byte for each value: on a CPU, torch's own takes a sixth of a step."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not (self.training and self.p):
            return input
        draws = torch.from_numpy(numpy.random.randint(256, size=input.shape, dtype=numpy.uint8))
        dropped = round(self.p * 256)
        return input * ((draws >= dropped).to(input.dtype) * (256 / (256 - dropped)))


class EncoderShim(HFShim):
    """Adds our piece tokenizer, and gives the pretrained layers their own learning rates."""

    pieces: PieceTokenizer
    _optimizer: Any

    def __init__(
        self, rate_factor: float, frozen_layers: int, train_pieces: bool, dropout: bool
    ) -> None:
        super().__init__(HFObjects(None, None, None))
        self.rate_factor = rate_factor
        self.frozen_layers = frozen_layers
        self.train_pieces = train_pieces
        self.dropout = dropout

    def set_model(self, bert: BertModel, pieces: PieceTokenizer) -> None:
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(pieces.definition))
        self._model = bert.to(get_torch_default_device())
        self._hfmodel = HFObjects(tokenizer, self._model, None)
        self.pieces = pieces
        self._optimizer = None
        on_cpu = self.device.type == "cpu"
        if on_cpu:
            bert.set_attn_implementation("eager")  # Its backward pass is the faster one there.
        for module in list(bert.modules()):
            if isinstance(dropout := getattr(module, "dropout", None), torch.nn.Dropout):
                layer = ByteDropout if on_cpu else torch.nn.Dropout
                module.dropout = layer(dropout.p if self.dropout else 0.0)
        bert.embeddings.word_embeddings.requires_grad_(self.train_pieces)
        if self.frozen_layers:
            bert.embeddings.requires_grad_(False)
            bert.encoder.layer[: self.frozen_layers].requires_grad_(False)

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._optimizer is None:
            self._optimizer = torch.optim.AdamW(self._parameter_groups(), fused=True)
        for group in self._optimizer.param_groups:
            group["lr"] = optimizer.learn_rate * self.rate_factor * group["rate"]
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _parameter_groups(self) -> list[dict[str, Any]]:
        top_down = [*reversed(self._model.encoder.layer), self._model.embeddings]
        return [
            {"params": list(block.parameters()), "rate": LAYER_RATE_DECAY**depth}
            for depth, block in enumerate(top_down)
        ]

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({"model": super().to_bytes(), "pieces": asdict(self.pieces)})

    def from_bytes(self, bytes_data: bytes) -> "EncoderShim":
        message: Any = srsly.msgpack_loads(bytes_data)
        super().from_bytes(message["model"])
        self.set_model(self._model, PieceTokenizer(**message["pieces"]))
        return self


def build(
    name: str, layers: int | None, feed_forward: int | None, bfloat16: bool, shim: EncoderShim
) -> Model:
    return Model(
        "torch-opinion-encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        attrs={"name": name, "layers": layers, "feed_forward": feed_forward, "bfloat16": bfloat16},
        shims=[shim],
    )


def shim_of(model: Model) -> EncoderShim:
    return cast(EncoderShim, model.shims[0])


def set_weights(
    model: Model, config: dict[str, Any], weights: dict[str, Any], pieces: PieceTokenizer
) -> None:
    bert = BertModel(BertConfig(**config))
    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    bert.load_state_dict(bert.state_dict() | tensors)  # The unused pooler is not exported.
    shim_of(model).set_model(bert, pieces)
    model.set_dim("nO", bert.config.hidden_size)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    if shim_of(model)._model is not None:
        return
    pretrained = huggingface_from_pretrained(model.attrs["name"], {}, {})
    bert, tokenizer = pretrained.transformer, pretrained.tokenizer
    if not isinstance(bert, BertModel | RobertaModel):
        raise ValueError(f"{model.attrs['name']} is a {type(bert).__name__}; use BERT or RoBERTa.")
    # RoBERTa is BERT with other pieces, and positions that count from after the padding's.
    is_roberta = isinstance(bert, RobertaModel)
    first_position = bert.config.pad_token_id + 1 if is_roberta else 0
    config = bert.config.to_dict() | {
        "model_type": "bert",
        "num_hidden_layers": model.attrs["layers"] or bert.config.num_hidden_layers,
        "type_vocab_size": PIECE_TYPES,
        "max_position_embeddings": WINDOW_PIECES,
        "attention_probs_dropout_prob": 0.0,  # Drawing its mask would dominate a CPU step.
    }
    del bert.encoder.layer[config["num_hidden_layers"] :]
    weights = {name: tensor.cpu().numpy() for name, tensor in bert.state_dict().items()}
    types, positions = (f"embeddings.{n}_embeddings.weight" for n in ("token_type", "position"))
    weights[types] = weights[types][:1].repeat(PIECE_TYPES, axis=0)
    weights[positions] = weights[positions][first_position:][:WINDOW_PIECES]
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    pieces = PieceTokenizer(
        tokenizer.backend_tokenizer.to_str(),
        {token: word for word, tokens in read_groups("readings").items() for token in tokens},
        tokenizer.cls_token_id,
        tokenizer.sep_token_id,
        tokenizer.unk_token_id,
        byte_level=is_roberta,
    )
    set_weights(model, config, weights, pieces)
    if (width := model.attrs["feed_forward"]) and width < config["intermediate_size"]:
        narrow_feed_forward(shim_of(model)._model, width, lambda: model.predict(X))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    shim = shim_of(model)
    windows = [window for doc in docs for window in shim.pieces.windows(doc)]
    if not windows:
        width = shim._model.config.hidden_size
        return [model.ops.alloc2f(0, width) for _ in docs], lambda d_vectors: docs
    inputs, first, last = _pack(windows, shim.device)
    use_bfloat16 = is_train and model.attrs["bfloat16"] and _has_fast_bfloat16(shim.device)
    with torch.autocast(shim.device.type, torch.bfloat16, enabled=use_bfloat16):
        output, backprop_shim = shim(ArgsKwargs((), inputs), is_train)
    hidden = output.last_hidden_state.flatten(0, 1).float()
    vectors = (hidden[first] + hidden[last]) / 2

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        gradient = xp2torch(model.ops.xp.concatenate(d_vectors), device=shim.device)
        backprop_shim(ArgsKwargs((vectors,), {"grad_tensors": [gradient]}))
        return docs

    bounds = numpy.cumsum([len(doc) for doc in docs])[:-1].tolist()
    return model.ops.xp.split(torch2xp(vectors), bounds), backprop


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _pack(
    windows: list[Window], device: torch.device
) -> tuple[dict[str, torch.Tensor], torch.Tensor, torch.Tensor]:
    """Lay the windows end to end in full rows, masked from each other, rather than pad them."""
    places = _first_fit([len(window.ids) for window in windows])
    rows = max(places) // WINDOW_PIECES + 1
    ids, types, positions, owners = numpy.zeros((4, rows * WINDOW_PIECES), numpy.int64)
    for owner, (window, place) in enumerate(zip(windows, places, strict=True), start=1):
        slot = slice(place, place + len(window.ids))
        ids[slot], types[slot], owners[slot] = window.ids, window.types, owner
        positions[slot] = numpy.arange(len(window.ids))

    def tensor(array: Any) -> torch.Tensor:
        return torch.from_numpy(array).to(device)

    grid = tensor(owners).view(rows, 1, -1)
    inputs = {
        "input_ids": tensor(ids).view(rows, -1),
        "token_type_ids": tensor(types).view(rows, -1),
        "position_ids": tensor(positions).view(rows, -1),
        "attention_mask": (grid[..., None] != grid[..., None, :]) * -1e4,
    }
    placed = list(zip(windows, places, strict=True))
    first = numpy.concatenate([window.first + place for window, place in placed])
    last = numpy.concatenate([window.last + place for window, place in placed])
    return inputs, tensor(first), tensor(last)


def _first_fit(sizes: list[int]) -> list[int]:
    """Each window's offset in the flattened rows, placing the longest first."""
    used: list[int] = []
    places = [0] * len(sizes)
    for index in sorted(range(len(sizes)), key=lambda i: -sizes[i]):
        fitting = (row for row, n in enumerate(used) if n + sizes[index] <= WINDOW_PIECES)
        row = next(fitting, len(used))
        if row == len(used):
            used.append(0)
        places[index] = row * WINDOW_PIECES + used[row]
        used[row] += sizes[index]
    return places
