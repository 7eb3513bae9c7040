"""Several transformer taggers as one, which is what a student of them all learns from."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ampere.errors import AmpereError
from ampere.tagging.encoding import Floats
from ampere.tagging.neural import NeuralBackend, WordBackend
from ampere.tagging.tagger import Tagger
from ampere.tagging.words import Words


def ensemble(taggers: Sequence[Tagger]) -> Tagger:
    """A tagger on the mean of their probabilities, with uncalibrated confidence."""
    backend = _MeanBackend([neural_backend(tagger) for tagger in taggers])
    return Tagger(backend, "+".join(tagger.name for tagger in taggers), None, "cpu")


def neural_backend(tagger: Tagger) -> NeuralBackend:
    if not isinstance(tagger._backend, NeuralBackend):
        raise AmpereError(
            f"{tagger.name} gives no probabilities per word. "
            "Use only transformer taggers as teachers and in ensembles."
        )
    return tagger._backend


class _MeanBackend(WordBackend):
    def __init__(self, members: Sequence[NeuralBackend]) -> None:
        self.members = members

    def probabilities(self, words: Words) -> Floats:
        return np.mean([member.probabilities(words) for member in self.members], axis=0)
