"""Making an encoder shallower and narrower before it is trained."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ampere.errors import AmpereError
from ampere.tagging.encoding import Window
from ampere.tagging.torch_network import TokenClassifier
from ampere_training.int8.bert import BERT_FAMILIES
from ampere_training.probing import linear_inputs

_RIDGE = 1e-3
_PRUNING_ROUNDS = 8


def shrink(
    model: TokenClassifier, layers: int | None, ffn_width: int | None, sample: Sequence[Window]
) -> None:
    config = model.encoder.config
    if config.model_type not in BERT_FAMILIES:
        raise AmpereError(f"--layers and --ffn-width need one of: {', '.join(BERT_FAMILIES)}.")
    layers, ffn_width = layers or config.num_hidden_layers, ffn_width or config.intermediate_size
    if layers > config.num_hidden_layers or ffn_width > config.intermediate_size:
        raise AmpereError(
            f"The encoder has {config.num_hidden_layers} layers of width "
            f"{config.intermediate_size}. Give --layers and --ffn-width no greater than that."
        )
    stack = model.encoder.encoder.layer
    del stack[layers:]
    if ffn_width < config.intermediate_size:
        inputs = linear_inputs(model, sample, suffix="output.dense")
        for index, layer in enumerate(stack):
            activations = inputs[f"encoder.encoder.layer.{index}.output.dense"]
            _prune(layer.intermediate.dense, layer.output.dense, activations, ffn_width)
    config.num_hidden_layers, config.intermediate_size = layers, ffn_width


@torch.no_grad()
def _prune(up: nn.Linear, down: nn.Linear, activations: Tensor, width: int) -> None:
    """Drop the neurons that the others can best stand in for, and refit those by least squares.

    This is the structured form of Hassibi and Stork's Optimal Brain Surgeon.
    """
    mean = activations.mean(0)
    covariance = torch.cov(activations.T).double()
    covariance += _RIDGE * covariance.diagonal().mean() * torch.eye(len(mean))
    original = down.weight.double()
    kept, weight, inverse = torch.arange(len(mean)), original, covariance.inverse()
    for size in torch.linspace(len(mean), width, _PRUNING_ROUNDS + 1)[1:].round().int():
        loss_if_dropped = weight.square().sum(0) / inverse.diagonal()
        kept = kept[loss_if_dropped.topk(int(size)).indices.sort().values]
        inverse = covariance[kept][:, kept].inverse()
        weight = original @ covariance[:, kept] @ inverse
    down.bias += down.weight @ mean - weight.float() @ mean[kept]
    down.weight = nn.Parameter(weight.float())
    up.weight, up.bias = nn.Parameter(up.weight[kept]), nn.Parameter(up.bias[kept])
    up.out_features = down.in_features = width
