"""Sentence pairs from and to any bilingual file."""

import importlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.chunks import returned_rows
from dragoman.formats.columns import Layout, layouts
from dragoman.formats.inputs import reading, refuse_unreadable
from dragoman.formats.lines import printable, read_aligned
from dragoman.formats.output import replacing, unknown_suffix
from dragoman.formats.records import Column, Pair, Report
from dragoman.formats.sheets import SHEETS, write_sheet
from dragoman.formats.sides import Sides, are_swapped
from dragoman.formats.tables import TABLES, read_tables
from dragoman.text.languages import Language
from dragoman.text.tags import parse_markup

__all__ = ["Pair", "PairReader", "Report", "write_pairs"]

# Each of these modules has `read_pairs`. They are imported only when needed.
_MODULES = {".tmx": "tmx", ".po": "po", ".project": "omegat"} | dict.fromkeys(
    (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), "xliff.reader"
)
_WRITERS = {".tmx": "tmx", ".xlf": "xliff.writer", ".xliff": "xliff.writer", ".po": "po"}
_LINES_SAMPLED = 300


class PairReader:
    """Streams the pairs of some files, as plain text, and then has a report on each file.

    Files of plain text go two by two, source first. A fault can stop the stream halfway, so a caller
    that must import all or nothing commits at the end. With `persian`, Iranian Persian counts as Dari.
    """

    def __init__(
        self, paths: Sequence[Path], source: Language, target: Language, *, persian: bool = False
    ) -> None:
        self.paths = [Path(path) for path in paths]
        self.source, self.target, self.persian = source, target, persian
        self.reports: list[Report] = []

    def __iter__(self) -> Iterator[Pair]:
        self.reports = []
        for paths, kind in self._groups():
            report = Report(" and ".join(map(str, paths)))
            self.reports.append(report)
            file = paths[0].name
            with reading(report.name):
                for pair in _read(paths, kind, Sides(self.source, self.target, report, self.persian)):
                    source, target = _tidy(pair.source), _tidy(pair.target)
                    if source and target:
                        report.used += 1
                        yield Pair(source, target, file, pair.place, pair.author, pair.time)
                    else:
                        report.skip("with no translation" if source else "with no source", pair.place)

    def _groups(self) -> list[tuple[list[Path], str]]:
        groups: list[tuple[list[Path], str]] = []
        for path in self.paths:
            kind = _kind(path)
            if kind == "lines" and groups and groups[-1][1] == "lines" and len(groups[-1][0]) == 1:
                groups[-1][0].append(path)
            else:
                groups.append(([path], kind))
        return groups


def is_plain_text(path: Path) -> bool:
    return _kind(path) == "lines"


def _kind(path: Path) -> str:
    suffix = path.suffix.lower()
    with reading(str(path)):
        if path.is_dir():
            return "omegat"
        if suffix in TABLES:
            return "table"
        if suffix in _MODULES or not path.is_file():  # a pipe can be read only once
            path.stat()
            return _MODULES.get(suffix, "lines")
        with path.open("rb") as file:
            start = file.read(16)
        refuse_unreadable(start, str(path))
        if b"<" not in start[:4]:
            return "lines"
        from dragoman.formats.xmlfiles import root_name

        root = root_name(path)
    if root in ("martif", "tbx"):
        raise InputError(f"{path} is a TBX glossary. Add it as a glossary.")
    return _MODULES[f".{root}"] if root in ("tmx", "xliff") else "lines"


def _read(paths: list[Path], kind: str, sides: Sides) -> Iterator[Pair]:
    if len(paths) == 2:
        sides.report.unit = "line"
        sources, targets = read_aligned(*paths, languages=(sides.source, sides.target))
        if are_swapped(sources[:_LINES_SAMPLED], targets[:_LINES_SAMPLED], sides.source, sides.target):
            sides.report.note(
                f"Took the second file as the source, since it is the one in {sides.source.name}."
            )
            sources, targets = targets, sources
            if all(path.is_file() for path in paths):  # again, each in its own language's code page
                sources, targets = read_aligned(*paths[::-1], languages=(sides.source, sides.target))
        sides.require_scripts(sources[:_LINES_SAMPLED], targets[:_LINES_SAMPLED])
        return map(Pair, sources, targets, itertools.repeat(""), itertools.count(1))
    if kind not in ("lines", "table"):
        return importlib.import_module(f"dragoman.formats.{kind}").read_pairs(paths[0], sides)  # type: ignore[no-any-return]
    tables = read_tables(paths[0], sides.source, sides.target)
    if kind == "lines" and not any(
        table.separator == "\t" and len(table.rows[-1].cells) > 1 for table in tables
    ):
        raise InputError(
            f"{paths[0]} has one language only. Give line-aligned text as two files, source first."
        )
    return (pair for layout in layouts(tables, sides) for pair in _rows(layout, sides.report))


def _rows(layout: Layout, report: Report) -> Iterator[Pair]:
    for row, returned in zip(layout.rows, returned_rows(layout), strict=True):
        if returned is None:
            yield Pair(row.cell(layout.source), row.cell(layout.target), "", row.number)
        elif returned.state == "untouched":
            report.skip("not confirmed", row.number)
        else:
            yield Pair(parse_markup(returned.source).text, parse_markup(returned.target).text, "", row.number)


def _tidy(text: str) -> str:
    text = printable(text).strip()
    return " ".join(filter(None, text.split(" "))) if "  " in text else text


def write_pairs(
    path: Path, pairs: Iterable[Pair], source: Language, target: Language, *, xliff2: bool = False
) -> None:
    """Write pairs in the format that the path's suffix names."""
    suffix = path.suffix.lower()
    if xliff2 and _WRITERS.get(suffix) != "xliff.writer":
        raise InputError(f"{path}: the name of an XLIFF 2.0 file must end in .xlf or .xliff.")
    if suffix in SHEETS:
        write_sheet(
            path, [Column(source.name, source), Column(target.name, target)], (pair[:2] for pair in pairs)
        )
    elif suffix in _WRITERS:
        module = importlib.import_module(f"dragoman.formats.{_WRITERS[suffix]}")
        with replacing(path) as file:
            (module.write_pairs_2 if xliff2 else module.write_pairs)(file, pairs, source.tag, target.tag)
    elif path.name == "omegat.project" or (path / "omegat.project").is_file():
        from dragoman.formats import omegat

        omegat.write_pairs(path, pairs, Sides(source, target, Report(str(path))))
    else:
        raise unknown_suffix(path, "pairs", ", ".join((*_WRITERS, *SHEETS, "omegat.project")))
