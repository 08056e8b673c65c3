"""Texts in batches, each of which is searched in one call of a kernel."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from dragoman.engine.drafts import Term
from dragoman.engine.live import Live
from dragoman.engine.reading import Part, cut, read_part, read_source
from dragoman.engine.steps import Step, read_steps
from dragoman.kernels.threads import SharedLock
from dragoman.search.paths import Picks
from dragoman.text.tokens import Token

_WORDS = 250  # enough that handing a batch to another thread costs little beside its search


class Batch(NamedTuple):
    texts: list[tuple[str, list[Token]]]
    parts: list[Part]
    starts: list[int]  # of each text's parts, and their end

    def steps(self, picks: Picks | None, live: Live) -> list[tuple[str, list[Token], list[Step], float]]:
        """Each text with its tokens, its draft's phrases and their score."""
        steps, scores = (read_steps(self.parts, picks, live), picks.scores.tolist()) if picks else ([], [])
        return [
            (text, tokens, [*chain.from_iterable(steps[first:stop])], sum(scores[first:stop], 0.0))
            for (text, tokens), (first, stop) in zip(self.texts, pairwise(self.starts), strict=True)
        ]


def read_batches(
    texts: Iterable[tuple[str, Sequence[Term]]], live: Live, lock: SharedLock
) -> Iterator[Batch]:
    batch, words = Batch([], [], [0]), 0
    for text, terms in texts:
        tokens = read_source(text, live)
        with lock.reading():
            batch.parts.extend([read_part(tokens, *span, terms, live) for span in cut(tokens, terms)])
        batch.texts.append((text, tokens))
        batch.starts.append(len(batch.parts))
        words += len(tokens) + 1
        if words >= _WORDS:
            yield batch
            batch, words = Batch([], [], [0]), 0
    if batch.texts:
        yield batch
