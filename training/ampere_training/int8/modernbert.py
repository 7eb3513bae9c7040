"""The int8 graph of a ModernBERT encoder."""

from __future__ import annotations

import numpy as np
from onnx import TensorProto, helper

from ampere_training.int8.graph import Graph

_OUT_OF_REACH = -1e4


class ModernBertGraph(Graph):
    def encoder(self) -> str:
        words = self.words("encoder.embeddings.tok_embeddings.weight")
        hidden = self.normalise(self.node("Add", words, self.marks()), "encoder.embeddings.norm")
        positions = self.positions()
        kinds = self.config.layer_types
        rotations = {kind: self.rotation(positions, kind) for kind in sorted(set(kinds))}
        reach = self.local_reach(positions)
        for index, kind in enumerate(kinds):
            name = f"encoder.layers.{index}"
            normal = self.normalise(hidden, f"{name}.attn_norm") if index else hidden
            bias = reach if kind == "sliding_attention" else ""
            hidden = self.node("Add", hidden, self.attention(normal, name, rotations[kind], bias))
            hidden = self.node("Add", hidden, self.feed_forward(hidden, name))
        return self.normalise(hidden, "encoder.final_norm")

    def positions(self) -> str:
        """A column of the tokens' positions."""
        count = self.node("Squeeze", self.node("Shape", "ids", start=1))
        zero, one = self.constant("zero", np.array([0])), self.constant("one", np.array([1]))
        row = self.node("Range", self.node("Squeeze", zero), count, self.node("Squeeze", one))
        return self.node("Unsqueeze", self.node("Cast", row, to=TensorProto.FLOAT), one)

    def rotation(self, positions: str, kind: str) -> tuple[str, str, str]:
        """The first position, the cosines and the sines, as rotary embeddings take them."""
        width = self.config.hidden_size // self.config.num_attention_heads
        rates = self.config.rope_parameters[kind]["rope_theta"] ** -(np.arange(0, width, 2) / width)
        angles = self.node("Mul", positions, self.constant(f"{kind}.rates", rates.astype("f4")))
        return "zero", self.node("Cos", angles), self.node("Sin", angles)

    def local_reach(self, positions: str) -> str:
        """What local layers add to their attention scores, shaped (1, 1, tokens, tokens)."""
        distance = self.node("Abs", self.node("Sub", positions, self.node("Transpose", positions)))
        limit = self.constant("reach", np.full(1, self.config.local_attention // 2, np.float32))
        far = self.node("Cast", self.node("Greater", distance, limit), to=TensorProto.FLOAT)
        penalty = np.full((1, 1, 1, 1), _OUT_OF_REACH, np.float32)
        return self.node("Mul", far, self.constant("out_of_reach", penalty))

    def attention(self, hidden: str, name: str, rotation: tuple[str, str, str], bias: str) -> str:
        *unturned, value = self.split(self.linear_by_token(hidden, f"{name}.attn.Wqkv"), 3)
        turned = [self.fused("RotaryEmbedding", part, *rotation) for part in unturned]
        heads = self.config.num_attention_heads
        context = self.fused("MultiHeadAttention", *turned, value, "", "", bias, num_heads=heads)
        return self.linear_by_token(context, f"{name}.attn.Wo")

    def feed_forward(self, hidden: str, name: str) -> str:
        normal = self.normalise(hidden, f"{name}.mlp_norm")
        inner, gate = self.split(self.linear_by_token(normal, f"{name}.mlp.Wi"), 2)
        gated = self.node("Mul", self.fused("Gelu", inner), gate)
        return self.linear_by_token(gated, f"{name}.mlp.Wo")

    def split(self, hidden: str, parts: int) -> list[str]:
        outputs = [f"{hidden}.{part}" for part in range(parts)]
        self.nodes.append(helper.make_node("Split", [hidden], outputs, axis=2))
        return outputs

    def normalise(self, hidden: str, name: str) -> str:
        kept = [key for key in (f"{name}.weight", f"{name}.bias") if key in self.weights]
        weights = [self.constant(key) for key in kept]
        return self.node("LayerNormalization", hidden, *weights, epsilon=self.config.norm_eps)
