"""The baseline's phrase table: for each source phrase its best translations, sorted and pre-scored."""

from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import Lexicon
from dragoman.kernels.jit import hot, i64, kernel
from dragoman.kernels.ragged import Array, with_room
from dragoman.kernels.tables import add, extend, home, lookup, new_table, slot, table_with_room
from dragoman.kernels.threads import ALONE, Crew
from dragoman.phrases.extraction import (
    INSTANCE,
    LONGEST_PHRASE,
    LONGEST_SENTENCE,
    ORIENTATIONS,
    Bitext,
    extract,
    extract_shard,
    most_instances,
    new_bounds,
)
from dragoman.phrases.lexical import lexical_weights
from dragoman.progress import Progress, silent

SOURCE_PHRASE = np.dtype([("key", np.int64), ("first", np.int32), ("count", np.int32)])
ENTRY = np.dtype(
    [
        ("target_at", np.int32),  # one of its occurrences, which holds its words and their anchors
        ("count", np.int32),
        ("target_count", np.int32),
        ("lexical", np.int16, 2),  # in units of 1 / LEXICAL_SCALE
        ("orientations", np.uint8, ORIENTATIONS),  # counts, scaled down to fit
        ("source_start", np.uint8),
        ("target_length", np.uint8),
        ("linked", np.uint8),
        ("is_last", np.uint8),  # of its source phrase
    ]
)
LEXICAL_SCALE = 256
KEPT = 24  # translations of one source phrase

_TALLY = np.dtype(
    [
        ("target_key", np.int64),
        ("target_at", np.int32),
        ("source_at", np.int32),
        ("previous", np.int32),
        ("orientations", np.int32, ORIENTATIONS),
        ("source_start", np.uint8),
        ("source_length", np.uint8),
        ("target_length", np.uint8),
        ("linked", np.uint8),
    ]
)
# Source phrases are counted in shards, which bounds memory and gives threads equal work.
_SHARD_WORDS = 400_000
_AT_ONCE = 4  # shards, however many cores there are
_SHORT = 2  # words


class PhraseTable(NamedTuple):
    sources: Array  # hash table of SOURCE_PHRASE
    entries: Array
    tokens: Array  # the target side of the corpus

    @staticmethod
    def train(
        text: Bitext,
        longest: int,
        lexicon: Lexicon,
        source_signs: Array,
        target_signs: Array,
        crew: Crew = ALONE,
        progress: Progress = silent,
        prune: bool = False,
    ) -> "PhraseTable":
        """With `prune`, long source phrases that were seen once are left out."""
        shards = 2 * (1 + len(text.source.values) // (2 * _SHARD_WORDS))
        target_counts = _count_targets(text, longest)
        rarest = 1 + prune

        def compile_shard(shard: int) -> tuple[Array, Array]:
            heads, tallies = _tally(text, longest, shard, shards)
            entries = np.zeros(len(tallies), ENTRY)
            heads = heads[(heads["count"] >= rarest) | (tallies["source_length"][heads["first"]] <= _SHORT)]
            used = _choose(text, lexicon, source_signs, target_signs, target_counts, heads, tallies, entries)
            return heads, entries[:used].copy()

        parts, used = [], 0
        for heads, entries in crew.map(compile_shard, range(shards), _AT_ONCE):
            heads["first"] += used
            used += len(entries)
            parts.append((heads, entries))
            progress("Counting phrases", len(parts), shards)
        target_counts = target_counts[:0].copy()
        table = PhraseTable(
            np.zeros(sum(len(heads) for heads, _ in parts) * 3 // 2 + 8, SOURCE_PHRASE),
            np.zeros(used, ENTRY),
            text.target.values,
        )
        while parts:
            heads, entries = parts.pop()
            used -= len(entries)
            table.entries[used : used + len(entries)] = entries
            _insert(heads, table.sources)
        return table


def _new_instances(longest: int) -> Array:
    return np.zeros(most_instances(LONGEST_SENTENCE, longest), INSTANCE)


def _count_targets(text: Bitext, longest: int) -> Array:
    """How often each target phrase was extracted. Most occur once, and a first, inexact pass keeps
    nearly all of those out of the table."""
    found, bounds = _new_instances(longest), new_bounds()
    marks = np.zeros(16 * len(text.source.values) + 1, np.uint8)
    table, keys, sentence = new_table(_mark_targets(text, longest, bounds, found, marks)), 0, 0
    while sentence < text.source.rows:
        table = table_with_room(table, keys + 2 * len(found))
        sentence, keys = _add_targets(text, longest, sentence, bounds, found, marks, table, keys)
    return table


@hot
def _mark_targets(text: Bitext, longest: int, bounds: Array, found: Array, marks: Array) -> int:
    """Count up to 2 in the cell of each target phrase. Returns how many cells reach it."""
    repeated = 0
    for sentence in range(len(text.source.starts) - 1):
        for n in range(extract(text, sentence, longest, bounds, found)):
            cell = home(len(marks), found[n]["target_key"])
            repeated += marks[cell] == 1
            marks[cell] = min(marks[cell] + 1, 2)
    return repeated


@hot
def _add_targets(
    text: Bitext,
    longest: int,
    sentence: int,
    bounds: Array,
    found: Array,
    marks: Array,
    table: Array,
    keys: int,
) -> tuple[int, int]:
    """Count from `sentence` until the table is nearly full. Returns the next sentence and the keys used."""
    while sentence < len(text.source.starts) - 1 and 3 * (keys + len(found)) < 2 * len(table):
        for n in range(extract(text, sentence, longest, bounds, found)):
            if marks[home(len(marks), found[n]["target_key"])] > 1:
                keys += add(table, found[n]["target_key"], 1)
        sentence += 1
    return sentence, keys


@hot
def _insert(records: Array, table: Array) -> None:
    for n in range(len(records)):
        table[slot(table, records[n]["key"])] = records[n]


def _tally(text: Bitext, longest: int, shard: int, shards: int) -> tuple[Array, Array]:
    """A shard's source phrases, each the head of a chain of tallies. Tally 0 ends every chain."""
    found = _new_instances(longest)
    expected = len(text.source.values) * 2 // shards
    heads, pairs, tallies = (
        new_table(expected, SOURCE_PHRASE),
        new_table(expected),
        np.zeros(expected, _TALLY),
    )
    used, sentence = 1, 0
    while sentence < text.source.rows:
        most = used + 2 * len(found)
        heads, pairs, tallies = (
            table_with_room(heads, most),
            table_with_room(pairs, most),
            with_room(tallies, most),
        )
        sentence, used = _add_pairs(
            text, longest, shard, shards, sentence, new_bounds(), found, heads, pairs, tallies, used
        )
    return heads[heads["key"] != 0], tallies[:used]


@hot
def _add_pairs(
    text: Bitext,
    longest: int,
    shard: int,
    shards: int,
    sentence: int,
    bounds: Array,
    found: Array,
    heads: Array,
    pairs: Array,
    tallies: Array,
    used: int,
) -> tuple[int, int]:
    room = min(2 * len(heads) // 3, 2 * len(pairs) // 3, len(tallies)) - len(found)
    while sentence < len(text.source.starts) - 1 and used < room:
        for n in range(extract_shard(text, sentence, longest, shard, shards, bounds, found)):
            instance = found[n]
            head = heads[slot(heads, instance["source_key"])]
            head["key"] = instance["source_key"]
            head["count"] += 1
            key = extend(instance["source_key"], instance["target_key"])
            known = pairs[slot(pairs, key)]
            if known["key"] == 0:
                known["key"], known["value"] = key, used
                tally = tallies[used]
                tally["target_key"], tally["target_at"] = instance["target_key"], instance["target_at"]
                tally["source_at"] = text.source.starts[sentence] + instance["source_start"]
                tally["source_start"], tally["source_length"] = (
                    instance["source_start"],
                    instance["source_length"],
                )
                tally["target_length"], tally["linked"] = instance["target_length"], instance["linked"]
                tally["previous"], head["first"] = head["first"], used
                used += 1
            tallies[known["value"]]["orientations"][instance["orientation"]] += 1
        sentence += 1
    return sentence, used


@kernel
def _choose(
    text: Bitext,
    lexicon: Lexicon,
    source_signs: Array,
    target_signs: Array,
    target_counts: Array,
    heads: Array,
    tallies: Array,
    entries: Array,
) -> int:
    """Write each source phrase's best tallies as entries, and point its head at them."""
    signs = np.empty((LONGEST_PHRASE, source_signs.shape[1]), np.int32)
    scratch, merits = np.empty(LONGEST_PHRASE), np.empty(KEPT + 1)
    used = 0
    for h in range(len(heads)):
        at, kept = heads[h]["first"], 0
        length = tallies[at]["source_length"]
        for i in range(length):
            for column in range(signs.shape[1]):
                signs[i, column] = source_signs[text.source.values[tallies[at]["source_at"] + i], column]
        while at != 0:
            tally = tallies[at]
            at = tally["previous"]
            count = 0
            for orientation in range(ORIENTATIONS):
                count += tally["orientations"][orientation]
            target_count = max(lookup(target_counts, tally["target_key"]), 1)
            target = text.target.values[tally["target_at"] : tally["target_at"] + tally["target_length"]]
            forward, backward = lexical_weights(
                lexicon, signs[:length], i64(tally["linked"]), target, target_signs, scratch
            )
            merit = np.log(count - 0.7) + 0.25 * (np.log(count / target_count) + forward + backward)
            place = kept
            while place > 0 and merits[place - 1] < merit:
                if place < KEPT:
                    merits[place], entries[used + place] = merits[place - 1], entries[used + place - 1]
                place -= 1
            if place < KEPT:
                merits[place], kept = merit, min(kept + 1, KEPT)
                entry = entries[used + place]
                entry["target_at"], entry["count"], entry["target_count"] = (
                    tally["target_at"],
                    count,
                    target_count,
                )
                entry["lexical"][0], entry["lexical"][1] = forward * LEXICAL_SCALE, backward * LEXICAL_SCALE
                for orientation in range(ORIENTATIONS):
                    entry["orientations"][orientation] = (
                        tally["orientations"][orientation] * min(count, 255) // count
                    )
                entry["source_start"], entry["linked"] = tally["source_start"], tally["linked"]
                entry["target_length"] = tally["target_length"]
        heads[h]["first"] = used
        used += kept
        entries[used - 1]["is_last"] = 1
    return used
