"""CPU time of every command and every HTTP route, on a tiny project and a large one."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora, measure, options, ours, report, routes
from benchmarks.corpora import Pair, write_lines, write_pairs
from benchmarks.formats import write_manual
from dragoman import sample
from dragoman.formats import pairs, records
from dragoman.formats.sheets import write_sheet
from dragoman.formats.tables import read_tables
from dragoman.text.languages import language

_LANGUAGES = language("en"), language("prs")
_FROM_TO = "--from", "en", "--to", "prs"
_LINE = "The court is not open today."
_OPEN = "import sys, dragoman; dragoman.Project.open(sys.argv[1]).engine"
_SIMULATED = 200
_THREADED = {"train", "simulate", "translate", "draft", "merge", "forget", "retrain", "word-align"}


class Size(NamedTuple):
    baseline: list[Pair]
    edits: list[Pair]
    terms: list[str]  # tab-separated
    pages: int
    chunk: int


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--tiny", action="store_true", help="leave out the large project")
    given = parser.parse_args()
    dari = corpora.load(given.data, "en-prs", given.limit)
    terms = corpora.read_lines(given.data / "en-prs/lexicon.tsv")
    sizes = {"Tiny": Size(sample.pairs("baseline"), sample.pairs("document"), terms[:10], 1, 5)}
    if not given.tiny:
        sizes["Large"] = Size(dari.train, dari.test, terms, 300, 100)
    with ours.scratch() as scratch:
        for name, size in sizes.items():
            _write_inputs(scratch / name, size, given.data)
        runs = [commands(scratch / name, size) for name, size in sizes.items()]
        report.table("Commands, CPU s", ["Command", *sizes], _side_by_side(runs))
        runs = [routes.timings(scratch / name, dari.test, name == "Tiny") for name in sizes]
        report.table("Routes, the server's CPU ms", ["Route", *sizes], _side_by_side(runs))


def _side_by_side(runs: list[Iterator[routes.Row]]) -> Iterator[list[object]]:
    """The sizes take turns, so that a busy machine slows both."""
    for cells in zip(*runs, strict=True):
        yield [cells[0][0], *(figure for _, figure in cells)]


def _write_inputs(folder: Path, size: Size, data: Path) -> None:
    folder.mkdir()
    write_pairs(folder / "base", size.baseline)
    write_pairs(folder / "few", size.edits[:_SIMULATED])
    write_lines(folder / "en.txt", corpora.sources(size.edits))
    write_lines(folder / "prs.txt", corpora.targets(size.edits))
    # Drafts to score: the references, with their first two words moved to the end.
    split = map(str.split, corpora.targets(size.edits))
    write_lines(folder / "drafts.txt", (" ".join(words[2:] + words[:2]) for words in split))
    write_lines(folder / "line.txt", [_LINE])
    write_lines(folder / "terms.tsv", size.terms)
    pairs.write_pairs(folder / "edits.tmx", (records.Pair(*pair) for pair in size.edits), *_LANGUAGES)
    write_manual(data, folder / "manual.docx", size.pages)


def _approve(chunk: Path) -> None:
    """Tick every row's OK cell, as a translator who accepts the drafts would."""
    header, *rows = (row.cells for row in read_tables(chunk)[0].rows)
    columns = [records.Column(name, None) for name in header]
    write_sheet(chunk, columns, ((*row[:2], "yes", *row[3:]) for row in rows))


def commands(folder: Path, size: Size) -> Iterator[routes.Row]:
    """A project's life, each step in a new process. Only a copy forgets, so `Dari` can be served."""

    def run(name: str, line: str, *more: object) -> routes.Row:
        threads = ["--jobs", 1] if line.split()[0] in _THREADED else []
        return name, measure.run([*ours.DRAGOMAN, *line.split(), *more, *threads], cwd=folder).cpu

    yield "Python alone", measure.run([sys.executable, "-c", ""]).cpu
    yield run("`--help`", "--help")
    yield run("`train`", "train Dari base.src base.trg", *_FROM_TO)
    yield run("`simulate`", "simulate Dari few.src few.trg")
    shutil.copytree(folder / "Dari", folder / "Copy")
    yield run("`learn` a TMX", "learn Dari edits.tmx --author first")
    yield "Opening it from Python", measure.run([sys.executable, "-c", _OPEN, folder / "Dari"]).cpu
    yield run("`translate` one line", "translate Dari line.txt")
    yield run("`terms`", "terms Dari -o candidates.xlsx")
    yield run("`glossary`, adding", "glossary Dari terms.tsv --preferred")
    yield run("`glossary`, listing", "glossary Dari")
    draft = f"draft Dari manual.docx --size {size.chunk} -o"
    yield run("`draft` the Word file's first chunk", draft, "1.xlsx")
    _approve(folder / "1.xlsx")
    yield run("`learn` that chunk", "learn Dari 1.xlsx --author second")
    yield run("`translate` one line, after that", "translate Dari line.txt")
    yield run("`draft` the next", draft, "2.xlsx")
    yield run("`status`", "status Dari")
    yield run("`status` again", "status Dari")
    yield run("`status --issues`", "status Dari --issues")
    yield run("`export` a TMX", "export Dari -o all.tmx")
    yield run("`export --document --confirmed`", "export Dari --document manual.docx --confirmed -o out.docx")
    yield run("`merge` all that into a copy of the baseline", "merge Copy Dari")
    yield run("`forget` the chunk", "forget Copy --author second")
    yield run("`forget --purge` it", "forget Copy --author second --purge")
    yield run("`retrain`", "retrain Copy")
    yield run("`align`", "align en.txt prs.txt -o aligned.tmx", *_FROM_TO)
    yield run("`word-align`", "word-align base.src base.trg -o links.txt")
    yield run("`score`", "score drafts.txt prs.txt")
    yield run("`token issue`", "token issue first --tokens tokens.json")
    yield run("`token list`", "token list --tokens tokens.json")
    yield run("`token revoke`", "token revoke first --tokens tokens.json")


if __name__ == "__main__":
    main()
