"""Running kernels on several threads, with results in a fixed order."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Crew:
    """`jobs` threads, of which the caller's is one: rather than wait for a task, a thread runs another.

    A task may start tasks of its own, and may wait for those alone.
    """

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self._helpers = ThreadPoolExecutor(jobs - 1, "crew") if jobs > 1 else None
        self._unstarted: dict[Future[Any], Callable[[], Any]] = {}  # oldest first
        self._changed = threading.Condition()
        self._is_over = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._is_over = True
            self._changed.notify_all()
        if self._helpers:
            self._helpers.shutdown(cancel_futures=True)

    def start(self, work: Callable[..., R], *arguments: Any) -> Callable[[], R]:
        """Returns a function to call once for the result. A crew of one leaves the work until then."""
        if not self._helpers:
            return partial(work, *arguments)
        task: Future[R] = Future()
        with self._changed:
            if self._is_over:
                raise CancelledError
            self._unstarted[task] = partial(work, *arguments)
            self._helpers.submit(self._run)
            self._changed.notify_all()
        return partial(self._wait, task)

    def map(self, work: Callable[[T], R], items: Iterable[T], at_once: int | None = None) -> Iterator[R]:
        """As the built-in. Few items are in hand at a time, `at_once` if given, which bounds memory."""
        waiting: deque[Callable[[], R]] = deque()
        for item in items:
            waiting.append(self.start(work, item))
            if len(waiting) >= (at_once or 4 * self.jobs - 3):
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()

    def _wait(self, task: Future[R]) -> R:
        while not task.done():
            with self._changed:
                self._changed.wait_for(lambda: task.done() or self._unstarted or self._is_over)
            if self._is_over:
                raise CancelledError
            if not task.done():
                self._run(task)
        return task.result()

    def _run(self, preferred: Future[Any] | None = None) -> None:
        with self._changed:
            task = preferred if preferred in self._unstarted else next(iter(self._unstarted), None)
            if task is None:
                return
            work = self._unstarted.pop(task)
        try:
            task.set_result(work())
        except BaseException as error:
            task.set_exception(error)
            if not isinstance(error, Exception):
                raise  # Ctrl-C is for this thread, whoever's task it was running
        finally:
            with self._changed:
                self._changed.notify_all()


ALONE = Crew()


class SharedLock:
    """Many readers or one writer. A waiting writer goes before new readers. Not reentrant."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._counting = threading.Lock()  # quicker to take than its condition
        self._changed = threading.Condition(self._counting)
        self._readers = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._turn, self._counting:
            self._readers += 1
        try:
            yield
        finally:
            with self._counting:
                self._readers -= 1
                if self._turn.locked():
                    self._changed.notify()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._turn:
            with self._changed:
                self._changed.wait_for(lambda: self._readers == 0)
            yield
