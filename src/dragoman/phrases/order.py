"""Which source word is translated next: two log-linear models over words and their classes.

The *jump* model gives the next position after the last one (Goto et al. 2013). The *swap* model
gives, for any two words, the log odds that they change places (Tromble and Eisner 2009). Both see
only the source, so the decoder scores a sentence once, and they generalise where a phrase pair's
own orientation counts are too few.
"""

import numpy as np

from dragoman.kernels.jit import f32, hot, i64, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import extend, home
from dragoman.phrases.extraction import LONGEST_SENTENCE, Bitext

JUMP, SWAP = 0, 1
REACH = 24  # pairs farther apart are scored as if their order told nothing

_FEATURES = 14
_TRAINING_WORDS = 500_000
_EDGE = 1 << 20  # stands for the words and classes beyond the sentence
_RATE = 0.07


def train_order(text: Bitext, classes: Array) -> Array:
    """The weights: [hashed feature, JUMP or SWAP]."""
    words = len(text.source.values)
    weights = np.zeros((min(max(4 * words, 64), 1 << 20), 2), np.float32)
    sentences = np.random.default_rng(0).permutation(text.source.rows)
    sentences = np.tile(sentences, 2)
    sentences = sentences[np.cumsum(text.source.lengths[sentences]) <= _TRAINING_WORDS]
    size = LONGEST_SENTENCE + 4
    _train(
        text,
        classes,
        sentences,
        weights,
        np.ones_like(weights),
        np.zeros((size, 2), np.int32),
        np.zeros((size, _FEATURES), np.int64),
        np.zeros((3, size)),
    )
    return weights


@inline
def describe(words: Array, classes: Array, context: Array) -> None:
    """Row n + 2 of `context` gets word n and its class."""
    for row in range(len(words) + 4):
        context[row] = _EDGE
        if 2 <= row < len(words) + 2:
            word = min(words[row - 2], len(classes) - 1)  # the project's new words are all alike here
            context[row, 0], context[row, 1] = word, classes[word]


@inline
def _features(context: Array, first: int, second: int, size: int, slots: Array) -> None:
    """Where the weights for two positions are. `first` may be −1, before the sentence."""
    gap = second - first
    way = 0 if gap == 1 else 1 if gap > 1 else 2
    far = abs(gap) if abs(gap) < 5 else 5 if abs(gap) < 8 else 6 if abs(gap) < 13 else 7
    far += 8 * way
    a, b = first + 2, second + 2
    a_word, a_class, b_word, b_class = context[a, 0], context[a, 1], context[b, 0], context[b, 1]
    before_a, after_a, before_b, after_b = (
        context[a - 1, 1],
        context[a + 1, 1],
        context[b - 1, 1],
        context[b + 1, 1],
    )
    slots[0] = _slot(size, 0, far, 0, 0)
    slots[1] = _slot(size, 1, far, a_class, 0)
    slots[2] = _slot(size, 2, far, b_class, 0)
    slots[3] = _slot(size, 3, way, a_word, 0)
    slots[4] = _slot(size, 4, way, b_word, 0)
    slots[5] = _slot(size, 5, min(abs(gap), 3) + 4 * way, a_class, b_class)
    slots[6] = _slot(size, 6, way, a_class, after_a)
    slots[7] = _slot(size, 7, way, a_class, before_a)
    slots[8] = _slot(size, 8, way, b_class, before_b)
    slots[9] = _slot(size, 9, way, b_class, after_b)
    slots[10] = _slot(size, 10, way, context[a + 1, 0], 0)
    slots[11] = _slot(size, 11, way, context[b - 1, 0], 0)
    slots[12] = _slot(size, 12, way, after_a, before_b)
    slots[13] = _slot(size, 13, way, before_a, after_b)


@inline
def _slot(size: int, template: int, distance: int, first: int, second: int) -> int:
    return home(size, extend(i64(first) << 32 | second, template << 8 | distance))


@inline
def _score(weights: Array, model: int, slots: Array) -> float:
    total = f32(0.0)
    for n in range(_FEATURES):
        total += weights[slots[n], model]
    return total


@inline
def _step(weights: Array, squares: Array, model: int, slots: Array, gradient: float) -> None:
    """AdaGrad."""
    if abs(gradient) > 0.02:
        for n in range(_FEATURES):
            squares[slots[n], model] += gradient * gradient
            weights[slots[n], model] += _RATE * gradient / np.sqrt(squares[slots[n], model])


@hot
def score_order(
    weights: Array, context: Array, length: int, slots: Array, jumps: Array, swaps: Array
) -> None:
    """Fill `jumps[last + 1, next]` with odds, and `swaps[i, j]` with the summed log odds that the
    words before j overtake word i."""
    for first in range(-1, length):
        swaps[max(first, 0), : first + 2] = 0.0
        for second in range(length):
            odds, swap = 1e-4, 0.0
            if 0 < abs(second - first) <= REACH:
                _features(context, first, second, len(weights), slots)
                odds, swap = np.exp(_score(weights, JUMP, slots)), _score(weights, SWAP, slots)
            jumps[first + 1, second] = odds
            if 0 <= first < second:
                swaps[first, second + 1] = swaps[first, second] + swap


@hot
def _train(
    text: Bitext,
    classes: Array,
    sentences: Array,
    weights: Array,
    squares: Array,
    context: Array,
    slots: Array,
    lines: Array,
) -> None:
    place, odds, linked = lines[0], lines[1], lines[2]
    for sentence in sentences:
        words = text.source.values[text.source.starts[sentence] : text.source.starts[sentence + 1]]
        length = len(words)
        describe(words, classes, context)
        # A word's place is that of its first link. An unlinked word goes with the word after it.
        linked[:length] = 0
        for link in text.links.values[text.links.starts[sentence] : text.links.starts[sentence + 1]]:
            if not linked[link >> 16]:
                linked[link >> 16], place[link >> 16] = 1, link & 0xFFFF
        for i in range(length - 1, -1, -1):
            if not linked[i]:
                place[i] = place[i + 1] if i + 1 < length else LONGEST_SENTENCE

        for i in range(length):
            for j in range(i + 1, min(i + REACH + 1, length)):
                if linked[i] and linked[j]:
                    _features(context, i, j, len(weights), slots[0])
                    chance = 1 / (1 + np.exp(-_score(weights, SWAP, slots[0])))
                    _step(weights, squares, SWAP, slots[0], (1.0 if place[j] < place[i] else 0.0) - chance)

        last = -1
        for _ in range(length):
            chosen = 0
            for i in range(length):
                if place[i] < place[chosen]:
                    chosen = i
            if abs(chosen - last) <= REACH:
                total = 0.0
                for i in range(length):
                    odds[i] = 0.0
                    if place[i] < np.inf and abs(i - last) <= REACH:
                        _features(context, last, i, len(weights), slots[i])
                        odds[i] = np.exp(_score(weights, JUMP, slots[i]))
                        total += odds[i]
                for i in range(length):
                    if odds[i] > 0:
                        _step(
                            weights, squares, JUMP, slots[i], (1.0 if i == chosen else 0.0) - odds[i] / total
                        )
            last, place[chosen] = chosen, np.inf
