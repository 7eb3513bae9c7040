"""Tagging with a token classifier, whichever runtime computes it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ampere.records import TYPES, Proposition
from ampere.tagging.decoding import Decoder, type_probabilities
from ampere.tagging.encoding import Encoder, Floats, Window
from ampere.tagging.words import Words, split_words

TOKENIZER_FILE = "tokenizer.json"

# Gives each window's logits, shaped (tokens, labels).
Network = Callable[[Sequence[Window]], Iterable[Floats]]


class WordBackend(ABC):
    """Tags by label probabilities per word."""

    decoder = Decoder()

    @abstractmethod
    def probabilities(self, words: Words) -> Floats: ...

    def tag(self, text: str, edges: Sequence[int] = ()) -> list[Proposition]:
        words = split_words(text, edges)
        return self.decoder.decode(text, words, self.probabilities(words)) if len(words) else []

    def classify(self, text: str, starts: Sequence[int]) -> list[str]:
        words = split_words(text, starts)
        first_words = np.searchsorted(words.starts, starts)
        # The network reads the text as it would when tagging: the given starts do not guide it.
        unguided = replace(words, forced=np.arange(len(words)) == 0)
        types = type_probabilities(self.probabilities(unguided), first_words).argmax(axis=1)
        return [TYPES[index] for index in types]


class NeuralBackend(WordBackend):
    def __init__(self, encoder: Encoder, network: Network, decoder: Decoder) -> None:
        self.encoder, self.network, self.decoder = encoder, network, decoder

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any], network: Network) -> NeuralBackend:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        encoder = Encoder(tokenizer, settings["window"], settings["margin"])
        return cls(encoder, network, Decoder(settings["calibration"]))

    def settings(self) -> dict[str, Any]:
        windows = {"window": self.encoder.window, "margin": self.encoder.margin}
        return windows | asdict(self.decoder)

    def probabilities(self, words: Words) -> Floats:
        """For each word, a centre-weighted mean over the windows that hold it."""
        totals = np.zeros((len(words), 2, len(TYPES)), dtype=np.float32)
        totals[:, 1, TYPES.index("non-arg")] = 1e-9  # decides only for words with no token
        windows = self.encoder.windows(words)
        for window, logits in zip(windows, self.network(windows), strict=True):
            chosen = logits[window.positions]
            odds = np.exp(chosen - chosen.max(axis=1, keepdims=True))
            odds *= (window.weights / odds.sum(axis=1))[:, None]
            totals[window.words] += odds.reshape(-1, 2, len(TYPES))
        return totals / totals.sum(axis=(1, 2), keepdims=True)
