"""Running the decoder on a part of a sentence, and choosing among what it finds."""

import functools
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import numpy as np

from dragoman.engine.reading import Part
from dragoman.engine.recipe import Recipe
from dragoman.kernels.ragged import Array, Ragged
from dragoman.search import inputs
from dragoman.search.decoder import Decoder, Models, Translations
from dragoman.search.inputs import Limits
from dragoman.tuning.bleu import expected_statistics, log_bleu, statistics
from dragoman.tuning.lists import Scored

_CONSTRAINTS = {"free": inputs.FREE, "ibm": inputs.IBM, "itg": inputs.ITG}
_DRAWS = 100
_INFORMED = 5000  # words; with fewer the odds are so flat that a sample is mostly noise
_OWN_ODDS = 0.1
_MARGIN = 12.0
_FAST = Limits(beam=40, options=10, window=0, margin=8.0)


def limits_of(recipe: Recipe, fast: bool) -> Limits:
    constraint = _CONSTRAINTS[recipe.reordering]
    window = max(recipe.window, constraint == inputs.IBM)
    if fast:
        return Limits(
            min(recipe.beam, _FAST.beam), min(recipe.options, _FAST.options), window, constraint, _FAST.margin
        )
    return Limits(recipe.beam, recipe.options, window, constraint, _MARGIN)


def consensus(texts: Ragged, shares: Array) -> int:
    """The text with the highest BLEU against them all: the minimum Bayes risk choice."""
    rows = expected_statistics(texts, shares)
    # In a short sentence BLEU has few n-grams to go by, and a text's own odds must decide.
    return int((log_bleu(rows + shares @ rows) + _OWN_ODDS * np.log(shares + 1e-9)).argmax())


class Search:
    """A finished search. It is valid while its decoder is not used again."""

    def __init__(self, decoder: Decoder, part: Part, models: Models, limits: Limits) -> None:
        self.decoder, self.part, self.models = decoder, part, models
        decoder.prepare(models, part.sentence, limits)
        decoder.search()

    @functools.cached_property
    def sample(self) -> tuple[Translations, Ragged]:
        """Likely translations, and their words."""
        found = self.decoder.sample(_DRAWS, 1.0)
        return found, self.decoder.texts(found.paths)

    def choice(self, by_consensus: bool) -> tuple[Translations, int]:
        """The best translation, or the one of the sample with the highest BLEU against them all
        (minimum Bayes risk), as a number among some translations."""
        known = len(self.models.phrases.table.tokens) + 10 * self.models.phrases.index.living
        return self._consensus if by_consensus and known > _INFORMED else (self.decoder.best(1), 0)

    @functools.cached_property
    def _consensus(self) -> tuple[Translations, int]:
        found, texts = self.sample
        return found, consensus(texts, found.shares)

    def scored(self, references: Ragged, best: int = 0) -> Scored:
        """Alternatives for tuning: the sample, or else the `best` best."""
        if best:
            found = self.decoder.best(best)
            texts, bias = self.decoder.texts(found.paths), np.zeros(len(found.scores), np.float32)
        else:
            found, texts = self.sample
            bias = np.log(found.shares) - (found.scores - found.scores[0])
        return Scored(self.decoder.features(found.paths), statistics(texts, references), bias)


class Decoders:
    """Lends a decoder to each thread. An idle one remembers its search, because an edit usually
    follows its draft, and learning from it needs that search again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Search]] = []

    @contextmanager
    def search(
        self, subject: Hashable, read: "functools.partial[Part]", models: Models, limits: Limits
    ) -> Iterator[Search]:
        subject = subject, limits
        with self._lock:
            same = (
                n for n, (was, search) in enumerate(self._idle) if was == subject and search.models is models
            )
            at = next(same, None)
            idle = self._idle.pop(at or 0)[1] if self._idle else None
        if idle is not None and at is not None:
            search = idle
        else:
            search = Search(idle.decoder if idle else Decoder(), read(), models, limits)
        yield search
        with self._lock:
            self._idle.append((subject, search))
