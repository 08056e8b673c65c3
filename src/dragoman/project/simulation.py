"""A rehearsal of the post-editing loop on a copy of a project, with references playing the translator."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.formats.lines import printable
from dragoman.progress import Progress, silent
from dragoman.project import compiled
from dragoman.project.edits import Standing
from dragoman.project.learning import LONGEST_SEGMENT
from dragoman.project.policies import Policy
from dragoman.project.project import Project
from dragoman.project.scores import Scorer, Scores, chunks_of
from dragoman.project.store import LOG

USUAL_CHUNKS = 6

_TOKENIZERS = {"zh": "zh", "ja": "char"}


class Row(NamedTuple):
    lines: range
    learning: Scores
    frozen: Scores


@dataclass
class Simulation:
    policy: Policy
    chunks: list[range]
    frozen: list[str] = field(default_factory=list)  # the drafts of the project as it was
    drafts: list[str] = field(default_factory=list)
    held: int = 0  # references that a project would hold for review, and so did not learn
    draft_seconds: list[float] = field(default_factory=list)  # wall time, for each segment
    learn_seconds: list[float] = field(default_factory=list)
    retrain_seconds: list[float] = field(default_factory=list)  # CPU time, for each round

    def rows(self, references: Sequence[str], target: str, progress: Progress = silent) -> list[Row]:
        """The scores of each chunk, then those of the whole."""
        learning, frozen = (
            Scorer(drafts, [references], tokenize=_TOKENIZERS.get(target, "13a"), progress=progress)
            for drafts in (self.drafts, self.frozen)
        )
        stretches = [*self.chunks, range(len(references))]
        return [Row(lines, learning.scores(lines), frozen.scores(lines)) for lines in stretches]


@contextmanager
def copy_of(project: Project, progress: Progress = silent) -> Iterator[Project]:
    with tempfile.TemporaryDirectory(prefix="dragoman-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        project.store.copy_to(folder / LOG)
        # The copy rebuilds whatever is missing. Files are copied without a read-only project's modes.
        for file in filter(Path.is_file, (project.folder / compiled.FOLDER).rglob("*")):
            place = folder / file.relative_to(project.folder)
            place.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(file, place)
        copy = Project.open(folder, progress)
        try:
            yield copy
        finally:
            copy.store.close()


def simulate(
    project: Project,
    sources: Sequence[str],
    references: Sequence[str],
    *,
    chunks: int | None = None,
    policy: Policy | None = None,
    ratio: float | None = None,
    frozen: bool = True,
    fast: bool = False,
    jobs: int = 1,
    progress: Progress = silent,
) -> Simulation:
    """Draft each chunk, then learn its references. By default each segment is a chunk.

    With `frozen`, the whole text is first drafted with no learning, for comparison.
    """
    if len(sources) != len(references):
        raise InputError(f"There are {len(sources):,} sources but {len(references):,} references.")
    if not sources:
        raise InputError("There is nothing to translate: the files are empty.")
    policy = policy or project.policy
    policy.check_ratio(ratio)
    in_rounds = policy is not Policy.SEGMENT
    shown = chunks_of(len(sources), chunks or USUAL_CHUNKS)
    steps = shown if chunks or in_rounds else chunks_of(len(sources), len(sources))

    with copy_of(project, progress) as copy:
        if in_rounds or policy is not project.policy:
            copy.retrain(policy=policy, ratio=ratio, jobs=jobs, progress=progress)
        run = Simulation(policy, shown)
        if frozen:
            run.frozen = [
                it.text for it in copy.translate_all(sources, fast=fast, jobs=jobs, progress=progress)
            ]
        for step in steps:
            for line in step:
                progress("Post-editing", line, len(sources))
                started = time.perf_counter()
                run.drafts.append(copy.translate(sources[line], fast=fast).text)
                run.draft_seconds.append(time.perf_counter() - started)
            for line in step:
                _post_edit(copy, run, line, sources[line], references[line])
            if in_rounds and step is not steps[-1]:
                started = time.process_time()
                copy.retrain(jobs=jobs, progress=progress)
                run.retrain_seconds.append(time.process_time() - started)
    return run


def _post_edit(project: Project, run: Simulation, line: int, source: str, reference: str) -> None:
    if all(printable(text).strip() and len(text) <= LONGEST_SEGMENT for text in (source, reference)):
        started = time.perf_counter()
        receipt = project.learn(
            source, reference, author="reference", key=f"line:{line}", draft=run.drafts[line]
        )
        run.learn_seconds.append(time.perf_counter() - started)
        run.held += receipt.edit.standing is Standing.HELD
