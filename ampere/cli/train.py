"""`ampere train`."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ampere.errors import AmpereError, MissingExtraError
from ampere.records import Review

logger = logging.getLogger(__name__)

_POSITIVE = click.IntRange(min=1)
_FOR_EVERY_SYSTEM = {"data", "output", "system", "dev", "dev_share", "seed", "tune"}


@click.command(short_help="Train a tagger on labelled reviews.")
@click.argument("data")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--system", default="transformer", help="transformer, crf-joint or another baseline.")
@click.option("--dev", help="Labelled development reviews, in place of --dev-share.")
@click.option("--dev-share", default=0.1, type=click.FloatRange(0, 0.9), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(min=0), show_default=True)
@click.option("--tune", is_flag=True, help="Tune a baseline by 5-fold cross-validation.")
@click.option("--encoder", help="A Hub encoder or its folder.  [default: MiniLM-L6]")
@click.option("--from", "start_from", help="Go on from this tagger; 'bundled' is the shipped one.")
@click.option("--layers", type=_POSITIVE, help="Keep only this many layers.")
@click.option("--ffn-width", type=_POSITIVE, help="Prune the feed-forward blocks to this width.")
@click.option("--epochs", type=click.IntRange(min=0), help="[default: 4]")
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 1, min_open=True),
    help="About 5e-5 suits a base-size encoder.  [default: 1.5e-4]",
)
@click.option("--layer-decay", type=click.FloatRange(0, 1), help="Rate per layer down.")
@click.option("--frozen-layers", type=click.IntRange(min=0), help="Lowest layers left as they are.")
@click.option("--dropout", type=click.FloatRange(0, 0.9), help="[default: 0.1]")
@click.option("--batch-size", type=_POSITIVE, help="Windows a step.  [default: 4]")
@click.option("--window", type=_POSITIVE, help="Tokens a window.  [default: 192]")
@click.option(
    "--teacher",
    "teachers",
    multiple=True,
    help="A tagger whose soft labels for --unlabelled are learned too; may be repeated.",
)
@click.option("--unlabelled", multiple=True, help="Reviews for the teacher; may be repeated.")
@click.option("--max-unlabelled", type=_POSITIVE, help="Take a random sample of this many.")
@click.option("--int8", is_flag=True, help="Save for ONNX Runtime, to tag without torch.")
@click.option("--device", default="cpu", show_default=True, help="Such as cuda or mps.")
@click.option("--keep-checkpoints", is_flag=True, help="Keep them after the run has finished.")
def command(
    data: str,
    output: Path,
    system: str,
    dev: str | None,
    dev_share: float,
    seed: int,
    tune: bool,
    **transformer_options: Any,
) -> None:
    """Train a tagger on DATA: a labelled file, or a Hub data set such as launch/ampere.

    After an interruption, the same command goes on from its last checkpoint.
    """
    from ampere_training.corpus import development_split, load_labelled
    from ampere_training.systems import SYSTEMS, train_system

    _check_options(system, tuple(SYSTEMS), tune)
    _check_output(output)
    reviews = load_labelled(data)
    train, held_out = (
        (reviews, load_labelled(dev)) if dev else development_split(reviews, dev_share, seed)
    )
    logger.info("Training on %d reviews, with %d for development.", len(train), len(held_out))
    if system == "transformer":
        _train_transformer(train, held_out, output, seed=seed, **transformer_options)
    else:
        train_system(system, train, held_out, output, seed=seed, tune=tune)
    logger.info("Saved %s. Use it with: ampere tag --model %s", output, output)


def _check_options(system: str, baselines: tuple[str, ...], tune: bool) -> None:
    context = click.get_current_context()
    given = {
        parameter.name: parameter.opts[-1]
        for parameter in context.command.params
        if context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    }
    if system != "transformer":
        if system not in baselines:
            raise click.UsageError(f"--system is one of: transformer, {', '.join(baselines)}.")
        if flags := [flag for name, flag in given.items() if name not in _FOR_EVERY_SYSTEM]:
            raise click.UsageError(f"{', '.join(flags)}: only for --system transformer.")
    elif tune:
        raise click.UsageError("--tune is for the baselines. Give --system, or leave it out.")
    if {"encoder", "start_from"} <= given.keys():
        raise click.UsageError("Give --encoder or --from, not both.")
    if ("teachers" in given) != ("unlabelled" in given):
        raise click.UsageError("--teacher and --unlabelled go together.")


def _check_output(output: Path) -> None:
    if output.is_dir() and any(
        not p.name.startswith(("checkpoint", ".")) for p in output.iterdir()
    ):
        raise AmpereError(f"{output} already holds files. Remove it, or give -o a new folder.")


def _train_transformer(
    train: list[Review],
    dev: list[Review],
    output: Path,
    teachers: tuple[str, ...],
    unlabelled: tuple[str, ...],
    max_unlabelled: int | None,
    device: str,
    keep_checkpoints: bool,
    **settings: Any,
) -> None:
    from ampere.readers import read_reviews
    from ampere.tagging.folder import find_folder, read_manifest
    from ampere.tagging.tagger import Tagger
    from ampere_training.distil import choose_reviews
    from ampere_training.recipe import Recipe

    try:
        from ampere_training.transformer import train_transformer
    except ModuleNotFoundError as error:
        raise MissingExtraError("Training a transformer", "train") from error

    recipe = Recipe(**{name: value for name, value in settings.items() if value is not None})
    taggers, lessons = [], []
    for teacher in teachers:
        in_torch = read_manifest(find_folder(teacher)).kind == "torch"
        taggers.append(Tagger.load(teacher, device=device if in_torch else "cpu"))
    if teachers:
        corpus = read_reviews(list(unlabelled), propositions=False)
        lessons = choose_reviews(corpus, max_unlabelled, dev, recipe.seed)
    train_transformer(
        recipe,
        train,
        dev,
        output,
        teachers=taggers,
        unlabelled=lessons,
        device=device,
        keep_checkpoints=keep_checkpoints,
    )
