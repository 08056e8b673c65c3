"""dragoman, driven through its commands and its library as a user would."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.corpora import Corpus, Pair, read_lines, write_lines, write_pairs
from benchmarks.measure import Cost, run
from dragoman import Project, sample

DRAGOMAN = (sys.executable, "-m", "dragoman")
WARM_UP = "the first line loads the model 。"
SPREAD = ("Median", "Mean", "99th percentile")


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for our own models, which are never kept. A small job compiles the kernels first."""
    with tempfile.TemporaryDirectory(prefix="dragoman-benchmark-") as folder:
        project, baseline = Path(folder, "warm-up"), sample.pairs("baseline")
        train(project, Corpus("en-prs", baseline[60:], baseline[:60], []))
        with Project.open(project) as opened:
            play(opened, sample.pairs("document") + baseline[:30])
            opened.translate(WARM_UP, fast=True)
        yield Path(folder)


def train(project: Path, corpus: Corpus, jobs: int = 1) -> Cost:
    source, target = corpus.languages
    files = write_pairs(project.with_name("train"), corpus.train)
    tuning = [f"--tune={file}" for file in write_pairs(project.with_name("tune"), corpus.tune) if corpus.tune]
    return run(
        [*DRAGOMAN, "train", project, *files, "--from", source, "--to", target, "--jobs", jobs, *tuning]
    )


def learn(project: Path, pairs: Sequence[Pair]) -> Cost:
    return run([*DRAGOMAN, "learn", project, *write_pairs(project.with_name("edits"), pairs)])


def translate(project: Path, lines: Sequence[str]) -> list[str]:
    given, drafts = write_lines(project.with_name("input.txt"), lines), project.with_name("drafts.txt")
    run([*DRAGOMAN, "translate", project], stdin=given, stdout=drafts)
    return read_lines(drafts)


def play(project: Project, pairs: Sequence[Pair]) -> dict[str, list[float]]:
    """Draft and then learn each pair. Gives each one's seconds: CPU, and wall with the wait for the disk."""
    project.translate(WARM_UP)
    times: dict[str, list[float]] = {"draft": [], "learn": [], "learn wall": []}
    for source, target in pairs:
        start = time.process_time()
        project.translate(source)
        drafted, wall = time.process_time(), time.perf_counter()
        project.learn(source, target)
        times["learn"].append(time.process_time() - drafted)
        times["learn wall"].append(time.perf_counter() - wall)
        times["draft"].append(drafted - start)
    return times


def spread(seconds: Sequence[float]) -> list[float]:
    """The figures that SPREAD names, in milliseconds."""
    return [
        1000 * float(figure) for figure in (np.median(seconds), np.mean(seconds), np.percentile(seconds, 99))
    ]
