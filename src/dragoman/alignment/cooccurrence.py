"""Numbering the pairs of words that meet in a sentence pair, so that models can index plain arrays."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged, offsets
from dragoman.kernels.tables import new_table, pair, slot, table_with_room

# Sentence pairs with more words than this on a side get no links.
LONGEST = 100


class Bitext(NamedTuple):
    """Sentences `e` of I words, and their translations `f` of J words."""

    e: Ragged
    f: Ragged
    cells: Ragged  # J rows of I + 1 word pair numbers. Column 0 is the empty word's.
    e_of: Array  # for each word pair: its e word plus one, or 0 for the empty word
    f_of: Array


def index_pairs(e: Ragged, f: Ragged) -> Bitext:
    """Number the word pairs. Sentence pairs that are too long or have an empty side are left empty."""
    usable = (np.minimum(e.lengths, f.lengths) > 0) & (np.maximum(e.lengths, f.lengths) <= LONGEST)
    e, f = (Ragged(s.values[np.repeat(usable, s.lengths)], offsets(s.lengths * usable)) for s in (e, f))
    starts = offsets((e.lengths + 1) * f.lengths)
    cells = Ragged(np.empty(starts[-1], np.int32), starts)
    table, row, pairs = new_table(0), 0, 0
    while row < e.rows:
        table = table_with_room(table, pairs + pairs // 2 + LONGEST * (LONGEST + 1))
        row, pairs = _number(e, f, cells, table, row, pairs)
    entries = table[table["key"] != 0]
    keys = np.empty(pairs, np.int64)
    keys[entries["value"]] = entries["key"]
    return Bitext(e, f, cells, ((keys >> 32) - 1).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32))


@hot
def _number(e: Ragged, f: Ragged, cells: Ragged, table: Array, first: int, pairs: int) -> tuple[int, int]:
    """Number rows from `first` until the table is full. Returns the next row and the pairs so far."""
    for row in range(first, len(e.starts) - 1):
        at = cells.starts[row]
        if 3 * (pairs + cells.starts[row + 1] - at) >= 2 * len(table):
            return row, pairs
        for j in range(f.starts[row], f.starts[row + 1]):
            for i in range(e.starts[row] - 1, e.starts[row + 1]):
                key = pair(e.values[i] + 1 if i >= e.starts[row] else 0, f.values[j])
                entry = table[slot(table, key)]
                if entry["key"] == 0:
                    entry["key"], entry["value"] = key, pairs
                    pairs += 1
                cells.values[at] = entry["value"]
                at += 1
    return len(e.starts) - 1, pairs


@inline
def shape(text: Bitext, row: int) -> tuple[int, int, int]:
    """A sentence pair's I and J, and where its cells start."""
    e, f = text.e.starts, text.f.starts
    return e[row + 1] - e[row], f[row + 1] - f[row], text.cells.starts[row]


def links_of(text: Bitext, alignment: Array, *, e_first: bool) -> Ragged:
    """Sorted links, from each f word's position in its e sentence: 1 to I, or 0 for none."""
    linked = np.flatnonzero(alignment)
    rows = np.repeat(np.arange(text.f.rows), text.f.lengths)[linked]
    i, j = alignment[linked].astype(np.int64) - 1, linked - text.f.starts[rows]
    keys = np.sort(rows << 32 | (i << 16 | j if e_first else j << 16 | i))
    return Ragged((keys & 0xFFFFFFFF).astype(np.int32), offsets(np.bincount(rows, minlength=text.f.rows)))
