"""Kneser-Ney's adjusted n-gram counts, in a trie that can grow and shrink by a sentence.

Node 0 is the empty context. The longest n-grams, and those that start a sentence, hold how often
they occur; the others hold how many different words come before them.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged, with_room
from dragoman.kernels.tables import lookup, new_table, pair, slot, table_with_room

UNKNOWN, START, END = 0, 1, 2  # reserved word ids

NODE = np.dtype(
    [
        ("context", np.int32),  # the node without the last word
        ("suffix", np.int32),  # the node without the first word
        ("word", np.int32),
        ("count", np.int32),
        ("total", np.int32),  # the summed counts of the nodes that extend this one
        ("kinds", np.int32),  # how many of those have a count
        ("length", np.int32),
    ]
)
START_NODE = 1
_BLOCK_WORDS = 100_000


class NgramCounts(NamedTuple):
    edges: Array  # pair(context node, word) -> node
    nodes: Array
    order: int
    used: int  # nodes

    @staticmethod
    def empty(order: int) -> "NgramCounts":
        nodes = np.zeros(2, NODE)
        nodes[START_NODE] = (0, 0, START, 0, 0, 0, 1)
        return NgramCounts(new_table(0), nodes, order, 2)

    def counting(self, sentences: Ragged, amount: int = 1) -> "NgramCounts":
        """The counts with sentences added, or with `amount` −1 taken back. This replaces `self`."""
        edges, nodes, order, used = self
        first = 0
        while first < sentences.rows:
            last = int(np.searchsorted(sentences.starts, sentences.starts[first] + _BLOCK_WORDS))
            starts = sentences.starts[first : last + 1]
            most = used + order * int(starts[-1] - starts[0] + len(starts))
            edges, nodes = table_with_room(edges, most), with_room(nodes, most)
            used = _count(NgramCounts(edges, nodes, order, used), Ragged(sentences.values, starts), amount)
            first = last
        return NgramCounts(edges, nodes, order, used)


@hot
def _count(counts: NgramCounts, sentences: Ragged, amount: int) -> int:
    nodes, used = counts.nodes, counts.used
    for n in range(len(sentences.starts) - 1):
        context = START_NODE if counts.order > 1 else 0
        end = sentences.starts[n + 1]
        for at in range(sentences.starts[n], end + 1):
            longest, used = _insert(counts, context, sentences.values[at] if at < end else END, used)
            context = longest if nodes[longest]["length"] < counts.order else nodes[longest]["suffix"]
            node = longest
            while node != 0:
                entry = nodes[node]
                entry["count"] += amount
                nodes[entry["context"]]["total"] += amount
                if entry["count"] != max(amount, 0):
                    break
                # The n-gram has just appeared or vanished, which its suffix counts.
                nodes[entry["context"]]["kinds"] += amount
                node = entry["suffix"]
    return used


@inline
def _insert(counts: NgramCounts, context: int, word: int, used: int) -> tuple[int, int]:
    """Find or make an n-gram's node and those of its suffixes. Returns it, and the nodes now used."""
    first_new = used
    while True:
        edge = counts.edges[slot(counts.edges, pair(context, word))]
        if edge["key"] != 0:
            if used == first_new:
                return edge["value"], used
            counts.nodes[used - 1]["suffix"] = edge["value"]
            return first_new, used
        edge["key"], edge["value"] = pair(context, word), used
        node = counts.nodes[used]
        node["context"], node["word"], node["length"] = context, word, counts.nodes[context]["length"] + 1
        used += 1
        if context == 0:
            return first_new, used
        node["suffix"] = used
        context = counts.nodes[context]["suffix"]


@inline
def live_probability(
    counts: NgramCounts, state: int, word: int, fallback: float, discount: float, strength: float
) -> tuple[float, int]:
    """p(word | state) straight from the counts, and the next state.

    The mass that discounting frees goes to `fallback`, which also weighs `strength` counts in the
    shortest context. So a few edits change little, and many change much.
    """
    probability, share, following = 0.0, 1.0, 0
    while True:
        context = counts.nodes[state]
        if context["total"] > 0:
            share /= context["total"] + (strength if state == 0 else 0.0)
            found = lookup(counts.edges, pair(state, word))
            if found != 0 and counts.nodes[found]["count"] > 0:
                probability += share * (counts.nodes[found]["count"] - discount)
                if following == 0 and counts.nodes[found]["total"] > 0:
                    following = found
            share *= discount * context["kinds"] + (strength if state == 0 else 0.0)
        if state == 0:
            return probability + share * fallback, following
        state = context["suffix"]
