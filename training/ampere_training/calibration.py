"""Turning a tagger's raw certainty into the probability that a proposition is exactly right."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ampere.records import Review
from ampere.tagging.decoding import Decoder, raw_log_odds, span_starts
from ampere.tagging.neural import NeuralBackend
from ampere.tagging.words import split_words

_FEWEST_OF_EACH_OUTCOME = 20


def calibrate(backend: NeuralBackend, reviews: Sequence[Review]) -> Decoder:
    """Platt scaling on labelled reviews that the model did not learn from, if there are enough."""
    log_odds, right = [], []
    for review in reviews:
        words = split_words(review.text)
        probabilities = backend.probabilities(words)
        gold = {(p.start, p.end, p.type) for p in review.propositions or []}
        predicted = Decoder().decode(review.text, words, probabilities)
        log_odds.append(raw_log_odds(words, probabilities, span_starts(words, probabilities)))
        right += [(p.start, p.end, p.type) in gold for p in predicted]
    if min(right.count(True), right.count(False)) < _FEWEST_OF_EACH_OUTCOME:
        return Decoder()
    fitted = LogisticRegression().fit(np.concatenate(log_odds)[:, None], right)
    return Decoder([round(float(value), 4) for value in (*fitted.coef_[0], *fitted.intercept_)])
