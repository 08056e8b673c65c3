"""Presentation. Results go to standard output, progress and notices to standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.progress import Progress

if TYPE_CHECKING:
    import rich.progress

    from dragoman.project.project import Project

_QUIET_SECONDS = 0.5  # work that ends sooner shows no progress
_PIPE_SECONDS = 10.0  # between the lines that stand for a bar in a pipe


def notice(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`count(1200, "pair")` is "1,200 pairs"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def brief(text: str, length: int = 60) -> str:
    """The start of a segment, in quotes, for a notice."""
    return f'"{text if len(text) <= length else text[: length - 3] + "..."}"'


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(self.format(record))  # to sys.stderr as it is now: a bar redirects it


def show_notices() -> None:
    logger = logging.getLogger("dragoman")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)
    logger.propagate = False


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """Print aligned columns, the first `left` of them flush left. Cells are never cut or read as markup."""
    lines = [list(columns), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = (
            cell.ljust(width) if number < left else cell.rjust(width)
            for number, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


class _Bar:
    """One bar that follows the current stage, or an occasional line when nobody is watching."""

    def __init__(self) -> None:
        self._watched = sys.stderr.isatty()
        self._due = time.monotonic() + (_QUIET_SECONDS if self._watched else _PIPE_SECONDS / 2)
        self._display: rich.progress.Progress | None = None
        self._stage = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if not self._watched:
            notice(f"{stage}: {done:,} of {total:,}" if total > 1 else stage)
            self._due = time.monotonic() + _PIPE_SECONDS
            return
        display = self._display = self._display or self._start()
        if stage != self._stage:
            self._stage = stage
            display.reset(display.task_ids[0], description=stage)
        display.update(display.task_ids[0], completed=done, total=total)

    @staticmethod
    def _start() -> "rich.progress.Progress":
        from rich import console, progress

        display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        display.add_task("")
        display.start()
        return display

    def stop(self) -> None:
        if self._display:
            self._display.stop()


@contextmanager
def progress_bars() -> Iterator[Progress]:
    bar = _Bar()
    try:
        yield bar
    finally:
        bar.stop()


@contextmanager
def working_on(folder: Path) -> Iterator[tuple["Project", Progress]]:
    """An open project, and a bar for the work on it."""
    from dragoman.project.project import Project

    with progress_bars() as progress, Project.open(folder, progress) as project:
        yield project, progress
