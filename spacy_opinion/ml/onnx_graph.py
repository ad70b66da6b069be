"""Writes BERT weights as an int8 ONNX graph of fused operators, and reads them back.

Initialisers keep the Hugging Face parameter names, which is what makes the export reversible.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[numpy.float32]]

# Without VNNI, ONNX Runtime adds pairs of u8 x s8 products in 16 bits. Seven-bit weights keep
# that sum from saturating, so every x86 processor computes the same integers.
_MATRIX_LEVELS = 63
_EMBEDDING_LEVELS = 127
_WORDS = "embeddings.word_embeddings.weight"
_FUSED = "com.microsoft"
_CONFIG_KEYS = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
    "hidden_dropout_prob",
    "attention_probs_dropout_prob",
)


def to_onnx(config: Mapping[str, Any], weights: Weights, input_ranges: Weights) -> bytes:
    """`input_ranges` holds each linear layer's largest absolute input, channel by channel."""
    if config["hidden_act"] != "gelu":
        raise ValueError(f"Only GELU encoders can be exported, not {config['hidden_act']}.")
    graph = _Graph(config, weights, input_ranges)
    hidden = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        hidden = graph.layer(f"encoder.layer.{layer}", hidden)
    graph.nodes.append(helper.make_node("Identity", [hidden], ["hidden"]))
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "pieces"])
        for name in ("ids", "types")
    ]
    shape = [1, "pieces", config["hidden_size"]]
    output = helper.make_tensor_value_info("hidden", TensorProto.FLOAT, shape)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "opinion_encoder", inputs, [output], graph.initializers),
        opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid(_FUSED, 1)],
        ir_version=10,
    )
    helper.set_model_props(model, {"config": json.dumps({k: config[k] for k in _CONFIG_KEYS})})
    return model.SerializeToString()


def from_onnx(graph: bytes) -> tuple[dict[str, Any], dict[str, NDArray[numpy.float32]]]:
    """The configuration and float weights that `to_onnx` was given, up to rounding."""
    model = onnx.load_from_string(graph)
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights = {}
    for name, array in arrays.items():
        if name == _WORDS:
            weights[name] = array * arrays[f"{name}:scale"]
        elif array.dtype == numpy.int8:
            smoothing = arrays.get(f"{name}:smoothing", 1)
            weights[name] = (array * arrays[f"{name}:scale"]).T * smoothing
        elif ":" not in name:
            weights[name] = array
    for name in [name for name in weights if ".qkv." in name]:
        parts = numpy.split(weights.pop(name), 3)
        for part, array in zip(("query", "key", "value"), parts, strict=True):
            weights[name.replace("qkv", part)] = array
    return json.loads(model.metadata_props[0].value), weights


def _quantize_rows(matrix: NDArray[numpy.float32], levels: int) -> tuple[Any, Any]:
    scale = numpy.maximum(abs(matrix).max(axis=1, keepdims=True), 1e-12) / levels
    return (matrix / scale).round().astype(numpy.int8), scale.astype(numpy.float32)


class _Graph:
    def __init__(self, config: Mapping[str, Any], weights: Weights, input_ranges: Weights) -> None:
        self.config = config
        self.weights = dict(weights)
        self.input_ranges = dict(input_ranges)
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[TensorProto] = []

    def constant(self, name: str, array: Any = None) -> str:
        value = self.weights[name] if array is None else array
        self.initializers.append(numpy_helper.from_array(numpy.asarray(value), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}:{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def embeddings(self) -> str:
        table, scale = _quantize_rows(self.weights[_WORDS], _EMBEDDING_LEVELS)
        rows = self.node("Gather", self.constant(_WORDS, table), "ids")
        scales = self.node("Gather", self.constant(f"{_WORDS}:scale", scale), "ids")
        words = self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scales)
        positions = self.node(
            "Slice",
            self.constant("embeddings.position_embeddings.weight"),
            self.constant("positions:start", numpy.zeros(1, numpy.int64)),
            self.node("Shape", "ids", start=1),
        )
        types = self.node(
            "Gather", self.constant("embeddings.token_type_embeddings.weight"), "types"
        )
        return self.add_and_norm("embeddings", self.node("Add", words, positions), types)

    def layer(self, prefix: str, hidden: str) -> str:
        attended = self.attention(f"{prefix}.attention.self", hidden)
        projected = self.linear(f"{prefix}.attention.output.dense", attended)
        hidden = self.add_and_norm(f"{prefix}.attention.output", projected, hidden)
        inner = self.node(
            "Gelu", self.linear(f"{prefix}.intermediate.dense", hidden), domain=_FUSED
        )
        projected = self.linear_after_gelu(f"{prefix}.output.dense", inner)
        return self.add_and_norm(f"{prefix}.output", projected, hidden)

    def attention(self, prefix: str, hidden: str) -> str:
        for kind in ("weight", "bias"):
            parts = [self.weights[f"{prefix}.{part}.{kind}"] for part in ("query", "key", "value")]
            self.weights[f"{prefix}.qkv.{kind}"] = numpy.concatenate(parts)
        self.input_ranges[f"{prefix}.qkv"] = self.input_ranges[f"{prefix}.query"]
        joined = self.linear(f"{prefix}.qkv", hidden)
        names = [f"{joined}:{part}" for part in "qkv"]
        self.nodes.append(helper.make_node("Split", [joined], names, axis=2, num_outputs=3))
        heads = self.config["num_attention_heads"]
        return self.node("Attention", *names, q_num_heads=heads, kv_num_heads=heads)

    def linear(self, prefix: str, hidden: str) -> str:
        """All of an input shares one int8 scale, so its outlying channels are first shrunk, and
        their weights grown to match (SmoothQuant; Xiao et al., 2023)."""
        name = f"{prefix}.weight"
        weight = self.weights[name]
        smoothing = numpy.sqrt(abs(weight).max(axis=0) / self.input_ranges[prefix].clip(1e-3))
        smoothing = smoothing.clip(1e-4).astype(numpy.float32)
        smoothed = self.node("Mul", hidden, self.constant(f"{name}:smoothing", smoothing))
        return self.product(name, smoothed, weight / smoothing, self.constant(f"{prefix}.bias"))

    def linear_after_gelu(self, prefix: str, hidden: str) -> str:
        """Here the outliers are tokens rather than channels, so each token gets its own scale."""
        name = f"{prefix}.weight"
        largest = self.node("ReduceMax", hidden, self.constant(f"{name}:axes", numpy.array([-1])))
        scales = self.node("Max", largest, self.constant(f"{name}:floor", numpy.float32(1)))
        product = self.product(name, self.node("Div", hidden, scales), self.weights[name])
        return self.node("Add", self.node("Mul", product, scales), self.constant(f"{prefix}.bias"))

    def product(self, name: str, hidden: str, weight: Any, bias: str = "") -> str:
        matrix, scale = _quantize_rows(weight, _MATRIX_LEVELS)
        constants = self.constant(name, matrix.T), self.constant(f"{name}:scale", scale.ravel())
        return self.node("DynamicQuantizeMatMul", hidden, *constants, "", bias, domain=_FUSED)

    def add_and_norm(self, prefix: str, hidden: str, residual: str) -> str:
        # The fused SkipLayerNormalization is several times slower than these two operators.
        return self.node(
            "LayerNormalization",
            self.node("Add", hidden, residual),
            self.constant(f"{prefix}.LayerNorm.weight"),
            self.constant(f"{prefix}.LayerNorm.bias"),
            epsilon=self.config["layer_norm_eps"],
        )
