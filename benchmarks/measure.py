"""What a process costs: CPU time, wall time and peak memory."""

import json
import multiprocessing
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from shutil import rmtree
from typing import TypeVar

Result = TypeVar("Result")

# Idle threads of numerical libraries spin, which would count as work.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Cost:
    cpu: float = 0.0  # seconds, user and system, of every thread and child
    wall: float = 0.0
    megabytes: float = 0.0  # the peak resident size of the largest process

    def __add__(self, other: "Cost") -> "Cost":
        """The cost of two steps in a row."""
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.megabytes, other.megabytes))


def run(
    command: Sequence[object],
    *,
    stdin: Path | None = None,
    stdout: Path | None = None,
    cwd: Path | None = None,
) -> Cost:
    """Run a command to its end. If it fails, stop with the last of what it said."""
    words = [str(word) for word in command]
    with (
        (stdin or Path(os.devnull)).open("rb") as reads,
        (stdout or Path(os.devnull)).open("wb") as writes,
        tempfile.TemporaryFile() as log,
        tempfile.NamedTemporaryFile("r") as peak,
    ):
        # A child's peak starts at its parent's size, so GNU time, which is tiny, stands between.
        timed = ["time", "--format=%M", f"--output={peak.name}", *words]
        cpu, wall = children_cpu(), time.perf_counter()
        done = subprocess.run(
            timed, stdin=reads, stdout=writes, stderr=log, cwd=cwd, env=os.environ | _ONE_THREAD
        )
        if done.returncode:
            log.seek(0)
            raise SystemExit(f"{' '.join(words)} failed:\n{log.read()[-2000:].decode(errors='replace')}")
        return Cost(children_cpu() - cpu, time.perf_counter() - wall, int(peak.read()) / 1024)


def converse(command: Sequence[object], warm_up: str, lines: Sequence[str]) -> tuple[list[str], Cost]:
    """The answers of a line-by-line translator, and their cost once it has answered `warm_up`."""
    with (
        ThreadPoolExecutor(1) as writer,
        subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
        ) as process,
    ):
        reads, writes = process.stdout, process.stdin
        assert reads and writes

        def send(texts: Sequence[str]) -> None:
            writes.write("".join(f"{text}\n" for text in texts).encode())
            writes.flush()

        send([warm_up])
        reads.readline()
        cpu, wall = running_cpu(process.pid), time.perf_counter()
        writer.submit(send, lines)
        answers = [reads.readline().decode() for _ in lines]
        if not answers[-1]:
            raise SystemExit(f"{' '.join(map(str, command))} stopped before its last answer.")
        cost = Cost(running_cpu(process.pid) - cpu, time.perf_counter() - wall, running_memory(process.pid))
    return [answer.strip() for answer in answers], cost


def apart(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a fresh process, whose caches are cold and whose memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed(work: Callable[[], Result]) -> tuple[Result, Cost]:
    """Call a function here. The peak is this whole process's."""
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return result, Cost(time.process_time() - cpu, time.perf_counter() - wall, own_peak())


def own_peak() -> float:
    """This process's peak resident megabytes."""
    return running_memory(os.getpid())


def running_cpu(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # what Linux's clock_getcpuclockid() returns


def running_memory(pid: int, figure: str = "VmHWM") -> float:
    """A process's resident megabytes: by default their peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{figure}:")[2].split()[0]) / 1024


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def kept(folder: Path, build: Callable[[], Cost], *, redo: bool = False) -> Cost:
    """Build something in a fresh folder unless it is there already. Its cost is recorded beside it."""
    record = folder / "cost.json"
    if redo or not record.exists():
        rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        record.write_text(json.dumps(asdict(build())))
    return Cost(**json.loads(record.read_text()))
