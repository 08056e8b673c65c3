"""Reading translations off the search graph: the best distinct ones, or a sample."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline, kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import INDEX, add, extend
from dragoman.search import features as f
from dragoman.search.beam import Graph
from dragoman.search.inputs import LONGEST, TARGET_WORD, Fluency
from dragoman.search.moves import Order, score_fluency, score_move
from dragoman.search.options import LONGEST_TARGET, OPTION, Options
from dragoman.search.rules import span_bits

# One of a node's best distinct ways from the start.
_WAY = np.dtype(
    [
        ("text", np.int64),  # a hash of its words
        ("score", np.float32),
        ("arc", np.int32),
        ("before", np.int32),  # the way to that arc's node
        ("next", np.int32),  # the node's next best way
    ]
)
_UNKNOWN, _NONE = -1, -2


class Translations(NamedTuple):
    paths: Ragged  # rows of arcs, last arc first
    scores: Array
    shares: Array  # of the probability


class Picks(NamedTuple):
    """The options of some translations, each in its own order, copied out of the search's memory."""

    records: Array
    values: Array
    words: Array
    ends: Array  # [translation + 1]: where its options end, and its words
    scores: Array

    @staticmethod
    def new(translations: int, options: int, supplied: int) -> "Picks":
        return Picks(
            np.empty(options, OPTION),
            np.empty((options, f.COUNT), np.float32),
            np.empty(options * LONGEST_TARGET + supplied, TARGET_WORD),
            np.zeros((translations + 1, 2), np.int64),
            np.empty(translations, np.float32),
        )

    def trimmed(self) -> "Picks":
        options, words = self.ends[-1].tolist()
        return Picks(
            self.records[:options], self.values[:options], self.words[:words], self.ends, self.scores
        )


@kernel
def _new_translations(size: int) -> Translations:
    paths = Ragged(np.empty(size * LONGEST, np.int32), np.zeros(size + 1, np.int64))
    return Translations(paths, np.empty(size, np.float32), np.zeros(size, np.float32))


@kernel
def _first(found: Translations, count: int) -> Translations:
    paths = Ragged(found.paths.values[: found.paths.starts[count]], found.paths.starts[: count + 1])
    return Translations(paths, found.scores[:count], found.shares[:count])


@inline
def _text_after(options: Options, option: int, text: int) -> int:
    if option >= 0:
        record = options.records[option]
        for at in range(record["first"], record["first"] + record["length"]):
            text = extend(text, options.words[at]["literal"])
    return text


@kernel
def best_paths(graph: Graph, options: Options, goal: int, wanted: int) -> Translations:
    """The best paths that differ in their words, best first, found lazily (Huang and Chiang 2005)."""
    best_ones = _new_translations(wanted)
    paths, scores, shares = best_ones
    most = min(wanted * LONGEST * 8, 1 << 22) if wanted > 1 else LONGEST + 3
    ways = np.empty(most, _WAY)
    seen = np.zeros(2 * most, INDEX)
    first_way = np.full(goal + 1, _UNKNOWN, np.int32)
    last_way = np.full(goal + 1, _UNKNOWN, np.int32)
    taken = np.full(
        graph.nodes[goal]["arcs"] + 1, _UNKNOWN, np.int32
    )  # the last way that each arc has extended
    waiting = np.empty(LONGEST + 3, np.int32)
    start = ways[0]
    start["text"], start["score"], start["arc"], start["next"] = 1, 0.0, -1, _NONE
    first_way[0], used, found = 0, 1, 0

    while found < wanted and used < most:
        waiting[0], depth = goal, 1
        while depth > 0 and used < most:
            node = waiting[depth - 1]
            best, best_way, best_score, blocked = -1, _UNKNOWN, -np.inf, -1
            at = graph.nodes[node]["arcs"]
            while at >= 0 and blocked < 0:
                arc = graph.arcs[at]
                way = first_way[arc["node"]] if taken[at] == _UNKNOWN else ways[taken[at]]["next"]
                if way == _UNKNOWN and taken[at] != _UNKNOWN:
                    blocked = arc["node"]
                elif way != _NONE:
                    score = (
                        graph.nodes[arc["node"]]["score"] if way == _UNKNOWN else ways[way]["score"]
                    ) + arc["gain"]
                    if score > best_score:
                        best, best_way, best_score = at, way, score
                at = arc["next"]
            if blocked < 0 and best >= 0 and best_way == _UNKNOWN:
                blocked = graph.arcs[best]["node"]
            if blocked >= 0:
                waiting[depth], depth = blocked, depth + 1
                continue

            fresh = _NONE
            if best >= 0:
                taken[best] = best_way
                text = _text_after(options, graph.arcs[best]["option"], ways[best_way]["text"])
                if not add(seen, extend(text, node), 1):
                    continue
                fresh, made, used = used, ways[used], used + 1
                made["text"], made["score"], made["arc"] = text, best_score, best
                made["before"], made["next"] = best_way, _UNKNOWN
            if last_way[node] == _UNKNOWN:
                first_way[node] = fresh
            else:
                ways[last_way[node]]["next"] = fresh
            last_way[node], depth = fresh, depth - 1

        if depth > 0 or last_way[goal] == _NONE:
            break
        end, way = paths.starts[found], ways[last_way[goal]]["before"]
        while way != 0:
            paths.values[end], end, way = ways[way]["arc"], end + 1, ways[way]["before"]
        scores[found], paths.starts[found + 1] = ways[last_way[goal]]["score"], end
        found += 1
    total = 0.0
    for n in range(found):
        total += np.exp(scores[n] - scores[0])
    for n in range(found):
        shares[n] = np.exp(scores[n] - scores[0]) / total
    return _first(best_ones, found)


@kernel
def sample_paths(graph: Graph, options: Options, goal: int, draws: int, sharpness: float) -> Translations:
    """The best path, then paths drawn with odds exp(sharpness × score). Equal texts are merged, and
    their shares say how often each was drawn."""
    sample = _new_translations(draws)
    paths, scores, shares = sample
    inside = np.zeros(goal + 1)
    chances = np.empty(graph.nodes[goal]["arcs"] + 1)
    for node in range(1, goal + 1):
        # Relative to the node's best path, so that nothing overflows.
        at = graph.nodes[node]["arcs"]
        while at >= 0:
            arc = graph.arcs[at]
            lag = graph.nodes[arc["node"]]["score"] + arc["gain"] - graph.nodes[node]["score"]
            chances[at] = np.exp(sharpness * lag) * (inside[arc["node"]] if arc["node"] else 1.0)
            inside[node] += chances[at]
            at = arc["next"]

    texts = np.empty(draws, np.int64)
    found, luck = 0, 0
    for draw in range(draws):
        node, first, end, score = goal, paths.starts[found], paths.starts[found], 0.0
        while node != 0:
            luck = extend(luck, draw)
            rest = (luck >> 20 & 0xFFFFFF) / 0x1000000 * inside[node]
            chosen = at = graph.nodes[node]["arcs"]
            while at >= 0 and (draw == 0 or rest >= 0):
                arc = graph.arcs[at]
                if draw > 0 or graph.nodes[arc["node"]]["score"] + arc["gain"] >= graph.nodes[node]["score"]:
                    chosen = at
                rest, at = rest - chances[at], arc["next"]
            if node != goal:
                paths.values[end], end = chosen, end + 1
            node, score = graph.arcs[chosen]["node"], score + graph.arcs[chosen]["gain"]
        text = 1
        for at in range(end - 1, first - 1, -1):
            text = _text_after(options, graph.arcs[paths.values[at]]["option"], text)
        same = 0
        while same < found and texts[same] != text:
            same += 1
        shares[same] += 1 / draws
        if same == found:
            texts[found], scores[found], paths.starts[found + 1] = text, score, end
            found += 1
    return _first(sample, found)


@kernel
def spell(graph: Graph, options: Options, paths: Ragged) -> Ragged:
    """Each path's words, as literals."""
    size = end = 0
    for at in paths.values:
        size += options.records[graph.arcs[at]["option"]]["length"]
    texts = Ragged(np.empty(size, np.int32), np.zeros(len(paths.starts), np.int64))
    for n in range(len(paths.starts) - 1):
        for step in range(paths.starts[n + 1] - 1, paths.starts[n] - 1, -1):
            option = options.records[graph.arcs[paths.values[step]]["option"]]
            for j in range(option["length"]):
                texts.values[end + j] = options.words[option["first"] + j]["literal"]
            end += option["length"]
        texts.starts[n + 1] = end
    return texts


@hot
def pick(graph: Graph, options: Options, found: Translations, row: int, picks: Picks, n: int) -> None:
    """Copy out one of the translations as number `n`, after those before it."""
    used, words = picks.ends[n, 0], picks.ends[n, 1]
    for step in range(found.paths.starts[row + 1] - 1, found.paths.starts[row] - 1, -1):
        number = graph.arcs[found.paths.values[step]]["option"]
        option = options.records[number]
        picks.records[used] = option
        for feature in range(f.COUNT):
            picks.values[used, feature] = options.values[number, feature]
        for j in range(option["length"]):
            picks.words[words + j] = options.words[option["first"] + j]
        used, words = used + 1, words + option["length"]
    picks.ends[n + 1, 0], picks.ends[n + 1, 1], picks.scores[n] = used, words, found.scores[row]


@kernel
def path_features(
    fluency: Fluency, graph: Graph, options: Options, order: Order, goal: int, closes: bool, paths: Ragged
) -> Array:
    """[path, feature]"""
    totals = np.zeros((len(paths.starts) - 1, f.COUNT), np.float32)
    rows = np.zeros(graph.nodes[goal]["arcs"] + 1, np.int32)  # where an arc's features are in `memo`
    memo = np.empty((min(len(rows), len(paths.values)) + 1, f.COUNT), np.float32)
    _sum_features(fluency, graph, options, order, closes, paths, rows, memo, totals)
    return totals


@hot
def _sum_features(
    fluency: Fluency,
    graph: Graph,
    options: Options,
    order: Order,
    closes: bool,
    paths: Ragged,
    rows: Array,
    memo: Array,
    totals: Array,
) -> None:
    used = 1
    for n in range(len(paths.starts) - 1):
        for at in paths.values[paths.starts[n] : paths.starts[n + 1]]:
            if rows[at] == 0:
                rows[at], values, used = used, memo[used], used + 1
                arc = graph.arcs[at]
                option, group = (
                    options.records[arc["option"]],
                    graph.groups[graph.nodes[arc["node"]]["group"]],
                )
                for feature in range(f.COUNT):
                    values[feature] = options.values[arc["option"], feature]
                start, end, free = option["start"], option["end"], group["free"]
                orientation = score_move(order, free, group["after"], group["jump_total"], start, end, values)
                values[f.ORIENTATION + orientation] = option["orientations"][orientation]
                words = options.words[option["first"] : option["first"] + option["length"]]
                closing = closes and free == span_bits(start, end)
                score_fluency(fluency, words, closing, graph.states[arc["node"]], options.states[1], values)
            for feature in range(f.COUNT):
                totals[n, feature] += memo[rows[at], feature]
