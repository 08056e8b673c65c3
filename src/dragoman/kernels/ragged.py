"""Rows of unequal length in two flat arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Kernels index plain and record arrays alike; comments give the element type where it matters.
Array = NDArray[Any]
Record = Any  # one element of a record array


class Ragged(NamedTuple):
    """Row `n` is `values[starts[n]:starts[n + 1]]`. A corpus is one row of word ids a sentence."""

    values: Array  # int32
    starts: Array  # int64, one more than there are rows

    @staticmethod
    def of(rows: Sequence[Sequence[int]] | Sequence[Array]) -> "Ragged":
        starts = offsets([len(row) for row in rows])
        return Ragged(np.fromiter(chain.from_iterable(rows), np.int32, int(starts[-1])), starts)

    @staticmethod
    def joined(parts: Iterable["Ragged"]) -> "Ragged":
        parts = [Ragged.of([]), *parts]
        lengths = np.concatenate([part.lengths for part in parts])
        return Ragged(np.concatenate([part.values for part in parts]), offsets(lengths))

    @property
    def rows(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def row(self, number: int) -> Array:
        return self.values[self.starts[number] : self.starts[number + 1]]

    def take(self, rows: Array) -> "Ragged":
        """The given rows, in the given order."""
        lengths = self.lengths[rows]
        starts = offsets(lengths)
        shift = np.repeat(self.starts[rows] - starts[:-1], lengths)
        return Ragged(self.values[shift + np.arange(starts[-1])], starts)

    def mapped(self, table: Array) -> "Ragged":
        """The same rows with each value looked up in `table`."""
        return Ragged(table[self.values].astype(np.int32, copy=False), self.starts)


def offsets(lengths: Sequence[int] | Array) -> Array:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(np.asarray(lengths, np.int64), out=starts[1:])
    return starts


def with_room(array: Array, size: int) -> Array:
    """The array itself if it holds `size` elements, or else a larger copy, padded with zeros."""
    if size <= len(array):
        return array
    larger = np.zeros((max(size, len(array) * 3 // 2), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
