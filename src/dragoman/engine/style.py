"""How a project writes its words: their spelling and case, the spaces around them, and its digits."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from dragoman.engine.corpus import Text
from dragoman.kernels.jit import hot, inline
from dragoman.kernels.ragged import Array, Ragged
from dragoman.phrases.extraction import IS_SYMBOL, SPACED
from dragoman.phrases.index import PhraseIndex
from dragoman.text.keys import NUMBER, keeps_case
from dragoman.text.numbers import zero_of

CASED_SCRIPTS = ("Latn", "Cyrl", "Grek", "Armn")
BEFORE, AFTER = 0, 1
_RECENT = 7  # uses of a word in the edits that decide its spacing


class Style(NamedTuple):
    """The baseline's habits."""

    forms: list[str]  # each word's usual spelling
    glue: Array  # [word, BEFORE or AFTER]: how often it touches a word there, and of how many
    capitalises: bool  # sentences
    zero: str  # of its digits, or "" if it has none

    @staticmethod
    def learn(text: Text, tokens: Ragged, keys: list[str]) -> "Style":
        firsts = np.zeros(len(text.sentences.values), bool)
        firsts[text.sentences.starts[:-1]] = True
        inside = np.bincount(text.sentences.values[~firsts], minlength=len(text.pieces))
        opening = np.bincount(text.sentences.values[firsts], minlength=len(text.pieces))
        votes: Counter[tuple[str, str]] = Counter()
        zeros: Counter[str] = Counter()
        capitals = 0
        for piece, within, first in zip(text.pieces, inside.tolist(), opening.tolist(), strict=True):
            if piece.key == NUMBER:
                zeros[zero_of(piece.text)] += within + first
                continue
            votes[piece.key, piece.text] += 4 * within
            votes[piece.key, uncapitalised(piece.text, piece.key)] += min(first, 1)
            capitals += first * (piece.text[0].isupper() - piece.text[0].islower())
        usual = {key: form for (key, form), _ in sorted(votes.items(), key=lambda vote: (vote[1], vote[0]))}
        glue = np.zeros((len(keys), 2, 2), np.int32)
        _count_glue(tokens, glue)
        zero = max(+zeros, key=zeros.__getitem__, default="")
        return Style([usual.get(key, key) for key in keys], glue, capitals >= 0, zero)


def uncapitalised(text: str, key: str) -> str:
    """The first word of a sentence, as it would be written inside one."""
    return text if keeps_case(key) else text.lower()


@inline
def _vote(tokens: Array, at: int, first: int, stop: int, glue: Array) -> None:
    if at > first and not tokens[at - 1]["flags"] & IS_SYMBOL:
        glue[BEFORE, 0] += not tokens[at]["flags"] & SPACED
        glue[BEFORE, 1] += 1
    if at + 1 < stop and not tokens[at + 1]["flags"] & IS_SYMBOL:
        glue[AFTER, 0] += not tokens[at + 1]["flags"] & SPACED
        glue[AFTER, 1] += 1


@hot
def _count_glue(tokens: Ragged, glue: Array) -> None:
    for n in range(len(tokens.starts) - 1):
        for at in range(tokens.starts[n], tokens.starts[n + 1]):
            _vote(tokens.values, at, tokens.starts[n], tokens.starts[n + 1], glue[tokens.values[at]["word"]])


@hot
def recent_habits(index: PhraseIndex, base_glue: Array, words: Array, forms: Array, glue: Array) -> None:
    """For each word, the numbers of its latest forms in the edits, and its glue counts: the recent
    edits' if they have any, or else the baseline's. `forms` starts as −1, and `glue` as 0."""
    for n in range(len(words)):
        place, seen, named = index.latest[words[n]] if words[n] < len(index.latest) else 0, 0, 0
        while place != 0 and seen < _RECENT:
            sentence = index.places[place]["sentence"]
            if index.sentences[sentence]["rank"] > 0:
                first, stop = (
                    index.sentences[sentence]["target_at"],
                    index.sentences[sentence + 1]["target_at"],
                )
                _vote(index.tokens, place, first, stop, glue[n])
                if index.places[place]["form"] >= 0 and named < forms.shape[1]:
                    forms[n, named], named = index.places[place]["form"], named + 1
                seen += 1
            place = index.places[place]["previous"]
        for side in (BEFORE, AFTER):
            if glue[n, side, 1] == 0 and words[n] < len(base_glue):
                glue[n, side, 0], glue[n, side, 1] = (
                    base_glue[words[n], side, 0],
                    base_glue[words[n], side, 1],
                )
