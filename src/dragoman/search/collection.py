"""Making a sentence's options from the phrases, the caller's terms, and copies of what has no translation."""

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Record
from dragoman.kernels.tables import extend
from dragoman.lm.counts import UNKNOWN
from dragoman.phrases.extraction import IS_BRACKET, IS_SYMBOL, LONGEST_PHRASE, NUMBER_WORD
from dragoman.phrases.lexical import lexical_weights
from dragoman.phrases.table import LEXICAL_SCALE
from dragoman.search import features as f
from dragoman.search import inputs
from dragoman.search.candidates import ALIKE, Candidates, find_similar, gather
from dragoman.search.inputs import (
    COPY,
    MANDATORY,
    NAME,
    RELATED,
    SPELLED,
    SYMBOL,
    Fluency,
    Limits,
    Phrases,
    Sentence,
)
from dragoman.search.options import Options, keep_option, open_option, rank
from dragoman.search.rules import find_corrections, is_forbidden, span_bits
from dragoman.search.scoring import score_counts, score_orientations

# A word is left out only if translators usually leave it out, and have done so several times.
_DELETION_SHARE, _DELETION_COUNT = 0.25, 8
_HOPELESS = -6.0  # log probability under which a phrase that one edit holds is not worth scoring
_SPARE_ENTRIES = 4  # the table's order is not quite that of the weights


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
            if free and not is_number and not sentence.walls & span_bits(start + 1, end):
                _add_candidates(models, sentence, start, end, key, limits, found, options)
            _add_given(sentence, start, end, SPELLED if free else MANDATORY, options)
            if free and end == start + 1 and _needs_copy(first, options):
                _add_copy(words[start], start, options)
            if options.used[0] > first:
                options.spans[start, end - start, 0] = ranked
                ranked = rank(
                    models, fluency, weights, words, corrections, first, ranked, limits.options, options
                )
                options.spans[start, end - start, 1] = ranked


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
    candidates, in_base, in_project = gather(
        models, sentence, start, end, key, limits.options + _SPARE_ENTRIES, found
    )
    for n in range(candidates):
        record = found.records[n]
        if record["given"] >= 0:
            at = _open_given(sentence, record["given"], options)
        elif record["instance"] != 0:
            instance = index.instances[record["instance"]]
            at = _open_seen(models, instance, index.tokens, source, start, end, options)
            options.records[at]["edit"] = instance["sentence"]
        else:
            at = _open_seen(models, table.entries[record["entry"]], table.tokens, source, start, end, options)
        option, values = options.records[at], options.values[at]
        words = options.words[option["first"] : option["first"] + option["length"]]
        score_counts(models, found, n, end - start, in_base, in_project, values)
        if is_forbidden(sentence, start, end, words):
            continue
        if len(words) == 0:
            share = np.exp(values[f.FORWARD_PHRASE])
            is_usual = share >= max(_DELETION_SHARE, _DELETION_COUNT / (in_base + in_project))
            if not is_usual or source[start]["flags"] & (inputs.DISPENSABLE | RELATED) != inputs.DISPENSABLE:
                continue
            values[f.BACKWARD_PHRASE] = values[f.PROJECT_BACKWARD] = 0.0

        if record["entry"] >= 0:
            lexical = table.entries[record["entry"]]["lexical"]
            forward, backward = lexical[0] / LEXICAL_SCALE, lexical[1] / LEXICAL_SCALE
        elif record["instance"] == 0:
            forward, backward = -1.0 * len(words), -1.0 * (end - start)  # a term that no text has had
        elif record["weights"][ALIKE] < 2 and record["given"] < 0 and _best_case(values) < _HOPELESS:
            continue
        else:
            signs = options.signs[start:end]
            forward, backward = lexical_weights(
                models.lexicon, signs, option["linked"], words, models.target.signs, options.best
            )
        values[f.FORWARD_LEXICAL], values[f.BACKWARD_LEXICAL] = forward, backward
        for i in range(start, end):
            values[f.RELATIVE] += source[i]["flags"] & RELATED != 0
        score_orientations(record["orientations"], option["orientations"])
        keep_option(options)


@inline
def _best_case(values: Array) -> float:
    refined = values[f.JUST_NOW] + values[f.IN_CONTEXT] + values[f.IN_SIMILAR]
    return values[f.FORWARD_PHRASE] + values[f.PROJECT_PHRASE] + refined  # type: ignore[no-any-return]


@inline
def _open_seen(
    models: Phrases, seen: Record, tokens: Array, source: Array, start: int, end: int, options: Options
) -> int:
    """Begin an option from a table entry or an instance, whose words are among `tokens`."""
    at = open_option(start, end, seen["target_length"], options)
    options.records[at]["linked"] = seen["linked"]
    for j in range(seen["target_length"]):
        word, token = options.words[options.used[1] + j], tokens[seen["target_at"] + j]
        word["word"], word["flags"] = token["word"], token["flags"]
        # A backoff phrase can have a word that is anchored outside it.
        anchor = min(max(start + token["anchor"] - seen["source_start"], start), end - 1)
        word["anchor"] = anchor if token["anchor"] >= 0 else -1
        word["literal"] = models.target.signs[token["word"], LITERAL]
        if token["word"] == NUMBER_WORD:
            word["literal"], word["flags"] = source[anchor]["literal"], token["flags"] | COPY
    return at


@inline
def _open_given(sentence: Sentence, g: int, options: Options) -> int:
    given = sentence.given[g]
    at = open_option(given["start"], given["end"], given["length"], options)
    options.records[at]["given"] = g
    for j in range(given["length"]):
        options.words[options.used[1] + j] = sentence.supplied[given["first"] + j]
    return at


@inline
def _add_given(sentence: Sentence, start: int, end: int, kind: int, options: Options) -> None:
    for g in range(len(sentence.given)):
        given = sentence.given[g]
        if given["start"] == start and given["end"] == end and given["kind"] == kind:
            values = options.values[_open_given(sentence, g, options)]
            if kind == SPELLED:
                values[f.TRANSLITERATED], values[f.SPELLING] = 1.0, given["score"]
                values[f.SPELLED_KNOWN] = sentence.supplied[given["first"]]["word"] != UNKNOWN
                values[f.TRANSLITERATED_WORD] = not sentence.words[start]["flags"] & NAME
            keep_option(options)


@inline
def _needs_copy(first: int, options: Options) -> bool:
    """Whether nothing but guesses can translate a word."""
    for n in range(first, options.used[0]):
        values = options.values[n]
        if values[f.TRANSLITERATED] == 0 and (values[f.RELATIVE] == 0 or values[f.PREFERRED] > 0):
            return False
    return True


@inline
def _add_copy(source: Record, start: int, options: Options) -> None:
    values, word = options.values[open_option(start, start + 1, 1, options)], options.words[options.used[1]]
    word["word"], word["literal"], word["anchor"], word["flags"] = (
        source["copy"],
        source["literal"],
        start,
        COPY,
    )
    if not source["flags"] & SYMBOL:
        values[f.COPIED_NAME if source["flags"] & NAME else f.COPIED_WORD] = 1.0
    elif source["word"] != NUMBER_WORD:
        word["flags"] |= IS_SYMBOL | (IS_BRACKET if source["flags"] & inputs.BRACKET else 0)
    keep_option(options)
