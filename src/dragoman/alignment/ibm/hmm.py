"""The HMM, in which a link depends on its distance from the link before.

A word that comes from the empty word leaves the position where it was (Och and Ney 2003).
So the state after a word is the last position linked, or 0 before any.
"""

from typing import NamedTuple

import numpy as np

from dragoman.alignment.cooccurrence import LONGEST, Bitext, shape
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array

EMPTY = 0.2  # the probability of the empty word
_UNIFORM = 0.2  # the uniform distribution's share in each jump


class _Trellis(NamedTuple):
    forward: Array  # [words done, state], each row scaled to sum to one
    arriving: Array  # [j, i]: the probability of word j jumping to i, before it is emitted
    scales: Array
    backward: Array  # [state]
    onward: Array  # [i]: emitting this word at i, and all that follows
    came_from: Array  # [j, state]: the state before, or -1 if word j came from the empty word


class Jumps:
    """p(i | previous i, I), from one weight for each distance."""

    def __init__(self, text: Bitext) -> None:
        self._text = text
        size = int(text.e.lengths.max(initial=0)) + 1
        self._distances = np.arange(size) - np.arange(size)[:, None] + size
        height, i = np.arange(size)[:, None, None], np.arange(size)
        self._possible = (i >= 1) & (i <= height)
        self.counts = np.zeros((size, size, size))
        self.maximise()
        rows = (LONGEST + 1, size)
        self._trellis = _Trellis(
            forward=np.zeros(rows),
            arriving=np.zeros(rows),
            scales=np.zeros(LONGEST),
            backward=np.zeros(size),
            onward=np.zeros(size),
            came_from=np.zeros(rows, np.int32),
        )

    def expect(self, t: Array, t_counts: Array) -> None:
        self.counts.fill(0)
        _expect(self._text, t, t_counts, self.table, self.counts, self._trellis)
        self.counts *= self.table

    def maximise(self) -> None:
        weights = np.bincount(self._distances.ravel(), self.counts.sum(axis=0).ravel()) + 1
        learned, uniform = (
            table / np.maximum(table.sum(axis=2, keepdims=True), 1)
            for table in (weights[self._distances] * self._possible, self._possible)
        )
        self.table = (1 - EMPTY) * ((1 - _UNIFORM) * learned + _UNIFORM * uniform)  # [I, previous i, i]

    def align(self, t: Array, alignment: Array) -> None:
        _viterbi(self._text, t, self.table, self._trellis, alignment)


@hot
def _expect(text: Bitext, t: Array, t_counts: Array, jumps: Array, counts: Array, trellis: _Trellis) -> None:
    """Forward-backward. The jumps' counts are left to be multiplied by their probabilities."""
    forward, arriving, scales, backward, onward, _ = trellis
    for row in range(len(text.e.starts) - 1):
        height, width, first = shape(text, row)
        _forward(text.cells.values[first:], height, width, t, jumps[height], trellis)
        for i in range(height + 1):
            backward[i] = 1
        for j in range(width - 1, -1, -1):
            cells = text.cells.values[first + j * (height + 1) :]
            for i in range(1, height + 1):
                onward[i] = t[cells[i]] * backward[i] * scales[j]
                t_counts[cells[i]] += arriving[j, i] * onward[i]
            empty = EMPTY * t[cells[0]] * scales[j]
            for state in range(height + 1):
                here = forward[j, state]
                total = empty * backward[state]
                t_counts[cells[0]] += here * total
                for i in range(1, height + 1):
                    total += jumps[height, state, i] * onward[i]
                    counts[height, state, i] += here * onward[i]
                backward[state] = total


@inline
def _forward(cells: Array, height: int, width: int, t: Array, jumps: Array, trellis: _Trellis) -> None:
    forward, arriving = trellis.forward, trellis.arriving
    for state in range(height + 1):
        forward[0, state] = state == 0
    for j in range(width):
        for i in range(height + 1):
            arriving[j, i] = 0
        for state in range(height + 1):
            here = forward[j, state]
            for i in range(height + 1):
                arriving[j, i] += here * jumps[state, i]
        at = j * (height + 1)
        total = 0.0
        for i in range(height + 1):
            forward[j + 1, i] = arriving[j, i] * t[cells[at + i]] + forward[j, i] * EMPTY * t[cells[at]]
            total += forward[j + 1, i]
        trellis.scales[j] = scale = 1 / total
        for i in range(height + 1):
            forward[j + 1, i] *= scale


@hot
def _viterbi(text: Bitext, t: Array, jumps: Array, trellis: _Trellis, alignment: Array) -> None:
    best, came_from = trellis.forward, trellis.came_from
    for row in range(len(text.e.starts) - 1):
        height, width, first = shape(text, row)
        for state in range(height + 1):
            best[0, state] = state == 0
        leader = 0
        for j in range(width):
            cells = text.cells.values[first + j * (height + 1) :]
            scale = 1 / best[j, leader]
            leader = 0
            for i in range(height + 1):
                top, came_from[j, i] = best[j, i] * EMPTY * t[cells[0]], -1
                for state in range(height + 1):
                    score = best[j, state] * jumps[height, state, i] * t[cells[i]]
                    if score > top:
                        top, came_from[j, i] = score, state
                best[j + 1, i] = top * scale
                if best[j + 1, i] > best[j + 1, leader]:
                    leader = i
        for j in range(width - 1, -1, -1):
            before = came_from[j, leader]
            alignment[text.f.starts[row] + j] = leader if before >= 0 else 0
            if before >= 0:
                leader = before
