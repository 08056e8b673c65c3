"""What a search reads: the models, the sentence, and how hard to look."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import WORD, Lexicon
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array
from dragoman.kernels.tables import extend
from dragoman.lm.counts import NgramCounts
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.phrases.extraction import Bitext
from dragoman.phrases.index import PhraseIndex
from dragoman.phrases.table import PhraseTable

LONGEST = 62  # source words in one search: coverage is one machine word


class Words(NamedTuple):
    """What is known of each word of a language, by id."""

    signs: Array
    classes: Array  # later ids share the last entry


class Phrases(NamedTuple):
    """The models that make and score options."""

    table: PhraseTable
    index: PhraseIndex  # type: ignore[assignment]
    lexicon: Lexicon
    source: Words
    target: Words
    letters: Array  # of each target word
    class_pairs: Array  # hash table: extend(key of source classes, key of target classes) -> log p


class Fluency(NamedTuple):
    """A baseline and a project language model for each stream of `features.STREAMS`."""

    base: tuple[LanguageModel, LanguageModel, LanguageModel]
    live: tuple[NgramCounts, NgramCounts, NgramCounts]


SOURCE_WORD = np.dtype(
    [
        ("word", np.int32),  # or, if RELATED, a known word like it
        ("copy", np.int32),  # the target word that is spelled the same, or UNKNOWN
        ("literal", np.int32),
        ("flags", np.int32),
    ]
)
NAME, RELATED, SYMBOL, BRACKET, CONTENT, DISPENSABLE = 1, 2, 4, 8, 16, 32

# A word of an option.
TARGET_WORD = np.dtype(
    [
        ("word", np.int32),
        ("class", np.int32),
        ("pair", np.int32),
        ("literal", np.int32),  # tells apart the numbers, and the unknown words, that share an id
        ("anchor", np.int16),
        ("flags", np.int16),
    ]
)
COPY = 32  # besides the flags of a corpus token: written as its anchor is

# A translation that the caller supplies, or rules out, for a span. Its words are in `Sentence.supplied`.
GIVEN = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("first", np.int32),
        ("length", np.int32),
        ("kind", np.int32),
        ("score", np.float32),
    ]
)
MANDATORY, PREFERRED, FORBIDDEN, SPELLED = range(4)


class Sentence(NamedTuple):
    words: Array
    given: Array
    supplied: Array
    opens: bool = True  # whether it starts, and ends, a sentence; a long one is searched in parts
    closes: bool = True
    walls: int = 0  # a bit for each word that starts a later sentence; no word moves across it


class Sentences(NamedTuple):
    """Sentences end to end, so that one call of a kernel can search them all."""

    words: Array
    given: Array
    supplied: Array
    details: Array  # [sentence]: the lengths of its three arrays, then its other fields

    @staticmethod
    def of(sentences: Sequence[Sentence]) -> "Sentences":
        # np.concatenate would compare the fields of each array's type, which takes far longer.
        words, given, supplied = (
            np.frombuffer(bytearray().join([sentence[column].tobytes() for sentence in sentences]), dtype)  # type: ignore[union-attr]
            for column, dtype in enumerate((SOURCE_WORD, GIVEN, TARGET_WORD))
        )
        details = [(len(it.words), len(it.given), len(it.supplied), *it[3:]) for it in sentences]
        return Sentences(words, given, supplied, np.array(details, np.int64))


FREE, IBM, ITG = range(3)


class Limits(NamedTuple):
    beam: int  # hypotheses made for each number of covered words
    options: int  # for each span
    window: int  # how far past the first untranslated word a phrase may start
    constraint: int = FREE
    margin: float = 1e9  # hypotheses that promise this much less than the best are not made
    draws: int = 1  # translations in the sample whose consensus is the draft. The first is the best one.


@inline
def class_of(words: Words, word: int) -> int:
    return words.classes[min(word, len(words.classes) - 1)]  # type: ignore[no-any-return]


@inline
def paired(source_signs: Array, source_word: int, target: Words, target_word: int) -> int:
    """The bilingual LM's id for a target word and the source word (or −1) that it translates."""
    sign = source_signs[source_word, WORD] if source_word >= 0 else 0
    return (extend(sign, target.signs[target_word, WORD]) >> 8 & 0x3FFFFFFF) + 4


@hot
def fill_streams(text: Bitext, source_signs: Array, target: Words, streams: Array) -> None:
    """Write each target token's id in each stream."""
    for n in range(len(text.target.starts) - 1):
        for at in range(text.target.starts[n], text.target.starts[n + 1]):
            word, anchor = text.target.values[at]["word"], text.target.values[at]["anchor"]
            streams[0, at], streams[1, at] = word, class_of(target, word)
            streams[2, at] = paired(
                source_signs,
                text.source.values[text.source.starts[n] + anchor] if anchor >= 0 else -1,
                target,
                word,
            )
