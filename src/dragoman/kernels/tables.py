"""Hash tables with linear probing, as arrays of records whose `key` is 0 while a slot is free."""

import numpy as np
from numpy.typing import DTypeLike

from dragoman.kernels.jit import hot, i64, inline
from dragoman.kernels.ragged import Array

INDEX = np.dtype([("key", np.int64), ("value", np.int32)], align=False)
COUNT = np.dtype([("key", np.int64), ("value", np.float32)], align=False)

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_STIR = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_ONE = np.uint64(1)


def new_table(entries: int, dtype: DTypeLike = INDEX) -> Array:
    """A table that `entries` keys leave half empty."""
    return np.zeros(2 * entries + 8, dtype)


def table_with_room(table: Array, entries: int) -> Array:
    """The table itself if `entries` keys leave a third of it free, or else a larger copy."""
    if 3 * entries < 2 * len(table):
        return table
    larger = new_table(entries + entries // 2, table.dtype)
    _rehash(table, larger)
    return larger


@hot
def _rehash(old: Array, new: Array) -> None:
    for at in range(len(old)):
        if old[at]["key"] != 0:
            new[slot(new, old[at]["key"])] = old[at]


@inline
def pair(first: int, second: int) -> int:
    """An exact key for two numbers from 0 to 2³¹ − 2."""
    return ((i64(first) + 1) << 32) | i64(second)


@inline
def extend(key: int, value: int) -> int:
    """The key of a sequence one value longer. Start from 0; the result is never 0."""
    mixed = (np.uint64(key) ^ ((np.uint64(value) + _ONE) * _GOLDEN)) * _STIR
    return i64((mixed ^ (mixed >> _HALF)) | _ONE)


@inline
def home(size: int, key: int) -> int:
    """Where in `size` slots a key belongs."""
    return i64((((np.uint64(key) * _GOLDEN) >> _HALF) * np.uint64(size)) >> _HALF)


@inline
def slot(table: Array, key: int) -> int:
    """The slot that holds `key`, or else the free slot where it would go, whose fields are 0."""
    at = home(len(table), key)
    while True:
        found = table[at]["key"]
        if found == key or found == 0:
            return at
        at += 1
        if at == len(table):
            at = 0


@inline
def lookup(table: Array, key: int) -> int:
    """The key's value, or 0."""
    return table[slot(table, key)]["value"]  # type: ignore[no-any-return]


@inline
def add(table: Array, key: int, amount: float) -> int:
    """Add to the key's value. Returns 1 if that took a free slot, and otherwise 0."""
    entry = table[slot(table, key)]
    fresh = entry["key"] == 0
    entry["key"] = key
    entry["value"] += amount
    return 1 if fresh else 0
