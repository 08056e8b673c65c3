"""Going on from what a translator has typed.

The aligner says which source words the typing has used up, so any words may be typed. The decoder
translates the others. A small log-linear model picks the very next word, since that one is taken
or refused first, and only it must fit a half-typed word. `python -m benchmarks.typist` fits its weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.alignment.words import align_prefix
from dragoman.engine.corpus import traits
from dragoman.engine.drafts import Origin, Term
from dragoman.engine.live import Live
from dragoman.engine.reading import cut
from dragoman.engine.searching import Search
from dragoman.engine.steps import Step, Word, read_steps, read_words
from dragoman.kernels.ragged import Array
from dragoman.phrases.extraction import IS_SYMBOL, LONGEST_SENTENCE, NUMBER_WORD
from dragoman.search import features as f
from dragoman.search import inputs, prefix
from dragoman.search.inputs import COPY, TARGET_WORD
from dragoman.search.moves import STATES
from dragoman.text.keys import NUMBER, normalise
from dragoman.text.numbers import NumberStyle
from dragoman.text.tokens import Piece, Token, tokenize

_FROM_VOCABULARY = 150  # the commonest words that fit, besides those of the options
WEIGHTS = np.array([0.3, 0.3, 0.2, 0.1, 0.3, 0.3, 0.3, 0.1, 0.3, 0.1, 0.3, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])


class Typing(NamedTuple):
    text: str
    tokens: list[Token]  # the finished ones
    begun: str  # the last word, if it may not be finished


class Candidates(NamedTuple):
    """Words that could come next."""

    rows: Array  # TARGET_WORD
    spellings: list[str]
    evidence: Array  # [candidate, column of WEIGHTS]


def read_typing(text: str, live: Live) -> Typing:
    tokens = tokenize(text, live.base.target)
    if tokens and tokens[-1].end == len(text) and any(map(str.isalnum, tokens[-1].text)):
        return Typing(text, tokens[:-1], tokens[-1].text)
    return Typing(text, tokens, "")


def part_reached(
    tokens: Sequence[Token], typing: Typing, terms: Sequence[Term], live: Live
) -> tuple[list[tuple[int, int]], int]:
    """The parts of a long source from the one that is being typed, and the first typed token of that."""
    parts = cut(tokens, terms)
    typed = 0
    while len(parts) > 1 and typed < len(typing.tokens):
        start, end = parts[0][0], parts[1][1]
        links = _align(tokens[start:end], typing.tokens[typed : typed + LONGEST_SENTENCE], live)[0]
        beyond = links[:, parts[0][1] - start :].sum(axis=1) - links[:, : parts[0][1] - start].sum(axis=1)
        gains = np.cumsum(beyond[::-1])[::-1]  # from each token on, how much more belongs to the next part
        if gains.max() < 1.5:
            break
        parts, typed = parts[1:], typed + max(int(gains.argmax()), 1)
    return parts, typed


def _signs(tokens: Sequence[Token]) -> Array:
    return np.array([traits(Piece(token.text, token.key, False)) for token in tokens], np.int32).reshape(
        -1, 4
    )


def _align(source: Sequence[Token], typed: Sequence[Token], live: Live) -> tuple[Array, Array]:
    return align_prefix(live.aligner, _signs(source)[:, :3].copy(), _signs(typed)[:, :3].copy())


class Continuation:
    """The state of a prepared search after some typed tokens."""

    def __init__(self, search: Search, typed: Sequence[Token], live: Live) -> None:
        self._search, self._live, self._part = search, live, search.part
        typed = typed[-LONGEST_SENTENCE:]
        links, self._position = _align(self._part.tokens, typed, live)
        self._open = np.prod(1 - links, axis=0, dtype=np.float32)
        self._typed = _rows([live.target.find(token.key) for token in typed], _signs(typed))
        self._typed["anchor"] = np.where(links.max(axis=1) > 0.4, links.argmax(axis=1), -1)
        self._states = np.full(STATES, self._part.sentence.opens, np.int32)
        models = search.models
        prefix.advance(
            models.phrases,
            models.fluency,
            self._part.sentence,
            self._typed,
            self._states,
            np.zeros(f.COUNT, np.float32),
        )

    def rest(self) -> list[Step]:
        """The best translation of the words that are left."""
        if not self._search_rest():
            return []
        decoder = self._search.decoder
        return read_steps(self._part, decoder, decoder.steps(decoder.best(1).paths, 0), self._live)

    def _search_rest(self) -> bool:
        sentence = self._part.sentence
        done = self._open < 0.5
        # Little words that were passed over, such as "the", needed no translation.
        is_minor = sentence.words["flags"] & inputs.CONTENT == 0
        is_minor &= sentence.words["word"] != NUMBER_WORD
        for n in range(len(done) - 2, -1, -1):
            done[n] |= is_minor[n] and done[n + 1] and n < self._position.argmax()
        for start, end in sentence.given[sentence.given["kind"] == inputs.MANDATORY][
            ["start", "end"]
        ].tolist():
            done[start:end] = done[start:end].any()
        if done.all():
            return False
        self._search.decoder.search(
            int(done @ (1 << np.arange(len(done)))), int(self._position.argmax()), self._states
        )
        return True

    def candidates(self, begun: str, numbers: NumberStyle) -> Candidates:
        """The words that start with `begun`."""
        live, part, decoder = self._live, self._part, self._search.decoder
        options, models = decoder.options, self._search.models
        odds = decoder.order.jumps[: len(self._position), : len(self._open)] * self._open
        nearness = (self._position @ (odds / (odds.sum(axis=1, keepdims=True) + 1e-9))).astype(np.float32)
        masses = np.zeros((options.used[1], 4), np.float32)
        prefix.weigh_options(options, len(self._open), self._typed, self._open, nearness, masses)
        places = np.argsort(-masses[:, : prefix.ANYWHERE].sum(axis=1), kind="stable")
        places = places[masses[places, prefix.ANYWHERE] > 0]

        key = normalise(begun, live.base.target).lower()
        known = [word for _, word in live.target.starting_with(key)] if key else []
        known = sorted(known, key=lambda word: (-live.target.counts[word], live.target.key(word)))[
            :_FROM_VOCABULARY
        ]
        known_signs = np.c_[live.target.signs[known], np.zeros(len(known), np.int32)]
        copies = _rows([live.target.find(token.key) for token in part.tokens], _signs(part.tokens))
        copies["anchor"], copies["flags"] = np.arange(len(copies)), copies["flags"] | COPY
        pool = np.concatenate(
            [options.words[places], _rows(known, known_signs), copies[: len(copies) * bool(key)]]
        )
        literals, firsts, groups = np.unique(pool["literal"], return_index=True, return_inverse=True)
        rows = pool[firsts]

        given = {
            literal: token.text
            for literal, token in zip(
                part.sentence.supplied["literal"].tolist(),
                (t for ts in part.written for t in ts),
                strict=True,
            )
        }
        spellings = [
            given.get(literal) or (numbers.write(word.text) if word.is_number else word.text)
            for literal, word in zip(literals.tolist(), read_words(part, rows, live), strict=True)
        ]
        fits = [
            n
            for n, spelled in enumerate(spellings)
            if normalise(spelled, live.base.target).lower().startswith(key)
        ]
        summed = np.stack(
            [np.bincount(groups[: len(places)], column, len(rows)) for column in masses[places].T], axis=1
        )
        rows, literals, spellings = rows[fits], literals[fits], [spellings[n] for n in fits]

        values = np.zeros((len(rows), f.COUNT), np.float32)
        prefix.score_candidates(
            models.phrases, models.fluency, part.sentence, rows, self._states, self._states.copy(), values
        )
        opening = appearing = np.zeros(len(rows))
        if len(rows) and self._search_rest():
            found = decoder.sample(60, 0.5)
            texts = decoder.texts(found.paths)
            matches = texts.values[:, None] == literals
            shares = np.repeat(found.shares, texts.lengths)
            depth = np.arange(len(shares)) - np.repeat(texts.starts[:-1], texts.lengths)
            opening, appearing = (shares * (depth == 0)) @ matches, (shares * 0.85**depth) @ matches
        columns = [
            *values[:, [f.LM, f.PROJECT_LM, f.LM + 1, f.PROJECT_LM + 1]].T,
            *np.log(summed[fits] + (0.003, 0.01, 0.01, 0.01)).T,
            np.log(opening + 0.02),
            np.log(appearing + 0.02),
            np.log(
                [
                    len(spelled) - len(begun) + 1.0 if len(spelled) > len(begun) else 1.0
                    for spelled in spellings
                ]
            ),
            np.log(live.target.counts[rows["word"]] + 1.0),
            np.isin(literals, self._typed["literal"]),
            np.isin(literals, self._typed["literal"][-2:]),
            np.isin(literals, copies["literal"]) * (rows["flags"] & IS_SYMBOL == 0),
            rows["word"] == 0,
            rows["flags"] & IS_SYMBOL != 0,
            np.array([len(spelled) <= len(begun) for spelled in spellings]),
        ]
        return Candidates(rows, spellings, np.stack(columns, axis=1))


def _rows(words: Sequence[int], signs: Array) -> Array:
    rows = np.zeros(len(words), TARGET_WORD)
    rows["word"], rows["literal"], rows["anchor"], rows["flags"] = words, signs[:, LITERAL], -1, signs[:, 3]
    return rows


def continue_part(search: Search, typing: Typing, first: int, numbers: NumberStyle, live: Live) -> list[Step]:
    """The typed text, the next word, and the rest of the part whose typed tokens start at `first`."""
    part, tokens = search.part, typing.tokens[first:]
    before = Continuation(search, tokens, live)
    is_over = not typing.begun and bool(tokens) and tokens[-1].key in ".?!؟۔。" and not before.rest()
    candidates = before.candidates(typing.begun, numbers)
    whole = 0, part.tokens[-1].end
    if is_over or not candidates.spellings:
        typed = tokenize(typing.text, live.base.target)[first:]
        return [
            _typed_step(typing.text, typed, whole, live),
            *([] if is_over else Continuation(search, typed, live).rest()),
        ]

    scores = candidates.evidence @ WEIGHTS
    best = int(scores.argmax())
    word = next(read_words(part, candidates.rows[best : best + 1], live))
    word.text = spelled = candidates.spellings[best]
    chosen = tokenize(spelled, live.base.target)[:1]
    word.fixed = word.id == NUMBER_WORD  # already in the project's style
    if typing.begun:
        word.text, word.spaced, word.fixed = _remainder(spelled, typing.begun, live), False, True
    span = (word.anchor.start, word.anchor.end) if word.anchor else (0, 0)
    chance = 1 / float(np.exp(scores - scores[best]).sum())
    following = Step([word], span, Origin.TYPED if typing.begun else Origin.BASELINE, chance)
    return [
        _typed_step(typing.text, tokens, whole, live),
        following,
        *Continuation(search, [*tokens, *chosen], live).rest(),
    ]


def _remainder(spelled: str, begun: str, live: Live) -> str:
    """The end of a word, after a beginning that may be typed with other letters or marks."""
    size = len(normalise(begun, live.base.target))
    return next(
        (spelled[n:] for n in range(len(spelled)) if len(normalise(spelled[:n], live.base.target)) >= size),
        "",
    )


def _typed_step(text: str, tokens: Sequence[Token], span: tuple[int, int], live: Live) -> Step:
    """The typed text as one word, which takes spaces as its last token would."""
    last = tokens[-1] if tokens else Token("", NUMBER, 0, 0)
    word = live.target.find(last.key)
    glue = live.habits(np.array([word], np.int32))[1][0].tolist()
    return Step(
        [Word(text, word, int(_signs([last])[0, 3]) if tokens else 0, None, glue, fixed=True)],
        span,
        Origin.TYPED,
        1.0,
    )
