import json

import numpy as np
import pytest

from ampere import Review, Tagger
from ampere.tagging.words import split_words
from ampere_training.distil import teacher_examples
from ampere_training.ensemble import ensemble


@pytest.fixture
def untrained(cli, labelled, tiny_bert, tmp_path):
    folder = tmp_path / "untrained"
    assert (
        cli("train", labelled, "-o", folder, "--encoder", tiny_bert, "--epochs", 0).exit_code == 0
    )
    return folder


def probabilities(tagger, text):
    return tagger._backend.probabilities(split_words(text))


def test_each_teacher_labels_its_share(untrained, tmp_path):
    first, second = Tagger.load(), Tagger.load(untrained)
    reviews = [Review(f"Please explain Table {number}. It is unclear.") for number in range(4)]
    examples = teacher_examples([first, second], reviews, tmp_path / "labels")
    for review, example, teacher in zip(
        reviews, examples, [first, first, second, second], strict=True
    ):
        np.testing.assert_allclose(example.targets[1:], probabilities(teacher, review.text)[1:])


def test_an_ensemble_gives_its_members_mean(untrained, first_text):
    members = [Tagger.load(), Tagger.load(untrained)]
    one, other = (probabilities(member, first_text) for member in members)
    np.testing.assert_allclose(probabilities(ensemble(members), first_text), (one + other) / 2)


def test_evaluate_measures_an_ensemble(cli, labelled, untrained):
    models = ("--model", untrained, "--model", "bundled")
    apart, together = (
        json.loads(cli("evaluate", labelled, *models, "--json", *flag).stdout)["models"]
        for flag in ((), ("--ensemble",))
    )
    assert list(together) == ["ensemble"]
    # The untrained model's flat probabilities leave the other's choices, with less confidence.
    assert apart[str(untrained)]["joint_f1"] < 90 < together["ensemble"]["joint_f1"]
    assert together["ensemble"]["calibration_error"] > apart["bundled"]["calibration_error"]


def test_an_ensemble_needs_two_transformers(cli, labelled, tmp_path):
    options = ("evaluate", labelled, "--ensemble", "--model", "bundled")
    assert "Repeat --model" in cli(*options).stderr
    cli("train", labelled, "-o", tmp_path / "rules", "--system", "fullsent")
    refused = cli(*options, "--model", tmp_path / "rules")
    assert refused.exit_code == 2
    assert "only transformer taggers" in refused.stderr
