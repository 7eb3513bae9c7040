"""Training a transformer tagger, from a recipe to a finished model folder."""

from __future__ import annotations

import hashlib
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ampere.errors import AmpereError
from ampere.records import Review
from ampere.tagging.decoding import Decoder
from ampere.tagging.encoding import Encoder, Window
from ampere.tagging.folder import find_folder, read_manifest, write_manifest
from ampere.tagging.neural import TOKENIZER_FILE, NeuralBackend
from ampere.tagging.onnx_network import GRAPH_FILE, OnnxNetwork
from ampere.tagging.tagger import Tagger
from ampere.tagging.torch_network import TokenClassifier, find_device
from ampere_training.calibration import calibrate
from ampere_training.card import transformer_card
from ampere_training.distil import teacher_examples
from ampere_training.examples import Example, Item, gold_example, make_batches
from ampere_training.int8.export import export_int8, graph_class, load_int8
from ampere_training.layouts import vary_layout
from ampere_training.loop import Checkpoint, encoder_layers, fit
from ampere_training.metrics import measure, predict
from ampere_training.recipe import Recipe
from ampere_training.shrink import shrink

CHECKPOINTS = "checkpoints"
_PRUNING_WINDOWS, _QUANTISING_WINDOWS = 96, 16

logger = logging.getLogger("ampere.training")


def train_transformer(
    recipe: Recipe,
    train: Sequence[Review],
    dev: Sequence[Review],
    folder: Path,
    *,
    teachers: Sequence[Tagger] = (),
    unlabelled: Sequence[Review] = (),
    device: str = "cpu",
    keep_checkpoints: bool = False,
) -> None:
    target_device = find_device(device)
    torch.manual_seed(recipe.seed)
    model, encoder = _starting_point(recipe)
    train, dev = ([r for r in part if r.propositions] for part in (train, dev))
    examples = [gold_example(review) for review in train]
    if teachers:
        examples += teacher_examples(teachers, unlabelled, folder / CHECKPOINTS / "labels")
    if not examples:
        raise AmpereError("No training review has propositions. Give labelled reviews.")
    sample = _sample_windows(examples, encoder, recipe.seed)
    if recipe.layers or recipe.ffn_width:
        shrink(model, recipe.layers, recipe.ffn_width, sample)
    backend = NeuralBackend(encoder, model.window_logits, Decoder())

    def batches_of_epoch(epoch: int) -> list[list[Item]]:
        rng = np.random.default_rng([recipe.seed, epoch])
        varied = [vary_layout(e, rng) for e in examples] if teachers else examples
        return make_batches(varied, encoder, recipe.batch_size, rng)

    def report(moment: str) -> dict[str, float]:
        if not dev:
            return {}
        tagger = Tagger(backend, moment, None, device)
        figures = measure(dev, predict(tagger, dev, gold_segments=False))
        message = "%s: segmentation F1 %.1f, joint F1 %.1f on the development split"
        logger.info(message, moment, figures["segmentation_f1"], figures["joint_f1"])
        return figures

    checkpoint = Checkpoint(folder / CHECKPOINTS / "state.pt", _identity(recipe, examples))
    model.to(target_device)
    fit(model, batches_of_epoch, recipe, checkpoint, lambda epoch: report(f"Epoch {epoch + 1}"))

    folder.mkdir(parents=True, exist_ok=True)
    encoder.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    if recipe.int8:
        export_int8(model, folder, sample[:_QUANTISING_WINDOWS])
        backend.network = OnnxNetwork(folder / GRAPH_FILE)
    else:
        model.save(folder)
    backend.decoder = calibrate(backend, dev)
    name = folder.resolve().name
    taught = ([teacher.name for teacher in teachers], len(unlabelled)) if teachers else None
    card = transformer_card(name, recipe, train, dev, taught, report("Saved"), backend.decoder)
    write_manifest(folder, "onnx" if recipe.int8 else "torch", name, backend.settings(), card)
    if not keep_checkpoints:
        shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)


def _starting_point(recipe: Recipe) -> tuple[TokenClassifier, Encoder]:
    if recipe.start_from is None:
        model, tokenizer = _pretrained(recipe.encoder)
    else:
        folder = find_folder(recipe.start_from)
        kind = read_manifest(folder).kind
        if kind not in ("onnx", "torch"):
            raise AmpereError(f"{folder} is a {kind} model. Give --from a transformer tagger.")
        model = load_int8(folder) if kind == "onnx" else TokenClassifier.load(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Dropout) and module.p and not name.endswith("self.dropout"):
            module.p = recipe.dropout
    longest = model.encoder.config.max_position_embeddings - 2
    if not 4 * recipe.margin + 8 <= recipe.window <= longest:
        raise AmpereError(f"Give a --window from {4 * recipe.margin + 8} to {longest} tokens.")
    if recipe.frozen_layers > len(encoder_layers(model)):
        raise AmpereError(f"Give --frozen-layers of at most {len(encoder_layers(model))}.")
    if recipe.int8:
        graph_class(model)  # refuse before training, not after
    return model, Encoder(tokenizer, recipe.window, recipe.margin)


def _pretrained(name: str) -> tuple[TokenClassifier, Tokenizer]:
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        # Dropout inside attention rules out the fused kernel, which is much faster on a CPU.
        config.attention_probs_dropout_prob = 0.0
        encoder = AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False, weights_only=True, dtype=torch.float32
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, AttributeError) as error:
        raise AmpereError(
            f"The encoder '{name}' cannot be loaded ({str(error).splitlines()[0]}). "
            "Give --encoder the Hub name or the folder of an encoder with a fast tokenizer."
        ) from error
    return TokenClassifier(encoder), tokenizer


def _sample_windows(examples: Sequence[Example], encoder: Encoder, seed: int) -> list[Window]:
    chosen = np.random.default_rng(seed).permutation(len(examples))[:_PRUNING_WINDOWS]
    reviews = [encoder.windows(examples[index].words) for index in chosen]
    return [windows[turn % len(windows)] for turn, windows in enumerate(reviews) if windows]


def _identity(recipe: Recipe, examples: Sequence[Example]) -> str:
    """What a checkpoint must agree on. The same weights can be saved with or without int8."""
    digest = hashlib.sha256(repr(asdict(recipe) | {"int8": None}).encode())
    for example in examples:
        digest.update(example.words.codes.tobytes() + example.targets.tobytes())
    return digest.hexdigest()
