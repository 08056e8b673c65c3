"""A language's words and their ids: the baseline's in alphabetical order, then the project's."""

import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import signs_of
from dragoman.kernels.ragged import Array, with_room
from dragoman.lm.counts import UNKNOWN
from dragoman.phrases.extraction import NUMBER_WORD
from dragoman.text.keys import NUMBER

RESERVED = ["<unk>", "<s>", "</s>", NUMBER]  # no token is spelled like the first three
_GRAMMAR_SHARE = 0.001
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3


class WordList(NamedTuple):
    keys: list[str]
    signs: Array
    letters: Array
    counts: Array

    @staticmethod
    def of(keys: Iterable[str]) -> "WordList":
        listed = RESERVED + sorted(set(keys) - {NUMBER})
        signs = np.array([signs_of(key, key) for key in listed], np.int32)
        return WordList(
            listed,
            signs,
            np.array([_letters(key) for key in listed], np.uint8),
            np.zeros(len(listed), np.int32),
        )

    def ids(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))


def _letters(key: str) -> int:
    return 4 if key in RESERVED else min(len(key), 12)


class Vocabulary:
    """A word is known while its count is above 0, so forgetting its last sentence forgets it."""

    def __init__(self, base: WordList, ids: dict[str, int]) -> None:
        self._base_keys, self._base_ids = base.keys, ids
        self.signs, self.letters, self.counts = base.signs, base.letters, base.counts.copy()
        self._grammar = base.counts > max(base.counts.sum() * _GRAMMAR_SHARE, 60)
        self.added: list[str] = []
        self._added_ids: dict[str, int] = {}
        self._added_sorted: list[str] = []

    def __len__(self) -> int:
        return len(self._base_keys) + len(self.added)

    def key(self, word: int) -> str:
        return (
            self._base_keys[word] if word < len(self._base_keys) else self.added[word - len(self._base_keys)]
        )

    def find(self, key: str) -> int:
        """A known word's id, or UNKNOWN."""
        word = self._base_ids.get(key) or self._added_ids.get(key, UNKNOWN)
        return word if word == NUMBER_WORD or self.counts[word] else UNKNOWN

    def is_content(self, word: int) -> bool:
        """Whether a word is too rare to be mere grammar."""
        return bool(word >= len(self._grammar) or not self._grammar[word])

    def add(self, key: str) -> int:
        word = self._base_ids.get(key) or self._added_ids.get(key)
        if word is None:
            word = self._added_ids[key] = len(self)
            self.added.append(key)
            bisect.insort(self._added_sorted, key)
            self.signs, self.letters, self.counts = (
                with_room(each, word + 1) for each in (self.signs, self.letters, self.counts)
            )
            self.signs[word], self.letters[word] = signs_of(key, key), _letters(key)
        return word

    def grown(self) -> WordList:
        """The added keys, and the arrays of all words."""
        return WordList(self.added, self.signs, self.letters, self.counts)

    def restore(self, grown: WordList) -> None:
        self.added, self.signs, self.letters, self.counts = grown
        self._added_ids = {key: word for word, key in enumerate(self.added, len(self._base_keys))}
        self._added_sorted = sorted(self.added)

    def starting_with(self, prefix: str) -> Iterator[tuple[str, int]]:
        """The known words that start so, with their ids."""
        for keys, first in (self._base_keys, len(RESERVED)), (self._added_sorted, 0):
            for at in range(bisect.bisect_left(keys, prefix, first), len(keys)):
                if not keys[at].startswith(prefix):
                    break
                if word := self.find(keys[at]):
                    yield keys[at], word

    def relative(self, key: str) -> int:
        """The known word that differs least from an unknown one, in its ending only, or UNKNOWN."""
        for cut in range(min(_LONGEST_ENDING, len(key) - _SHORTEST_STEM, len(key) // 3) + 1):
            shared = key[: len(key) - cut]
            # Short words that differ on both sides are seldom related: "liver" and "lived".
            ending = _LONGEST_ENDING if len(shared) > _SHORTEST_STEM + 1 else 0 if cut else 2
            found = [
                (len(other), -self.counts[word], other, word)
                for other, word in self.starting_with(shared)
                if len(other) - len(shared) <= ending and other.isalpha()
            ]
            if found:
                return min(found)[-1]
        return UNKNOWN
