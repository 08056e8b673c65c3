"""Texts in batches, each of which is searched in one call of a kernel."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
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
    parts: list[Part]
    texts: list[tuple[str, list[Token], int]]  # that end in this batch, each with its number of parts


def read_batches(
    texts: Iterable[tuple[str, Sequence[Term]]], live: Live, lock: SharedLock
) -> Iterator[Batch]:
    """A long text is spread over several, so that it keeps neither an edit nor Ctrl-C waiting."""
    batch, words = Batch([], []), 0
    for text, terms in texts:
        tokens = read_source(text, live)
        ranges = cut(tokens, terms)
        for start, end in ranges or [(0, 0)]:
            if words >= _WORDS:
                yield batch
                batch, words = Batch([], []), 0
            if end:
                with lock.reading():
                    batch.parts.append(read_part(tokens, start, end, terms, live))
            words += end - start + 1
        batch.texts.append((text, tokens, len(ranges)))
    yield batch


def join_parts(
    searched: Iterable[tuple[Batch, Picks | None]], live: Live, lock: SharedLock
) -> Iterator[tuple[str, list[Token], list[Step], float]]:
    """Each text with its tokens, its draft's phrases and their score."""
    waiting: deque[tuple[list[Step], float]] = deque()
    for batch, picks in searched:
        if picks:
            with lock.reading():
                waiting += zip(read_steps(batch.parts, picks, live), picks.scores.tolist(), strict=True)
        for text, tokens, count in batch.texts:
            parts = [waiting.popleft() for _ in range(count)]
            yield (
                text,
                tokens,
                [step for steps, _ in parts for step in steps],
                sum((it for _, it in parts), 0.0),
            )
