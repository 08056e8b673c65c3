"""A sentence's translation options: for each span its best phrases, scored and sorted."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Record
from dragoman.phrases.extraction import LONGEST_PHRASE, MONOTONE, ORIENTATIONS
from dragoman.search import features as f
from dragoman.search.candidates import MOST
from dragoman.search.inputs import LONGEST, TARGET_WORD, Fluency, Phrases, Sentence, class_of, paired
from dragoman.search.moves import STATES, score_fluency, weigh
from dragoman.search.rules import CORRECTION, overrules
from dragoman.search.scoring import USUAL_ORIENTATIONS, score_words

OPTION = np.dtype(
    [
        ("score", np.float32),  # of the phrase pair's own features
        ("estimate", np.float32),  # the same, with its words' fluency out of context, in a monotone order
        ("first", np.int32),  # of its words
        ("length", np.int32),
        ("start", np.int16),
        ("end", np.int16),
        ("linked", np.int32),  # a bit for each source word that it translates; -1 for all
        ("given", np.int32),  # or -1
        ("edit", np.int32),  # the latest project sentence that holds it, or -1
        ("orientations", np.float32, ORIENTATIONS),  # log probabilities
    ]
)
LONGEST_TARGET = LONGEST_PHRASE + 1


class Options(NamedTuple):
    records: Array
    values: Array  # [option, feature]
    words: Array  # TARGET_WORD
    ranked: Array  # options, span by span, best first
    spans: Array  # [start, length, 0 or 1]: where the span's options start and stop in `ranked`
    used: Array  # records, words
    states: Array  # scratch, as are the rest
    signs: Array
    best: Array
    corrections: Array

    @staticmethod
    def new(size: int, words: int) -> "Options":
        return Options(
            np.zeros(size, OPTION),
            np.zeros((size, f.COUNT), np.float32),
            np.zeros(words, TARGET_WORD),
            np.zeros(size, np.int32),
            np.zeros((LONGEST + 1, LONGEST + 1, 2), np.int32),
            np.zeros(2, np.int64),
            np.zeros((2, STATES), np.int32),
            np.zeros((LONGEST, 3), np.int32),
            np.zeros(LONGEST),
            np.zeros(LONGEST, CORRECTION),
        )


def room_needed(sentence: Sentence) -> tuple[int, int]:
    """The most options, and option words, that a sentence can have. Untouched pages cost no memory."""
    size = len(sentence.words) * (LONGEST_PHRASE * MOST + 1) + len(sentence.given) + 1
    return size, size * LONGEST_TARGET + 2 * len(sentence.supplied)


@inline
def open_option(start: int, end: int, length: int, options: Options) -> int:
    """Begin the next option, and return its number. Only `keep_option` keeps it."""
    option = options.records[options.used[0]]
    option["start"], option["end"], option["first"], option["length"] = start, end, options.used[1], length
    option["linked"] = option["given"] = option["edit"] = -1
    for orientation in range(ORIENTATIONS):
        option["orientations"][orientation] = np.log(USUAL_ORIENTATIONS[orientation])
    options.values[options.used[0]] = 0.0
    return options.used[0]  # type: ignore[no-any-return]


@inline
def keep_option(options: Options) -> None:
    options.used[1] += options.records[options.used[0]]["length"]
    options.used[0] += 1


@inline
def fill_streams_of(models: Phrases, source: Array, words: Array) -> None:
    """Give target words their ids in the class and bilingual streams."""
    for j in range(len(words)):
        word = words[j]
        word["class"] = class_of(models.target, word["word"])
        anchor = source[word["anchor"]]["word"] if word["anchor"] >= 0 else -1
        word["pair"] = paired(models.source.signs, anchor, models.target, word["word"])


@inline
def turn(weights: Array, option: Record, orientation: int) -> float:
    return weights[f.ORIENTATION + orientation] * option["orientations"][orientation]  # type: ignore[no-any-return]


@hot
def rank(
    models: Phrases,
    fluency: Fluency,
    weights: Array,
    source: Array,
    corrections: Array,
    first: int,
    ranked: int,
    limit: int,
    options: Options,
) -> int:
    """Finish scoring the options from `first`, and list the best from `ranked`. Returns the list's end."""
    best, kept = options.ranked[ranked:], 0
    for n in range(first, options.used[0]):
        option, values = options.records[n], options.values[n]
        start, end = option["start"], option["end"]
        words = options.words[option["first"] : option["first"] + option["length"]]
        fill_streams_of(models, source, words)
        score_words(models, source[start:end], option["linked"], words, values)
        values[f.OVERRULED] = overrules(models.index, corrections, start, end, words)
        score_fluency(fluency, words, False, options.states[0], options.states[1], values)
        option["score"] = weigh(values, weights, 0, f.OF_PHRASE)
        option["estimate"] = option["score"] + weigh(values, weights, f.LM, f.COUNT)
        option["estimate"] += turn(weights, option, MONOTONE)
        place = kept
        while place > 0 and options.records[best[place - 1]]["estimate"] < option["estimate"]:
            best[place] = best[place - 1]
            place -= 1
        best[place], kept = n, min(kept + 1, limit)
    return ranked + kept
