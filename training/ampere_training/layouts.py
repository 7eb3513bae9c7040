"""Other layouts of the same review, so that a student does not lean on any one."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from ampere.records import TYPES
from ampere.tagging.decoding import span_starts, type_probabilities
from ampere.tagging.masking import Mask, find_masks
from ampere.tagging.words import LINE_BREAK, NO_GAP, SPACE, Ints, Words, split_words
from ampere_training.examples import Example

_DETACHABLE = re.compile(r"""[,;:?!()\[\]"“”]|\.(?=[\s)"”]|$)|n't\b|'s\b""")
_ONE_LINE, _WRAPPED, _TOKENISED = 0.3, 0.04, 0.1
_ENTRY_LABEL = re.compile(r"(?i)(?:references?\s?:?\s*)?(?:[-*•]\s*)?(?:\[\w{1,8}\]|\d+\.)?\s*")
_FEWEST_ENTRY_WORDS = 8


def vary_layout(example: Example, rng: np.random.Generator) -> Example:
    draw = rng.random()
    if draw < _ONE_LINE:
        return one_line(example)
    if draw < _ONE_LINE + _WRAPPED:
        return wrapped(example, int(rng.integers(50, 130)))
    if draw < _ONE_LINE + _WRAPPED + _TOKENISED:
        return one_line(tokenised(masked(example)))
    return example


def one_line(example: Example) -> Example:
    gaps = example.words.gaps.copy()
    gaps[1:] = np.minimum(gaps[1:], SPACE)
    return replace(example, words=replace(example.words, gaps=gaps))


def wrapped(example: Example, width: int) -> Example:
    """Wrapping that `split_words` did not recognise, as when only one paragraph is wrapped."""
    words = example.words
    line_start = np.maximum.accumulate(np.where(words.gaps >= LINE_BREAK, words.starts, 0))
    crosses = np.diff((words.ends - line_start) // width, prepend=0) > 0
    gaps = np.where(crosses & (words.gaps == SPACE), LINE_BREAK, words.gaps)
    return replace(example, words=replace(words, gaps=gaps))


def tokenised(example: Example) -> Example:
    """Punctuation set off by spaces, as in corpora that went through a tokeniser."""
    text = _text_of(example)
    edges = [edge for match in _DETACHABLE.finditer(text) for edge in match.span()]
    pieces = split_words(text, [*example.words.starts, *edges])
    spaced = replace(pieces, gaps=np.where(pieces.gaps == NO_GAP, SPACE, pieces.gaps))
    return _with_words(example, spaced, pieces.starts)


def masked(example: Example) -> Example:
    """Placeholders for links, mathematics and bibliography entries, as in the published corpus."""
    text = _text_of(example)
    found = [mask for mask in find_masks(text) if mask.placeholder != "<CIT>"]
    parts, origins, done = [], [], 0
    for start, end, placeholder in sorted([*_bibliography(example, text), *found]):
        if start >= done:
            parts += [text[done:start], placeholder]
            origins += [np.arange(done, start), np.full(len(placeholder), start)]
            done = end
    origin = np.concatenate([*origins, np.arange(done, len(text))])
    words = split_words("".join([*parts, text[done:]]))
    return _with_words(example, words, origin[words.starts])


def _bibliography(example: Example, text: str) -> list[Mask]:
    """Long references, less their numbers. The corpus leaves short citations as they are."""
    words = example.words
    first = span_starts(words, example.targets)
    stop = np.append(first[1:], len(words))
    is_reference = type_probabilities(example.targets, first).argmax(1) == TYPES.index("reference")
    entries = is_reference & (stop - first >= _FEWEST_ENTRY_WORDS)
    spans = zip(words.starts[first[entries]], words.ends[stop[entries] - 1], strict=True)
    labels = [_ENTRY_LABEL.match(text, start, end) for start, end in spans]
    return [Mask(label.end(), label.endpos, "<CIT>") for label in labels if label]


def _with_words(example: Example, words: Words, old_offsets: Ints) -> Example:
    """Each new word takes the targets of the old word at its offset, or goes on from it."""
    parent = np.searchsorted(example.words.starts, old_offsets, side="right") - 1
    later = np.diff(parent, prepend=-1) == 0
    targets = example.targets[parent]
    targets[later, 1] += targets[later, 0]
    targets[later, 0] = 0
    words = replace(words, forced=example.words.forced[parent] & ~later)
    return replace(example, words=words, targets=targets)


def _text_of(example: Example) -> str:
    return example.words.codes.tobytes().decode("utf-32-le", "surrogatepass")
