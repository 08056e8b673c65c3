"""Reordering constraints: where the next phrase may start.

ITG is checked by shift-reduce parsing. Translated spans that touch merge into blocks, which form a
stack through the groups of hypotheses, and the next phrase must lie in a gap beside the top block.
"""

import numpy as np

from dragoman.kernels.jit import i64, inline, lowest_bit
from dragoman.kernels.ragged import Array, Record
from dragoman.kernels.tables import extend
from dragoman.search.inputs import IBM, ITG, LONGEST, Limits
from dragoman.search.rules import span_bits

# What the hypotheses of one group share.
GROUP = np.dtype(
    [
        ("free", np.int64),  # a bit for each untranslated word
        ("blocks", np.int64),  # ITG: a hash of the stack
        ("below", np.int32),  # ITG: the group that holds the rest of the stack; group 0 holds none
        ("low", np.int16),  # ITG: the top block
        ("high", np.int16),
        ("after", np.int32),  # where the last phrase ended
        ("best", np.int32),  # node
        ("jump_total", np.float32),
    ],
    align=True,
)


@inline
def allowed_starts(groups: Array, number: int, walls: int, limits: Limits) -> int:
    """A bit for each word at which the next phrase may start."""
    group = groups[number]
    free = group["free"]
    walls &= -2 << lowest_bit(free)
    if walls:
        free &= (walls & -walls) - 1
    if limits.constraint == IBM:
        beyond = free
        for _ in range(limits.window):
            beyond &= beyond - 1
        return free ^ beyond  # type: ignore[no-any-return]
    allowed = free & ((2 << min(lowest_bit(free) + limits.window, LONGEST - 1)) - 1)
    if limits.constraint == ITG and number > 0:
        low, high = i64(group["low"]), i64(group["high"])
        while low > 0 and free >> (low - 1) & 1:
            low -= 1
        high += lowest_bit(~(free >> high))
        allowed &= span_bits(low, high)
    return allowed  # type: ignore[no-any-return]


@inline
def follow(groups: Array, before: int, start: int, end: int, limits: Limits, group: Record) -> int:
    """Describe in `group` what translating a span leads to, and return its key."""
    group["free"], group["after"] = groups[before]["free"] & ~span_bits(start, end), end
    group["best"], group["blocks"] = -1, 0
    if limits.constraint == ITG:
        while before > 0 and (groups[before]["high"] == start or groups[before]["low"] == end):
            start, end = min(start, groups[before]["low"]), max(end, groups[before]["high"])
            before = groups[before]["below"]
        group["low"], group["high"], group["below"] = start, end, before
        group["blocks"] = extend(groups[before]["blocks"], start << 8 | end)
    return extend(extend(group["blocks"], group["free"]), group["after"])
