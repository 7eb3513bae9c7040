"""Teachers' soft labels for unlabelled reviews, saved as they come so that a run resumes."""

from __future__ import annotations

import hashlib
import heapq
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ampere.records import Review
from ampere.tagging.tagger import Tagger, usable_cores
from ampere.tagging.words import split_words
from ampere_training.ensemble import neural_backend
from ampere_training.examples import Example

_TEMPERATURE = 1.5


def choose_reviews(
    reviews: Iterable[Review], limit: int | None, held_out: Sequence[Review], seed: int
) -> list[Review]:
    """A random sample that only grows as `limit` does, so that saved labels stay of use."""
    held_out_texts = {review.text for review in held_out}
    usable = (r for r in reviews if r.text.strip() and r.text not in held_out_texts)

    def draw(review: Review) -> str:
        return _digest(f"{seed}:{review.text}")

    return sorted(usable, key=draw) if limit is None else heapq.nsmallest(limit, usable, key=draw)


def teacher_examples(
    teachers: Sequence[Tagger], reviews: Sequence[Review], cache: Path
) -> list[Example]:
    """Each teacher labels an equal share of the reviews.

    Cross-entropy is linear in the targets, so on average the student learns the teachers' mean,
    at the price of one teacher's labels.
    """
    backends = [neural_backend(teacher) for teacher in teachers]
    cache.mkdir(parents=True, exist_ok=True)

    def label(numbered: tuple[int, Review]) -> Example:
        number, review = numbered
        turn = number * len(teachers) // len(reviews)
        words = split_words(review.text, [e for s in review.sections for e in (s.start, s.end)])
        path = cache / f"{_digest(f'{teachers[turn].name}:{review.sections}:{review.text}')}.npy"
        if not path.exists():
            partial = cache / f"{number}.partial.npy"
            np.save(partial, backends[turn].probabilities(words))
            partial.replace(path)
        targets = np.load(path, allow_pickle=False)
        # A section's first word begins a proposition, whatever the teacher says.
        targets[words.forced, 0] += targets[words.forced, 1]
        targets[words.forced, 1] = 0
        return Example(words, targets, _TEMPERATURE)

    with ThreadPoolExecutor(usable_cores()) as pool:
        labelled = pool.map(label, enumerate(reviews))
        return list(tqdm(labelled, "soft labels", len(reviews), unit="review", mininterval=5))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
