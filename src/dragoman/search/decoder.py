"""One thread's search: collect options, fill the stacks, read off translations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.kneser_ney import START_STATE
from dragoman.phrases.order import describe, score_order
from dragoman.search.beam import Graph, search
from dragoman.search.bleu import consensus
from dragoman.search.candidates import Candidates
from dragoman.search.collection import collect
from dragoman.search.inputs import LONGEST, Fluency, Limits, Phrases, Sentence, Sentences
from dragoman.search.moves import STATES, Order
from dragoman.search.options import Options, room_needed
from dragoman.search.paths import Picks, Translations, best_paths, path_features, pick, sample_paths, spell


class Models(NamedTuple):
    phrases: Phrases
    fluency: Fluency
    order: Array  # the weights of the jump and swap models
    weights: Array


class _Scratch(NamedTuple):
    candidates: Candidates
    context: Array
    slots: Array


class Decoder:
    """Holds the memory of one search, which serves the next one too. What it returns about a
    search is valid until then, except for picks, which are copies."""

    def __init__(self) -> None:
        self._scratch = _Scratch(
            Candidates.new(), np.zeros((LONGEST + 4, 2), np.int32), np.zeros(32, np.int64)
        )
        self.order = Order.new()
        self._graphs: dict[int, Graph] = {}
        self.options = Options.new(0, 0)

    def draft(self, models: Models, sentences: Sequence[Sentence], limits: Limits) -> Picks:
        """Search sentences of 1 to LONGEST words, and pick each one's draft. The last search is kept.

        It is all one kernel, so other threads have the interpreter to themselves meanwhile.
        """
        self._make_room(models, sentences, limits)
        joined = Sentences.of(sentences)
        picks = Picks.new(len(sentences), len(joined.words), len(joined.supplied))
        self._goal = _draft(
            models, joined, limits, self._scratch, self.options, self.order, self.graph, picks
        )
        return picks.trimmed()

    def prepare(self, models: Models, sentence: Sentence, limits: Limits) -> None:
        """Only collect a sentence's options."""
        self._make_room(models, [sentence], limits)
        _prepare(models, sentence, limits, self._scratch, self.options, self.order)

    def _make_room(self, models: Models, sentences: Sequence[Sentence], limits: Limits) -> None:
        size, words = map(max, zip(*map(room_needed, sentences), strict=True))
        if size > len(self.options.records) or words > len(self.options.words):
            self.options = Options.new(2 * size, 2 * words)
        if limits.beam not in self._graphs:
            self._graphs[limits.beam] = Graph.new(limits.beam)
        self.graph = self._graphs[limits.beam]
        self.models, self.sentence, self._limits = models, sentences[-1], limits

    def go_on(self, done: int, after: int, states: Array) -> None:
        """Search the last sentence again from a beginning, given a bit for each word that it has
        translated, where its last phrase ended, and its LM states."""
        self.graph.states[0] = states
        self._goal = search(
            self.models.fluency,
            self.models.weights,
            self.options,
            self.order,
            self.sentence,
            done,
            after,
            self._limits,
            self.graph,
        )

    def best(self, wanted: int) -> Translations:
        return best_paths(self.graph, self.options, self._goal, wanted)

    def sample(self, draws: int, sharpness: float) -> Translations:
        return sample_paths(self.graph, self.options, self._goal, draws, sharpness)

    def texts(self, paths: Ragged) -> Ragged:
        return spell(self.graph, self.options, paths)

    def features(self, paths: Ragged) -> Array:
        return path_features(
            self.models.fluency, self.graph, self.options, self.order, self._goal, self.sentence.closes, paths
        )

    def picks(self, found: Translations, rows: Sequence[int]) -> Picks:
        picks = Picks.new(
            len(rows), int(found.paths.lengths[rows].sum()), len(rows) * len(self.sentence.supplied)
        )
        for n, row in enumerate(rows):
            pick(self.graph, self.options, found, row, picks, n)
        return picks.trimmed()


@kernel
def _draft(
    models: Models,
    sentences: Sentences,
    limits: Limits,
    scratch: _Scratch,
    options: Options,
    order: Order,
    graph: Graph,
    picks: Picks,
) -> int:
    """Returns the last search's goal."""
    words, given, supplied, details = sentences
    goal = 0
    for n in range(len(details)):
        length, terms, term_words, opens, closes, walls = details[n]
        sentence = Sentence(
            words[:length], given[:terms], supplied[:term_words], opens > 0, closes > 0, walls
        )
        words, given, supplied = words[length:], given[terms:], supplied[term_words:]
        _prepare(models, sentence, limits, scratch, options, order)
        for state in range(STATES):
            graph.states[0, state] = START_STATE * opens
        goal = search(models.fluency, models.weights, options, order, sentence, 0, 0, limits, graph)
        found = sample_paths(graph, options, goal, limits.draws, 1.0)
        row = consensus(spell(graph, options, found.paths), found.shares) if len(found.scores) > 1 else 0
        pick(graph, options, found, row, picks, n)
    return goal


@hot
def _prepare(
    models: Models, sentence: Sentence, limits: Limits, scratch: _Scratch, options: Options, order: Order
) -> None:
    collect(models.phrases, models.fluency, models.weights, sentence, limits, scratch.candidates, options)
    length = len(sentence.words)
    describe(sentence.words["word"], models.phrases.source.classes, scratch.context)
    score_order(models.order, scratch.context, length, scratch.slots, order.jumps, order.swaps)
    for after in range(length + 1):
        for start in range(length):
            order.log_jumps[after, start] = np.log(order.jumps[after, start])
