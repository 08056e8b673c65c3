"""Gathering a span's translations, and the evidence for each, from the table and the project's edits."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import f32, hot, inline
from dragoman.kernels.ragged import Array, Record
from dragoman.kernels.tables import COUNT, add, extend, lookup, slot
from dragoman.phrases.extraction import LONGEST_PHRASE, ORIENTATIONS, target_key
from dragoman.phrases.index import PhraseIndex
from dragoman.phrases.table import KEPT
from dragoman.search.inputs import LONGEST, PREFERRED, Phrases, Sentence

SAMPLE = 160  # of a phrase's newest instances, so that a draft takes no longer as a project grows
MOST = KEPT + SAMPLE + 32

# Ways to weigh the project's instances.
ALIKE, LATELY, JUST_NOW, IN_CONTEXT, IN_SIMILAR = range(5)
VIEWS = 5

_LATELY, _JUST_NOW = 60, 6  # the age, in edits, at which an instance counts a quarter
_LIKENESS = 4  # an instance counts once if its sentence has a quarter of this one's rare phrases
_TELLING = 24  # a phrase with more instances says little about which sentences are alike

CANDIDATE = np.dtype(
    [
        ("entry", np.int32),  # in the table, or -1
        ("instance", np.int32),  # the newest in the project, or 0
        ("given", np.int32),  # or -1
        ("weights", np.float32, VIEWS),
        ("orientations", np.float32, ORIENTATIONS),
    ]
)


class Candidates(NamedTuple):
    """The last record holds the sums over the span's instances."""

    keys: Array  # of the targets
    records: Array
    likeness: Array  # hash table: project sentence + 1 -> its share of this sentence's rare phrases

    @staticmethod
    def new() -> "Candidates":
        return Candidates(
            np.zeros(MOST, np.int64), np.zeros(MOST + 1, CANDIDATE), np.zeros(3 * LONGEST * _TELLING, COUNT)
        )


@hot
def find_similar(index: PhraseIndex, words: Array, likeness: Array) -> None:
    for at in range(len(likeness)):
        likeness[at]["key"], likeness[at]["value"] = 0, 0.0
    whole = 1.0
    for start in range(len(words)):
        key = 0
        for end in range(start, min(start + 2, len(words))):
            key = extend(key, words[end]["word"])
            head = index.heads[slot(index.heads, key)]
            if head["count"] <= _TELLING:
                rarity = (
                    np.log((3 * index.living + 3) / (head["count"] + 2))
                    if head["count"] < 3 * index.living
                    else 0.0
                )
                whole += rarity
                at, last = head["first"], -1
                while at != 0:
                    sentence = index.instances[at]["sentence"]
                    if sentence != last and index.sentences[sentence]["rank"] > 0:
                        add(likeness, sentence + 1, rarity)
                    at, last = index.instances[at]["previous"], sentence
    for at in range(len(likeness)):
        likeness[at]["value"] /= whole


@inline
def _place(found: Candidates, used: int, key: int) -> int:
    """The candidate with this target. If that is `used`, it is new."""
    for n in range(used):
        if found.keys[n] == key:
            return n
    _clear(found.records[used])
    found.keys[used] = key
    return used


@inline
def _clear(record: Record) -> None:
    record["entry"], record["instance"], record["given"] = -1, 0, -1
    for view in range(VIEWS):
        record["weights"][view] = 0.0
    for orientation in range(ORIENTATIONS):
        record["orientations"][orientation] = 0.0


@inline
def gather(
    models: Phrases, sentence: Sentence, start: int, end: int, key: int, limit: int, found: Candidates
) -> tuple[int, int, int]:
    """Returns the number of candidates, and the phrase's counts in the baseline and in the project."""
    table, index, words = models.table, models.index, sentence.words
    used = 0
    source = table.sources[slot(table.sources, key)]
    head = index.heads[slot(index.heads, key)]
    if source["count"] > 0 and end - start <= LONGEST_PHRASE:
        for at in range(source["first"], source["first"] + (KEPT if head["count"] > 0 else min(limit, KEPT))):
            entry, record = table.entries[at], found.records[used]
            _clear(record)
            record["entry"] = at
            found.keys[used] = target_key(
                table.tokens[entry["target_at"] : entry["target_at"] + entry["target_length"]]
            )
            for orientation in range(ORIENTATIONS):
                record["orientations"][orientation] = entry["orientations"][orientation]
            used += 1
            if entry["is_last"]:
                break

    sums = found.records[MOST]
    _clear(sums)
    at = head["first"] if head["count"] > 0 else 0
    before = words[start - 1]["word"] if start > 0 else -1
    after = words[end]["word"] if end < len(words) else -1
    while at != 0 and sums["weights"][ALIKE] < SAMPLE:
        instance = index.instances[at]
        edit = index.sentences[instance["sentence"]]
        if edit["rank"] > 0:
            n = _place(found, used, instance["target_key"])
            record, used = found.records[n], max(used, n + 1)
            if record["instance"] == 0:
                record["instance"] = at
            record["orientations"][instance["orientation"]] += 1
            age = f32(index.living - edit["rank"])
            first = edit["source_at"] + instance["source_start"]
            beyond = first + end - start
            was_before = index.source[first - 1] if instance["source_start"] > 0 else -1
            was_after = (
                index.source[beyond]
                if beyond < index.sentences[instance["sentence"] + 1]["source_at"]
                else -1
            )
            weights = (
                f32(1.0),
                f32(1 / (1 + age / _LATELY) ** 2),
                f32(1 / (1 + age / _JUST_NOW) ** 2),
                f32((was_before == before) + (was_after == after)) ** 2,
                f32((_LIKENESS * lookup(found.likeness, instance["sentence"] + 1)) ** 2),
            )
            for view in range(VIEWS):
                record["weights"][view] += weights[view]
                sums["weights"][view] += weights[view]
        at = instance["previous"]

    for g in range(len(sentence.given)):
        given = sentence.given[g]
        if given["kind"] == PREFERRED and given["start"] == start and given["end"] == end and used < MOST:
            n = _place(
                found, used, target_key(sentence.supplied[given["first"] : given["first"] + given["length"]])
            )
            found.records[n]["given"], used = g, max(used, n + 1)
    return used, source["count"], head["count"]
