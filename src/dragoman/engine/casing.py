"""The HMM truecaser (Lita et al. 2003): the cased forms that a cased n-gram model likes best.

Each form lowercases in one way only, so the emission probabilities are all 1.
"""

import bisect
import dataclasses
from typing import NamedTuple

import numpy as np

from dragoman.engine.corpus import Text
from dragoman.engine.drafts import Draft, Origin
from dragoman.engine.vocabulary import RESERVED
from dragoman.kernels.ragged import Ragged
from dragoman.lm.choices import choose
from dragoman.lm.counts import UNKNOWN
from dragoman.lm.kneser_ney import LanguageModel
from dragoman.text.keys import NUMBER, keeps_case
from dragoman.text.languages import Language
from dragoman.text.tokens import Piece, Token, is_shouted, tokenize


class Truecaser(NamedTuple):
    forms: list[str]  # by id. After the reserved ones, they are sorted by their lowercase.
    model: LanguageModel

    @staticmethod
    def train(text: Text, order: int) -> "Truecaser":
        forms = RESERVED + sorted(
            {*map(_form, text.pieces)} - {NUMBER}, key=lambda form: (form.lower(), form)
        )
        ids = {form: number for number, form in enumerate(forms)}
        sentences = text.sentences.mapped(np.array([ids[_form(piece)] for piece in text.pieces], np.int32))
        return Truecaser(forms, LanguageModel.train(sentences, order, len(forms)))

    def recase(self, draft: Draft, language: Language) -> Draft:
        """Only the baseline's words change, and no acronym. Edits, terms and the source know better."""
        if is_shouted(draft.source):
            return draft
        free = np.zeros(len(draft.text), bool)
        for phrase in draft.phrases:
            free[slice(*phrase.span)] = phrase.origin == Origin.BASELINE
        tokens = tokenize(draft.text, language)
        choices = [self._choices(token, free[token.start] and not keeps_case(token.text)) for token in tokens]
        letters = list(draft.text)
        for token, word in zip(tokens, choose(self.model, Ragged.of(choices)).tolist(), strict=True):
            if word >= len(RESERVED):
                letters[token.start : token.end] = self.forms[word]
        text = "".join(letters)
        phrases = tuple(
            dataclasses.replace(phrase, text=text[slice(*phrase.span)]) for phrase in draft.phrases
        )
        return dataclasses.replace(draft, text=text, phrases=phrases)

    def _choices(self, token: Token, free: bool) -> list[int]:
        if token.key == NUMBER:
            return [RESERVED.index(NUMBER)]
        lower = token.text.lower()
        first = bisect.bisect_left(self.forms, lower, len(RESERVED), key=str.lower)
        stop = bisect.bisect_right(self.forms, lower, first, key=str.lower)
        forms = {word: self.forms[word] for word in range(first, stop)}
        others = [
            word for word, form in forms.items() if len(form) == len(token.text) and not keeps_case(form)
        ]
        return (free and others) or [word for word, form in forms.items() if form == token.text] or [UNKNOWN]


def _form(piece: Piece | Token) -> str:
    return NUMBER if piece.key == NUMBER else piece.text
