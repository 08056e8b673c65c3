"""Two threads against one, in wall time, for training and for decoding. It needs two idle cores."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import corpora, options, ours, report
from benchmarks.measure import Cost, apart, timed
from dragoman import Project

_TURNS = 3
_LARGE_PAIRS = 50_000


def main() -> None:
    given = options.parser(__doc__).parse_args()
    texts = {name: corpora.load(given.data, name, given.limit) for name in ("en-prs", "ja-en")}
    train, test = (corpora.read_pairs(given.data / "large" / part, "ja", "en") for part in ("train", "test"))
    texts["large"] = corpora.Corpus("ja-en", train[: given.limit or _LARGE_PAIRS], [], test[: given.limit])
    with ours.scratch() as folder:
        header = ["Work", "One thread", "Two threads", "Times faster", "CPU, one", "CPU, two"]
        rows = (row for name, corpus in texts.items() for row in _rows(name, folder / name, corpus))
        report.table("Wall seconds", header, rows)


def _rows(name: str, project: Path, corpus: corpora.Corpus) -> Iterator[list[object]]:
    yield [f"Train and tune {name}", *_compared(partial(_train, project, corpus))]
    lines = corpora.sources(corpus.tune + corpus.test)
    for fast in (False, True):
        yield [
            f"Decode {name}{' with --fast' * fast}",
            *_compared(partial(apart, _decode, project, lines, fast)),
        ]


def _compared(work: Callable[[int], Cost]) -> list[float]:
    """The two take turns, and each one's fastest counts."""
    turns = [(work(1), work(2)) for _ in range(_TURNS)]
    one, two = (min(costs, key=lambda cost: cost.wall) for costs in zip(*turns, strict=True))
    return [one.wall, two.wall, one.wall / two.wall, one.cpu, two.cpu]


def _train(project: Path, corpus: corpora.Corpus, jobs: int) -> Cost:
    shutil.rmtree(project, ignore_errors=True)
    return ours.train(project, corpus, jobs)


def _decode(folder: Path, lines: Sequence[str], fast: bool, jobs: int) -> Cost:
    with Project.open(folder) as project:
        project.translate(ours.WARM_UP)
        return timed(lambda: list(project.translate_all(lines, fast=fast, jobs=jobs)))[1]


if __name__ == "__main__":
    main()
