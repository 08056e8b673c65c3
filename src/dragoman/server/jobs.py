"""Long work in the background, with its progress. A project's jobs run one at a time, in order."""

import queue
import secrets
import threading
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field

from dragoman.errors import DragomanError, LimitError, NotFoundError
from dragoman.progress import Progress
from dragoman.server.faults import explain, log_bug

Work = Callable[[Progress], Any]

_KEPT = 200
_WAITING = 100


class Job(BaseModel):
    id: str
    project: str
    kind: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    stage: str = Field(default="", description="The step that `done` and `total` count.")
    done: int = 0
    total: int = 0
    result: Any = None
    error: str | None = None

    @property
    def finished(self) -> bool:
        return self.state in ("done", "failed")


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._queues: dict[str, queue.SimpleQueue[tuple[Job, Work]]] = {}
        self._lock = threading.Lock()

    def start(self, project: str, kind: str, work: Work, *, join: bool = False) -> Job:
        """Queue `work(progress)`. It must return JSON. With `join`, a waiting job of this kind will do."""
        with self._lock:
            waiting = [
                job for job in self._jobs.values() if job.project == project and job.state == "waiting"
            ]
            if join and waiting and waiting[-1].kind == kind:
                return waiting[-1]
            if len(waiting) >= _WAITING:
                raise LimitError(f"{project} already has {_WAITING} jobs waiting.")
            for old in [job for job in self._jobs.values() if job.finished][:-_KEPT]:
                del self._jobs[old.id]
            job = Job(id=secrets.token_hex(8), project=project, kind=kind)
            self._jobs[job.id] = job
            if project not in self._queues:
                self._queues[project] = queue.SimpleQueue()
                # A daemon, so that Ctrl+C need not wait: a project survives being stopped at any point.
                threading.Thread(target=self._serve, args=[self._queues[project]], daemon=True).start()
            self._queues[project].put((job, work))
            return job

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise NotFoundError("There is no such job.")

    def of(self, project: str) -> list[Job]:
        """Oldest first."""
        with self._lock:
            return [job for job in self._jobs.values() if job.project == project]

    def _serve(self, waiting: queue.SimpleQueue[tuple[Job, Work]]) -> None:
        while True:
            self._run(*waiting.get())

    def _run(self, job: Job, work: Work) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            job.stage, job.done, job.total = stage, done, total

        with self._lock:
            job.state = "running"
        try:
            job.result = work(progress)
            job.state = "done"
        except Exception as fault:
            if not isinstance(fault, DragomanError):
                log_bug(fault)
            job.error = explain(fault)[1]
            job.state = "failed"
