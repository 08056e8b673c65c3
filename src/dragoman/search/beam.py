"""Beam search with future costs, recombination and cube pruning.

There is a stack for each number of translated source words. Its hypotheses that share a coverage and
a last position form a *group*. A group and a span make a grid of hypotheses by options, each sorted,
and one heap draws the best corners of all grids until the beam is full (Huang and Chiang 2007).
The result is a graph: a node for each distinct state, an arc for each hypothesis.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import f32, hot, inline, lowest_bit
from dragoman.kernels.ragged import Array, Record
from dragoman.kernels.tables import extend, new_table, slot
from dragoman.phrases.extraction import MONOTONE
from dragoman.search import features as f
from dragoman.search.inputs import LONGEST, Fluency, Limits, Sentence
from dragoman.search.moves import STATES, Order, jump_total, score_fluency, score_move, weigh
from dragoman.search.options import Options, turn
from dragoman.search.reordering import GROUP, allowed_starts, follow
from dragoman.search.rules import span_bits

NODE = np.dtype(
    [
        ("score", np.float32),
        ("group", np.int32),
        ("arcs", np.int32),  # the head of the chain of arcs that lead here
        ("next", np.int32),  # the next best node of the group, or -1
    ]
)
ARC = np.dtype([("node", np.int32), ("option", np.int32), ("gain", np.float32), ("next", np.int32)])
CORNER = np.dtype(
    [
        ("promise", np.float32),
        ("node", np.int32),
        ("rank", np.int32),
        ("grid", np.int32),
    ]
)
GRID = np.dtype(
    [
        ("move", np.float32),  # the score of going to the span
        ("outlook", np.float32),  # the estimate for the words then left, and the jump back to them
        ("orientation", np.int32),
        ("first", np.int32),  # ranks
        ("stop", np.int32),
    ]
)
_NEVER = f32(-1e30)


class Graph(NamedTuple):
    """Node 0 is the start. The last node is the goal; the arcs into it have option −1."""

    nodes: Array
    states: Array  # [node, LM]
    arcs: Array
    groups: Array
    stacks: Array  # [words covered]: its first group
    future: Array  # [start, end]: the best estimate for a span
    starts: Array  # [length]: a bit for each start that has options
    heap: Array
    grids: Array
    same_state: Array  # hash tables, for one stack
    same_group: Array
    values: Array

    @staticmethod
    def new(beam: int) -> "Graph":
        size = (LONGEST + 2) * beam + 2
        grids = 64 * beam + LONGEST * LONGEST
        return Graph(
            np.zeros(size, NODE),
            np.zeros((size, STATES), np.int32),
            np.zeros(size, ARC),
            np.zeros(size, GROUP),
            np.zeros(LONGEST + 3, np.int32),
            np.zeros((LONGEST + 1, LONGEST + 1), np.float32),
            np.zeros(LONGEST + 1, np.int64),
            np.zeros(grids + 2 * beam, CORNER),
            np.zeros(grids, GRID),
            new_table(beam),
            new_table(beam),
            np.zeros(f.COUNT, np.float32),
        )


@hot
def search(
    fluency: Fluency,
    weights: Array,
    options: Options,
    order: Order,
    sentence: Sentence,
    done: int,
    after: int,
    limits: Limits,
    graph: Graph,
) -> int:
    """Translate the words not `done`, from the LM states in `graph.states[0]`. Returns the goal node."""
    length, closes, walls = len(sentence.words), sentence.closes, sentence.walls
    free = span_bits(0, length) & ~done
    _estimate_future(options, length, graph)
    root, group = graph.nodes[0], graph.groups[0]
    root["score"], root["group"], root["arcs"], root["next"] = 0.0, 0, -1, -1
    group["free"], group["after"], group["best"] = free, after, 0
    group["blocks"], group["jump_total"] = 0, jump_total(order, free, after)
    graph.stacks[0], graph.stacks[1] = 0, 1
    nodes, arcs, first_node, stack = 1, 0, 0, 0
    while free:
        free &= free - 1
        stack += 1
        first_node = nodes
        corners = _lay_grids(weights, options, order, stack, walls, limits, graph)
        nodes, arcs = _fill(fluency, weights, options, stack, closes, corners, nodes, arcs, limits, graph)
        _group(order, stack, first_node, nodes, graph)

    goal = graph.nodes[nodes]
    goal["score"], goal["arcs"] = _NEVER, -1
    for node in range(first_node, nodes):
        _connect(graph, arcs, node, nodes, -1, 0.0)
        arcs += 1
    return nodes


@inline
def _estimate_future(options: Options, length: int, graph: Graph) -> None:
    future = graph.future
    graph.starts[:] = 0
    for start in range(length + 1):
        future[start, start] = 0.0
    for size in range(1, length + 1):
        for start in range(length - size + 1):
            best = _NEVER
            first, stop = options.spans[start, size, 0], options.spans[start, size, 1]
            if stop > first:
                best = options.records[options.ranked[first]]["estimate"]
                graph.starts[size] |= 1 << start
            for middle in range(start + 1, start + size):
                best = max(best, future[start, middle] + future[middle, start + size])
            future[start, start + size] = best


@inline
def _future_of(free: int, graph: Graph) -> float:
    total = f32(0.0)
    while free:
        start = lowest_bit(free)
        end = start + lowest_bit(~(free >> start))
        total += graph.future[start, end]
        free &= ~span_bits(start, end)
    return total


@inline
def _lay_grids(
    weights: Array, options: Options, order: Order, stack: int, walls: int, limits: Limits, graph: Graph
) -> int:
    """Put on the heap the first corner of each grid that leads into a stack. Returns their number."""
    corners, best = 0, _NEVER
    step = min(weights[f.DISTORTION], 0.0)
    for size in range(1, stack + 1):
        if graph.starts[size] == 0:
            continue
        for g in range(graph.stacks[stack - size], graph.stacks[stack - size + 1]):
            group = graph.groups[g]
            free, after, score = group["free"], group["after"], graph.nodes[group["best"]]["score"]
            starts = allowed_starts(graph.groups, g, walls, limits) & graph.starts[size]
            for shift in range(1, size):
                starts &= free >> shift
            while starts and corners < len(graph.grids):
                start = lowest_bit(starts)
                starts &= starts - 1
                end = start + size
                rest = free & ~span_bits(start, end)
                grid, corner = graph.grids[corners], graph.heap[corners]
                grid["outlook"] = _future_of(rest, graph)
                if rest & ((1 << start) - 1):
                    grid["outlook"] += step * (end - lowest_bit(rest))
                grid["orientation"] = score_move(
                    order, free, after, group["jump_total"], start, end, graph.values
                )
                grid["move"] = weigh(graph.values, weights, f.DISTORTION, f.ORIENTATION)
                grid["first"], grid["stop"] = options.spans[start, size, 0], options.spans[start, size, 1]
                promise = _promise(weights, options, score, grid, grid["first"])
                if promise > best - limits.margin and promise > _NEVER / 2:
                    corner["promise"], corner["node"] = promise, group["best"]
                    corner["rank"], corner["grid"] = grid["first"], corners
                    corners, best = corners + 1, max(best, promise)
    for at in range(corners // 2 - 1, -1, -1):
        corner = graph.heap[at]
        _sink(graph.heap, corners, at, corner["promise"], corner["node"], corner["rank"], corner["grid"])
    return corners


@inline
def _promise(weights: Array, options: Options, score: float, grid: Record, rank: int) -> float:
    option = options.records[options.ranked[rank]]
    estimate = (
        option["estimate"] + turn(weights, option, grid["orientation"]) - turn(weights, option, MONOTONE)
    )
    return f32(score + grid["move"] + grid["outlook"] + estimate)


@inline
def _sink(heap: Array, size: int, at: int, promise: float, node: int, rank: int, grid: int) -> None:
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1]["promise"] > heap[child]["promise"]:
            child += 1
        if heap[child]["promise"] <= promise:
            break
        heap[at] = heap[child]
        at = child
    heap[at]["promise"], heap[at]["node"], heap[at]["rank"], heap[at]["grid"] = promise, node, rank, grid


@inline
def _rise(heap: Array, at: int, promise: float, node: int, rank: int, grid: int) -> None:
    while at > 0 and heap[(at - 1) // 2]["promise"] < promise:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at]["promise"], heap[at]["node"], heap[at]["rank"], heap[at]["grid"] = promise, node, rank, grid


@inline
def _fill(
    fluency: Fluency,
    weights: Array,
    options: Options,
    stack: int,
    closes: bool,
    corners: int,
    nodes: int,
    arcs: int,
    limits: Limits,
    graph: Graph,
) -> tuple[int, int]:
    """Make a stack's hypotheses, most promising first. Returns the nodes and arcs now used."""
    heap, groups, best = graph.heap, graph.stacks[stack], _NEVER
    for at in range(len(graph.same_state)):
        graph.same_state[at]["key"] = graph.same_group[at]["key"] = 0
    for _ in range(limits.beam):
        if corners == 0 or heap[0]["promise"] < best - limits.margin:
            break
        previous, rank, number = heap[0]["node"], heap[0]["rank"], heap[0]["grid"]
        grid, source, chosen = graph.grids[number], graph.nodes[previous], options.ranked[rank]
        if rank + 1 < grid["stop"]:
            promise = _promise(weights, options, source["score"], grid, rank + 1)
            _sink(heap, corners, 0, promise, previous, rank + 1, number)
        else:
            corners -= 1
            last = heap[corners]
            _sink(heap, corners, 0, last["promise"], last["node"], last["rank"], last["grid"])
        if rank == grid["first"] and source["next"] >= 0:
            promise = _promise(weights, options, graph.nodes[source["next"]]["score"], grid, rank)
            _rise(heap, corners, promise, source["next"], rank, number)
            corners += 1

        option = options.records[chosen]
        key = group_key = follow(
            graph.groups, source["group"], option["start"], option["end"], limits, graph.groups[groups]
        )
        closing = closes and graph.groups[groups]["free"] == 0
        words = options.words[option["first"] : option["first"] + option["length"]]
        score_fluency(fluency, words, closing, graph.states[previous], graph.states[nodes], graph.values)
        gain = grid["move"] + option["score"] + weigh(graph.values, weights, f.LM, f.COUNT)
        gain += turn(weights, option, grid["orientation"])
        best = max(best, source["score"] + gain + grid["outlook"])

        for n in range(STATES):
            key = extend(key, graph.states[nodes, n])
        same = graph.same_state[slot(graph.same_state, key)]
        if same["key"] == 0:
            same["key"], same["value"] = key, nodes
            peers = graph.same_group[slot(graph.same_group, group_key)]
            if peers["key"] == 0:
                peers["key"], peers["value"] = group_key, groups
                groups += 1
            node = graph.nodes[nodes]
            node["score"], node["group"], node["arcs"] = _NEVER, peers["value"], -1
            nodes += 1
        _connect(graph, arcs, previous, same["value"], chosen, gain)
        arcs += 1
    graph.stacks[stack + 1] = groups
    return nodes, arcs


@inline
def _connect(graph: Graph, at: int, previous: int, node: int, option: int, gain: float) -> None:
    arc, target = graph.arcs[at], graph.nodes[node]
    arc["node"], arc["option"], arc["gain"], arc["next"] = previous, option, gain, target["arcs"]
    target["arcs"] = at
    target["score"] = max(target["score"], graph.nodes[previous]["score"] + arc["gain"])


@inline
def _group(order: Order, stack: int, first: int, stop: int, graph: Graph) -> None:
    """Chain each group's nodes from best to worst."""
    for n in range(stop - 1, first - 1, -1):
        node = graph.nodes[n]
        group = graph.groups[node["group"]]
        before, at = -1, group["best"]
        while at >= 0 and graph.nodes[at]["score"] > node["score"]:
            before, at = at, graph.nodes[at]["next"]
        node["next"] = at
        if before < 0:
            group["best"] = n
        else:
            graph.nodes[before]["next"] = n
    for g in range(graph.stacks[stack], graph.stacks[stack + 1]):
        group = graph.groups[g]
        group["jump_total"] = jump_total(order, group["free"], group["after"])
