import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from ampere import Proposition, Review, Tagger
from ampere.tagging.decoding import Decoder
from ampere.tagging.encoding import Encoder
from ampere.tagging.folder import BUNDLED
from ampere.tagging.onnx_network import GRAPH_FILE, OnnxNetwork
from ampere.tagging.torch_network import TokenClassifier
from ampere.tagging.words import split_words
from ampere_training import layouts
from ampere_training.calibration import calibrate
from ampere_training.corpus import load_labelled
from ampere_training.distil import choose_reviews
from ampere_training.examples import gold_example
from ampere_training.int8.export import export_int8, load_int8
from ampere_training.shrink import _prune


@pytest.mark.parametrize("family", ["bert", "roberta", "modernbert"])
def test_int8_stays_close_to_float_and_converts_back(make_encoder, first_text, tmp_path, family):
    model = TokenClassifier(AutoModel.from_pretrained(make_encoder(family))).eval()
    for name, parameter in model.named_parameters():
        if "norm" not in name.lower():
            torch.nn.init.normal_(parameter, std=0.15)
    encoder = Encoder(Tokenizer.from_file(str(BUNDLED / "tokenizer.json")), 192, 8)
    windows = encoder.windows(split_words(first_text))[:1]
    export_int8(model, tmp_path, windows)
    (exact,) = model.window_logits(windows)
    for network in (OnnxNetwork(tmp_path / GRAPH_FILE), load_int8(tmp_path).window_logits):
        (logits,) = network(windows)
        assert np.abs(logits - exact).mean() < 0.03 * exact.std()


def test_pruning_duplicate_neurons_loses_almost_nothing():
    torch.manual_seed(0)
    block = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.GELU(), torch.nn.Linear(8, 4))
    inputs = 3 * torch.randn(500, 8)
    with torch.no_grad():
        block[0].weight[7], block[0].bias[7] = block[0].weight[0], block[0].bias[0]
        before = block(inputs)
        _prune(block[0], block[2], block[:2](inputs), width=7)
        assert block[0].weight.shape == (7, 8)
        assert (block(inputs) - before).abs().mean() < 0.01 * before.std()


@pytest.mark.parametrize(
    "change", [layouts.one_line, layouts.tokenised, lambda example: layouts.wrapped(example, 12)]
)
def test_other_layouts_keep_the_propositions(change):
    text = "(It isn't new),\nbut please add code."
    spans = [(0, 15, "evaluation"), (16, len(text), "request")]
    example = gold_example(Review(text, propositions=[Proposition(*span) for span in spans]))
    changed = change(example)
    decoded = Decoder().decode(text, changed.words, changed.targets)
    assert [(p.start, p.end, p.type) for p in decoded] == spans
    assert list(changed.words.gaps) != list(example.words.gaps)


def test_masking_replaces_links_mathematics_and_long_references():
    parts = {
        "Define $x_i$, as Poe et al. (2020) do": "request",
        "(https://example.org/a).": "reference",
        "[1] An invented title that runs to several words. 2020.": "reference",
        "Thanks.": "non-arg",
    }
    text = " ".join(parts)
    spans = [Proposition(text.index(p), text.index(p) + len(p), kind) for p, kind in parts.items()]
    changed = layouts.masked(gold_example(Review(text, propositions=spans)))
    decoded = Decoder().decode(layouts._text_of(changed), changed.words, changed.targets)
    assert [(p.text, p.type) for p in decoded] == [
        ("Define <VAR>, as Poe et al. (2020) do", "request"),
        ("(<URL>).", "reference"),
        ("[1] <CIT>", "reference"),
        ("Thanks.", "non-arg"),
    ]


def test_the_unlabelled_sample_grows_and_spares_the_development_split():
    reviews = [Review(f"Review {number}.") for number in range(30)]
    few, all_but_two = (choose_reviews(reviews, limit, reviews[:2], 0) for limit in (5, None))
    assert few == all_but_two[:5]
    assert sorted(r.text for r in all_but_two) == sorted(r.text for r in reviews[2:])


def test_calibrated_confidence_matches_the_share_that_is_right(public_data):
    reviews = load_labelled(public_data / "ampere" / "train.tokenised.jsonl")[:15]
    backend = Tagger.load()._backend
    backend.decoder = calibrate(backend, reviews)
    confidence, right = [], []
    for review in reviews:
        gold = {(p.start, p.end, p.type) for p in review.propositions}
        for p in backend.tag(review.text):
            confidence.append(p.confidence)
            right.append((p.start, p.end, p.type) in gold)
    assert np.mean(confidence) == pytest.approx(np.mean(right), abs=0.005)
    assert np.corrcoef(confidence, right)[0, 1] > 0.3
