"""Time and memory of reading large memories, and of translating a long Word manual."""

import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import docx

from benchmarks import measure, options, report
from dragoman.formats.lines import read_aligned
from dragoman.formats.pairs import Pair, write_pairs
from dragoman.text.languages import language

_MEMORIES = [("tmx", 50_000), ("tmx", 500_000), ("xlf", 50_000), ("tsv", 50_000), ("xlsx", 50_000)]
_PAGE = 500  # words
_START = """
import sys, pathlib
from dragoman.text.languages import language
path, languages = pathlib.Path(sys.argv[1]), (language("en"), language("prs"))
"""
_READ = f"""{_START}
from dragoman.formats.pairs import PairReader
assert sum(1 for _ in PairReader([path], *languages)) == int(sys.argv[2])
"""
_OPEN = f"""{_START}
from dragoman.formats.documents import Translation, open_document
document = open_document(path.read_bytes(), path.name, *languages)
segments = document.segments()
"""
_WRITE = _OPEN + 'document.write(Translation(*segment[:3], segment.source + " تب") for segment in segments)'


def memories(data: Path, work: Path, limit: int | None) -> Iterator[list[object]]:
    pairs = list(zip(*read_aligned(data / "en-prs/base.en", data / "en-prs/base.prs"), strict=True))
    for suffix, size in _MEMORIES:
        size = min(size, limit or size)
        path = work / f"memory.{suffix}"
        numbered = enumerate(itertools.islice(itertools.cycle(pairs), size))
        units = (Pair(f"{number} {source}", f"{number} {target}") for number, (source, target) in numbered)
        write_pairs(path, units, language("en"), language("prs"))
        cost = measure.run([sys.executable, "-c", _READ, path, size])
        yield [suffix.upper(), size, path.stat().st_size / 2**20, cost.cpu, cost.megabytes]


def write_manual(data: Path, path: Path, pages: int = 300) -> None:
    """Headings, lists, tables and prose with bold words, from sentences that the baseline lacks."""
    sentences = itertools.cycle(read_aligned(data / "en-prs/doc.en")[0])
    manual = docx.Document()
    words = 0

    def sentence() -> list[str]:
        nonlocal words
        # The number keeps a sentence from coming twice, which would be drafted only once.
        first, *rest = next(sentences).split()
        words += len(rest) + 2
        return [first, str(words), *rest]

    while words < pages * _PAGE:
        manual.add_heading(" ".join(sentence()[:8]))
        for _ in range(6):
            paragraph = manual.add_paragraph()
            for text in (sentence() for _ in range(4)):
                paragraph.add_run(" ".join(text[:3]) + " ")
                paragraph.add_run(" ".join(text[3:5])).bold = True
                paragraph.add_run(" " + " ".join(text[5:]) + " ")
        for _ in range(4):
            manual.add_paragraph(" ".join(sentence()), "List Bullet")
        for row in manual.add_table(2, 2).rows:
            for cell in row.cells:
                cell.text = " ".join(sentence())
    manual.save(str(path))


def manuals(data: Path, work: Path, project: Path | None) -> Iterator[list[object]]:
    path = work / "manual.docx"
    write_manual(data, path)
    commands = {"Read into segments": ["-c", _OPEN, path], "Read and write back": ["-c", _WRITE, path]}
    if project:
        translate = ["-m", "dragoman", "translate", project, path, "-o", work / "translated.docx"]
        commands |= {"`translate --fast`": [*translate, "--fast"], "`translate`": translate}
    for name, arguments in commands.items():
        cost = measure.run([sys.executable, *arguments])
        yield [name, cost.cpu, cost.megabytes]


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--project", type=Path, help="an English-Dari project, to translate the manual with")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = memories(arguments.data, Path(folder), arguments.limit)
        report.table("Reading pairs", ["Format", "Pairs", "File, MB", "CPU s", "Peak MB"], rows)
        rows = manuals(arguments.data, Path(folder), arguments.project)
        report.table("A 300-page Word manual", ["Work", "CPU s", "Peak MB"], rows)


if __name__ == "__main__":
    main()
