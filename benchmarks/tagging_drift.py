"""How far the bundled model strays from its teachers on reviews of other years and sciences.

python benchmarks/tagging_drift.py $AMPERE_DATA runs/roberta runs/modernbert
"""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path

from ampere import Review, Tagger, read_reviews
from ampere_training.corpus import load_labelled
from ampere_training.distil import choose_reviews
from ampere_training.ensemble import ensemble
from ampere_training.metrics import measure, predict


def unseen_reviews(data: Path) -> dict[str, list[Review]]:
    mixed = list(read_reviews(data / "quality" / "rottenreviews.csv"))
    return {
        "ICLR 2018 (AMPERE test)": load_labelled(data / "ampere" / "test.jsonl"),
        "NeurIPS 2025": list(read_reviews(data / "venues" / "neurips2025.jsonl.gz")),
        "F1000Research": [review for review in mixed if review.venue == "f1000"],
        "Semantic Web journal": [review for review in mixed if review.venue == "semanticweb"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("teachers", nargs="+")
    parser.add_argument("--count", type=int, default=30, help="reviews from each source")
    arguments = parser.parse_args()

    student, teacher = Tagger.load(), ensemble([Tagger.load(name) for name in arguments.teachers])
    print("| source | reviews | segmentation F1 | joint F1 | mean confidence |")
    print("|---|---|---|---|---|")
    for source, reviews in unseen_reviews(arguments.data).items():
        taught = list(teacher.tag_reviews(choose_reviews(reviews, arguments.count, [], seed=0)))
        predictions = predict(student, taught, gold_segments=False)
        figures = measure(taught, predictions, bootstrap=1000)
        cells = [
            "{:.1f} ({:.1f}-{:.1f})".format(figures[key], *figures["intervals"][key])
            for key in ("segmentation_f1", "joint_f1")
        ]
        sure = statistics.mean(p.confidence or 0 for one in predictions for p in one.propositions)
        print(f"| {source} | {len(taught)} | {' | '.join(cells)} | {100 * sure:.0f} |", flush=True)


if __name__ == "__main__":
    main()
