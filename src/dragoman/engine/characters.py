"""Chinese and Japanese as characters beside words."""

from collections.abc import Callable, Sequence

import numpy as np

from dragoman.engine.corpus import Text, traits
from dragoman.kernels.ragged import Ragged, offsets
from dragoman.text.languages import Language
from dragoman.text.tokens import Token, tokenize

# Keeps a character of an unseen word apart from the word of that one character. No token starts so.
_BACKOFF = "\u2063"


def split_words(text: Text, language: Language) -> tuple[Text, Ragged]:
    """The text in characters, and for each of its words the positions of these in its sentence."""
    spelled = Text.read([" " * piece.spaced + piece.text for piece in text.pieces], language, characters=True)
    words = spelled.sentences.take(text.sentences.values)
    sentences = Ragged(words.values, words.starts[text.sentences.starts])
    positions = np.arange(len(words.values)) - np.repeat(sentences.starts[:-1], sentences.lengths)
    return spelled._replace(sentences=sentences), Ragged(positions, words.starts)


def split_links(links: Ragged, words: Ragged, positions: Ragged) -> Ragged:
    """Give each word's links to all of its characters, so that no phrase cuts a linked word."""
    rows = np.repeat(np.arange(links.rows), links.lengths)
    characters = positions.take(words.starts[rows] + (links.values >> 16))
    rows, targets = (np.repeat(column, characters.lengths) for column in (rows, links.values & 0xFFFF))
    keys = np.sort(rows << 32 | characters.values << 16 | targets)
    return Ragged((keys & 0xFFFFFFFF).astype(np.int32), offsets(np.bincount(rows, minlength=links.rows)))


def for_backoff(characters: Text) -> Text:
    pieces = [piece._replace(key=_backoff_key(piece.key)) for piece in characters.pieces]
    return Text(characters.sentences, pieces, np.array([*map(traits, pieces)], np.int32).reshape(-1, 4))


def back_off(tokens: Sequence[Token], language: Language, is_known: Callable[[str], object]) -> list[Token]:
    """Split each unseen word into characters, unless one of these is unseen too."""
    result = []
    for token in tokens:
        parts = [] if is_known(token.key) else tokenize(token.text, language, characters=True)
        parts = [
            Token(text, _backoff_key(key), token.start + start, token.start + end)
            for text, key, start, end in parts
        ]
        result += parts if parts and all(is_known(part.key) for part in parts) else [token]
    return result


def _backoff_key(key: str) -> str:
    return key if key.isascii() else _BACKOFF + key
