"""The server on loopback: what HTTP adds, and 20 translators who work through a retrain.

Each translator has a stretch of the Dari document, and drafts and confirms a segment a second.
"""

import http.client
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import corpora, options, report
from dragoman import Project

TRANSLATORS = 20
RETRAIN_AFTER_SECONDS = 10
API = "/api/projects/Dari"


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        self.connection.request(method, path, body, {"Content-Type": "application/json"})
        reply = self.connection.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise http.client.HTTPException(f"{reply.status}: {content.decode()}")
        return content

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.send(method, path, None if body is None else json.dumps(body).encode()))


@contextmanager
def served(folder: Path, *options: str) -> Iterator[tuple[int, int]]:
    """A server's port and process id. It is killed at the end, so that only what reached the disk counts."""
    log = folder.with_name("server.log")
    with log.open("wb") as file:
        server = subprocess.Popen(
            [sys.executable, "-m", "dragoman", "serve", folder, "--port", "0", *options], stderr=file
        )
    try:
        while not (started := re.search(r"Serving at \S+:(\d+)/", log.read_text("utf-8"))):
            if server.poll() is not None:
                sys.exit(log.read_text("utf-8"))
            time.sleep(0.2)
        yield int(started[1]), server.pid
    finally:
        server.kill()
        server.wait()


def overhead(folder: Path, port: int, sources: Sequence[str]) -> Iterator[list[object]]:
    """The same sentences through the library and over HTTP, by turns, so that a busy machine slows both.

    Each row has its own sentences, since the engine keeps its latest searches.
    """
    client = Client(port)

    def as_json(text: str) -> object:
        return client.call("POST", f"{API}/translate", {"segments": [text]})

    def as_text(text: str) -> object:
        return client.send("POST", "/Dari", text.encode())

    with Project.open(folder) as project:
        project.translate("Warm up.")
        for name, send, texts in [
            ("A segment, JSON API", as_json, sources[0::8]),
            ("A segment, plain text", as_text, sources[1::8]),
            (f"{len(sources[2::8])} lines, plain text", as_text, ["\n".join(sources[2::8])]),
        ]:
            library, served = [], []
            for text in texts:
                start = time.perf_counter()
                list(project.translate_all(text.split("\n")))
                middle = time.perf_counter()
                send(text)
                library.append(1000 * (middle - start))
                served.append(1000 * (time.perf_counter() - middle))
            medians = statistics.median(library), statistics.median(served)
            yield [name, *medians, medians[1] - medians[0]]


@dataclass
class Record:
    drafts: list[tuple[float, float]] = field(default_factory=list)  # when each was due, and its seconds
    edits: list[tuple[float, float]] = field(default_factory=list)
    acknowledged: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def translator(port: int, number: int, pairs: Sequence[corpora.Pair], start: float, record: Record) -> None:
    client = Client(port)
    for position, (source, target) in enumerate(pairs):
        time.sleep(max(0, start + position + number / TRANSLATORS - time.monotonic()))
        try:
            asked = time.monotonic()
            draft = client.call("POST", f"{API}/translate", {"segments": [source]})["drafts"][0]["text"]
            drafted = time.monotonic()
            edit = {"source": source, "target": target, "draft": draft, "key": f"{number}/{position}"}
            receipt = client.call("POST", f"{API}/edits", edit | {"author": f"translator {number}"})
            record.edits.append((drafted, time.monotonic() - drafted))
            record.drafts.append((asked, drafted - asked))
            record.acknowledged.append(receipt["edit"]["id"])
        except (OSError, http.client.HTTPException) as fault:
            record.errors.append(repr(fault))
            client = Client(port)


def team(port: int, document: Sequence[corpora.Pair], seconds: int | None) -> tuple[Record, float, float]:
    """What the translators saw, and when the retrain began and ended."""
    record, client, start = Record(), Client(port), time.monotonic()
    share = -(-len(document) // TRANSLATORS)
    with ThreadPoolExecutor(TRANSLATORS) as pool:
        working = [
            pool.submit(translator, port, number, document[number * share :][:share][:seconds], start, record)
            for number in range(TRANSLATORS)
        ]
        time.sleep(RETRAIN_AFTER_SECONDS)
        began, job = time.monotonic(), client.call("POST", f"{API}/retrain")
        while job["state"] in ("waiting", "running"):
            time.sleep(0.25)
            job = client.call("GET", f"/api/jobs/{job['id']}")
        ended = time.monotonic()
        for work in working:
            work.result()
    if job["error"]:
        record.errors.append(job["error"])
    return record, began, ended


def latencies(record: Record, began: float, ended: float) -> Iterator[list[object]]:
    for name, calls in (("Drafts", record.drafts), ("Edits", record.edits)):
        during = [seconds for asked, seconds in calls if began <= asked <= ended]
        for label, taken in (
            (name, [seconds for _, seconds in calls]),
            (f"{name} during the retrain", during),
        ):
            if taken:
                yield [label, len(taken), *(1000 * np.percentile(taken, [50, 95, 99, 100])).tolist()]


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--seconds", type=int, help="stop early; the whole document takes 154")
    parser.add_argument("--project", type=Path, help="a project trained on en-prs/base, to save training one")
    arguments = parser.parse_args()
    corpus = corpora.load(arguments.data, "en-prs")

    with tempfile.TemporaryDirectory() as work:
        folder = Path(work, "Dari")
        if arguments.project:
            shutil.copytree(arguments.project, folder)
        else:
            Project.create(
                folder, "en", "prs", corpora={"base": corpus.train[: arguments.limit]}, jobs=2
            ).close()
        with Project.open(folder) as project:
            # With nothing new in the baseline, a retrain would reuse its tables and be too easy.
            project.baseline.add("more", corpus.train[:10])
        with served(folder) as (port, _):
            header = ["Median milliseconds", "Library", "HTTP", "Added"]
            report.table("One client", header, overhead(folder, port, corpora.sources(corpus.test)))
            record, began, ended = team(port, corpus.test, arguments.seconds)
        header = ["Milliseconds", "Requests", "Median", "95%", "99%", "Longest"]
        report.table(f"{TRANSLATORS} translators", header, latencies(record, began, ended))
        with Project.open(folder) as project:
            kept = {edit.id: edit.standing for edit in project.edits.find(standing=None)}
            taught = set(project.engine.taught)
        lost = [
            id for id in record.acknowledged if id not in kept or (kept[id] == "live" and id not in taught)
        ]

    print(f"\nThe retrain took {ended - began:.0f} s. Errors: {len(record.errors)}.", end=" ")
    print(f"Edits acknowledged: {len(record.acknowledged):,}. Lost after kill -9: {len(lost)}.")
    if record.errors or lost:
        sys.exit("\n".join(sorted(set(record.errors))) or "Edits were lost.")


if __name__ == "__main__":
    main()
