"""Kill a process at random moments of learning, retraining and merging, and look for lost edits.

It needs no corpus: it works on the bundled sample, so that most of the time is spent writing.
"""

import argparse
import os
import random
import shutil
import signal
import time
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import ours, report
from dragoman import Project, sample

Acknowledge = Callable[[str], object]
Work = Callable[[Project, Path, Acknowledge], None]

_DOCUMENT = sample.pairs("document")


def _learn(project: Project, other: Path, acknowledge: Acknowledge) -> None:
    for pair in _DOCUMENT[:8]:
        acknowledge(project.learn(*pair, key=os.urandom(8).hex()).edit.id)


def _retrain(project: Project, other: Path, acknowledge: Acknowledge) -> None:
    with ThreadPoolExecutor(1) as pool:
        translator = pool.submit(_learn, project, other, acknowledge)
        project.retrain(policy="report" if project.policy == "segment" else "segment")
        translator.result()


def _merge(project: Project, other: Path, acknowledge: Acknowledge) -> None:
    with Project.open(other) as theirs:
        project.merge(theirs)
        for edit in theirs.edits.find():
            acknowledge(edit.id)


_WORK: dict[str, Work] = {"Learning": _learn, "Retraining": _retrain, "Merging": _merge}


def _attempt(work: Work, folder: Path, other: Path, seconds: float | None) -> tuple[list[str], bool]:
    """The edits that a child acknowledged, and whether it was killed at work."""
    reads, writes = os.pipe()
    if not (child := os.fork()):
        try:
            with Project.open(folder) as project:
                work(project, other, lambda edit: os.write(writes, f"{edit}\n".encode()))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writes)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code > 0:
        raise SystemExit("The work failed by itself.")
    with os.fdopen(reads) as acknowledged:
        return acknowledged.read().split(), code < 0


def _lost(folder: Path, acknowledged: list[str]) -> int:
    with Project.open(folder) as project:
        live = [edit.id for edit in project.edits.find()]
        assert project.store.value("PRAGMA integrity_check") == "ok"
        assert project.translate("The judge is near the court.").text
        assert project.policy != "segment" or list(project.engine.taught) == live
    return len(set(acknowledged) - set(live))


def _trial(name: str, kills: int, start: Path, other: Path, chance: random.Random) -> list[object]:
    folder = start.with_name("victim")
    counts: Counter[str] = Counter()
    seconds = 0.0
    while counts["kills"] < kills:
        # Five attempts in a row on one copy, so that each meets what the last kill left behind.
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(start, folder)
        with Project.open(folder) as project:
            confirmed = [edit.id for edit in project.edits.find()]
        for _ in range(1 if name == "Merging" or not seconds else min(5, kills - counts["kills"])):
            started = time.perf_counter()
            acknowledged, killed = _attempt(_WORK[name], folder, other, chance.uniform(0, seconds) or None)
            seconds = seconds or time.perf_counter() - started
            confirmed += acknowledged
            counts.update(kills=killed, checked=len(confirmed), lost=_lost(folder, confirmed))
    return [name, counts["kills"], counts["checked"], counts["lost"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=102, help="in all (default: %(default)s)")
    kills = parser.parse_args().kills // len(_WORK)
    with ours.scratch() as folder:
        start, other = folder / "start", folder / "other"
        Project.create(start, "en", "prs", corpora={"baseline": sample.pairs("baseline")}).close()
        shutil.copytree(start, other)
        with Project.open(start) as one, Project.open(other) as two:
            for at, pair in enumerate(_DOCUMENT):
                (one, two)[at % 2].learn(*pair)
            two.retrain(policy="report")  # so that no child has to load its kernels
        chance = random.Random(1)
        report.table(
            "Kills. A project that did not open, or disagreed with its log, would stop the run.",
            ["During", "Kills", "Edits looked for", "Lost"],
            (_trial(name, kills, start, other, chance) for name in _WORK),
        )


if __name__ == "__main__":
    main()
