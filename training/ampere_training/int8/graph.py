"""The parts that the int8 graphs of all encoder families share.

Graphs are written directly with ONNX Runtime's fused operators. Tracing and then optimising gives
a graph that changes with each release of transformers, and loses the weights' names, which are
needed so that training can go on from a shipped model.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

# AVX2 adds pairs of uint8 x int8 products in 16 bits, which overflows beyond this.
_LARGEST_WEIGHT = 64


class Graph(ABC):
    """`peaks` has the largest activation in each input channel of each linear layer."""

    def __init__(
        self, weights: dict[str, np.ndarray], peaks: dict[str, np.ndarray], config: Any
    ) -> None:
        self.weights, self.peaks, self.config = weights, peaks, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, name: str, values: np.ndarray | None = None) -> str:
        array = self.weights[name] if values is None else values
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def fused(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.node(operator, *inputs, domain="com.microsoft", **attributes)

    @abstractmethod
    def encoder(self) -> str:
        """Add the encoder's nodes, and name the one with its last hidden state."""

    def words(self, name: str) -> str:
        table, scale = _quantise_rows(self.weights[name], 127)
        rows = self.node("Gather", self.constant(f"{name}.int8", table), "ids")
        scales = self.node("Gather", self.constant(f"{name}.scale", scale), "ids")
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scales)

    def marks(self) -> str:
        return self.node("Gather", self.constant("mark_input.weight"), "marks")

    def linear(self, hidden: str, name: str) -> str:
        inputs = self.quantised(hidden, name, self.weights[f"{name}.weight"], self.peaks[name])
        return self.fused("DynamicQuantizeMatMul", *inputs, "", self.constant(f"{name}.bias"))

    def linear_by_token(self, hidden: str, name: str) -> str:
        """With a scale for each token: in feed-forward blocks, [CLS] and [SEP] run ten times as
        large as the rest, which would be left with a few levels of the window's scale."""
        smoothed, *weight = self.quantised(
            hidden, name, self.weights[f"{name}.weight"], self.peaks[name]
        )
        largest = self.node("ReduceMax", self.node("Abs", smoothed), axes=[2])
        scale = self.node(
            "Add", largest, self.constant(f"{name}.floor", np.full(1, 1e-6, np.float32))
        )
        unit = self.node("Mul", smoothed, self.node("Reciprocal", scale))
        product = self.node("Mul", self.fused("DynamicQuantizeMatMul", unit, *weight), scale)
        bias = f"{name}.bias"
        return self.node("Add", product, self.constant(bias)) if bias in self.weights else product

    def quantised(
        self, hidden: str, name: str, weight: np.ndarray, peaks: np.ndarray
    ) -> tuple[str, str, str]:
        """Scale large input channels down and their weights up (SmoothQuant, Xiao et al. 2023)."""
        smoothing = np.sqrt(np.maximum(np.abs(weight).max(axis=0), 1e-3) / np.maximum(peaks, 0.5))
        table, scale = _quantise_rows(weight / smoothing, _LARGEST_WEIGHT)
        return (
            self.node("Mul", hidden, self.constant(f"{name}.smoothing", smoothing)),
            self.constant(f"{name}.int8", table.T),
            self.constant(f"{name}.scale", scale[:, 0]),
        )

    def model(self) -> onnx.ModelProto:
        hidden = self.encoder()
        scores = self.node("MatMul", hidden, self.node("Transpose", self.constant("head.weight")))
        marks = self.node("Gather", self.constant("mark_logits.weight"), "marks")
        logits = self.node("Add", self.node("Add", scores, self.constant("head.bias")), marks)
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("ids", "marks")
        ]
        output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "tagger", inputs, [output], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def stored_weights(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    """A graph's weights as floats, under their names in PyTorch."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    for name in [key.removesuffix(".int8") for key in stored if key.endswith(".int8")]:
        values = stored[f"{name}.int8"] * stored[f"{name}.scale"]
        if f"{name}.smoothing" in stored:
            stored[f"{name}.weight"] = values.T * stored[f"{name}.smoothing"]
        else:
            stored[name] = values
    return stored


def _quantise_rows(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-8) / largest
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)
