"""Finding the phrase pairs that agree with a sentence pair's word links (Koehn et al. 2003)."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.tables import extend, home

NUMBER_WORD = 3  # the id of every number, on both sides
LONGEST_SENTENCE = 250  # tokens; a position must fit in a byte
LONGEST_PHRASE = 8  # source tokens; one bit each
_LOOSE_EDGE = 2  # unlinked target words that a phrase may take in at each end

# A target word in its place in a corpus.
TOKEN = np.dtype(
    [
        ("word", np.int32),
        ("anchor", np.int16),  # the index of the source word that it translates, or -1
        ("flags", np.int16),
    ]
)
SPACED, HAS_DIGITS, SAME_AS_ANCHOR, IS_SYMBOL, IS_BRACKET = 1, 2, 4, 8, 16

# Where a phrase's source lies, seen from the source of the words before it in the target.
MONOTONE, SWAP, FORWARD, BACKWARD = range(4)
ORIENTATIONS = 4

# One occurrence of a phrase pair.
INSTANCE = np.dtype(
    [
        ("source_key", np.int64),
        ("target_key", np.int64),
        ("target_at", np.int32),  # in the corpus
        ("sentence", np.int32),
        ("previous", np.int32),  # the project's index chains instances of one source phrase
        ("source_start", np.uint8),  # in the sentence
        ("source_length", np.uint8),
        ("target_length", np.uint8),
        ("linked", np.uint8),  # a bit for each source word that has a link
        ("orientation", np.uint8),
    ],
    align=True,
)


class Bitext(NamedTuple):
    """Word-aligned sentence pairs."""

    source: Ragged  # word ids
    target: Ragged  # TOKEN records
    links: Ragged


@hot
def set_anchors(text: Bitext, source_literals: Array, target_literals: Array) -> None:
    """Give each target token one of its links: to the same name or number, or else the last."""
    for n in range(len(text.links.starts) - 1):
        for link in text.links.values[text.links.starts[n] : text.links.starts[n + 1]]:
            at = text.target.starts[n] + (link & 0xFFFF)
            token = text.target.values[at]
            if not token["flags"] & SAME_AS_ANCHOR:
                token["anchor"] = link >> 16
                if source_literals[text.source.starts[n] + (link >> 16)] == target_literals[at]:
                    token["flags"] |= SAME_AS_ANCHOR


def new_bounds() -> Array:
    """Scratch for `extract`."""
    return np.empty((4, LONGEST_SENTENCE + 1), np.int16)


def most_instances(source_words: int, longest: int) -> int:
    return source_words * (longest * (_LOOSE_EDGE + 1) ** 2 + 1)


@hot
def extract(text: Bitext, sentence: int, longest: int, bounds: Array, found: Array) -> int:
    """Write a pair's instances to `found`, and return how many there are."""
    return extract_shard(text, sentence, longest, 0, 1, bounds, found)


@hot
def extract_shard(
    text: Bitext, sentence: int, longest: int, shard: int, shards: int, bounds: Array, found: Array
) -> int:
    """As `extract`, for the source phrases whose first word falls in one of some shards.

    Besides the consistent phrases, a word that has none of its own gets its last link, as lexical
    backoff, or an empty translation if it has no link.
    """
    source = text.source.values[text.source.starts[sentence] : text.source.starts[sentence + 1]]
    offset = text.target.starts[sentence]
    target = text.target.values[offset : text.target.starts[sentence + 1]]
    first_target, last_target, first_source, last_source = bounds[0], bounds[1], bounds[2], bounds[3]
    first_target[: len(source)], last_target[: len(source)] = len(target), -1
    first_source[: len(target)], last_source[: len(target)] = len(source), -1
    for link in text.links.values[text.links.starts[sentence] : text.links.starts[sentence + 1]]:
        i, j = link >> 16, link & 0xFFFF
        first_target[i], last_target[i] = min(first_target[i], j), max(last_target[i], j)
        first_source[j], last_source[j] = min(first_source[j], i), max(last_source[j], i)

    used = 0
    for start in range(len(source)):
        if home(shards, source[start]) != shard:
            continue
        low, high, key, linked, numbers = len(target), -1, 0, 0, 0
        for end in range(start + 1, min(start + longest, len(source)) + 1):
            bit = 1 << (end - 1 - start)
            key = extend(key, source[end - 1])
            low, high = min(low, first_target[end - 1]), max(high, last_target[end - 1])
            linked |= bit if last_target[end - 1] >= 0 else 0
            numbers |= bit if source[end - 1] == NUMBER_WORD else 0
            consistent = 0 <= high <= low + longest
            if consistent:
                for j in range(low, high + 1):
                    if last_source[j] >= end or first_source[j] < start:
                        consistent = False
            if consistent:
                left, right = low, high + 1
                while left > max(low - _LOOSE_EDGE, 0) and last_source[left - 1] < 0:
                    left -= 1
                while right < min(high + 1 + _LOOSE_EDGE, len(target)) and last_source[right] < 0:
                    right += 1
                first, last = low, high + 1
            elif end == start + 1:
                left, right = max(high, 0), high + 1
                first, last = left, right
            else:
                continue
            orientation = _orientation(bounds, start, end, first, len(source)) if high >= 0 else MONOTONE
            for begin in range(left, first + 1):
                for stop in range(last, min(right, begin + longest + 1) + 1):
                    if _copies_numbers(target[begin:stop], start, end, numbers):
                        instance = found[used]
                        instance["source_key"], instance["target_key"] = key, target_key(target[begin:stop])
                        instance["target_at"], instance["sentence"] = offset + begin, sentence
                        instance["source_start"], instance["source_length"] = start, end - start
                        instance["target_length"], instance["linked"] = stop - begin, linked
                        instance["orientation"] = orientation
                        used += 1
    return used


@inline
def target_key(tokens: Array) -> int:
    key = extend(0, 0)
    for n in range(len(tokens)):
        key = extend(key, tokens[n]["word"])
    return key


@inline
def _copies_numbers(tokens: Array, start: int, end: int, numbers: int) -> bool:
    """Whether the target has each of the source's numbers once, and no digits of its own."""
    for n in range(len(tokens)):
        token = tokens[n]
        if token["flags"] & HAS_DIGITS:
            if not (token["flags"] & SAME_AS_ANCHOR and start <= token["anchor"] < end):
                return False
            if token["word"] == NUMBER_WORD:
                bit = 1 << (token["anchor"] - start)
                if not numbers & bit:
                    return False
                numbers ^= bit
    return numbers == 0


@inline
def _orientation(bounds: Array, start: int, end: int, first: int, sources: int) -> int:
    """As the decoder judges it, by which neighbours are already translated (Galley and Manning 2008)."""
    first_target, last_target, last_source = bounds[0], bounds[1], bounds[3]
    j = first - 1
    while j >= 0 and last_source[j] < 0:
        j -= 1
    if j < 0 or last_source[j] < end:
        i = start - 1
        while i >= 0 and last_target[i] < 0:
            i -= 1
        return MONOTONE if i < 0 or first_target[i] < first else FORWARD
    while end < sources - 1 and last_target[end] < 0:
        end += 1
    return SWAP if first_target[end] < first else BACKWARD
