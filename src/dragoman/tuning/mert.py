"""Minimum error rate training (Och 2003): exact line searches for the best alternatives' BLEU."""

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array
from dragoman.search.bleu import log_bleu
from dragoman.tuning.lists import Lists


def line_search(lists: Lists, weights: Array, direction: Array) -> tuple[float, float]:
    """The step along `direction` that gives the highest BLEU, and the log of that BLEU."""
    size = len(lists.bias)
    heights, slopes = (
        lists.features @ np.asarray(weights, float),
        lists.features @ np.asarray(direction, float),
    )
    firsts, places, changes = (
        np.empty(len(lists.starts) - 1, np.int64),
        np.empty(size),
        np.empty((size, 2), np.int64),
    )
    used = _envelopes(heights, slopes, lists.starts, firsts, places, changes)
    order = np.argsort(places[:used], kind="stable")
    places, changes = places[order], changes[order]
    totals = np.vstack(
        [
            lists.statistics[firsts].sum(axis=0, dtype=float),
            lists.statistics[changes[:, 1]] - lists.statistics[changes[:, 0]],
        ]
    )
    scores = np.empty(len(totals))
    _score_rows(totals.cumsum(axis=0), scores)
    if used == 0:
        return 0.0, float(scores[0])
    edges = np.concatenate([[min(places[0], 0) - 0.2], places, [max(places[-1], 0) + 0.2]])
    steps = (edges[:-1] + edges[1:]) / 2
    scores[np.diff(edges) < 1e-6] = -np.inf
    tied = np.flatnonzero(scores == scores.max())
    best = tied[np.abs(steps[tied]).argmin()]
    return float(steps[best]), float(scores[best])


def mert(lists: Lists, weights: Array, tunable: Array, rounds: int = 6) -> Array:
    """Search along each feature, and as many random directions, until a round gains nothing."""
    random = np.random.default_rng(0)
    firsts = np.repeat(lists.starts[:-1], np.diff(lists.starts))
    spread = np.sqrt(((lists.features - lists.features[firsts]) ** 2).mean(axis=0))
    free = np.flatnonzero(tunable & (spread > 0.02))
    lists = lists._replace(features=lists.features.astype(float))
    found = np.array(weights, float)
    best = line_search(lists, found, np.zeros_like(found))[1]
    for _ in range(rounds):
        before = best
        for mixture in [*np.eye(len(free)), *random.normal(size=(len(free), len(free)))]:
            direction = np.zeros_like(found)
            direction[free] = mixture / spread[free]
            step, score = line_search(lists, found, direction)
            if score > best + 1e-4:
                found, best = found + step * direction, score
        if best == before:
            break
    # BLEU ignores the scale, but pruning margins and untuned weights do not.
    if len(free):
        found[free] *= np.linalg.norm((weights * spread)[free]) / np.linalg.norm((found * spread)[free]) or 1
    return found.astype(np.float32)


@hot
def _score_rows(totals: Array, scores: Array) -> None:
    for n in range(len(scores)):
        scores[n] = log_bleu(totals[n])


@hot
def _envelopes(
    heights: Array, slopes: Array, starts: Array, firsts: Array, places: Array, changes: Array
) -> int:
    """Follow each sentence's best line from the far left. Note where it changes, from which row to which."""
    used = 0
    for n in range(len(starts) - 1):
        best = starts[n]
        for row in range(starts[n], starts[n + 1]):
            if slopes[row] < slopes[best] or (slopes[row] == slopes[best] and heights[row] > heights[best]):
                best = row
        firsts[n], place = best, -np.inf
        while True:
            following, nearest = -1, np.inf
            for row in range(starts[n], starts[n + 1]):
                if slopes[row] > slopes[best] + 1e-9:
                    crossing = (heights[best] - heights[row]) / (slopes[row] - slopes[best])
                    if crossing < nearest or (crossing == nearest and slopes[row] > slopes[following]):
                        following, nearest = row, crossing
            if following < 0:
                break
            place = max(place, nearest)
            places[used], changes[used, 0], changes[used, 1] = place, best, following
            best, used = following, used + 1
    return used
