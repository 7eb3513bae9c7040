import json

import pytest

from ampere import AmpereError, Tagger
from ampere_training import loop
from ampere_training.corpus import load_labelled
from ampere_training.metrics import evaluate


@pytest.fixture
def train(cli, labelled, tmp_path):
    def run(name, *options, code=0):
        result = cli("train", labelled, "-o", tmp_path / name, *options)
        assert result.exit_code == code, result.stderr
        return tmp_path / name if code == 0 else result.stderr

    return run


def test_training_learns_and_saves_a_whole_folder(train, tiny_bert, labelled):
    options = ("--encoder", tiny_bert, "--dev-share", 0, "--learning-rate", 0.01, "--dropout", 0)
    before = Tagger.load(train("before", *options, "--epochs", 0))
    folder = train("after", *options, "--epochs", 40)
    reviews = load_labelled(labelled)
    assert evaluate(before, reviews)["joint_f1"] < 10
    assert evaluate(Tagger.load(folder), reviews)["joint_f1"] > 60
    files = {"README.md", "ampere.json", "config.json", "model.safetensors", "tokenizer.json"}
    assert {path.name for path in folder.iterdir()} == files
    assert json.loads((folder / "ampere.json").read_text())["format_version"] == 1
    assert "12 labelled reviews" in (folder / "README.md").read_text()


def test_an_interrupted_run_ends_with_the_same_weights(train, tiny_bert, monkeypatch):
    options = ("--encoder", tiny_bert, "--epochs", 2)
    steps, batch_loss, interrupt_at = [], loop.batch_loss, None

    def counted(*arguments):
        if len(steps) == interrupt_at:
            raise KeyboardInterrupt
        steps.append(None)
        return batch_loss(*arguments)

    monkeypatch.setattr(loop, "batch_loss", counted)
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    unbroken = train("unbroken", *options)
    total, interrupt_at = len(steps), len(steps) - 2
    steps.clear()
    train("broken", *options, code=1)
    assert "other settings" in train("broken", *options, "--seed", 1, code=2)
    interrupt_at = None
    resumed = train("broken", *options)
    assert len(steps) == total
    weights = [(folder / "model.safetensors").read_bytes() for folder in (unbroken, resumed)]
    assert weights[0] == weights[1]


def test_the_bundled_model_can_be_trained_further(train, labelled):
    copy = Tagger.load(train("copy", "--from", "bundled", "--epochs", 0))
    assert evaluate(copy, load_labelled(labelled))["joint_f1"] > 93
    with pytest.raises(AmpereError, match="cannot be used"):
        Tagger.load(copy._source, device="cuda:99")


def test_a_pruned_student_is_distilled_to_int8(train, tiny_bert, sample, first_text):
    folder = train(
        "student",
        *("--encoder", tiny_bert, "--layers", 1, "--ffn-width", 16, "--epochs", 1, "--int8"),
        *("--teacher", "bundled", "--unlabelled", sample / "reviews.csv", "--max-unlabelled", 5),
    )
    config = json.loads((folder / "config.json").read_text())
    assert (config["num_hidden_layers"], config["intermediate_size"]) == (1, 16)
    assert "5 reviews model-labelled" in (folder / "README.md").read_text()
    assert Tagger.load(folder).tag(first_text)[-1].end == len(first_text.rstrip())


def test_another_family_trains_but_does_not_export(train, make_encoder, first_text):
    options = ("--encoder", make_encoder("electra"), "--epochs", 1)
    assert "Leave out --int8" in train("refused", *options, "--int8", code=2)
    assert Tagger.load(train("model", *options)).tag(first_text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--system", "magic"), "is one of"),
        (("--system", "crf", "--epochs", 3), "only for --system transformer"),
        (("--teacher", "bundled"), "go together"),
        (("--from", "bundled", "--encoder", "other"), "not both"),
        (("--from", "bundled", "--window", 9000), "Give a --window"),
    ],
)
def test_options_that_cannot_work_are_refused(train, options, message):
    assert message in train("model", *options, code=2)


def test_a_folder_in_use_is_not_overwritten(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "notes.txt").touch()
    assert "already holds files" in train("model", code=2)
