"""A search that goes on from typed words. The aligner says which source words they have used up, so
any words may be typed."""

from collections.abc import Sequence

import numpy as np

from dragoman.alignment.lexicon import LITERAL
from dragoman.alignment.words import align_prefix
from dragoman.engine.corpus import traits
from dragoman.engine.live import Live
from dragoman.engine.searching import Search
from dragoman.engine.steps import Step, read_steps
from dragoman.kernels.ragged import Array, Ragged
from dragoman.phrases.extraction import LONGEST_SENTENCE, NUMBER_WORD
from dragoman.search import features, inputs, prefix
from dragoman.search.inputs import TARGET_WORD
from dragoman.search.moves import STATES
from dragoman.text.tokens import Piece, Token

_DRAWS = 100
_SHARPNESS = 0.5  # more varied than for a draft, so that more words can come next


def token_traits(tokens: Sequence[Token]) -> Array:
    return np.array([traits(Piece(token.text, token.key, False)) for token in tokens], np.int32).reshape(
        -1, 4
    )


def target_rows(words: Sequence[int], word_traits: Array) -> Array:
    rows = np.zeros(len(words), TARGET_WORD)
    rows["word"], rows["literal"], rows["anchor"], rows["flags"] = (
        words,
        word_traits[:, LITERAL],
        -1,
        word_traits[:, 3],
    )
    return rows


def align_typed(source: Sequence[Token], typed: Sequence[Token], live: Live) -> tuple[Array, Array]:
    return align_prefix(live.aligner, token_traits(source)[:, :3].copy(), token_traits(typed)[:, :3].copy())


class Continuation:
    """Valid until its decoder searches again."""

    def __init__(self, search: Search, typed: Sequence[Token], live: Live, last_anchor: int = -1) -> None:
        """`last_anchor` is the source word that the last token translates, if that is known."""
        self.search, self.live, self.part = search, live, search.part
        typed = typed[-LONGEST_SENTENCE:]
        links, self.position = align_typed(self.part.tokens, typed, live)
        if last_anchor >= 0 and len(links):
            links[-1] = np.maximum(links[-1] * (links[-1] > 0.7), np.arange(links.shape[1]) == last_anchor)
            self.position = np.eye(len(self.position), dtype=np.float32)[last_anchor + 1]
        self.open = np.prod(
            1 - np.minimum(links, 1), axis=0, dtype=np.float32
        )  # how untranslated each word is
        self.typed = target_rows([live.target.find(token.key) for token in typed], token_traits(typed))
        self.typed["anchor"] = np.where(links.max(axis=1) > 0.4, links.argmax(axis=1), -1)
        self.states = np.full(STATES, self.part.sentence.opens, np.int32)
        values = np.zeros(features.COUNT, np.float32)
        prefix.advance(
            search.models.phrases, search.models.fluency, self.part.sentence, self.typed, self.states, values
        )

        done = self._done()
        self.is_over = bool(done.all())
        self.texts, self.shares = Ragged.of([]), np.zeros(0, np.float32)  # of the likely rests
        if not self.is_over:
            search.decoder.go_on(
                int(done @ (1 << np.arange(len(done)))), int(self.position.argmax()), self.states
            )
            self._found = search.decoder.sample(_DRAWS, _SHARPNESS)
            self.texts, self.shares = search.decoder.texts(self._found.paths), self._found.shares

    def _done(self) -> Array:
        sentence = self.part.sentence
        done: Array = self.open < 0.5
        done[self.typed["anchor"][self.typed["anchor"] >= 0]] = True
        # Little words that were passed over, such as "the", needed no translation.
        is_minor = (sentence.words["flags"] & inputs.CONTENT == 0) & (sentence.words["word"] != NUMBER_WORD)
        for n in range(min(len(done) - 1, int(self.position.argmax())) - 1, -1, -1):
            done[n] |= is_minor[n] and done[n + 1]
        for start, end in sentence.given[sentence.given["kind"] == inputs.MANDATORY][
            ["start", "end"]
        ].tolist():
            done[start:end] = done[start:end].any()
        return done

    def rest(self, first_literal: int | None = None) -> list[Step]:
        """The best translation of what is left. Given its first word, none if no likely one starts so."""
        if self.is_over:
            return []
        for n in np.argsort(-self._found.scores, kind="stable").tolist():
            if first_literal is None or self.texts.row(n)[:1].tolist() == [first_literal]:
                return read_steps([self.part], self.search.decoder.picks(self._found, [n]), self.live)[0]
        return []
