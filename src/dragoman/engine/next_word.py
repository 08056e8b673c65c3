"""Choosing the very next word of a completion, by a small log-linear model.

That word is taken or refused first, and it alone must fit a half-typed word, so it may come from
outside the decoder's options. `python -m benchmarks.typist --fit` fits the weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import associations
from dragoman.engine.continuation import Continuation, target_rows, token_traits
from dragoman.engine.steps import read_words
from dragoman.kernels.ragged import Array
from dragoman.lm.counts import UNKNOWN
from dragoman.phrases.extraction import IS_SYMBOL
from dragoman.search import features as f
from dragoman.search import inputs, prefix
from dragoman.search.inputs import COPY
from dragoman.text.keys import normalise
from dragoman.text.numbers import NumberStyle
from dragoman.text.tokens import Token

_WEIGHTS = {
    "word LM": 0.69,
    "project word LM": 0.47,
    "class LM": 0.11,
    "project class LM": -0.02,
    "opens a near phrase": 0.44,
    "continues a phrase": 0.05,
    "in an open phrase": -0.19,
    "in any phrase": 0.51,
    "opens the decoder's rest": 0.03,
    "early in the decoder's rest": 0.34,
    "translates an open word": 0.15,
    "translates a near word": 0.18,
    "transliterates an open word": 0.17,
    "used lately": 0.01,
    "count": -0.61,
    "typed": -0.48,
    "just typed": -1.37,
    "in the source": -1.01,
    "unknown": 1.84,
    "symbol": 0.62,
}
WEIGHTS = np.array(list(_WEIGHTS.values()))
_FROM_VOCABULARY = 80  # the commonest words that fit each beginning
_SPELLINGS = 8
_TYPED_PAST = 3.0  # log odds
_SAVING = 0.7  # the power of the letters saved by which a word's chance is weighed


class Candidates(NamedTuple):
    rows: Array  # TARGET_WORD
    spellings: list[str]
    keys: list[str]
    evidence: Array  # [candidate, weight]


def fold(text: str, after: Continuation) -> str:
    return normalise(text, after.live.base.target).lower()


def choose(candidates: Candidates, begun: str) -> tuple[int, float] | None:
    """The candidate that is likely to save most keys after the folded beginning `begun`, and its chance.

    A word that was offered for a shorter beginning, and typed past, becomes less likely.
    """
    scores = candidates.evidence @ WEIGHTS
    lengths = np.array([len(key) for key in candidates.keys])
    fits = np.arange(len(scores))
    best = 0
    for size in range(len(begun) + 1):
        fits = fits[[candidates.keys[n].startswith(begun[:size]) for n in fits.tolist()]]
        if not len(fits):
            return None
        best = int(fits[(scores[fits] + _SAVING * np.log(lengths[fits] - size + 0.5)).argmax()])
        scores[best] -= _TYPED_PAST * (size < len(begun))
    return best, 1 / float(np.exp(scores[fits] - scores[best]).sum())


def find_candidates(after: Continuation, begun: str, numbers: NumberStyle) -> Candidates:
    """The options' words, the source's own and their spellings, and known words that start like `begun`."""
    live, part, decoder = after.live, after.part, after.search.decoder
    odds = decoder.order.jumps[: len(after.position), : len(after.open)] * after.open
    nearness = (after.position @ (odds / (odds.sum(axis=1, keepdims=True) + 1e-9))).astype(np.float32)
    masses = np.zeros((decoder.options.used[1], 4), np.float32)
    prefix.weigh_options(decoder.options, len(after.open), after.typed, after.open, nearness, masses)
    places = np.argsort(-masses[:, : prefix.ANYWHERE].sum(axis=1), kind="stable")
    places = places[masses[places, prefix.ANYWHERE] > 0]

    copies = _rows_of(part.tokens, after)
    copies["anchor"], copies["flags"] = np.arange(len(copies)), copies["flags"] | COPY
    guesses, guessed = _transliterations(after)
    written = [token for tokens in part.written for token in tokens] + guesses
    pool = np.concatenate(
        [decoder.options.words[places], _known_words(after, begun), copies, _rows_of(written, after)]
    )
    literals, firsts, groups = np.unique(pool["literal"], return_index=True, return_inverse=True)
    rows = pool[firsts]
    as_written = dict(zip(pool["literal"][len(pool) - len(written) :].tolist(), written, strict=True))
    spellings = [
        as_written[literal].text
        if literal in as_written
        else numbers.write(word.text, live.base.source.code)
        if word.is_number
        else word.text
        for literal, word in zip(literals.tolist(), read_words(part, rows, live), strict=True)
    ]

    values, models = np.zeros((len(rows), f.COUNT), np.float32), after.search.models
    prefix.score_candidates(
        models.phrases, models.fluency, part.sentence, rows, after.states, after.states.copy(), values
    )
    links = np.zeros((len(part.tokens), len(rows)), np.float32)
    associations(live.aligner.lexicon, token_traits(part.tokens), live.target.signs[rows["word"]], links)
    summed = [np.bincount(groups[: len(places)], column, len(rows)) for column in masses[places].T]
    shares = np.repeat(after.shares, after.texts.lengths)
    depth = np.arange(len(shares)) - np.repeat(after.texts.starts[:-1], after.texts.lengths)
    drawn = np.searchsorted(literals, after.texts.values)
    is_symbol = rows["flags"] & IS_SYMBOL != 0
    columns = [
        *values[:, [f.LM, f.PROJECT_LM, f.LM + 1, f.PROJECT_LM + 1]].T,
        *(np.log(mass + floor) for mass, floor in zip(summed, (0.003, 0.01, 0.01, 0.01), strict=True)),
        np.log(np.bincount(drawn, shares * (depth == 0), len(rows)) + 0.02),
        np.log(np.bincount(drawn, shares * 0.85**depth, len(rows)) + 0.02),
        np.log(after.open @ links + 0.01),
        np.log(nearness @ links + 0.003),
        np.log(np.bincount(groups[len(pool) - len(guesses) :], guessed, len(rows)) + 0.003),
        values[:, f.WORDS_LATELY] + values[:, f.WORDS_JUST_NOW],
        np.log(live.target.counts[rows["word"]] + 1.0),
        np.isin(literals, after.typed["literal"]),
        np.isin(literals, after.typed["literal"][-2:]),
        np.isin(literals, copies["literal"]) & ~is_symbol,
        rows["word"] == UNKNOWN,
        is_symbol,
    ]
    return Candidates(
        rows, spellings, [fold(spelled, after) for spelled in spellings], np.stack(columns, axis=1)
    )


def _rows_of(tokens: Sequence[Token], after: Continuation) -> Array:
    return target_rows([after.live.target.find(token.key) for token in tokens], token_traits(tokens))


def _known_words(after: Continuation, begun: str) -> Array:
    vocabulary = after.live.target
    found = sorted(vocabulary.starting_with(begun[:1])) if begun else []
    order = np.argsort(-vocabulary.counts[[word for _, word in found]], kind="stable").tolist()
    found, words = [found[n] for n in order], []
    for size in range(1, len(begun) + 1):
        found = [(key, word) for key, word in found if key.startswith(begun[:size])]
        words += [word for _, word in found[:_FROM_VOCABULARY]]
    return target_rows(words, np.c_[vocabulary.signs[words], np.zeros(len(words), np.int32)])


def _transliterations(after: Continuation) -> tuple[list[Token], list[float]]:
    """Spellings of the rare source words, each with its chance of being needed."""
    guesses, chances = [], []
    words = after.part.sentence.words
    is_rare = (after.live.source.counts[words["word"]] < 3) | (words["flags"] & inputs.RELATED != 0)
    for n in np.flatnonzero(is_rare & (after.open > 0.2)).tolist():
        for spelled, score in after.live.base.spell(after.part.tokens[n].key.lower())[:_SPELLINGS]:
            guesses.append(Token(spelled, spelled, 0, len(spelled)))
            chances.append(after.open[n] * np.exp(score))
    return guesses, chances
