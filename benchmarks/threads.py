"""Two threads against one, in wall time, for training and for decoding. It needs two idle cores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import corpora, options, ours, report
from benchmarks.measure import Cost, apart, timed
from dragoman import Project


def main() -> None:
    given = options.parser(__doc__).parse_args()
    with ours.scratch() as folder:
        header = ["Work", "One thread", "Two threads", "Times faster", "CPU, one", "CPU, two"]
        rows = (
            [work, one.wall, two.wall, one.wall / two.wall, one.cpu, two.cpu]
            for name in ("en-prs", "ja-en")
            for work, one, two in _costs(folder, corpora.load(given.data, name, given.limit))
        )
        report.table("Wall seconds", header, rows)


def _costs(folder: Path, corpus: corpora.Corpus) -> Iterator[tuple[str, Cost, Cost]]:
    one, two = (ours.train(folder / f"{corpus.name}-{jobs}", corpus, jobs) for jobs in (1, 2))
    yield f"Train and tune {corpus.name}", one, two
    lines = corpora.sources(corpus.tune + corpus.test)
    for fast in (False, True):
        one, two = (apart(_decode, folder / f"{corpus.name}-1", lines, fast, jobs) for jobs in (1, 2))
        yield f"Decode {corpus.name}{' with --fast' * fast}", one, two


def _decode(folder: Path, lines: Sequence[str], fast: bool, jobs: int) -> Cost:
    with Project.open(folder) as project:
        project.translate(ours.WARM_UP)
        return timed(lambda: list(project.translate_all(lines, fast=fast, jobs=jobs)))[1]


if __name__ == "__main__":
    main()
