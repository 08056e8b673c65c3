"""Source punctuation, which speech lacks: leaving it out of training, or restoring it in the input."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engine.corpus import Text
from dragoman.kernels.ragged import Ragged, offsets
from dragoman.lm.choices import NOTHING, choose
from dragoman.lm.counts import UNKNOWN
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.text.tokens import Token

# The keys of the marks that nobody pronounces. Hyphens, apostrophes and signs such as % are not among them.
MARKS = frozenset([*'.,;:!?¿¡…"“”„«»。、「」『』،؛؟۔', "..", "..."])
_ORDER = 4
_RESTORED = 6  # the commonest marks


def without_marks(text: Text) -> Text:
    kept = np.array([piece.key not in MARKS for piece in text.pieces], bool)[text.sentences.values]
    return text._replace(sentences=Ragged(text.sentences.values[kept], offsets(kept)[text.sentences.starts]))


class Punctuator(NamedTuple):
    """A hidden event model (Stolcke and Shriberg 1996): any gap between words may hold a mark."""

    marks: list[str]
    model: LanguageModel

    @staticmethod
    def train(sentences: Ragged, ids: Mapping[str, int]) -> "Punctuator":
        counts = np.bincount(sentences.values, minlength=len(ids))
        marks = sorted((-counts[ids[mark]], mark) for mark in MARKS if mark in ids and counts[ids[mark]])
        return Punctuator(
            [mark for _, mark in marks[:_RESTORED]], LanguageModel.train(sentences, _ORDER, len(ids))
        )

    def restore(self, tokens: Sequence[Token], ids: Mapping[str, int]) -> list[Token]:
        """The tokens with marks put in, which take up no characters. Text that has any is left alone."""
        if not tokens or any(token.key in MARKS for token in tokens):
            return list(tokens)
        marks = {ids[mark]: mark for mark in self.marks}
        gap = [NOTHING, *marks]
        choices = [gap, *(row for token in tokens for row in ([ids.get(token.key, UNKNOWN)], gap))]
        restored, at = [], tokens[0].start
        for word, token in zip(
            choose(self.model, Ragged.of(choices))[::2].tolist(), [*tokens, None], strict=True
        ):
            if word != NOTHING:
                restored.append(Token(marks[word], marks[word], at, at))
            if token:
                restored.append(token)
                at = token.end
        return restored
