"""Word classes by exchange clustering (Kneser and Ney 1993).

Up to a constant, a class bigram model's log likelihood is Σ f(N[c, d]) − 2 Σ f(N[c]), with
f(x) = x log x. Each word in turn leaves its class and joins the one where that sum gains most.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged, offsets

_SETTLED = 0.002  # Stop once a round moves less than this share of the words.
_TIE = 1e-6  # A word stays unless it gains more than rounding could explain.


class _Side(NamedTuple):
    """The bigrams, seen from the words on one side of them."""

    starts: Array  # Word w's neighbours are at starts[w]:starts[w + 1].
    neighbours: Array
    counts: Array
    pairs: Array  # [neighbour's class, word's class], so that a word's choices lie side by side
    near: Array  # for the word being moved: its count with each class of neighbours


def cluster(corpus: Ragged, vocabulary_size: int, classes: int, rounds: int = 8) -> Array:
    """The class of each word id, from 0 to `classes` − 1, or `classes` if the word never occurs."""
    # The sentence boundary is one more word, alone in one more class.
    text = np.insert(corpus.values.astype(np.int64), corpus.starts, vocabulary_size)
    frequencies = np.bincount(corpus.values, minlength=vocabulary_size)
    order = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    class_of = np.full(vocabulary_size + 1, classes, np.int32)
    class_of[order] = np.arange(len(order)) % classes

    keys, counts = np.unique(text[:-1] << 32 | text[1:], return_counts=True)
    first, second = keys >> 32, keys & 0xFFFFFFFF
    following = _side(first, second, counts, class_of)
    preceding = _side(second, first, counts, class_of)
    sizes = following.pairs.sum(axis=0, dtype=np.int64)
    x = np.arange(len(text) + 1, dtype=np.float64)
    f = x * np.log(np.maximum(x, 1))
    gains = np.zeros(classes)
    for _ in range(rounds):
        if _exchange(order, class_of, following, preceding, sizes, f, gains) <= _SETTLED * len(order):
            break
    return class_of[:-1]


def _side(words: Array, neighbours: Array, counts: Array, class_of: Array) -> _Side:
    order = np.argsort(words, kind="stable")
    size = int(class_of[-1]) + 1
    pairs = np.bincount(class_of[neighbours] * size + class_of[words], counts, size * size)
    return _Side(
        offsets(np.bincount(words, minlength=len(class_of))),
        neighbours[order].astype(np.int32),
        counts[order].astype(np.uint32),
        pairs.reshape(size, size).astype(np.uint32),
        np.zeros(size, np.uint32),
    )


@hot
def _exchange(
    order: Array, class_of: Array, following: _Side, preceding: _Side, sizes: Array, f: Array, gains: Array
) -> int:
    """Move each word to its best class. Returns how many moved."""
    moved = 0
    for word in order:
        old = class_of[word]
        count, repeats = _gather(following, word, class_of)
        _gather(preceding, word, class_of)
        _shift(following, preceding, old, repeats, -1)
        sizes[old] -= count

        for c in range(len(gains)):
            # Both sides add to the diagonal, where `_add_gains` takes each as if it were alone.
            within, after, before = following.pairs[c, c], following.near[c], preceding.near[c]
            gains[c] = f[within + after + before + repeats] - f[within + after] - f[within + before]
            gains[c] += f[within] - 2 * (f[sizes[c] + count] - f[sizes[c]])
        _add_gains(following, f, gains)
        _add_gains(preceding, f, gains)
        new = old
        for c in range(len(gains)):
            if gains[c] > gains[new] + _TIE:
                new = c

        _shift(following, preceding, new, repeats, 1)
        sizes[new] += count
        class_of[word] = new
        moved += new != old
    return moved


@inline
def _gather(side: _Side, word: int, class_of: Array) -> tuple[int, int]:
    """Fill `side.near`. Returns how often the word occurs, and how often beside itself."""
    for c in range(len(side.near)):
        side.near[c] = 0
    count = repeats = 0
    for at in range(side.starts[word], side.starts[word + 1]):
        count += side.counts[at]
        if side.neighbours[at] == word:
            repeats += side.counts[at]
        else:
            side.near[class_of[side.neighbours[at]]] += side.counts[at]
    return count, repeats


@inline
def _shift(following: _Side, preceding: _Side, own: int, repeats: int, sign: int) -> None:
    """Put the gathered word into class `own`, or take it out."""
    for c in range(len(following.near)):
        after, before = sign * following.near[c], sign * preceding.near[c]
        if after or before:
            following.pairs[c, own] += after
            preceding.pairs[own, c] += after
            following.pairs[own, c] += before
            preceding.pairs[c, own] += before
    following.pairs[own, own] += sign * repeats
    preceding.pairs[own, own] += sign * repeats


@inline
def _add_gains(side: _Side, f: Array, gains: Array) -> None:
    for other in range(len(side.near)):
        count = side.near[other]
        if count:
            for c in range(len(gains)):
                present = side.pairs[other, c]
                gains[c] += f[present + count] - f[present]
