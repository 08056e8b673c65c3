"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), compiled to a backoff automaton.

A state is the longest recent context that the model can extend, so that search recombines as much
as it can. State 0 is the empty context. Logarithms are natural.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import f32, hot, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import pair, slot
from dragoman.lm.counts import START_NODE, UNKNOWN, NgramCounts

ARC = np.dtype([("key", np.int64), ("score", np.float32), ("state", np.int32)])
STATE = np.dtype([("backoff", np.float32), ("suffix", np.int32), ("context", np.int32), ("word", np.int32)])
START_STATE = START_NODE

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


class LanguageModel(NamedTuple):
    arcs: Array  # hash table: pair(state, word) -> score and next state
    unigrams: Array  # the arcs from state 0 again, by word, for ids below the vocabulary's size
    states: Array

    @staticmethod
    def train(sentences: Ragged, order: int, vocabulary_size: int, prune: bool = False) -> "LanguageModel":
        """Words are ids from 3. Those at or past `vocabulary_size` work too, a little more slowly.

        With `prune`, n-grams of three or more words that were seen once leave their mass to backing off.
        """
        counts = NgramCounts.empty(order).counting(sentences)
        nodes = counts.nodes[: counts.used]
        del counts
        spectrum = np.zeros((order + 1, 5))
        _count_counts(nodes, spectrum)
        discounts = np.array([(0.0, *_discounts(row)) for row in spectrum])

        kept, is_state = np.zeros((2, len(nodes)), bool)
        _choose(nodes, order, 3 if prune else order + 1, kept, is_state)
        is_state[: START_NODE + 1] = True
        state_of = np.cumsum(is_state, dtype=np.int32) - 1
        model = LanguageModel(
            np.zeros(np.count_nonzero(kept) * 8 // 5 + 8, ARC),
            np.zeros(max(vocabulary_size, UNKNOWN + 1), ARC),
            np.zeros(int(state_of[-1]) + 1, STATE),
        )
        _estimate(nodes, discounts, kept, is_state, state_of, np.zeros(len(nodes), np.float32), model)
        return model

    def score(self, words: Array, state: int = START_STATE) -> Array:
        """The log probability of each word after those before it. End with END to score a sentence."""
        scores = np.empty(len(words))
        _score_words(self, state, np.asarray(words, np.int32), scores)
        return scores


def _discounts(spectrum: Array) -> tuple[float, ...]:
    """For counts of one, two and more. Small texts can lack the counts that the estimate needs."""
    if spectrum[1:].all():
        ratio = spectrum[1] / (spectrum[1] + 2 * spectrum[2])
        found = tuple(k - (k + 1) * ratio * spectrum[k + 1] / spectrum[k] for k in (1, 2, 3))
        if all(0 < discount < k for k, discount in enumerate(found, 1)):
            return found
    return _FALLBACK_DISCOUNTS


@hot
def _count_counts(nodes: Array, spectrum: Array) -> None:
    for n in range(len(nodes)):
        if nodes[n]["count"] <= 4:
            spectrum[nodes[n]["length"], nodes[n]["count"]] += 1


@hot
def _choose(nodes: Array, order: int, pruned_from: int, kept: Array, is_state: Array) -> None:
    """An n-gram that is kept needs its context and its suffix, so the longest are judged first."""
    for length in range(order, 0, -1):
        for n in range(START_NODE + 1, len(nodes)):
            node = nodes[n]
            if node["length"] == length and (kept[n] or node["count"] > 1 or length < pruned_from):
                kept[n] = kept[node["context"]] = kept[node["suffix"]] = is_state[node["context"]] = True


@hot
def _estimate(
    nodes: Array,
    discounts: Array,
    kept: Array,
    is_state: Array,
    state_of: Array,
    probability: Array,
    model: LanguageModel,
) -> None:
    states = model.states
    first = START_NODE + 1
    for n in range(first, len(nodes)):
        node = nodes[n]
        if is_state[node["context"]]:
            freed = discounts[node["length"], min(node["count"], 3)] if kept[n] else node["count"]
            states[state_of[node["context"]]]["backoff"] += freed / nodes[node["context"]]["total"]
    for n in range(first):
        if nodes[n]["total"] == 0:
            states[n]["backoff"] = 1.0

    probability[0] = 1 / (nodes[0]["kinds"] + 1)  # uniform over the words and UNKNOWN
    for word in range(len(model.unigrams)):
        model.unigrams[word]["score"] = np.log(states[0]["backoff"] * probability[0])
    for length in range(1, len(discounts)):
        for n in range(first, len(nodes)):
            node = nodes[n]
            if node["length"] == length and kept[n]:
                own = (node["count"] - discounts[length, min(node["count"], 3)]) / nodes[node["context"]][
                    "total"
                ]
                probability[n] = (
                    own + states[state_of[node["context"]]]["backoff"] * probability[node["suffix"]]
                )

    states[START_NODE]["word"] = nodes[START_NODE]["word"]
    for n in range(first, len(nodes)):
        if not kept[n]:
            continue
        node = nodes[n]
        following = n
        while not is_state[following]:
            following = nodes[following]["suffix"]
        key = pair(state_of[node["context"]], node["word"])
        arc = model.arcs[slot(model.arcs, key)]
        arc["key"], arc["score"], arc["state"] = key, np.log(probability[n]), state_of[following]
        if node["context"] == 0 and node["word"] < len(model.unigrams):
            model.unigrams[node["word"]] = arc
        if following == n:
            state = states[state_of[n]]
            state["suffix"], state["context"] = state_of[node["suffix"]], state_of[node["context"]]
            state["word"] = node["word"]
    for n in range(len(states)):
        states[n]["backoff"] = np.log(states[n]["backoff"])


@inline
def log_probability(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """log p(word | state), and the next state."""
    backoff = f32(0.0)
    while state != 0 or word >= len(model.unigrams):
        arc = model.arcs[slot(model.arcs, pair(state, word))]
        if arc["key"] != 0:
            return backoff + arc["score"], arc["state"]
        if state == 0:
            word = UNKNOWN
            break
        backoff += model.states[state]["backoff"]
        state = model.states[state]["suffix"]
    return backoff + model.unigrams[word]["score"], model.unigrams[word]["state"]


@hot
def _score_words(model: LanguageModel, state: int, words: Array, scores: Array) -> None:
    for n in range(len(words)):
        scores[n], state = log_probability(model, state, words[n])
