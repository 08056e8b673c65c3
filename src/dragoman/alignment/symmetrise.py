"""Making one word alignment out of the two directions' (Och and Ney 2003; Koehn, Och and Marcu 2003).

Links are a `Ragged` with one sorted row a sentence pair, each value `source << 16 | target`.
"""

from typing import Literal

import numpy as np

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged

Heuristic = Literal["intersection", "union", "grow", "grow-diag", "grow-diag-final", "grow-diag-final-and"]

_FORWARD, _BACKWARD, _CHOSEN = 1, 2, 4
_BESIDE = ((-1, 0), (0, -1), (1, 0), (0, 1))
_DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
# The neighbours that a link grows into, and how many of a last link's two words must still be free.
_STEPS: dict[str, tuple[tuple[tuple[int, int], ...], int]] = {
    "intersection": ((), 3),
    "union": ((), 0),
    "grow": (_BESIDE, 3),
    "grow-diag": (_BESIDE + _DIAGONAL, 3),
    "grow-diag-final": (_BESIDE + _DIAGONAL, 1),
    "grow-diag-final-and": (_BESIDE + _DIAGONAL, 2),
}


def symmetrise(forward: Ragged, backward: Ragged, heuristic: Heuristic = "grow-diag-final-and") -> Ragged:
    """Start from the links that both have, and add others of theirs. Both give the source first."""
    neighbours, free = _STEPS[heuristic]
    values = np.empty(len(forward.values) + len(backward.values), np.int32)
    merged = Ragged(values, np.zeros_like(forward.starts))
    _merge(forward, backward, np.array(neighbours, np.int64).reshape(-1, 2), free, merged)
    return Ragged(values[: merged.starts[-1]].copy(), merged.starts)


@kernel
def _merge(forward: Ragged, backward: Ragged, neighbours: Array, free: int, merged: Ragged) -> None:
    end = 0
    for row in range(len(forward.starts) - 1):
        one = forward.values[forward.starts[row] : forward.starts[row + 1]]
        other = backward.values[backward.starts[row] : backward.starts[row + 1]]
        height = width = 0
        for links in (one, other):
            for link in links:
                height, width = max(height, (link >> 16) + 1), max(width, (link & 0xFFFF) + 1)
        # The last row and column mark the words that have a link.
        grid = np.zeros((height + 1, width + 1), np.uint8)
        for link in one:
            grid[link >> 16, link & 0xFFFF] = _FORWARD
        for link in other:
            if grid[link >> 16, link & 0xFFFF]:
                _choose(grid, link >> 16, link & 0xFFFF, 0)
            else:
                grid[link >> 16, link & 0xFFFF] = _BACKWARD
        while _grow(grid, neighbours):
            pass
        for links in (one, other):
            for link in links:
                _choose(grid, link >> 16, link & 0xFFFF, free)
        for i in range(height):
            for j in range(width):
                if grid[i, j] == _CHOSEN:
                    merged.values[end] = i << 16 | j
                    end += 1
        merged.starts[row + 1] = end


@inline
def _choose(grid: Array, i: int, j: int, free: int) -> bool:
    """Choose a link if at least `free` of its words have none yet."""
    if (grid[i, -1] == 0) + (grid[-1, j] == 0) < free:
        return False
    grid[i, j] = grid[i, -1] = grid[-1, j] = _CHOSEN
    return True


@inline
def _grow(grid: Array, neighbours: Array) -> bool:
    height, width = grid.shape[0] - 1, grid.shape[1] - 1
    grown = False
    for i in range(height):
        for j in range(width):
            if grid[i, j] == _CHOSEN:
                for n in range(len(neighbours)):
                    y, x = i + neighbours[n, 0], j + neighbours[n, 1]
                    if 0 <= y < height and 0 <= x < width and grid[y, x]:
                        grown |= _choose(grid, y, x, 1)
    return grown
