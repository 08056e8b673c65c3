"""How long work tells its caller where it is."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Called with the stage's name, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


def track(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the items, reporting about two hundred times on the way."""
    stride = max(1, len(items) // 200)
    for done, item in enumerate(items):
        if done % stride == 0:
            progress(stage, done, len(items))
        yield item
    progress(stage, len(items), len(items))
