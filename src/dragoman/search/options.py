"""A sentence's translation options: for each span its best phrases, scored and sorted."""

from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import extend
from dragoman.phrases.extraction import IS_BRACKET, IS_SYMBOL, LONGEST_PHRASE, NUMBER_WORD, ORIENTATIONS
from dragoman.phrases.lexical import lexical_weights
from dragoman.phrases.table import LEXICAL_SCALE
from dragoman.search import features as f
from dragoman.search.candidates import ALIKE, MOST, Candidates, find_similar, gather
from dragoman.search.inputs import (
    BRACKET,
    COPY,
    LONGEST,
    MANDATORY,
    NAME,
    RELATED,
    SPELLED,
    SYMBOL,
    TARGET_WORD,
    Fluency,
    Limits,
    Phrases,
    Sentence,
    class_of,
    paired,
)
from dragoman.search.moves import STATES, score_fluency, weigh
from dragoman.search.rules import CORRECTION, find_corrections, is_forbidden, overrules, span_bits
from dragoman.search.scoring import count_related, score_counts, score_words

OPTION = np.dtype(
    [
        ("score", np.float32),  # of the phrase pair's own features
        ("estimate", np.float32),  # the same, with its words' fluency out of context
        ("first", np.int32),  # of its words
        ("length", np.int32),
        ("start", np.int16),
        ("end", np.int16),
        ("given", np.int32),  # or -1
        ("edit", np.int32),  # the latest project sentence that holds it, or -1
        ("orientations", np.float32, ORIENTATIONS),  # log probabilities
    ]
)
_USUAL_ORIENTATIONS = (0.62, 0.1, 0.18, 0.1)
_LONGEST_TARGET = 2 * LONGEST_PHRASE
# A word is left out only if translators usually leave it out, and have done so several times.
_DELETION_SHARE, _DELETION_COUNT = 0.25, 8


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
    """The most options, and option words, that a sentence can have."""
    size = len(sentence.words) * LONGEST_PHRASE * 40 + len(sentence.given) + MOST
    return size, size * 4 + MOST * _LONGEST_TARGET + 2 * len(sentence.supplied)


@hot
def collect(
    models: Phrases,
    fluency: Fluency,
    weights: Array,
    sentence: Sentence,
    limits: Limits,
    found: Candidates,
    options: Options,
) -> None:
    words = sentence.words
    corrections = options.corrections[:0]
    if models.index.living > 0:
        find_similar(models.index, words, found.likeness)
        corrections = options.corrections[: find_corrections(models.index, sentence, options.corrections)]
    fixed, reach = 0, LONGEST_PHRASE
    for g in range(len(sentence.given)):
        given = sentence.given[g]
        reach = max(reach, given["end"] - given["start"])
        if given["kind"] == MANDATORY:
            fixed |= span_bits(given["start"], given["end"])
    for i in range(len(words)):
        for column in range(3):
            options.signs[i, column] = models.source.signs[words[i]["word"], column]

    options.used[:] = 0
    ranked = 0
    for start in range(len(words)):
        key = 0
        options.spans[start, : len(words) + 1] = 0
        for end in range(start + 1, min(start + reach, len(words)) + 1):
            key = extend(key, words[end - 1]["word"])
            first = options.used[0]
            free = not fixed & span_bits(start, end)
            is_number = end == start + 1 and words[start]["word"] == NUMBER_WORD
            if free and not is_number:
                _add_candidates(models, sentence, start, end, key, limits, found, options)
            _add_given(sentence, start, end, free, options)
            if free and end == start + 1 and _needs_copy(words[start], first, options):
                _add_copy(words, start, options)
            if options.used[0] > first:
                options.spans[start, end - start, 0] = ranked
                ranked = _rank(
                    models, fluency, weights, sentence, corrections, first, ranked, limits, options
                )
                options.spans[start, end - start, 1] = ranked


@inline
def _open(start: int, end: int, length: int, options: Options) -> None:
    """Begin the next option. `_close` keeps it."""
    option, values = options.records[options.used[0]], options.values[options.used[0]]
    option["start"], option["end"], option["first"], option["length"] = start, end, options.used[1], length
    option["given"] = option["edit"] = -1
    for orientation in range(ORIENTATIONS):
        option["orientations"][orientation] = np.log(_USUAL_ORIENTATIONS[orientation])
    values[:] = 0.0


@inline
def _close(option: Array, options: Options) -> None:
    options.used[0] += 1
    options.used[1] += option["length"]


@hot
def _add_candidates(
    models: Phrases,
    sentence: Sentence,
    start: int,
    end: int,
    key: int,
    limits: Limits,
    found: Candidates,
    options: Options,
) -> None:
    table, index, source = models.table, models.index, sentence.words
    candidates, in_base, in_project = gather(models, sentence, start, end, key, limits.options + 4, found)
    spare = len(options.records) - len(source) - len(sentence.given)
    spare_words = len(options.words) - len(source) - 2 * len(sentence.supplied) - _LONGEST_TARGET
    for n in range(candidates):
        record = found.records[n]
        if options.used[0] >= spare or options.used[1] >= spare_words:
            return
        option, values = options.records[options.used[0]], options.values[options.used[0]]
        if record["given"] >= 0:
            _open_given(sentence, record["given"], options)
            words = options.words[option["first"] : option["first"] + option["length"]]
            linked = (1 << (end - start)) - 1
        else:
            if record["instance"] != 0:
                instance = index.instances[record["instance"]]
                tokens = index.tokens[
                    instance["target_at"] : instance["target_at"] + instance["target_length"]
                ]
                linked, shift = instance["linked"], start - instance["source_start"]
            else:
                entry = table.entries[record["entry"]]
                tokens = table.tokens[entry["target_at"] : entry["target_at"] + entry["target_length"]]
                linked, shift = entry["linked"], start - entry["source_start"]
            _open(start, end, len(tokens), options)
            words = options.words[option["first"] : option["first"] + option["length"]]
            for j in range(len(tokens)):
                word, token = words[j], tokens[j]
                word["word"], word["flags"] = token["word"], token["flags"]
                word["anchor"] = (
                    min(max(token["anchor"] + shift, start), end - 1) if token["anchor"] >= 0 else -1
                )
                word["literal"] = models.target.signs[token["word"], LITERAL]
                if token["word"] == NUMBER_WORD:
                    word["literal"], word["flags"] = source[word["anchor"]]["literal"], token["flags"] | COPY
        if is_forbidden(sentence, start, end, words):
            continue
        score_counts(models, found, n, end - start, in_base, in_project, values)
        if len(words) == 0:
            share = np.exp(values[f.FORWARD_PHRASE])
            if (
                share < _DELETION_SHARE
                or share * (in_base + in_project) < _DELETION_COUNT
                or source[start]["flags"] & RELATED
            ):
                continue
            values[f.BACKWARD_PHRASE] = values[f.PROJECT_BACKWARD] = 0.0
        if record["entry"] >= 0:
            lexical = table.entries[record["entry"]]["lexical"]
            forward, backward = lexical[0] / LEXICAL_SCALE, lexical[1] / LEXICAL_SCALE
        elif record["instance"] == 0:
            forward, backward = -1.0 * len(words), -1.0 * (end - start)
        elif (
            record["weights"][ALIKE] < 2
            and values[f.PROJECT_PHRASE]
            + values[f.FORWARD_PHRASE]
            + values[f.JUST_NOW]
            + values[f.IN_CONTEXT]
            + values[f.IN_SIMILAR]
            < models.P[13]
        ):
            continue
        else:
            forward, backward = lexical_weights(
                models.lexicon,
                options.signs[start:end],
                np.int64(linked),
                words,
                models.target.signs,
                options.best,
            )
        values[f.FORWARD_LEXICAL], values[f.BACKWARD_LEXICAL] = forward, backward
        values[f.RELATIVE] = count_related(source[start:end])
        values[f.DROPPED] = linked  # until `_rank` reads it
        if record["instance"] != 0:
            option["edit"] = index.instances[record["instance"]]["sentence"]
        total = np.float32(models.P[14])
        for orientation in range(ORIENTATIONS):
            total += record["orientations"][orientation]
        for orientation in range(ORIENTATIONS):
            seen = record["orientations"][orientation] + models.P[14] * _USUAL_ORIENTATIONS[orientation]
            option["orientations"][orientation] = np.log(np.float32(seen / total))
        _close(option, options)


@inline
def _open_given(sentence: Sentence, g: int, options: Options) -> None:
    given = sentence.given[g]
    option, values = options.records[options.used[0]], options.values[options.used[0]]
    _open(given["start"], given["end"], given["length"], options)
    option["given"] = g
    for j in range(given["length"]):
        options.words[option["first"] + j] = sentence.supplied[given["first"] + j]
    values[f.DROPPED] = -1


@inline
def _add_given(sentence: Sentence, start: int, end: int, free: bool, options: Options) -> None:
    for g in range(len(sentence.given)):
        given = sentence.given[g]
        if (
            given["start"] == start
            and given["end"] == end
            and given["kind"] == (SPELLED if free else MANDATORY)
        ):
            option, values = options.records[options.used[0]], options.values[options.used[0]]
            _open_given(sentence, g, options)
            if free:
                values[f.TRANSLITERATED], values[f.SPELLING] = 1.0, given["score"]
                values[f.SPELLED_KNOWN] = sentence.supplied[given["first"]]["word"] != 0
                values[f.TRANSLITERATED_WORD] = not sentence.words[start]["flags"] & NAME
            _close(option, options)


@inline
def _needs_copy(word: Array, first: int, options: Options) -> bool:
    """Whether nothing but guesses can translate a word."""
    for n in range(first, options.used[0]):
        values = options.values[n]
        if values[f.TRANSLITERATED] == 0 and (values[f.RELATIVE] == 0 or values[f.PREFERRED] > 0):
            return False
    return True


@inline
def _add_copy(source: Array, start: int, options: Options) -> None:
    option, values = options.records[options.used[0]], options.values[options.used[0]]
    _open(start, start + 1, 1, options)
    word = options.words[option["first"]]
    word["word"], word["literal"] = source[start]["copy"], source[start]["literal"]
    word["anchor"], word["flags"] = start, COPY
    if source[start]["flags"] & SYMBOL and source[start]["word"] != NUMBER_WORD:
        word["flags"] |= IS_SYMBOL | (IS_BRACKET if source[start]["flags"] & BRACKET else 0)
    if not source[start]["flags"] & SYMBOL:
        values[f.COPIED_NAME if source[start]["flags"] & NAME else f.COPIED_WORD] = 1.0
    values[f.DROPPED] = -1
    _close(option, options)


@inline
def fill_streams_of(models: Phrases, source: Array, words: Array) -> None:
    """Give target words their ids in the class and bilingual streams."""
    for j in range(len(words)):
        word = words[j]
        word["class"] = class_of(models.target, word["word"])
        anchor = source[word["anchor"]]["word"] if word["anchor"] >= 0 else -1
        word["pair"] = paired(models.source, anchor, models.target, word["word"])


@hot
def _rank(
    models: Phrases,
    fluency: Fluency,
    weights: Array,
    sentence: Sentence,
    corrections: Array,
    first: int,
    ranked: int,
    limits: Limits,
    options: Options,
) -> int:
    """Finish scoring the options from `first`, and list the best from `ranked`. Returns the list's end."""
    source, best, kept = sentence.words, options.ranked[ranked:], 0
    for n in range(first, options.used[0]):
        option, values = options.records[n], options.values[n]
        start, end = option["start"], option["end"]
        words = options.words[option["first"] : option["first"] + option["length"]]
        fill_streams_of(models, source, words)
        linked, values[f.DROPPED] = np.int64(values[f.DROPPED]), 0.0
        score_words(models, source[start:end], linked, words, values)
        values[f.OVERRULED] = overrules(models.index, corrections, start, end, words)
        score_fluency(fluency, words, False, options.states[0], options.states[1], values)
        option["score"] = weigh(values, weights, 0, f.OF_PHRASE)
        option["estimate"] = option["score"] + weigh(values, weights, f.LM, f.COUNT)
        place = kept
        while place > 0 and options.records[best[place - 1]]["estimate"] < option["estimate"]:
            best[place] = best[place - 1]
            place -= 1
        best[place], kept = n, min(kept + 1, limits.options)
    return ranked + kept
