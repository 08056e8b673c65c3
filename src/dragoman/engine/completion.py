"""Completing what a translator has typed: the next word, then the rest of the sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engine.continuation import Continuation, align_typed, token_traits
from dragoman.engine.drafts import Origin, Term
from dragoman.engine.live import Live
from dragoman.engine.next_word import choose, find_candidates, fold
from dragoman.engine.reading import cut
from dragoman.engine.searching import Search
from dragoman.engine.steps import Step, Word, read_words
from dragoman.phrases.extraction import LONGEST_SENTENCE, NUMBER_WORD
from dragoman.text.keys import NUMBER, normalise
from dragoman.text.numbers import NumberStyle
from dragoman.text.tokens import Token, tokenize

_ENDS = {*".?!؟۔。"}


class Typing(NamedTuple):
    text: str
    tokens: list[Token]  # the finished ones
    begun: str  # the last word, if it may not be finished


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
        links = align_typed(tokens[start:end], typing.tokens[typed : typed + LONGEST_SENTENCE], live)[0]
        beyond = links[:, parts[0][1] - start :].sum(axis=1) - links[:, : parts[0][1] - start].sum(axis=1)
        gains = np.cumsum(beyond[::-1])[::-1]  # from each token on, how much more belongs to the next part
        if gains.max() < 1.5:
            break
        parts, typed = parts[1:], typed + max(int(gains.argmax()), 1)
    return parts, typed


def continue_part(search: Search, typing: Typing, first: int, numbers: NumberStyle, live: Live) -> list[Step]:
    """The typed text, the next word, and the rest of the part whose typed tokens start at `first`."""
    part, tokens = search.part, typing.tokens[first:]
    before = Continuation(search, tokens, live)
    whole = 0, part.tokens[-1].end
    # Once the source's last mark has been typed, whatever seems left was left out on purpose.
    if not typing.begun and tokens and tokens[-1].key in _ENDS and (before.is_over or before.open[-1] < 0.3):
        return [_typed_step(typing.text, tokens, whole, live)]
    begun = fold(typing.begun, before)
    candidates = find_candidates(before, begun, numbers)
    if (choice := choose(candidates, begun)) is None:
        typed = tokenize(typing.text, live.base.target)[first:]
        return [_typed_step(typing.text, typed, whole, live), *Continuation(search, typed, live).rest()]

    best, chance = choice
    spelled, row = candidates.spellings[best], candidates.rows[best : best + 1]
    steps = before.rest(int(row["literal"][0]))
    if not steps:
        word = next(read_words(part, row, live))
        span = (word.anchor.start, word.anchor.end) if word.anchor else (0, 0)
        chosen = tokenize(spelled, live.base.target)[:1]
        after = Continuation(search, [*tokens, *chosen], live, int(row["anchor"][0]))
        steps = [Step([word], span, Origin.BASELINE, chance), *after.rest()]
    word = next(word for step in steps for word in step.words)
    word.text, word.fixed = spelled, word.fixed or word.id == NUMBER_WORD  # already in the project's style
    if typing.begun:
        word.text, word.spaced, word.fixed = _remainder(spelled, typing.begun, live), False, True
    return [_typed_step(typing.text, tokens, whole, live), *steps]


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
    glue = live.habits(np.array([word], np.int32))[1].ravel().tolist()
    return Step(
        [Word(text, word, int(token_traits([last])[0, 3]) if tokens else 0, None, glue, fixed=True)],
        span,
        Origin.TYPED,
        1.0,
    )
