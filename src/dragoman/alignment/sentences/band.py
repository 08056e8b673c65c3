"""The part of the source-by-target grid that is worth searching.

Cell (i, j) is the point at which i source and j target sentences have been used.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dragoman.alignment.sentences.lexicon import Lexicon
from dragoman.alignment.sentences.sides import Side, incidence
from dragoman.kernels.ragged import Array, offsets

_MARGIN = 6  # sentences
_REACH = 3  # anchors to either side, so that a wrong one or two shut nothing out
_CELLS = 2_000_000  # for a document, unless that leaves fewer than _NARROWEST a row
_NARROWEST = 50
_RARE = 12  # sentences that hold a word
_SUPPORT = 25  # how near another match must be, in sentences


class Band(NamedTuple):
    """Row i holds the columns from low[i] up to high[i], as the cells from starts[i]. Neither bound falls."""

    low: Array
    high: Array
    starts: Array

    @staticmethod
    def between(low: Array, high: Array) -> "Band":
        return Band(low, high, offsets(high - low))

    @staticmethod
    def around(anchors: Array, rows: int, columns: int) -> "Band":
        """A corridor along the longest rising chain of anchors, wide where they are few."""
        chain = np.vstack([(0, 0), _longest_chain(anchors), (rows, columns)])
        i = np.arange(rows + 1)
        before = np.searchsorted(chain[:, 0], i - _MARGIN) - _REACH
        after = np.searchsorted(chain[:, 0], i + _MARGIN, "right") + _REACH - 1
        low = chain[np.maximum(before, 0), 1]
        high = chain[np.minimum(after, len(chain) - 1), 1] + 1

        # Where that is too much, keep near the line that joins the anchors.
        behind, ahead = (np.interp(i + step, *chain.T).astype(np.int64) for step in (-1, 1))
        budget, width = max(_CELLS, _NARROWEST * rows), columns + 1
        while (high - low).sum() > budget and width > _MARGIN:
            width = width * 3 // 4
            low, high = np.maximum(low, behind - width), np.minimum(high, ahead + width + 1)
        return Band.between(low, high)

    def transposed(self) -> "Band":
        columns = np.arange(self.high[-1])
        return Band.between(
            np.searchsorted(self.high, columns, "right"), np.searchsorted(self.low, columns, "right")
        )


def matches(source: Side, target: Side, lexicon: Lexicon) -> Array:
    """Sentences anywhere in the documents that share rare words, as rows of (i, j).

    These find the way again after a missing chapter, however long it is.
    """
    table = lexicon.matrix()
    scores = _rare_words(source, table.shape[0]) @ table @ _rare_words(target, table.shape[0]).T
    scores = scores.tocoo()
    best = np.ones(scores.nnz, bool)
    for index, size in zip(scores.coords, scores.shape, strict=True):
        highest = np.zeros(size)
        np.maximum.at(highest, index, scores.data)
        best &= scores.data == highest[index]
    found = np.column_stack(scores.coords)[best].astype(np.int64)
    found = found[np.argsort(found[:, 0], kind="stable")]

    # Chance matches lie anywhere. True ones have others nearby, on almost the same diagonal.
    support = np.zeros(len(found), np.int64)
    for step in range(1, 6):
        down, across = (found[step:] - found[:-step]).T
        near = (down > 0) & (across > 0) & (down < _SUPPORT) & (abs(across - down) <= 2 + down // 4)
        support[step:] += near
        support[:-step] += near
    supported: Array = found[support >= 2]
    return supported


def _rare_words(side: Side, size: int) -> sparse.csr_array:
    matrix = incidence(side.words, size)
    counts = matrix.sum(axis=0)[matrix.indices]
    matrix.data = np.where(counts <= _RARE, counts**-0.5, 0)
    matrix.eliminate_zeros()
    return matrix


def _longest_chain(points: Array) -> Array:
    """The most points that rise in both coordinates (patience sorting)."""
    points = points[np.lexsort((-points[:, 1], points[:, 0]))]
    tails: list[int] = []
    depths = []
    for j in points[:, 1].tolist():
        depths.append(bisect_left(tails, j))
        tails[depths[-1] : depths[-1] + 1] = [j]
    chain: list[int] = []
    for at in reversed(range(len(depths))):
        if depths[at] == len(tails) - len(chain) - 1:
            chain.append(at)
    return points[chain[::-1]]
