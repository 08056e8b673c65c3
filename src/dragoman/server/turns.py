"""Library calls from async routes. Long texts take turns, so that a core stays free for short ones."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect

from dragoman.errors import LimitError
from dragoman.server import limits

T = TypeVar("T")

_TURN_CHARACTERS = 2_000
_BULK_THREADS = max(1, (os.cpu_count() or 1) - 1)
_quick = ThreadPoolExecutor(32, "quick")
_writing = ThreadPoolExecutor(32, "writing")  # edits wait for one another, and drafts must not
_bulk = ThreadPoolExecutor(_BULK_THREADS, "bulk")
_long = ThreadPoolExecutor(_BULK_THREADS, "long")  # apart, since one segment cannot be cut into turns


async def run(characters: int, call: Callable[[], T], *, writes: bool = False) -> T:
    """Make a call on a thread. `characters` is the length of the text that it works on."""
    if characters > limits.SEGMENT_CHARACTERS:
        raise LimitError(f"A segment is longer than {limits.SEGMENT_CHARACTERS:,} characters.")
    threads = _writing if writes else _quick if characters <= _TURN_CHARACTERS else _long
    return await asyncio.wrap_future(threads.submit(call))


async def each(
    texts: Sequence[str], call: Callable[[str], T], is_gone: Callable[[], Awaitable[bool]]
) -> list[T]:
    """Call a function on every text. A batch is dropped once its client `is_gone`."""
    if len(texts) > limits.BATCH_SEGMENTS:
        raise LimitError(f"A request may hold {limits.BATCH_SEGMENTS:,} segments. This has {len(texts):,}.")
    for number, text in enumerate(texts, 1):
        if len(text) > limits.SEGMENT_CHARACTERS:
            raise LimitError(f"Segment {number:,} is longer than {limits.SEGMENT_CHARACTERS:,} characters.")

    def call_all(part: Sequence[str]) -> list[T]:
        return [call(text) for text in part]

    parts = list(_parts(texts))
    if len(parts) == 1:
        return await run(sum(map(len, texts)), lambda: call_all(texts))
    results: list[T] = []
    for start in range(0, len(parts), _BULK_THREADS):
        if await is_gone():
            raise ClientDisconnect
        turns = [
            (_bulk if len(part[0]) <= _TURN_CHARACTERS else _long).submit(call_all, part)
            for part in parts[start : start + _BULK_THREADS]
        ]
        for done in await asyncio.gather(*map(asyncio.wrap_future, turns)):
            results += done
    return results


def _parts(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for end, text in enumerate(texts):
        size += len(text) + 1
        if size > _TURN_CHARACTERS and end > start:
            yield texts[start:end]
            start, size = end, len(text) + 1
    yield texts[start:]
