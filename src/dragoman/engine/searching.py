"""Running the decoder on a part of a sentence, and choosing among what it finds."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import numpy as np

from dragoman.engine.drafts import Term
from dragoman.engine.live import Live
from dragoman.engine.reading import Part, read_part
from dragoman.engine.recipe import Recipe
from dragoman.kernels.ragged import Ragged
from dragoman.search import inputs
from dragoman.search.bleu import statistics
from dragoman.search.decoder import Decoder, Models
from dragoman.search.inputs import Limits
from dragoman.text.tokens import Token
from dragoman.tuning.lists import Scored

_CONSTRAINTS = {"free": inputs.FREE, "ibm": inputs.IBM, "itg": inputs.ITG}
_DRAWS = 100
_INFORMED = 5000  # words; with fewer the odds are so flat that a sample is mostly noise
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


def limits_of_draft(live: Live, fast: bool) -> Limits:
    """The recipe's limits, with a sample to choose from where that helps."""
    recipe, phrases = live.base.recipe, live.models.phrases
    known = len(phrases.table.tokens) + 10 * phrases.index.living
    limits = limits_of(recipe, fast)
    return limits._replace(draws=_DRAWS) if recipe.consensus and not fast and known > _INFORMED else limits


class Search:
    """A finished search, of the last of some parts. It is valid while its decoder is not used again."""

    def __init__(self, decoder: Decoder, parts: Sequence[Part], models: Models, limits: Limits) -> None:
        self.decoder, self.part, self.models = decoder, parts[-1], models
        self.drafts = decoder.draft(models, [part.sentence for part in parts], limits)

    def scored(self, references: Ragged, best: int = 0) -> Scored:
        """Alternatives for tuning: a sample, or else the `best` best."""
        if best:
            found = self.decoder.best(best)
            bias = np.zeros(len(found.scores), np.float32)
        else:
            found = self.decoder.sample(_DRAWS, 1.0)
            bias = np.log(found.shares) - (found.scores - found.scores[0])
        return Scored(
            self.decoder.features(found.paths), statistics(self.decoder.texts(found.paths), references), bias
        )


class Decoders:
    """Lends a decoder to each thread. An idle one remembers its search, because an edit usually
    follows its draft, and learning from it needs that search again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[tuple[Hashable, Search]] = []

    def draft(
        self,
        text: str,
        tokens: Sequence[Token],
        start: int,
        end: int,
        terms: Sequence[Term],
        live: Live,
        fast: bool = False,
    ) -> AbstractContextManager[Search]:
        """The search for the draft of a range of a text's tokens."""
        return self.search(
            lambda: [read_part(tokens, start, end, terms, live)],
            live.models,
            limits_of_draft(live, fast),
            (text, start, tuple(terms)),
        )

    @contextmanager
    def search(
        self, read: Callable[[], Sequence[Part]], models: Models, limits: Limits, subject: Hashable = None
    ) -> Iterator[Search]:
        """Given a `subject`, which tells what `read` would give, an earlier search may serve again."""
        subject = subject and (subject, limits)
        with self._lock:
            same = (
                n
                for n, (was, search) in enumerate(self._idle)
                if was and was == subject and search.models is models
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
