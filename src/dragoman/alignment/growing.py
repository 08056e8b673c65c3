"""Symmetrising the two directions' link posteriors into one set of links."""

from typing import NamedTuple

from dragoman.alignment.hmm import Scratch
from dragoman.alignment.lexicon import SOURCE, TARGET
from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array

MOST_LINKS = 8  # for each word, on average


class Thresholds(NamedTuple):
    agreed: float  # the geometric mean of both directions
    neighbour: float  # of an unlinked word's own direction, beside a link
    alone: float  # the mean, where neither word has a link


# With little data, phrases gain from more links than a person would draw: unlinked words get dropped.
GENEROUS = Thresholds(0.25, 0.2, 0.1)
PRECISE = Thresholds(0.3, 0.5, 0.3)


@hot
def choose_links(sources: int, targets: int, least: Thresholds, links: Array, room: Scratch) -> int:
    """Keep the links that both directions believe, and grow them. Returns how many were written."""
    kept, source_covered, target_covered = room.own, room.lines[0], room.lines[1]
    source_covered[:sources] = 0.0
    target_covered[:targets] = 0.0
    for i in range(sources):
        for j in range(targets):
            kept[i, j] = room.links[SOURCE, i, j] * room.links[TARGET, j, i] > least.agreed**2
            source_covered[i] += kept[i, j]
            target_covered[j] += kept[i, j]
    for turn in range(3):
        for i in range(sources):
            for j in range(targets):
                a, b = room.links[SOURCE, i, j], room.links[TARGET, j, i]
                if kept[i, j] or max(a, b) < least.neighbour:
                    continue
                if turn == 2:
                    grows = source_covered[i] + target_covered[j] == 0 and a + b > 2 * least.alone
                else:
                    above = kept[max(i - 1, 0), j] + kept[min(i + 1, sources - 1), j] > 0
                    beside = kept[i, max(j - 1, 0)] + kept[i, min(j + 1, targets - 1)] > 0
                    grows = above and source_covered[i] == 0 and a > least.neighbour
                    grows |= beside and target_covered[j] == 0 and b > least.neighbour
                if grows:
                    kept[i, j] = source_covered[i] = target_covered[j] = 1.0
    used = 0
    for i in range(sources):
        for j in range(targets):
            if kept[i, j] and used < MOST_LINKS * (sources + targets):
                links[used] = i << 16 | j
                used += 1
    return used
