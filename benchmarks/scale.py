"""Growth on `large`: training on 50,000 and 500,000 pairs, and work after 1,000 and 50,000 edits."""

import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import options, ours, report
from benchmarks.corpora import Corpus, Pair, read_pairs, targets
from benchmarks.growth import extended
from benchmarks.measure import apart, own_peak
from dragoman import Project
from dragoman.text.languages import Language, language
from dragoman.text.tokens import tokenize

_PAIRS = 50_000
_PROBES = 300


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
            times = [f"{step} ms, {figure.lower()}" for step in ("Draft", "Learn") for figure in ours.SPREAD]
            header = ["Edits", *times, "Import s", "Open s", "Peak MB", "MB on disk"]
            report.table("CPU time after many edits", header, _editing(folder, pairs, size, probes))


def _training(folder: Path, pairs: Sequence[Pair], size: int) -> Iterator[list[object]]:
    japanese, english = language("ja"), language("en")
    spaced = [(_spaced(source, japanese), _spaced(target, english)) for source, target in pairs]
    for wanted in (size, 10 * size):
        corpus, project = Corpus("ja-en", extended(spaced, wanted), [], []), folder / f"pairs-{wanted}"
        cost = ours.train(project, corpus)
        distinct = [_distinct(targets(corpus.train), length) for length in (1, 3)]
        yield [wanted, *distinct, cost.cpu, cost.megabytes, _megabytes(project)]


def _editing(
    folder: Path, pairs: Sequence[Pair], size: int, probes: Sequence[Pair]
) -> Iterator[list[object]]:
    project = folder / "edited"
    ours.train(project, Corpus("ja-en", list(pairs[-size // 5 :]), [], []))
    learned = 0
    for edits in (size // 50, size):
        imported = ours.learn(project, pairs[learned:edits])
        learned = edits
        # A copy is probed, so that the same sentences are new both times.
        figures = apart(_probe, shutil.copytree(project, folder / f"edits-{edits}"), probes)
        yield [edits, *figures[:-2], imported.cpu, *figures[-2:], _megabytes(project)]


def _probe(folder: Path, probes: Sequence[Pair]) -> list[float]:
    start = time.process_time()
    with Project.open(folder) as project:
        project.translate("京都の寺である。")
        opening = time.process_time() - start
        times = ours.play(project, probes)
    return [*ours.spread(times["draft"]), *ours.spread(times["learn"]), opening, own_peak()]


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
