"""Models 1 and 2, in which each word chooses its link on its own."""

import numpy as np

from dragoman.alignment.cooccurrence import Bitext, shape
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array

_PRIOR = 1.0  # the weight, in words, of the uniform distribution in each row of the table


class Positions:
    """a(i | j, I). It is uniform at first, which is Model 1."""

    def __init__(self, text: Bitext) -> None:
        self._text = text
        height, width = text.e.lengths.max(initial=0) + 1, text.f.lengths.max(initial=0)
        possible = np.tri(height)[:, None, :].repeat(width, axis=1)
        self._uniform = possible / possible.sum(axis=2, keepdims=True)
        self.table = self._uniform  # [I, j, i]
        self.counts = np.zeros_like(self.table)

    def expect(self, t: Array, t_counts: Array, alignment: Array) -> None:
        """Collect expected counts, and write the best alignment."""
        self.counts.fill(0)
        _expect(self._text, t, t_counts, self.table, self.counts, alignment)

    def maximise(self) -> None:
        smoothed = self.counts + _PRIOR * self._uniform
        self.table = smoothed / smoothed.sum(axis=2, keepdims=True)


@hot
def _expect(text: Bitext, t: Array, t_counts: Array, a: Array, a_counts: Array, alignment: Array) -> None:
    for row in range(len(text.e.starts) - 1):
        height, width, first = shape(text, row)
        for j in range(width):
            cells = text.cells.values[first + j * (height + 1) :]
            total = best = 0.0
            for i in range(height + 1):
                joint = t[cells[i]] * a[height, j, i]
                total += joint
                if joint > best:
                    best = joint
                    alignment[text.f.starts[row] + j] = i
            scale = 1 / total
            for i in range(height + 1):
                posterior = t[cells[i]] * a[height, j, i] * scale
                t_counts[cells[i]] += posterior
                a_counts[height, j, i] += posterior
