"""The int8 graph of a BERT or RoBERTa encoder."""

from __future__ import annotations

import numpy as np
from onnx import helper

from ampere_training.int8.graph import Graph

BERT_FAMILIES = ("bert", "roberta", "xlm-roberta")
_QKV = ("query", "key", "value")


class BertGraph(Graph):
    def encoder(self) -> str:
        hidden = self.embeddings()
        for index in range(self.config.num_hidden_layers):
            hidden = self.layer(hidden, f"encoder.encoder.layer.{index}")
        return hidden

    def embeddings(self) -> str:
        name = "encoder.embeddings"
        words, marks = self.words(f"{name}.word_embeddings.weight"), self.marks()
        # RoBERTa counts positions from just past its padding token.
        offset = 0 if self.config.model_type == "bert" else self.config.pad_token_id + 1
        start = self.constant("first_position", np.array([offset]))
        end = self.node("Add", self.node("Shape", "ids", start=1), start)
        positions = self.constant(f"{name}.position_embeddings.weight")
        segments = self.constant(f"{name}.token_type_embeddings.weight")
        segment = self.node("Gather", segments, self.constant("first_segment", np.array([0])))
        place = self.node("Add", self.node("Slice", positions, start, end), segment)
        return self.add_and_normalise(words, self.node("Add", marks, place), name)

    def layer(self, hidden: str, name: str) -> str:
        attention = f"{name}.attention.self"
        weight, bias = (
            np.concatenate([self.weights[f"{attention}.{part}.{kind}"] for part in _QKV])
            for kind in ("weight", "bias")
        )
        peaks = self.peaks[f"{attention}.query"]
        smoothed, table, scale = self.quantised(hidden, attention, weight, peaks)
        parts = [f"{attention}.{part}" for part in ("input", "input_scale", "input_zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [smoothed], parts))
        bias_name = self.constant(f"{attention}.bias", bias)
        inputs = (parts[0], table, bias_name, parts[1], scale, "", parts[2])
        context = self.fused("QAttention", *inputs, num_heads=self.config.num_attention_heads)
        attended = self.linear(context, f"{name}.attention.output.dense")
        hidden = self.add_and_normalise(attended, hidden, f"{name}.attention.output")
        inner = self.fused("Gelu", self.linear(hidden, f"{name}.intermediate.dense"))
        output = self.linear_by_token(inner, f"{name}.output.dense")
        return self.add_and_normalise(output, hidden, f"{name}.output")

    def add_and_normalise(self, hidden: str, skip: str, name: str) -> str:
        # Spelled out, this takes a quarter of the time of the runtime's layer normalisation.
        standard = self.node("MeanVarianceNormalization", self.node("Add", hidden, skip), axes=[2])
        scaled = self.node("Mul", standard, self.constant(f"{name}.LayerNorm.weight"))
        return self.node("Add", scaled, self.constant(f"{name}.LayerNorm.bias"))


def split_attention(stored: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The query, key and value weights, which the graph holds as one matrix."""
    return {
        f"{name}.{part}.{kind}": values
        for name, _, kind in (key.rpartition(".") for key in stored)
        if name.endswith(".self") and kind in ("weight", "bias")
        for part, values in zip(_QKV, np.split(stored[f"{name}.{kind}"], 3), strict=True)
    }
