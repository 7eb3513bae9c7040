"""From a PyTorch tagger to an int8 ONNX graph, and back."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from transformers import AutoConfig, AutoModel

from ampere.errors import AmpereError
from ampere.tagging.encoding import Window
from ampere.tagging.onnx_network import GRAPH_FILE
from ampere.tagging.torch_network import TokenClassifier
from ampere_training.int8.bert import BERT_FAMILIES, BertGraph, split_attention
from ampere_training.int8.graph import Graph, stored_weights
from ampere_training.int8.modernbert import ModernBertGraph
from ampere_training.probing import linear_inputs


def graph_class(model: TokenClassifier) -> type[Graph]:
    config = model.encoder.config
    if config.model_type in BERT_FAMILIES and config.hidden_act == "gelu":
        return BertGraph
    if (
        config.model_type == "modernbert"
        and config.hidden_activation == "gelu"
        and all(rope["rope_type"] == "default" for rope in config.rope_parameters.values())
    ):
        return ModernBertGraph
    raise AmpereError(
        f"Int8 export handles the standard {', '.join(BERT_FAMILIES)} and modernbert encoders, "
        f"not this {config.model_type}. "
        "Leave out --int8, or distil this model into one of those with --teacher."
    )


def export_int8(model: TokenClassifier, folder: Path, sample: Sequence[Window]) -> None:
    """`sample` shows which activations run large, so that the weights can share the load."""
    config = model.encoder.config
    peaks = {name: x.abs().amax(0).numpy() for name, x in linear_inputs(model, sample).items()}
    weights = {name: values.cpu().numpy() for name, values in model.state_dict().items()}
    onnx.save(graph_class(model)(weights, peaks, config).model(), folder / GRAPH_FILE)
    config.save_pretrained(folder)


def load_int8(folder: Path) -> TokenClassifier:
    """A trainable copy of an int8 model."""
    config = AutoConfig.from_pretrained(folder, local_files_only=True)
    model = TokenClassifier(AutoModel.from_config(config))
    stored = stored_weights(onnx.load(folder / GRAPH_FILE, load_external_data=False))
    stored |= split_attention(stored)
    model.load_state_dict({name: torch.tensor(stored[name]) for name in model.state_dict()})
    return model.eval()
