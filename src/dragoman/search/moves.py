"""The features that depend on what has been translated before."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import f32, inline, lowest_bit
from dragoman.kernels.ragged import Array
from dragoman.lm.counts import END, NgramCounts, live_probability
from dragoman.lm.kneser_ney import LanguageModel, log_probability
from dragoman.phrases.extraction import BACKWARD, FORWARD, MONOTONE, SWAP
from dragoman.search import features as f
from dragoman.search.inputs import LONGEST, Fluency

STATES = 2 * f.STREAMS  # the baseline's LMs, then the project's
_DISCOUNT = 0.75
_UNTRAINED = (-5.0, 0.0, -5.0)  # a word's log probability where there is no baseline
_STRENGTHS = (400.0, 100.0, 400.0)  # how many of the project's words the baseline's LM is worth


class Order(NamedTuple):
    """The order models' scores for one sentence."""

    jumps: Array  # [last + 1, next]: odds
    log_jumps: Array
    swaps: Array  # [i, j]: summed log odds that the words before j overtake word i

    @staticmethod
    def new() -> "Order":
        return Order(*(np.zeros((LONGEST + 2, LONGEST + 2), np.float32) for _ in Order._fields))


@inline
def jump_total(order: Order, free: int, after: int) -> float:
    """The log of the summed odds of going to any free word, when the last phrase ended at `after`."""
    total = f32(1e-30)
    while free:
        total += order.jumps[after, lowest_bit(free)]
        free &= free - 1
    return np.log(total)  # type: ignore[no-any-return]


@inline
def score_move(order: Order, free: int, after: int, total: float, start: int, end: int, values: Array) -> int:
    """Score going on from `after` to a span, and return its orientation. `free` has a bit for each
    untranslated word, and `total` is its `jump_total`."""
    values[f.DISTORTION] = abs(start - after)
    values[f.JUMP] = order.log_jumps[after, start] - total
    swaps = f32(0.0)
    skipped = free & ((1 << start) - 1)
    while skipped:
        row = lowest_bit(skipped)
        swaps += order.swaps[row, end] - order.swaps[row, start]
        skipped &= skipped - 1
    values[f.SWAPS] = swaps
    if start >= after:
        return MONOTONE if start == 0 or not free >> (start - 1) & 1 else FORWARD
    return BACKWARD if free >> end & 1 else SWAP


@inline
def score_fluency(
    models: Fluency, words: Array, closing: bool, before: Array, after: Array, values: Array
) -> None:
    """Score target words, and the sentence's end if `closing`, from LM states `before` to `after`."""
    _score_stream(models.base[0], models.live[0], 0, words, closing, before, after, values)
    _score_stream(models.base[1], models.live[1], 1, words, closing, before, after, values)
    _score_stream(models.base[2], models.live[2], 2, words, closing, before, after, values)


@inline
def _score_stream(
    base: LanguageModel,
    live: NgramCounts,
    stream: int,
    words: Array,
    closing: bool,
    before: Array,
    after: Array,
    values: Array,
) -> None:
    state, live_state = before[stream], before[f.STREAMS + stream]
    total, ratio = f32(0.0), 1.0
    taught = live.nodes[0]["total"] > 0
    trained = len(base.arcs) > 16
    if taught or trained:
        for n in range(len(words) + closing):
            word = END
            if n < len(words):
                word = (
                    words[n]["word"]
                    if stream == 0
                    else words[n]["class"]
                    if stream == 1
                    else words[n]["pair"]
                )
            score, state = log_probability(base, state, word)
            score = score if trained else _UNTRAINED[stream]
            total += score
            if taught:
                fallback = np.exp(f32(score))
                probability, live_state = live_probability(
                    live, live_state, word, fallback, _DISCOUNT, _STRENGTHS[stream]
                )
                ratio *= probability / fallback
    after[stream], after[f.STREAMS + stream] = state, live_state if taught else 0
    values[f.LM + stream] = total
    values[f.PROJECT_LM + stream] = np.log(ratio) if taught else 0.0


@inline
def weigh(values: Array, weights: Array, first: int, stop: int) -> float:
    total = f32(0.0)
    for n in range(first, stop):
        total += values[n] * weights[n]
    return total
