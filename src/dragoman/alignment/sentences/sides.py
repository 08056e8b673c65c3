"""One language's sentences, reduced to what the aligner compares: words, lengths and breaks."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.keys import NUMBER
from dragoman.text.languages import Language
from dragoman.text.numbers import digits
from dragoman.text.tokens import Piece, split

Paragraphs = Sequence[Sequence[str]]

_STEM = 5  # letters. Cutting words short pools their inflections in any language with suffixes.
_SAME_MARK = str.maketrans("؟،؛۔。、٪“”„«»「」–—‐", '?,;..,%"""""""---')
_NEARBY = 10  # sentences to either side
_TOPICAL = 0.5  # the share of a word's expected rate that comes from its rate nearby


class Vocabulary:
    """Numbers the stems of both languages in one series, so that a copied word has one id."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

    def encode(self, sentences: Iterable[str], language: Language) -> Ragged:
        """Each sentence's distinct stems."""
        seen: dict[Piece, int] = {}
        rows = []
        for sentence in sentences:
            pieces = split(sentence, language, characters=True)
            for piece in pieces:
                if piece not in seen:
                    seen[piece] = self.ids.setdefault(_stem(piece), len(self.ids))
            rows.append(sorted({seen[piece] for piece in pieces}))
        return Ragged.of(rows)


def _stem(piece: Piece) -> str:
    text, key, _ = piece
    if key == NUMBER:
        return digits(text)
    return key.lower()[:_STEM] if key.isalpha() else key.lower().translate(_SAME_MARK)


class Side(NamedTuple):
    """One document."""

    words: Ragged
    rarity: Array  # for each of words.values: 1 / its share of the words around there
    lengths: Array  # characters, without spaces
    opens: Array  # 1 where a sentence opens a paragraph

    @staticmethod
    def of(paragraphs: Paragraphs, language: Language, vocabulary: Vocabulary) -> "Side":
        sentences = list(chain.from_iterable(paragraphs))
        words = vocabulary.encode(sentences, language)
        lengths = np.array([len(sentence) - sentence.count(" ") for sentence in sentences], np.float64)
        opens = np.array([at == 0 for paragraph in paragraphs for at in range(len(paragraph))], np.int64)
        return Side(words, _rarity(words), lengths, opens)

    @property
    def size(self) -> int:
        return len(self.lengths)


def _rarity(words: Ragged) -> Array:
    """A word that its neighbours use too says little about which of them is the match."""
    rows = np.repeat(np.arange(words.rows), words.lengths)
    first, last = np.maximum(rows - _NEARBY, 0), np.minimum(rows + _NEARBY + 1, words.rows)
    base = words.values.astype(np.int64) * (words.rows + 1)
    places = np.sort(base + rows)
    others = np.searchsorted(places, base + last) - np.searchsorted(places, base + first) - 1
    nearby = others / (words.starts[last] - words.starts[first])
    overall = np.bincount(words.values)[words.values] / max(len(words.values), 1)
    rarity: Array = 1 / (_TOPICAL * nearby + (1 - _TOPICAL) * overall)
    return rarity


def incidence(words: Ragged, size: int) -> sparse.csr_array:
    """A matrix of rows by words, with 1 where the row holds the word."""
    ones = np.ones(len(words.values), np.float32)
    matrix = sparse.csr_array((ones, words.values.copy(), words.starts.astype(np.int32)), (words.rows, size))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
