"""The editor in Chromium against the real server: a long document, the aids beside it, and spelling."""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import Page, sync_playwright

from benchmarks import corpora, options, report
from dragoman import Project

SEGMENTS = 5_000
CONFIRMED = 500
RUNS = 5
CALLS = 100

# Milliseconds from the start of the navigation to the first rows, and to the open segment's draft.
_WATCH_OPENING = """
window.opening = new Promise((done) => {
  const times = [];
  const look = () => {
    if (document.querySelector(times.length ? "#suggestion:not(:empty)" : ".row[aria-current]")) {
      times.push(performance.now());
    }
    times.length < 2 ? requestAnimationFrame(look) : done(times);
  };
  look();
});
"""
# The time between frames, and how many frames had no row at the window's foot.
_SCROLL = """async (pixels) => {
  const grid = document.querySelector(".grid");
  const gaps = [];
  let blank = 0;
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 300; ) {
    grid.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
    blank += !document.elementFromPoint(200, innerHeight - 10).closest(".row");
  }
  return [gaps, blank];
}"""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "dragoman", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield next(line for line in server.stderr if line.startswith("Serving at")).split()[2]
        finally:
            server.kill()


def percentiles(values: list[float]) -> tuple[float, float]:
    return statistics.median(values), statistics.quantiles(values, n=20)[-1]


def in_the_browser(page: Page, url: str) -> None:
    tools = page.context.new_cdp_session(page)
    page.add_init_script(_WATCH_OPENING)

    def open_document() -> list[float]:
        page.goto("about:blank")
        page.goto(url)
        return list(page.evaluate("opening"))

    def page_seconds() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    times = zip(*(open_document() for _ in range(RUNS)), strict=True)
    rows = zip(
        ("The rows are drawn", "The open segment has its draft"), map(statistics.median, times), strict=True
    )
    report.table(f"Opening {SEGMENTS:,} segments, the median of {RUNS}", ["", "ms"], rows)

    def scroll(pixels: int) -> list[object]:
        before = page_seconds()
        gaps, blank = page.evaluate(_SCROLL, pixels)
        return [60 * pixels, *percentiles(gaps), 1000 * (page_seconds() - before) / len(gaps), blank]

    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    header = [
        "Pixels a second",
        "Frame, median ms",
        "95th",
        "The page's CPU ms a frame",
        "Blank frames of 300",
    ]
    report.table("Scrolling", header, map(scroll, (20, 100)))


def aids(client: httpx.Client, pairs: list[corpora.Pair]) -> Iterator[list[object]]:
    def longest(text: str) -> str:
        return max(text.split(), key=len).strip(".,")

    bodies = {
        "checks": lambda source, target: {"source": source, "target": target},
        "matches": lambda source, _: {"text": source},
        "concordance": lambda source, _: {"text": longest(source)},
        "dictionaries/find": lambda source, _: {"text": longest(source)},
        "spelling/suggest": lambda _, target: {"text": longest(target)[1:]},
    }
    for route, body in bodies.items():
        replies = [client.post(route, json=body(*pair)).raise_for_status() for pair in pairs[: CALLS + 1]]
        first, *later = (1000 * reply.elapsed.total_seconds() for reply in replies)
        yield [route, first, *percentiles(later)]


def false_alarms(project: Project, pairs: list[corpora.Pair]) -> list[object]:
    """The words marked in professional translations, which the project has not seen."""
    marked = sum(len(project.speller.check(target, source)) for source, target in pairs)
    return [project.target.name, 100 * marked / sum(len(target.split()) for _, target in pairs)]


def main() -> None:
    arguments = options.parser(__doc__).parse_args()
    dari, pashto = (corpora.load(arguments.data, name, arguments.limit) for name in ("en-prs", "en-ps"))
    with tempfile.TemporaryDirectory() as scratch:
        with Project.create(Path(scratch, "Pashto"), "en", "ps") as project:
            project.baseline.add("base", pashto.train)  # spelling needs no model
            alarms = [false_alarms(project, pashto.test[:500])]
        with Project.create(Path(scratch, "Dari"), "en", "prs", corpora={"base": dari.train}) as project:
            alarms.append(false_alarms(project, dari.test[:500]))
            pairs = [*dari.test, *pashto.train][:SEGMENTS]
            text = "\n".join(corpora.sources(pairs)).encode()
            document = project.documents.add("long.txt", text, segmented=True)
            for segment, (_, target) in zip(
                project.documents.segments(document.id), dari.test[:CONFIRMED], strict=False
            ):
                project.documents.confirm(segment.id, target, force=True)
        report.table("Spelling", ["Language", "Words marked, %"], alarms)

        with serving(project.folder) as url, sync_playwright() as playwright:
            with httpx.Client(base_url=f"{url}api/projects/Dari/", timeout=120, trust_env=False) as client:
                unseen = dari.test[CONFIRMED:] or dari.test
                report.table("Aids over HTTP", ["Route", "First ms", "Median", "95th"], aids(client, unseen))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1366, "height": 720})
            in_the_browser(page, f"{url}#/Dari/documents/{document.id}")
            browser.close()


if __name__ == "__main__":
    main()
