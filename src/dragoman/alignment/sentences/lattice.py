"""The probability of each bead, summed over every way to cut two documents into beads.

A bead is a run of source sentences with the run of target sentences that translates it.
A sentence without a translation is either a bead of its own or part of a gap, such as a
missing chapter, which is dear to open and nearly free to extend. Scores are natural logs.
"""

import math

import numpy as np

from dragoman.alignment.sentences.band import Band
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array

# Source and target sentences in a bead. The first PAIRED shapes have both.
SHAPES = np.array([(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (4, 1), (1, 4), (1, 0), (0, 1)])
PAIRED = 8
LONGEST = 4

GAP_OPENS = -9.0
GAP_EXTENDS = -0.02
IMPOSSIBLE = -1e30
_NEGLIGIBLE = -25.0


def posteriors(band: Band, scores: Array) -> Array:
    """Turn scores[cell, shape], for the bead that ends at the cell, into probabilities, in place."""
    forward = np.empty(len(scores))
    gaps = np.empty(band.high[-1])
    gaps[:] = IMPOSSIBLE
    _forward(band, scores, forward, gaps)
    gaps[:] = IMPOSSIBLE
    _backward(band, scores, forward, np.full(len(scores), IMPOSSIBLE), gaps)
    return scores


@inline
def cell_at(band: Band, i: int, j: int) -> int:
    """The cell's index, or -1 outside the band."""
    if i < 0 or j < band.low[i] or j >= band.high[i]:
        return -1
    return band.starts[i] + j - band.low[i]  # type: ignore[no-any-return]


@inline
def _plus(a: float, b: float) -> float:
    high, low = (a, b) if a > b else (b, a)
    return high if low - high < _NEGLIGIBLE else high + math.log(1 + math.exp(low - high))


@hot
def _forward(band: Band, scores: Array, forward: Array, down: Array) -> None:
    """`down[j]` and `across` sum the paths that reach a cell inside a source or a target gap."""
    for i in range(len(band.low)):
        across = IMPOSSIBLE
        for j in range(band.low[i], band.high[i]):
            cell = cell_at(band, i, j)
            total = 0.0 if cell == 0 else _plus(down[j], across)
            for shape in range(len(SHAPES)):
                start = cell_at(band, i - SHAPES[shape, 0], j - SHAPES[shape, 1])
                if start >= 0:
                    total = _plus(total, forward[start] + scores[cell, shape])
            forward[cell] = total
            down[j] = _plus(down[j] + GAP_EXTENDS, total + GAP_OPENS)
            across = _plus(across + GAP_EXTENDS, total + GAP_OPENS)


@hot
def _backward(band: Band, scores: Array, forward: Array, backward: Array, up: Array) -> None:
    backward[-1] = 0.0
    for i in range(len(band.low) - 1, -1, -1):
        across = IMPOSSIBLE
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            cell = cell_at(band, i, j)
            rest = _plus(backward[cell], _plus(up[j], across))
            for shape in range(len(SHAPES)):
                start = cell_at(band, i - SHAPES[shape, 0], j - SHAPES[shape, 1])
                share = IMPOSSIBLE
                if start >= 0:
                    backward[start] = _plus(backward[start], scores[cell, shape] + rest)
                    share = forward[start] + scores[cell, shape] + rest - forward[-1]
                scores[cell, shape] = math.exp(share) if share > _NEGLIGIBLE else 0.0
            up[j] = _plus(up[j] + GAP_EXTENDS, rest + GAP_OPENS)
            across = _plus(across + GAP_EXTENDS, rest + GAP_OPENS)
