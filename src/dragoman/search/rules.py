"""What the glossary and the translators' corrections demand of a sentence's options."""

import numpy as np

from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import extend, slot
from dragoman.phrases.extraction import LONGEST_PHRASE
from dragoman.phrases.index import CORRECTED, PhraseIndex
from dragoman.search.candidates import SAMPLE
from dragoman.search.inputs import FORBIDDEN, RELATED, Sentence

CORRECTION = np.dtype([("start", np.int32), ("end", np.int32), ("instance", np.int32)])


@inline
def span_bits(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@inline
def holds(words: Array, part: Array) -> bool:
    for start in range(len(words) - len(part) + 1):
        n = 0
        while n < len(part) and words[start + n]["word"] == part[n]["word"]:
            n += 1
        if n == len(part):
            return True
    return False


@inline
def is_forbidden(sentence: Sentence, start: int, end: int, words: Array) -> bool:
    for g in range(len(sentence.given)):
        given = sentence.given[g]
        overlaps = given["kind"] == FORBIDDEN and given["start"] < end and start < given["end"]
        if overlaps and holds(words, sentence.supplied[given["first"] : given["first"] + given["length"]]):
            return True
    return False


@hot
def find_corrections(index: PhraseIndex, sentence: Sentence, corrections: Array) -> int:
    """The corrections that stand for the sentence's phrases, longest first and not overlapping."""
    words, used, start = sentence.words, 0, 0
    while start < len(words):
        key, found = 0, 0
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            if words[end - 1]["flags"] & RELATED:
                break
            key = extend(key, words[end - 1]["word"])
            at = _standing(index, key)
            first = index.instances[at]["target_at"]
            target = index.tokens[first : first + index.instances[at]["target_length"]]
            if at != 0 and not is_forbidden(sentence, start, end, target):
                corrections[used]["start"], corrections[used]["end"], corrections[used]["instance"] = (
                    start,
                    end,
                    at,
                )
                found = 1
        start = corrections[used]["end"] if found else start + 1
        used += found
    return used


@inline
def _follows(index: PhraseIndex, at: int, words: Array) -> bool:
    """Whether the words hold the target of instance `at`."""
    instance = index.instances[at]
    return holds(
        words, index.tokens[instance["target_at"] : instance["target_at"] + instance["target_length"]]
    )


@inline
def _standing(index: PhraseIndex, key: int) -> int:
    """A phrase's latest correction, unless a later edit has translated the phrase otherwise."""
    correction = index.heads[slot(index.heads, extend(key, CORRECTED))]["first"]
    while correction != 0 and index.sentences[index.instances[correction]["sentence"]]["rank"] == 0:
        correction = index.instances[correction]["previous"]
    if correction == 0:
        return 0
    at, walked = index.heads[slot(index.heads, key)]["first"], 0
    while index.instances[at]["sentence"] > index.instances[correction]["sentence"]:
        sentence = index.instances[at]["sentence"]
        if index.sentences[sentence]["rank"] > 0:
            walked += 1
            target = index.tokens[
                index.sentences[sentence]["target_at"] : index.sentences[sentence + 1]["target_at"]
            ]
            if walked > SAMPLE or not _follows(index, correction, target):
                return 0  # past the sample, the edits that kept it are all that the decoder sees
        at = index.instances[at]["previous"]
    return correction  # type: ignore[no-any-return]


@inline
def overrules(index: PhraseIndex, corrections: Array, start: int, end: int, words: Array) -> int:
    """How many standing corrections an option goes against."""
    broken = 0
    for n in range(len(corrections)):
        correction = corrections[n]
        if correction["start"] < end and start < correction["end"]:
            covers = start <= correction["start"] and correction["end"] <= end
            broken += not (covers and _follows(index, correction["instance"], words))
    return broken
