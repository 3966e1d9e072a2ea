"""DeBERTa-v3 for one sentence pair, as an ONNX graph that multiplies in 8-bit integers.

It follows He et al. 2021, "DeBERTa: Decoding-enhanced BERT with Disentangled Attention", section
3.1. The graph holds no weights: it points into the arrays that `deberta.pack` wrote.

Each token's row is rounded to 8 bits on a scale of its own. One scale for all rows, as the usual
converters have it, lets a few very large values round the rest to nothing.
"""

from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

LARGEST_BYTE = 127
MIDDLE_BYTE = 128  # stands for zero, since the fast kernels take unsigned rows
NORM_EPSILON = 1e-7
# Each head has several tables of every token against every other. With all heads at once, those
# of a long answer take more memory than the weights do.
HEADS_AT_ONCE = 1
RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's own operators


class _Graph:
    """Each method adds nodes, and returns the name of the value that they compute."""

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        self._folder = folder
        self._heads = config["num_attention_heads"]
        self._head_size = config["hidden_size"] // self._heads
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, kind: Any = np.float32) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def stored(self, name: str) -> str:
        """An array that stays in its file."""
        array = np.load(self._folder / f"{name}.npy", mmap_mode="r")
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": f"{name}.npy", "offset": array.offset, "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def two_rows(self, name: str) -> list[str]:
        return [self.constant(row) for row in np.load(self._folder / f"{name}.npy")]

    def normalised(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.two_rows(name), epsilon=NORM_EPSILON)

    def rounded(self, x: str) -> tuple[str, str]:
        """The rows in 8 bits, and the size of one step in each."""
        largest = self.node("ReduceMax", self.node("Abs", x), self.constant([-1], np.int64))
        step = self.node("Mul", largest, self.constant(1 / LARGEST_BYTE))
        middle = self.constant(MIDDLE_BYTE, np.uint8)
        steps = self.node("Div", x, step)
        return self.node("QuantizeLinear", steps, self.constant(1), middle), step

    def linear(self, rounded: tuple[str, str], name: str) -> str:
        rows, step = rounded
        scales, bias = self.two_rows(f"{name}_affine")
        weights = self.node("Transpose", self.stored(name))
        factors = (rows, weights, self.constant(1), scales, self.constant(MIDDLE_BYTE, np.uint8))
        product = self.node("MatMulIntegerToFloat", *factors, domain=RUNTIME_DOMAIN)
        return self.node("Add", self.node("Mul", product, step), bias)

    def layer(self, x: str, number: int) -> str:
        mixed = self.linear(self.rounded(self._attended(x, number)), f"{number}_mix")
        x = self.normalised(self.node("Add", x, mixed), f"{number}_mix_norm")
        wide = self.node("Gelu", self.linear(self.rounded(x), f"{number}_up"))
        fed = self.linear(self.rounded(wide), f"{number}_down")
        return self.normalised(self.node("Add", x, fed), f"{number}_down_norm")

    def _attended(self, x: str, number: int) -> str:
        rounded = self.rounded(x)
        words = [self.linear(rounded, f"{number}_{name}") for name in ("query", "key", "value")]
        distances = [self._in_use(f"{number}_distance_{name}", x) for name in ("query", "key")]
        groups = zip(*(self._in_groups(rows) for rows in (*words, *distances)), strict=True)
        attended = self.node("Concat", *(self._attention(*group) for group in groups), axis=0)
        by_token = self.node("Transpose", attended, perm=[1, 0, 2])
        return self.node("Reshape", by_token, self.constant([0, -1], np.int64))

    def _attention(
        self, query: str, key: str, value: str, distance_query: str, distance_key: str
    ) -> str:
        """Each score is a sum: word to word, word to distance, and distance to word."""
        scores = self.node(
            "Sum",
            self.node("MatMul", query, self._flipped(key)),
            self._against_distances(query, distance_key, "buckets"),
            self._flipped(self._against_distances(key, distance_query, "buckets_back")),
        )
        tempered = self.node("Mul", scores, self.constant((3 * self._head_size) ** -0.5))
        return self.node("MatMul", self.node("Softmax", tempered), value)

    def _against_distances(self, words: str, distances: str, buckets: str) -> str:
        scores = self.node("MatMul", words, self._flipped(distances))
        return self.node("GatherElements", scores, buckets, axis=2)

    def _in_use(self, table: str, x: str) -> str:
        """A table's rows for the distances in this text.

        They are made to depend on the layer's input `x`. Otherwise the runtime works them out for
        all layers before it starts on the first, and holds them all.
        """
        nothing = self.node("Mul", self.node("Size", x), self.constant(0, np.int64))
        rows = self.node("Gather", self.stored(table), self.node("Add", "distances", nothing))
        return self.node("Cast", rows, to=TensorProto.FLOAT)

    def _in_groups(self, x: str) -> list[str]:
        by_head = self._by_head(x)
        names = [f"{by_head}_{group}" for group in range(self._heads // HEADS_AT_ONCE)]
        self.nodes.append(helper.make_node("Split", [by_head], names, num_outputs=len(names)))
        return names

    def _by_head(self, x: str) -> str:
        split = self.node("Reshape", x, self.constant([0, self._heads, -1], np.int64))
        return self.node("Transpose", split, perm=[1, 0, 2])

    def _flipped(self, x: str) -> str:
        return self.node("Transpose", x, perm=[0, 2, 1])


def graph(folder: Path, config: dict[str, Any], shown_layers: tuple[int, ...]) -> bytes:
    """The model. It gives each token's state after each of the `shown_layers`, counted from 1."""
    built = _Graph(folder, config)
    states = [built.normalised("words", "words_norm")]
    for number in range(max(shown_layers)):
        states.append(built.layer(states[-1], number))

    def value(name: str, kind: int = TensorProto.FLOAT) -> Any:
        return helper.make_tensor_value_info(name, kind, None)

    buckets = [value(name, TensorProto.INT32) for name in ("buckets", "buckets_back")]
    inputs = [value("words"), value("distances", TensorProto.INT64), *buckets]
    outputs = [value(states[n]) for n in shown_layers]
    whole = helper.make_graph(built.nodes, "deberta", inputs, outputs, built.constants)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
    return bytes(helper.make_model(whole, opset_imports=versions, ir_version=9).SerializeToString())
