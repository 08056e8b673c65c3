"""The server's CPU time for each route, on the files that `interfaces` leaves in a folder."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx

from benchmarks import measure
from benchmarks.corpora import Pair
from benchmarks.serving import served

Row = tuple[str, float | str]

_CALLS = 6
_PROJECT = "/api/projects/{project}"


class _Stopwatch:
    """Calls routes by their templates, whose parts it fills from `names`."""

    def __init__(self, client: httpx.Client, pid: int) -> None:
        self.client, self.pid = client, pid
        self.names = {"project": "Dari"}
        self.called: set[str] = set()
        self.reply: Any = None

    def once(self, route: str, label: str = "", **request: Any) -> Row:
        """A route that starts a job is timed until the job is done."""
        method, path = route.split()
        path = path if path.startswith("/") else f"{_PROJECT}/{path}".removesuffix("/.")
        self.called.add(f"{method} {path}")
        start = measure.running_cpu(self.pid)
        reply = self.client.request(method, path.format(**self.names), **request)
        if reply.is_error:
            raise SystemExit(f"{route} failed: {reply.text}")
        self.reply = reply.json() if reply.content and "json" in reply.headers["content-type"] else None
        while reply.status_code == 202 and self.reply["state"] != "done":
            if self.reply["error"]:
                raise SystemExit(f"{route} failed: {self.reply['error']}")
            time.sleep(0.5)
            self.reply = self.client.get(f"/api/jobs/{self.reply['id']}").json()
        return f"`{route}`{label}", 1000 * (measure.running_cpu(self.pid) - start)

    def each(self, route: str, bodies: Iterable[object] = (None,) * _CALLS, **request: Any) -> Row:
        """The median of the later calls. The first is added if it had much to prepare."""
        first, *later = (float(self.once(route, json=body, **request)[1]) for body in bodies)
        median = statistics.median(later)
        return f"`{route}`", f"{median:,.1f}" + (f" (first {first:,.0f})" if first > 2 * median + 50 else "")


def timings(folder: Path, document: Sequence[Pair], retrain: bool) -> Iterator[Row]:
    """Without `retrain`, the routes that retrain the whole project are left out."""
    # A word put before each sentence keeps the memory from answering.
    pairs = [(f"Again, {source}", f"باز، {target}") for source, target in document[-_CALLS:]]
    (folder / "workspace").mkdir()
    with (
        served(folder / "Dari", f"--workspace={folder / 'workspace'}") as (port, pid),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        client.get("/api/health")
        yield "`serve`, until it answers", 1000 * measure.running_cpu(pid)
        watch = _Stopwatch(client, pid)
        for part in (_drafts, _aids, _edits):
            yield from part(watch, pairs)
        yield from _documents(watch, folder)
        yield from _resources(watch, folder, retrain)
        yield watch.once("GET /api/openapi.json")
        listed = {f"{verb.upper()} {path}" for path, verbs in watch.reply["paths"].items() for verb in verbs}
        if retrain and listed - watch.called:
            print(f"Not timed: {', '.join(sorted(listed - watch.called))}")


def _drafts(watch: _Stopwatch, pairs: Sequence[Pair]) -> Iterator[Row]:
    def texts(word: str) -> list[str]:  # each route has its own, since the engine keeps its latest searches
        return [f"{word} {source}" for source, _ in pairs]

    for route in ("/", "/api/health", "/api/me", "/api/projects", "/{project}", ".", "jobs", "/languages"):
        yield watch.each(f"GET {route}")
    yield watch.each("POST translate", ({"segments": [text]} for text in texts("So")))
    yield watch.each("POST speech", ({"utterances": [[{"text": text}]]} for text in texts("Now")))
    languages = {"source": "en", "target": "prs"}
    yield watch.each("POST /translate", ({"q": text} | languages for text in texts("Then")))
    yield watch.each("POST /detect", ({"q": text} for text in texts("Then")))
    yield watch.once("POST /{project}", content=texts("But")[0])
    yield watch.once("GET /translate", params={"q": texts("And")[0], "langpair": "en|prs"})
    query = {"input": texts("Yet")[0], "srcLangCode": "en", "trgLangCode": "prs"}
    yield watch.once("GET /MTRestService/TranslateJson", params=query)


def _aids(watch: _Stopwatch, pairs: Sequence[Pair]) -> Iterator[Row]:
    def longest(text: str) -> str:
        return max(text.split(), key=len).strip(".,")

    bodies: dict[str, Callable[[str, str], object]] = {
        "complete": lambda source, target: {"source": source, "prefix": target[:12]},
        "checks": lambda source, target: {"source": source, "target": target},
        "matches": lambda source, _: {"text": source},
        "glossary/find": lambda source, _: {"text": source},
        "phrase": lambda source, _: {"text": source, "span": [0, 5], "translation": "باز"},
        "concordance": lambda source, _: {"text": longest(source)},
        "dictionaries/find": lambda source, _: {"text": longest(source)},
        "spelling/suggest": lambda _, target: {"text": longest(target)[1:]},
        "spelling/approve": lambda _, target: {"text": longest(target)},
        "spelling/withdraw": lambda _, target: {"text": longest(target)},
        "candidates/reject": lambda source, _: {"text": longest(source)},
        "candidates/restore": lambda source, _: {"text": longest(source)},
    }
    for route, body in bodies.items():
        yield watch.each(f"POST {route}", (body(*pair) for pair in pairs))
    for route in (
        "spelling/approved",
        "candidates/rejected",
        "dictionaries",
        "files",
        "authors",
        "review",
        "glossary",
    ):
        yield watch.each(f"GET {route}")
    yield watch.once("GET candidates")


def _edits(watch: _Stopwatch, pairs: Sequence[Pair]) -> Iterator[Row]:
    yield watch.each("POST edits", ({"source": s, "target": t, "author": "third"} for s, t in pairs))
    edit = watch.reply["edit"]
    watch.names["edit"] = edit["id"]
    yield watch.each("GET edits")
    yield watch.each("GET edits/{edit}")
    yield watch.once("PUT edits/{edit}", json={"target": f"و {edit['target']}"})
    watch.names["edit"] = watch.reply["edit"]["id"]
    yield watch.once("POST edits/{edit}/review")
    watch.names["edit"] = watch.reply["edit"]["id"]
    yield watch.once("DELETE edits/{edit}")
    yield watch.once("DELETE edits", params={"key": edit["key"]})
    suggestion = {"q": f"So {pairs[0][0]}", "s": pairs[0][1], "source": "en", "target": "prs"}
    yield watch.once("POST /suggest", json=suggestion)
    yield watch.once("POST forget", json={"author": "third"})
    watch.names["job"] = watch.reply["id"]
    yield watch.each("GET /api/jobs/{job}")
    yield watch.once("GET .", " with the curve", params={"curve": True})
    yield watch.once("POST glossary", json=[{"source": "bailiff", "targets": ["مامور اجرا"]}])
    yield watch.once("POST translate", " after that", json={"segments": ["The bailiff came."]})
    terms = watch.client.get(f"{_PROJECT}/glossary".format(**watch.names)).json()
    watch.names["term"] = next(term["id"] for term in terms if term["source"] == "bailiff")
    yield watch.once("DELETE glossary/{term}")


def _documents(watch: _Stopwatch, folder: Path) -> Iterator[Row]:
    yield watch.each("GET documents")
    watch.names["document"] = watch.reply[0]["id"]
    yield watch.once("DELETE documents/{document}")
    yield watch.once("POST documents", files={"file": ("new.docx", (folder / "manual.docx").read_bytes())})
    watch.names["document"] = watch.reply["document"]["id"]
    yield watch.once("GET documents/{document}/segments")
    since, segments = watch.reply["revision"], watch.reply["segments"]
    yield watch.once("GET documents/{document}/segments", " since a revision", params={"since": since})
    yield watch.each("POST segments/drafts", ({"segments": [it["id"]]} for it in segments[-_CALLS:]))
    draft, segment = watch.reply[0]["text"], segments[-1]
    watch.names["segment"] = segment["id"]
    yield watch.each("GET segments/{segment}")
    yield watch.once("PUT segments/{segment}/typing", json={"version": segment["version"], "text": draft})
    yield watch.once(
        "POST segments/{segment}/confirm", json={"version": watch.reply["version"], "text": draft}
    )
    confirmed = watch.reply["segment"]
    yield watch.once("GET documents/{document}/file", " without drafts", params={"drafts": False})
    yield watch.once("POST segments/{segment}/unconfirm", json={"version": confirmed["version"]})
    cut = {"version": watch.reply["version"], "at": segment["source"].index(" ")}
    yield watch.once("POST segments/{segment}/split", json=cut)
    watch.names["segment"] = watch.reply[0]["id"]
    yield watch.once("POST segments/{segment}/join", json={"version": watch.reply[0]["version"]})


def _resources(watch: _Stopwatch, folder: Path, retrain: bool) -> Iterator[Row]:
    def upload(**fields: str) -> list[tuple[str, tuple[str, bytes]]]:
        return [(field, (name, (folder / name).read_bytes())) for field, name in fields.items()]

    yield watch.once("POST glossaries", files=upload(files="terms.tsv"), params={"preferred": True})
    yield watch.once("GET glossaries/file")
    yield watch.once("GET memories/file")
    words = sorted({word for word in (folder / "base.trg").read_text("utf-8").split() if word.isalpha()})
    hunspell = {"prs.aff": "SET UTF-8\n", "prs.dic": "\n".join([str(len(words)), *words])}
    yield watch.once(
        "POST dictionaries", files=[("files", (n, text.encode())) for n, text in hunspell.items()]
    )
    yield watch.once("POST /api/projects", json={"name": "New", "source": "en", "target": "prs"})
    for route, files in [
        ("POST retrain", None),
        ("POST memories", upload(files="edits.tmx")),
        ("POST archives", upload(originals="en.txt", translations="prs.txt")),
    ]:
        yield watch.once(route, files=files) if retrain else (f"`{route}`", "")
