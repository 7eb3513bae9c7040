"""The model card that is saved with a transformer tagger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict

from ampere.records import TYPES, Review
from ampere.tagging.decoding import Decoder
from ampere_training.recipe import Recipe


def transformer_card(
    name: str,
    recipe: Recipe,
    train: Sequence[Review],
    dev: Sequence[Review],
    taught: tuple[Sequence[str], int] | None,
    figures: dict[str, float],
    decoder: Decoder,
) -> str:
    """`taught` is the teachers' names and the number of reviews that they labelled."""
    propositions = sum(len(review.propositions or []) for review in train)
    data = f"{len(train):,} labelled reviews ({propositions:,} propositions)"
    if taught:
        teachers = " or ".join(f"`{teacher}`" for teacher in taught[0])
        data += f", and {taught[1]:,} reviews model-labelled by {teachers}"
    results = "It was not measured: there was no development split."
    if figures:
        results = (
            f"On {len(dev)} development reviews that it did not learn from, segmentation F1 is "
            f"{figures['segmentation_f1']:.1f} and joint F1 {figures['joint_f1']:.1f}."
        )
    confidence = "calibrated on them" if decoder.calibration else "not calibrated: too few labels"
    unused = "encoder" if recipe.start_from else "start_from"
    rows = [f"| {key} | {value} |" for key, value in asdict(recipe).items() if key != unused]
    settings = "\n".join(rows)
    return f"""# {name}

Cuts a peer review into propositions of six types: {", ".join(TYPES)}.
Load it with `ampere.Tagger.load(FOLDER)` or `ampere tag --model FOLDER`.

## Training

It learned from {data}.
The licences of that data and of the starting model apply to it.

| setting | value |
|---|---|
{settings}

## Results

{results}
Its confidence is {confidence}.

## Limits

Expect lower accuracy on languages, fields and review forms that the training data lacks.
"""
