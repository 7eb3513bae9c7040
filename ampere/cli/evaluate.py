"""`ampere evaluate`."""

from __future__ import annotations

import json
from pathlib import Path

import click
from click.core import ParameterSource

# The options that each of the command's three jobs takes, beside DATA, --split and --json.
_OPTIONS_OF = {
    "--against": {"against"},
    "--paper-tables": {"paper_tables", "models", "device", "seed", "train", "runs", "tune"},
    "measuring taggers": {"models", "device", "seed", "bootstrap", "layouts", "as_ensemble"},
}


@click.command(short_help="Measure taggers on labelled reviews.")
@click.argument("data")
@click.option("--model", "models", multiple=True, help="A tagger; repeat it to compare several.")
@click.option("--ensemble", "as_ensemble", is_flag=True, help="Measure the models as one tagger.")
@click.option("--split", default="test", show_default=True, help="Of a folder or a Hub data set.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--bootstrap",
    default=1000,
    type=click.IntRange(0, 100_000),
    show_default=True,
    help="Resamples of the reviews, for 95% intervals.",
)
@click.option("--layouts", is_flag=True, help="Also rewrapped, and without line breaks.")
@click.option("--seed", default=0, type=click.IntRange(min=0), show_default=True)
@click.option("--device", default="cpu", show_default=True, help="For PyTorch transformers.")
@click.option("--against", metavar="FILE", help="Agreement with a second labelling of DATA.")
@click.option("--paper-tables", is_flag=True, help="Tables 4 and 5 of the argument-mining paper.")
@click.option("--train", metavar="DATA", help="Training reviews for --paper-tables.")
@click.option(
    "--runs",
    default="runs",
    type=click.Path(file_okay=False, path_type=Path),
    show_default=True,
    help="Where --paper-tables keeps its models.",
)
@click.option("--tune", is_flag=True, help="Tune those models by 5-fold cross-validation.")
def command(
    data: str,
    models: tuple[str, ...],
    as_ensemble: bool,
    split: str,
    as_json: bool,
    bootstrap: int,
    layouts: bool,
    seed: int,
    device: str,
    against: str | None,
    paper_tables: bool,
    train: str | None,
    runs: Path,
    tune: bool,
) -> None:
    """Measure taggers on DATA: a labelled file, or a Hub data set such as launch/ampere.

    With no --model, it measures the bundled one.
    """
    from ampere.tagging.tagger import Tagger
    from ampere_training import markdown
    from ampere_training.corpus import load_labelled

    _check_options("--against" if against else "--paper-tables" if paper_tables else None)
    if paper_tables and train is None:
        raise click.UsageError("--paper-tables needs --train, the reviews to train on.")
    if as_ensemble and len(set(models)) < 2:
        raise click.UsageError("--ensemble needs two models or more. Repeat --model.")
    reviews = load_labelled(data, split)
    taggers = {name: Tagger.load(name, device=device) for name in models}
    if against:
        from ampere_training.agreement import agreement

        result = agreement(reviews, load_labelled(against, split))
        as_markdown = markdown.agreement_markdown
    elif train is not None:
        from ampere_training.paper_tables import paper_tables as run_tables

        result = run_tables(load_labelled(train), reviews, runs, taggers, seed=seed, tune=tune)
        as_markdown = markdown.paper_markdown
    else:
        from ampere_training.comparison import compare
        from ampere_training.ensemble import ensemble

        if as_ensemble:
            taggers = {"ensemble": ensemble(list(taggers.values()))}
        taggers = taggers or {"bundled": Tagger.load(device=device)}
        result = compare(taggers, reviews, bootstrap=bootstrap, seed=seed, layouts=layouts)
        as_markdown = markdown.comparison_markdown
    click.echo(json.dumps(result, indent=2) if as_json else as_markdown(result))


def _check_options(mode: str | None) -> None:
    context, job = click.get_current_context(), mode or "measuring taggers"
    allowed = _OPTIONS_OF[job] | {"data", "split", "as_json"}
    unused = [
        parameter.opts[0]
        for parameter in context.command.params
        if parameter.name not in allowed
        and context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    ]
    if unused:
        remedy = "Leave that out" + ("." if mode else ", or add --paper-tables.")
        raise click.UsageError(f"{', '.join(unused)}: of no use for {job}. {remedy}")
