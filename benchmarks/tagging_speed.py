"""Whole-process `ampere tag` beside BERT-base's bare forward pass, on the same reviews.

python benchmarks/tagging_speed.py $AMPERE_DATA/venues/iclr2024.jsonl.gz --model runs/copy
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from processes import run_ampere, write_reviews

from ampere import read_reviews

PEER = "google-bert/bert-base-uncased"
WINDOW, BATCH, TURNS = 128, 16, 5


def peer_turns(texts: Sequence[str]) -> Iterator[tuple[float, int]]:
    """Seconds and tokens for each part of the text.

    This is the peer at its best: no loading, tokenising, overlap, padding or decoding is counted.
    """
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER, model_max_length=10**9)
    model = AutoModelForTokenClassification.from_pretrained(PEER, num_labels=12).eval()
    reviews = tokenizer(list(texts), add_special_tokens=False)["input_ids"]
    tokens = torch.tensor([token for review in reviews for token in review])
    windows = tokens[: len(tokens) // WINDOW * WINDOW].view(-1, WINDOW)
    with torch.inference_mode():
        model(windows[:BATCH])
        for part in windows.tensor_split(TURNS):
            started = time.perf_counter()
            for batch in part.split(BATCH):
                model(batch)
            yield time.perf_counter() - started, part.numel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--model", action="append", default=[], help="another folder to time once")
    arguments = parser.parse_args()

    reviews = list(islice(read_reviews(arguments.reviews), arguments.count))
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
        write_reviews(reviews, source)
        # Taking turns lets both meet the same changes in a shared machine's speed.
        peer, tokens, runs = 0.0, 0, []
        for part_seconds, part_tokens in peer_turns([review.text for review in reviews]):
            peer, tokens = peer + part_seconds, tokens + part_tokens
            runs.append(run_ampere("tag", source, "-o", output)[0])
        label = f"bundled (mean of {TURNS}, from {min(runs):.1f} to {max(runs):.1f} s)"
        seconds = {label: statistics.mean(runs)}
        for model in arguments.model:
            seconds[Path(model).name] = run_ampere("tag", source, "-o", output, "--model", model)[0]

    print(f"{len(reviews)} reviews, {tokens:,} tokens\n")
    print("| tagger | seconds | tokens a second | against BERT-base |\n|---|---|---|---|")
    for name, taken in {"BERT-base, forward pass only": peer, **seconds}.items():
        print(f"| {name} | {taken:.1f} | {tokens / taken:,.0f} | {peer / taken:.1f}x |")


if __name__ == "__main__":
    main()
