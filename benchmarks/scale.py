"""Growth on `large`: training on 50,000 and 500,000 pairs, and work after 1,000 and 50,000 edits."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks import options, ours, report
from benchmarks.corpora import Corpus, Pair, read_pairs, targets
from benchmarks.growth import extended
from benchmarks.measure import apart, running_memory
from benchmarks.serving import Client, served
from dragoman import Project
from dragoman.project.store import LOG
from dragoman.text.languages import Language, language
from dragoman.text.tokens import tokenize

_PAIRS = 50_000
_PROBES = 300
_TURNS = 3
_API = "/api/projects/Kyoto"


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--only", choices=["training", "edits"], help="one of the two parts")
    given = parser.parse_args()
    size = given.limit or _PAIRS
    pairs = read_pairs(given.data / "large/train", "ja", "en")[: given.limit and 3 * size]
    probes = read_pairs(given.data / "large/test", "ja", "en")[: min(_PROBES, size // 10)]
    with ours.scratch() as folder:
        if given.only != "edits":
            header = ["Pairs", "English words", "English trigrams", "CPU seconds", "Peak MB", "MB on disk"]
            report.table("Training and tuning", header, _training(folder, pairs, size))
        if given.only != "training":
            header = ["Edits", "Server now", "Its peak", "Base", "Live arrays", "The rest", "Log on disk"]
            copies = {edits: folder / f"edits-{edits}" for edits in (size // 50, size)}
            report.table("A server's MB after many edits", header, _editing(folder, pairs, copies))
            times = [f"{step} ms, {figure.lower()}" for step in ("Draft", "Learn") for figure in ours.SPREAD]
            report.table("CPU time after them", ["Edits", *times, "Open s"], _probing(copies, probes))


def _training(folder: Path, pairs: Sequence[Pair], size: int) -> Iterator[list[object]]:
    japanese, english = language("ja"), language("en")
    spaced = [(_spaced(source, japanese), _spaced(target, english)) for source, target in pairs]
    for wanted in (size, 10 * size):
        corpus, project = Corpus("ja-en", extended(spaced, wanted), [], []), folder / f"pairs-{wanted}"
        cost = ours.train(project, corpus)
        distinct = [_distinct(targets(corpus.train), length) for length in (1, 3)]
        yield [wanted, *distinct, cost.cpu, cost.megabytes, _megabytes(project)]


def _editing(folder: Path, pairs: Sequence[Pair], copies: Mapping[int, Path]) -> Iterator[list[object]]:
    """One server learns all the edits, with the editor's other calls now and then."""
    project, learned = folder / "Kyoto", 0
    ours.train(project, Corpus("ja-en", list(pairs[-max(copies) // 5 :]), [], []))
    with served(project) as (port, process):
        for edits, copy in copies.items():
            client = Client(port)
            for number, (source, target) in enumerate(pairs[learned:edits]):
                client.call("POST", f"{_API}/translate", {"segments": [source]})
                if number % 100 == 0:
                    client.call("POST", f"{_API}/matches", {"text": source})
                    client.call("POST", f"{_API}/checks", {"source": source, "target": target})
                client.call("POST", f"{_API}/edits", {"source": source, "target": target})
            learned, now, peak = edits, running_memory(process, "VmRSS"), running_memory(process)
            with Project.open(shutil.copytree(project, copy)) as opened:
                opened.engine.save_live(folder / "live")
            base, live = _megabytes(next(copy.glob("model/base-*"))), _megabytes(folder / "live")
            yield [edits, now, peak, base, live, now - base - live, (copy / LOG).stat().st_size / 2**20]


def _probing(copies: Mapping[int, Path], probes: Sequence[Pair]) -> Iterator[list[object]]:
    """The sizes take turns, so that a busy machine slows both."""
    turns = [[apart(_probe, copy, probes) for copy in copies.values()] for _ in range(_TURNS)]
    return (
        [edits, *figures] for edits, figures in zip(copies, np.median(turns, axis=0).tolist(), strict=True)
    )


def _probe(folder: Path, probes: Sequence[Pair]) -> list[float]:
    copy = shutil.copytree(folder, folder.with_name("probed"))  # so that the sentences are new each time
    start = time.process_time()
    with Project.open(copy) as project:
        project.translate("京都の寺である。")
        opening = time.process_time() - start
        times = ours.play(project, probes)
    shutil.rmtree(copy)
    return [*ours.spread(times["draft"]), *ours.spread(times["learn"]), opening]


def _spaced(text: str, spoken: Language) -> str:
    return " ".join(token.text for token in tokenize(text, spoken)).lower()


def _distinct(lines: Sequence[str], length: int) -> int:
    seen: set[int] = set()
    for words in map(str.split, lines):
        seen.update(map(hash, zip(*(words[start:] for start in range(length)), strict=False)))
    return len(seen)


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 2**20


if __name__ == "__main__":
    main()
