"""What a project costs beside its engine: opening it, fuzzy matches, and the work around each segment."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import corpora, options, ours, report
from benchmarks.corpora import Corpus, Pair, sources, write_lines
from benchmarks.measure import run
from dragoman import Project
from dragoman.formats import records

_EDITS = 10_000
_SEGMENTS = 200


def main() -> None:
    given = options.parser(__doc__).parse_args()
    corpus = corpora.load(given.data, "it-en", given.limit)
    with ours.scratch() as folder:
        report.table("CPU milliseconds", ["Work", *ours.SPREAD], _rows(folder, corpus))


def _rows(folder: Path, corpus: Corpus) -> Iterator[list[object]]:
    edits = corpus.train[: min(_EDITS, len(corpus.train) // 5)]
    with Project.create(folder / "p", *corpus.languages) as project:
        project.learn_all((records.Pair(*pair) for pair in edits), force=True)
        taught = f"{len(project.edits.find()):,} edits"
    line = write_lines(folder / "line.txt", sources(corpus.test[:1]))
    starts = [run([*ours.DRAGOMAN, "translate", folder / "p"], stdin=line).cpu for _ in range(3)]
    yield [f"Start, open a project of {taught} and translate a line", *ours.spread(starts)]
    yield [
        "Of that, opening the project and its model",
        *ours.spread([_cpu(partial(_open, folder / "p")) for _ in range(3)]),
    ]

    with Project.open(folder / "p") as project:
        yield from _overheads(project, corpus.test[:_SEGMENTS])
        project.baseline.add("rest", corpus.train[len(edits) :])
        size = f"{sum(1 for _ in project.pairs()):,} pairs"
        yield [
            f"The first fuzzy search, which indexes {size}",
            *ours.spread([_cpu(partial(project.matches, "ciao"))]),
        ]
        searches = [_cpu(partial(project.matches, source)) for source in sources(corpus.tune[:_SEGMENTS])]
        yield ["A fuzzy search", *ours.spread(searches)]


def _open(folder: Path) -> None:
    with Project.open(folder) as project:
        assert project.engine.taught


def _overheads(project: Project, pairs: Sequence[Pair]) -> Iterator[list[object]]:
    """Each call's time, less what it spent in the engine."""
    engine, inside = project.engine, [0.0]

    def timed(method: Callable[..., object], *args: object, **keywords: object) -> object:
        started = time.process_time()
        try:
            return method(*args, **keywords)
        finally:
            inside[0] += time.process_time() - started

    for name in ("translate", "study", "teach", "retract"):
        setattr(engine, name, partial(timed, getattr(engine, name)))
    spent: dict[str, list[float]] = {"a draft": [], "an edit": []}
    for source, target in pairs:
        for work, call in zip(
            spent, (partial(project.translate, source), partial(project.learn, source, target)), strict=True
        ):
            inside[0] = 0.0
            spent[work].append(_cpu(call) - inside[0])
    for work, seconds in spent.items():
        yield [f"The project's part of {work}", *ours.spread(seconds)]


def _cpu(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


if __name__ == "__main__":
    main()
