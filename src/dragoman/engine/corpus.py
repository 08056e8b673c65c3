"""Turning sentences into arrays of ids. Each distinct piece of text is analysed once."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import LITERAL, signs_of
from dragoman.alignment.words import Side
from dragoman.kernels.ragged import Array, Ragged
from dragoman.phrases.extraction import (
    HAS_DIGITS,
    IS_BRACKET,
    IS_SYMBOL,
    LONGEST_SENTENCE,
    SPACED,
    TOKEN,
    Bitext,
    set_anchors,
)
from dragoman.progress import Progress, silent, track
from dragoman.text.languages import Language
from dragoman.text.tokens import Piece, split

_BRACKETS = ("Ps", "Pe", "Pi", "Pf")


class Text(NamedTuple):
    """Sentences of one language, as indices into their distinct pieces."""

    sentences: Ragged
    pieces: list[Piece]
    traits: Array  # [piece]: its three signs, and its flags as a token

    @staticmethod
    def read(
        lines: Sequence[str], language: Language, characters: bool = False, progress: Progress = silent
    ) -> "Text":
        numbers: defaultdict[Piece, int] = defaultdict(count().__next__)
        rows = [
            [*map(numbers.__getitem__, split(line, language, characters=characters))]
            for line in track(lines, f"Reading {language.name}", progress)
        ]
        return Text(Ragged.of(rows), [*numbers], np.array([*map(traits, numbers)], np.int32).reshape(-1, 4))

    def take(self, rows: Array) -> "Text":
        return self._replace(sentences=self.sentences.take(rows))

    @property
    def side(self) -> Side:
        return Side(self.sentences, np.ascontiguousarray(self.traits[:, :3]))

    def words(self, id_of: Callable[[str], int]) -> Ragged:
        return self.sentences.mapped(np.array([id_of(piece.key) for piece in self.pieces], np.int32))


@functools.lru_cache(maxsize=1 << 16)
def traits(piece: Piece) -> tuple[int, int, int, int]:
    has_digits = not piece.key.isalpha() and any(map(str.isdigit, piece.key))
    is_symbol = not any(map(str.isalnum, piece.key))
    is_bracket = is_symbol and (piece.key == '"' or unicodedata.category(piece.key[0]) in _BRACKETS)
    return (
        *signs_of(piece.text, piece.key),
        SPACED * piece.spaced | HAS_DIGITS * has_digits | IS_SYMBOL * is_symbol | IS_BRACKET * is_bracket,
    )


def usable(source: Text, target: Text) -> Array:
    """The numbers of the pairs that a model can learn from."""
    lengths = np.stack([source.sentences.lengths, target.sentences.lengths])
    return np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= LONGEST_SENTENCE))


def bitext(
    source: Text,
    target: Text,
    links: Ragged,
    source_id: Callable[[str], int],
    target_id: Callable[[str], int],
) -> Bitext:
    tokens = np.empty(len(target.sentences.values), TOKEN)
    tokens["word"], tokens["anchor"] = target.words(target_id).values, -1
    tokens["flags"] = target.traits[target.sentences.values, 3]
    text = Bitext(source.words(source_id), Ragged(tokens, target.sentences.starts), links)
    set_anchors(
        text, source.traits[source.sentences.values, LITERAL], target.traits[target.sentences.values, LITERAL]
    )
    return text


def fingerprints(text: Text) -> Array:
    """A hash of each sentence's words. No sentence may be empty."""
    signs = text.traits[text.sentences.values, 0].astype(np.uint64)
    places = np.arange(len(signs)) - np.repeat(text.sentences.starts[:-1], text.sentences.lengths)
    mixed = (signs + places.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)) ** np.uint64(3)
    return np.add.reduceat(mixed, text.sentences.starts[:-1]).view(np.int64)
