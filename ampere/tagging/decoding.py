"""From label probabilities per word to propositions: boundaries first, then a type per span."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ampere.records import TYPES, Proposition
from ampere.tagging.encoding import Floats
from ampere.tagging.words import Ints, Words

# Probabilities have the shape (words, 2, types), in this order.
LABELS = tuple(f"{position}-{name}" for position in "BI" for name in TYPES)


@dataclass(frozen=True)
class Decoder:
    # The slope and the intercept of a logistic regression on `raw_log_odds`.
    calibration: Sequence[float] | None = None

    def decode(self, text: str, words: Words, probabilities: Floats) -> list[Proposition]:
        first = span_starts(words, probabilities)
        last = np.append(first[1:], len(words)) - 1
        types = type_probabilities(probabilities, first).argmax(axis=1)
        slope, intercept = self.calibration or (1, 0)
        confidence = _sigmoid(slope * raw_log_odds(words, probabilities, first) + intercept)
        columns = (words.starts[first], words.ends[last], types, confidence.round(3))
        return [
            Proposition(start, end, TYPES[kind], sure, text[start:end])
            for start, end, kind, sure in zip(*(c.tolist() for c in columns), strict=True)
        ]


def span_starts(words: Words, probabilities: Floats) -> Ints:
    """The index of each proposition's first word."""
    return np.flatnonzero(words.forced | (probabilities[:, 0].sum(axis=1) > 0.5))


def type_probabilities(probabilities: Floats, first_words: Ints) -> Floats:
    """The mean over each span's words."""
    totals = np.add.reduceat(probabilities.sum(axis=1), first_words)
    return totals / totals.sum(axis=1, keepdims=True)


def raw_log_odds(words: Words, probabilities: Floats, first_words: Ints) -> NDArray[np.float64]:
    """Per span, the network's own log-odds that both its extent and its type are right."""
    begins = np.where(words.forced, 1.0, probabilities[:, 0].sum(axis=1).astype(np.float64))
    agrees = 1 - begins
    agrees[first_words] = begins[first_words]
    extent = np.multiply.reduceat(agrees, first_words) * np.append(begins[first_words[1:]], 1)
    kind = type_probabilities(probabilities, first_words).max(axis=1)
    both = np.clip(extent * kind, 1e-4, 1 - 1e-4)
    return np.log(both / (1 - both))


def _sigmoid(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    # SciPy has this, but importing it would slow the start of every `ampere tag`.
    return 1 / (1 + np.exp(-log_odds))
