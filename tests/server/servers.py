"""Real servers and small projects for tests. The sentences are model-written."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from dragoman import Project

NOUNS = {"court": "محکمه", "school": "مکتب", "clinic": "کلینیک", "office": "دفتر", "market": "بازار"}
ADJECTIVES = {"closed": "بسته", "open": "باز", "large": "بزرگ", "near": "نزدیک", "new": "جدید"}
# The court is never closed, open or large here: those sentences are left for drafting.
PAIRS = [
    (f"The {noun} is {adjective}.", f"{NOUNS[noun]} {ADJECTIVES[adjective]} است.")
    for row, noun in enumerate(NOUNS)
    for column, adjective in enumerate(ADJECTIVES)
    if row != 0 or column >= 3
]
# Other frames, without which so regular a corpus has several equally good alignments.
PAIRS += [(f"It is {english}.", f"این {dari} است.") for english, dari in ADJECTIVES.items()]
PAIRS += [(f"I see the {english}.", f"من {dari} را میبینم.") for english, dari in NOUNS.items()]
PAIRS += [(f"The {english} and the market.", f"{dari} و بازار.") for english, dari in NOUNS.items()]
PAIRS += (NOUNS | ADJECTIVES).items()


def make_project(folder, target="prs", pairs=PAIRS):
    Project.create(folder, "en", target, corpora={"sample": pairs} if pairs else {}).close()
    return folder


def dragoman(*arguments, **options):
    command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240, **options)


def need(*programs):
    """Skip a test whose programs are missing, except in CI, which must have them."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")


def wait_for(condition, what, seconds=60, pause=0.1):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return value


class Server:
    """`dragoman serve` in its own process. Its client only ever calls 127.0.0.1."""

    def __init__(self, *arguments, port=0):
        self._log = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115
        command = [sys.executable, "-m", "dragoman", "serve", "--port", str(port), *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=self._log, stderr=self._log)
        self.client = None
        try:
            started = wait_for(self._started, "the server", seconds=300)  # kernels may have to compile
        except BaseException:
            self.kill()
            raise
        self.port = int(started[2])
        self.url = f"{started[1]}://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def _started(self):
        assert self.process.poll() is None, self.log
        return re.search(r"Serving at (https?)://\S+:(\d+)/", self.log)

    @property
    def log(self):
        return Path(self._log.name).read_text("utf-8", "replace")

    def kill(self):
        self.process.kill()
        self.process.wait()
        if self.client:
            self.client.close()

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.kill()
        self._log.close()
