"""One thread's search: collect options, fill the stacks, read off translations."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.kneser_ney import START_STATE
from dragoman.phrases.order import describe, score_order
from dragoman.search import features
from dragoman.search.beam import Graph, search
from dragoman.search.candidates import Candidates
from dragoman.search.collection import collect
from dragoman.search.inputs import LONGEST, Fluency, Limits, Phrases, Sentence
from dragoman.search.moves import Order
from dragoman.search.options import Options, room_needed
from dragoman.search.paths import Paths, best_paths, path_features, sample_paths, spell


class Models(NamedTuple):
    phrases: Phrases
    fluency: Fluency
    order: Array  # the weights of the jump and swap models
    weights: Array


class Translations(NamedTuple):
    paths: Ragged
    scores: Array
    shares: Array  # of the probability


class Decoder:
    """Holds the memory of one search, which serves the next one too. What it returns about a
    search is valid until then."""

    def __init__(self) -> None:
        self._candidates = Candidates.new()
        self.order = Order.new()
        self._context = np.zeros((LONGEST + 4, 2), np.int32)
        self._slots = np.zeros(32, np.int64)
        self._graphs: dict[int, Graph] = {}
        self.options = Options.new(0, 0)

    def prepare(self, models: Models, sentence: Sentence, limits: Limits) -> None:
        """Collect the options of a sentence of 1 to LONGEST words."""
        size, words = room_needed(sentence)
        if size > len(self.options.records) or words > len(self.options.words):
            self.options = Options.new(2 * size, 2 * words)
        self.models, self.sentence, self._limits = models, sentence, limits
        collect(
            models.phrases, models.fluency, models.weights, sentence, limits, self._candidates, self.options
        )
        _score_order(
            models.order,
            models.phrases.source.classes,
            sentence.words["word"].copy(),
            self._context,
            self._slots,
            self.order,
        )

    def search(self, done: int = 0, after: int = 0, states: Array | None = None) -> None:
        """Search the prepared sentence. To go on from a beginning, give a bit for each word that it
        has translated, where its last phrase ended, and its LM states."""
        limits, sentence = self._limits, self.sentence
        if limits.beam not in self._graphs:
            self._graphs[limits.beam] = Graph.new(limits.beam)
        self.graph = self._graphs[limits.beam]
        self.graph.states[0] = START_STATE * sentence.opens if states is None else states
        length = len(sentence.words)
        self._goal = search(
            self.models.fluency,
            self.models.weights,
            self.options,
            self.order,
            length,
            (1 << length) - 1 & ~done,
            after,
            sentence.closes,
            sentence.walls,
            limits,
            self.graph,
        )

    def best(self, wanted: int) -> Translations:
        """The best translations that differ in their words, best first."""
        paths = Paths.new(wanted)
        found = best_paths(self.graph, self.options, self._goal, wanted, paths)
        odds = np.exp(paths.scores[:found] - paths.scores[0])
        return _cut(paths, odds / odds.sum(), found)

    def sample(self, draws: int, sharpness: float) -> Translations:
        """The best translation, then others, drawn by their probability."""
        paths, shares = Paths.new(draws), np.empty(draws, np.float32)
        return _cut(
            paths, shares, sample_paths(self.graph, self.options, self._goal, sharpness, paths, shares)
        )

    def texts(self, paths: Ragged) -> Ragged:
        """Each path's words, as literals."""
        starts = np.zeros(paths.rows + 1, np.int64)
        spell(self.graph, self.options, paths, Ragged(np.empty(0, np.int32), starts))
        texts = Ragged(np.empty(starts[-1], np.int32), starts)
        spell(self.graph, self.options, paths, texts)
        return texts

    def features(self, paths: Ragged) -> Array:
        """[path, feature]"""
        totals = np.zeros((paths.rows, features.COUNT), np.float32)
        rows = np.zeros(self.graph.nodes[self._goal]["arcs"] + 1, np.int32)
        memo = np.empty((min(len(rows), len(paths.values)) + 1, features.COUNT), np.float32)
        path_features(
            self.models.fluency,
            self.graph,
            self.options,
            self.order,
            self.sentence.closes,
            paths,
            rows,
            memo,
            totals,
        )
        return totals

    def steps(self, paths: Ragged, path: int) -> Array:
        """A path's options, in the order of the translation."""
        return self.graph.arcs["option"][paths.row(path)[::-1]]

    def words(self, options: Array) -> Array:
        """The options' words, end to end."""
        places = self.options.records[options][["first", "length"]].tolist()
        return self.options.words[[at for first, length in places for at in range(first, first + length)]]


def _cut(paths: Paths, shares: Array, found: int) -> Translations:
    starts = paths.arcs.starts[: found + 1]
    return Translations(Ragged(paths.arcs.values[: starts[-1]], starts), paths.scores[:found], shares[:found])


@hot
def _score_order(
    weights: Array, classes: Array, words: Array, context: Array, slots: Array, order: Order
) -> None:
    describe(words, classes, context)
    score_order(weights, context, len(words), slots, order.jumps, order.swaps)
    for after in range(len(words) + 1):
        for start in range(len(words)):
            order.log_jumps[after, start] = np.log(order.jumps[after, start])
