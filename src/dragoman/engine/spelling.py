"""Transliteration in the engine: what it is learned from, and which spellings the decoder is offered."""

import numpy as np

from dragoman.engine.vocabulary import Vocabulary, WordList
from dragoman.lm.transliteration import Transliterator
from dragoman.phrases.extraction import SAME_AS_ANCHOR, Bitext

_RARE = 30  # commoner words are translated, not spelled
_GUESSES = 2
_FARFETCHED = -5.0


def train_transliterator(text: Bitext, source: WordList, target: WordList) -> Transliterator:
    tokens = text.target.values
    linked = (tokens["anchor"] >= 0) & (tokens["flags"] & SAME_AS_ANCHOR == 0)
    places = np.repeat(text.source.starts[:-1], text.target.lengths)[linked] + tokens["anchor"][linked]
    f, e = text.source.values[places].astype(np.int64), tokens["word"][linked]
    codes = np.unique((f << 32 | e)[(source.counts[f] <= _RARE) & (target.counts[e] <= 3 * _RARE)])
    pairs = ((source.keys[code >> 32], target.keys[code & 0xFFFFFFFF]) for code in codes.tolist())
    return Transliterator.train(
        [(f, e) for f, e in pairs if (f + e).isalpha() and f == f.lower() and set(f).isdisjoint(e)]
    )


def spellings(guesses: list[tuple[str, float]], is_name: bool, target: Vocabulary) -> list[tuple[str, float]]:
    """Of the guesses at an unknown word, those that are words already and, for a name, the likeliest others.

    An ordinary word in new letters would only hide from the translator that it is untranslated.
    """
    return [
        (spelled, score)
        for rank, (spelled, score) in enumerate(guesses)
        if (is_name and rank < _GUESSES)
        or (len(spelled) > 3 and score > _FARFETCHED and target.find(spelled))
    ]
