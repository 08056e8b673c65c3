"""Minimum risk training (Smith and Eisner 2006): climb the BLEU of the expected statistics.

The objective is smooth, so dozens of weights can be tuned on a few hundred sentences, and a penalty
for leaving the old weights keeps a few sentences from doing harm. Larger weights would always
seem to lower the risk, until no alternatives were drawn, so their overall size is held fixed.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array
from dragoman.search.bleu import ORDERS, PROPOSED, REFERENCE, STATISTICS
from dragoman.tuning.lists import Lists

_SOFTNESS = 0.01  # rounds the brevity penalty's corner
_SMOOTHING = 2.0  # n-grams added to both sides of each precision


@functools.cache
def load_optimiser() -> Callable[..., Any]:
    """SciPy's `minimize`, whose import takes a third of a second."""
    from scipy.optimize import minimize
    from threadpoolctl import ThreadpoolController

    pools, lock = ThreadpoolController(), threading.Lock()

    def on_one_thread(*arguments: Any, **options: Any) -> Any:
        # It would wake BLAS's threads for tiny matrices, and they would spin until the next retune.
        with lock, pools.limit(limits=1, user_api="blas"):
            return minimize(*arguments, **options)

    return on_one_thread


def minimise_risk(
    lists: Lists, weights: Array, tunable: Array, caution: float, steps: int, length: float = 1.0
) -> Array:
    """New weights. `caution` is what a change costs, in units of one sentence's log BLEU, if it
    moves the alternatives' scores by 1. It aims at `length` times the references' length."""
    sentences = len(lists.starts) - 1
    chances = np.empty(len(lists.bias), np.float32)
    spread = np.zeros(len(weights))
    _spread(lists, spread)
    spread *= tunable
    # Features that rarely differ get no larger steps than common ones.
    scale = tunable / np.sqrt(spread / sentences + 0.1)

    def size(weights: Array) -> float:
        return float(np.sqrt(spread @ weights**2 + 1e-9))

    def loss(change: Array) -> tuple[float, Array]:
        totals, gradient = np.zeros(STATISTICS), np.zeros(len(weights), np.float32)
        tried = weights + change * scale
        shrink = size(weights) / size(tried)
        _expect(lists, (shrink * tried).astype(np.float32), chances, totals)
        value, slopes = _log_bleu(totals, length)
        _gradient(lists, chances, (slopes * sentences).astype(np.float32), gradient)
        slope = shrink * (gradient - (gradient @ tried) * spread * tried / size(tried) ** 2)
        return float(caution / 2 * change @ change - sentences * value), caution * change - slope * scale

    found = load_optimiser()(
        loss, np.zeros(len(weights)), jac=True, method="L-BFGS-B", options={"maxfun": steps, "maxiter": steps}
    )
    tuned = weights + found.x * scale
    return np.where(spread > 0, tuned * size(weights) / size(tuned), weights).astype(np.float32)


def _log_bleu(totals: Array, length: float) -> tuple[float, Array]:
    """The value, and its slope along each statistic."""
    counts = totals[:REFERENCE] + _SMOOTHING
    signs = np.repeat([1, -1], ORDERS) / ORDERS
    ratio = length * totals[REFERENCE] / counts[PROPOSED]
    shortfall = np.logaddexp(0, (ratio - 1) / _SOFTNESS)
    pull = 1 - np.exp(-shortfall)
    slopes = np.append(signs / counts, -pull * length / counts[PROPOSED])
    slopes[PROPOSED] += pull * ratio / counts[PROPOSED]
    return signs @ np.log(counts) - _SOFTNESS * shortfall, slopes


@hot
def _spread(lists: Lists, spread: Array) -> None:
    """Sum each feature's mean squared difference from a sentence's first alternative."""
    for n in range(len(lists.starts) - 1):
        first, stop = lists.starts[n], lists.starts[n + 1]
        share = 1 / (stop - first)
        for row in range(first, stop):
            for k in range(len(spread)):
                spread[k] += share * (lists.features[row, k] - lists.features[first, k]) ** 2


@hot
def _expect(lists: Lists, weights: Array, chances: Array, totals: Array) -> None:
    for n in range(len(lists.starts) - 1):
        first, stop = lists.starts[n], lists.starts[n + 1]
        best = np.float32(-1e30)
        for row in range(first, stop):
            score = lists.bias[row]
            for k in range(len(weights)):
                score += lists.features[row, k] * weights[k]
            chances[row], best = score, max(best, score)
        total = np.float32(0.0)
        for row in range(first, stop):
            chances[row] = np.exp(max(chances[row] - best, np.float32(-40.0)))
            total += chances[row]
        for row in range(first, stop):
            chances[row] /= total
            for k in range(STATISTICS):
                totals[k] += chances[row] * lists.statistics[row, k]


@hot
def _gradient(lists: Lists, chances: Array, slopes: Array, gradient: Array) -> None:
    for n in range(len(lists.starts) - 1):
        first, stop = lists.starts[n], lists.starts[n + 1]
        mean = np.float32(0.0)
        for row in range(first, stop):
            for k in range(STATISTICS):
                mean += chances[row] * slopes[k] * lists.statistics[row, k]
        for row in range(first, stop):
            gain = -mean
            for k in range(STATISTICS):
                gain += slopes[k] * lists.statistics[row, k]
            gain *= chances[row]
            for k in range(len(gradient)):
                gradient[k] += gain * lists.features[row, k]
