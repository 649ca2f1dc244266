"""Describes a model's layers to ONNX Runtime, with 8-bit weights.

Building the graph here lets any model run from its published safetensors, without PyTorch. The
graph takes one text at a time, so it needs no padding, and a vector never depends on its batch.
It starts after the table of token vectors, which is most of a multilingual model and stays on disk.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from worklore.recall.meaning.weights import Floats, Weights

Config = dict[str, Any]

_INPUT = "tokens"
_RUNTIME_OPERATORS = (
    *("DynamicQuantizeMatMul", "Gelu", "MatMulNBits"),
    *("MultiHeadAttention", "QuickGelu", "RotaryEmbedding"),
)
_ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "gelu": ("Gelu", {}),
    "relu": ("Relu", {}),
    "silu": ("QuickGelu", {"alpha": 1.0}),
}
# Seven bits: with eight, sums overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63
_BLOCK = 128


class _Graph:
    """An ONNX graph under construction. Each method adds nodes, and returns its result's name."""

    def __init__(self, config: Config, longest: int) -> None:
        self.longest = longest
        self._width, self._heads = config["hidden_size"], config["num_attention_heads"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = f"value{len(self._nodes)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, names, [result], domain=domain, **attributes))
        return result

    def multiply(self, value: str, weight: Floats) -> str:
        scales = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + 1e-12
        rounded = np.round(weight / scales[:, None]).astype(np.int8)
        return self.apply("DynamicQuantizeMatMul", value, rounded.T, scales)

    def multiply_in_blocks(self, value: str, weight: Floats) -> str:
        """Slower, and needed where a few huge inputs would round all the others to zero."""
        outputs, inputs = weight.shape
        blocks = np.pad(weight, ((0, 0), (0, -inputs % _BLOCK))).reshape(outputs, -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2) / 127 + 1e-12
        rounded = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK}
        return self.apply("MatMulNBits", value, rounded, scales, accuracy_level=4, **shape)

    def activate(self, value: str, function: str) -> str:
        operator, attributes = _ACTIVATIONS[function]
        return self.apply(operator, value, **attributes)

    def attend(self, query: str, key: str, value: str, bias: str | None = None) -> str:
        optional = ("", "", bias) if bias else ()
        return self.apply("MultiHeadAttention", query, key, value, *optional, num_heads=self._heads)

    def cut_to_text(self, table: Any, *axes: int) -> str:
        """`table`, with each of `axes` as long as the text is."""
        length = self.apply("Shape", _INPUT, start=1, end=2)
        ends = self.apply("Concat", *[length] * len(axes), axis=0)
        return self.apply(
            "Slice", table, np.zeros(len(axes), np.int64), ends, np.array(axes, np.int64)
        )

    def serialized(self, result: str) -> bytes:
        given, returned = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "length", self._width])
            for name in (_INPUT, result)
        )
        graph = helper.make_graph(self._nodes, "encoder", [given], [returned], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())


def _bert(graph: _Graph, config: Config, weights: Weights) -> str:
    def normalize(value: str, name: str) -> str:
        scale, shift = weights.read(f"{name}.weight"), weights.read(f"{name}.bias")
        epsilon = config["layer_norm_eps"]
        return graph.apply("LayerNormalization", value, scale, shift, epsilon=epsilon)

    def dense(
        value: str, name: str, multiply: Callable[[str, Floats], str] = graph.multiply
    ) -> str:
        product = multiply(value, weights.read(f"{name}.weight"))
        return graph.apply("Add", product, weights.read(f"{name}.bias"))

    # RoBERTa numbers its positions from after the padding token's id.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights.read("embeddings.position_embeddings.weight")[first:][: graph.longest]
    positions += weights.read("embeddings.token_type_embeddings.weight")[0]
    state = graph.apply("Add", _INPUT, graph.cut_to_text(positions, 0))
    state = normalize(state, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        asked = (dense(state, f"{layer}.attention.self.{n}") for n in ("query", "key", "value"))
        change = dense(graph.attend(*asked), f"{layer}.attention.output.dense")
        state = normalize(graph.apply("Add", state, change), f"{layer}.attention.output.LayerNorm")
        wide = graph.activate(dense(state, f"{layer}.intermediate.dense"), config["hidden_act"])
        change = dense(wide, f"{layer}.output.dense", graph.multiply_in_blocks)
        state = normalize(graph.apply("Add", state, change), f"{layer}.output.LayerNorm")
    return state


def _modern_bert(graph: _Graph, config: Config, weights: Weights) -> str:
    heads, positions = config["num_attention_heads"], np.arange(graph.longest)

    def normalize(value: str, name: str) -> str:
        scale = weights.read(f"{name}.weight")
        return graph.apply("LayerNormalization", value, scale, epsilon=config["norm_eps"])

    def split(value: str, name: str, count: int) -> list[str]:
        return [graph.multiply(value, each) for each in np.split(weights.read(name), count)]

    def rotation(theta: float) -> list[str]:
        size = config["hidden_size"] // heads
        angles = positions[:, None] * theta ** (-np.arange(0, size, 2) / size)
        tables = [np.float32(np.cos(angles)), np.float32(np.sin(angles))]
        return [graph.constant(each) for each in (np.zeros(1, np.int64), *tables)]

    is_near = abs(positions[:, None] - positions) <= config["local_attention"] // 2
    window = graph.cut_to_text(np.where(is_near, 0, -1e9).astype(np.float32)[None, None], 2, 3)
    far, near = rotation(config["global_rope_theta"]), rotation(config["local_rope_theta"])
    state = normalize(_INPUT, "embeddings.norm")
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        rotate, bias = (
            (near, window) if number % config["global_attn_every_n_layers"] else (far, None)
        )
        normal = normalize(state, f"{layer}.attn_norm") if number else state
        *asked, value = split(normal, f"{layer}.attn.Wqkv.weight", 3)
        query, key = (graph.apply("RotaryEmbedding", v, *rotate, num_heads=heads) for v in asked)
        attended = graph.attend(query, key, value, bias)
        change = graph.multiply(attended, weights.read(f"{layer}.attn.Wo.weight"))
        state = graph.apply("Add", state, change)
        wide, gate = split(normalize(state, f"{layer}.mlp_norm"), f"{layer}.mlp.Wi.weight", 2)
        gated = graph.apply("Mul", graph.activate(wide, config["hidden_activation"]), gate)
        change = graph.multiply_in_blocks(gated, weights.read(f"{layer}.mlp.Wo.weight"))
        state = graph.apply("Add", state, change)
    return normalize(state, "final_norm")


class Architecture(NamedTuple):
    """A family of models: its layers, and the name of its table of token vectors."""

    layers: Callable[[_Graph, Config, Weights], str]
    token_table: str

    def graph(self, config: Config, weights: Weights, longest: int) -> bytes:
        """An ONNX file for texts of up to `longest` tokens."""
        graph = _Graph(config, longest)
        return graph.serialized(self.layers(graph, config, weights))


_BERT = Architecture(_bert, "embeddings.word_embeddings.weight")
# By `model_type` in the model's config.json.
ARCHITECTURES = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "modernbert": Architecture(_modern_bert, "embeddings.tok_embeddings.weight"),
}
