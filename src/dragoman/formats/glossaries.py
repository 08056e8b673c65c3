"""Glossaries as teams keep them: in sheets, in TBX, or in OmegaT's tab-separated text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.columns import Layout, heading, layouts
from dragoman.formats.inputs import reading
from dragoman.formats.lines import printable
from dragoman.formats.output import replacing, unknown_suffix
from dragoman.formats.records import Column, Entry, Kind, Report
from dragoman.formats.sheets import SHEETS, write_sheet
from dragoman.formats.sides import Sides
from dragoman.formats.tables import Row, read_tables
from dragoman.text.languages import Language, find_language

__all__ = ["Entry", "Kind", "read_glossary", "write_glossary"]

_SPELLINGS: dict[Kind, tuple[str, ...]] = {
    "mandatory": ("mandatory", "required", "approved", "must"),
    "preferred": ("preferred", "optional", "suggested", "recommended", "admitted", "allowed"),
    "forbidden": ("forbidden", "banned", "deprecated", "prohibited", "avoid", "do not use"),
    "keep": ("do not translate", "keep", "dnt", "untranslatable", "non translatable", "don t translate"),
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings}
_REJECTED = {"rejected", "reject", "skip", "ignore"}
_YES = {"true", "yes", "y", "x", "1", "بلی", "هو"}
_NO = {"", "false", "no", "n", "0"}
# Each separates a cell's forms, unless the term has one too: "shock, septic", "mg/kg".
_OUTSIDE_BRACKETS = r"(?![^()]{0,200}\))"
_SEPARATORS = [re.compile(mark + _OUTSIDE_BRACKETS) for mark in (r"\n", r"[;؛]", r"[,،](?!\d)", r"/(?!\d)")]


def read_glossary(
    path: Path, source: Language, target: Language, *, persian: bool = False
) -> tuple[list[Entry], Report]:
    """A file's entries. Rows for the same term and kind become one entry with several forms."""
    report = Report(str(path))
    sides = Sides(source, target, report, persian)
    merged: dict[tuple[str, Kind | None], Entry] = {}
    with reading(str(path)):
        for entry in _read(path, sides):
            known = merged.get((entry.source, entry.kind), entry)
            forms = tuple(dict.fromkeys(known.targets + entry.targets))
            merged[entry.source, entry.kind] = known._replace(targets=forms, note=known.note or entry.note)
    if any(side and side != find_language(tag) for tag, side in sides.seen.items()) and persian:
        return [entry._replace(note=f"Persian. {entry.note}".strip()) for entry in merged.values()], report
    return list(merged.values()), report


def _read(path: Path, sides: Sides) -> Iterator[Entry]:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix == ".project":
        from dragoman.formats import omegat

        for file in omegat.glossaries(path, sides):
            yield from _read(file, sides)
    elif suffix in (".tbx", ".xml"):
        from dragoman.formats import tbx

        yield from tbx.read_entries(path, sides)
    elif suffix in (".tmx", ".xlf", ".xliff", ".sdlxliff", ".po"):
        raise InputError(f"{path} holds sentences. A glossary is a sheet, tab-separated text or TBX.")
    else:
        for layout in layouts(read_tables(path, sides.source, sides.target), sides):
            yield from _entries(layout, sides.report)


def _entries(layout: Layout, report: Report) -> Iterator[Entry]:
    kinds = layout.column("kind", "status", "type", "usage", "rule")
    notes = layout.column("note", "notes", "comment", "comments", "definition", "remarks")
    flags = {column: _KINDS[title] for column, title in enumerate(layout.titles) if title in _KINDS}
    comment = max(layout.source, layout.target) + 1  # in OmegaT's layout, where it may name a kind
    if not layout.titles:
        kinds = notes = comment
    for row in layout.rows:
        terms, forms = " ".join(row.cell(layout.source).split()), _forms(row, layout.target, layout.source)
        said = heading(row.cell(kinds))
        kind = next((kind for column, kind in flags.items() if _is(row, column, _YES)), _KINDS.get(said))
        note = row.cell(notes if layout.titles or said not in _KINDS else comment + 1)
        # A column headed "Forbidden" holds either a tick or the words to avoid.
        banned = [
            form
            for column, flag in flags.items()
            if flag == "forbidden" and not _is(row, column, _YES | _NO)
            for form in _forms(row, column, layout.source)
        ]
        if not terms:
            report.skip("with no term", row.number)
        elif said in _REJECTED:
            report.skip("rejected", row.number)
        elif said and not kind and layout.column("kind") is not None:
            raise InputError(
                f"{report.name}, row {row.number}: {row.cell(kinds)!r} is not a kind of term. "
                "Write mandatory, preferred, forbidden, do not translate or rejected."
            )
        elif not (forms or banned or kind == "keep"):
            report.skip("with no translation", row.number)
        else:
            report.used += 1
            for term in filter(None, map(str.strip, terms.split("|"))):
                if forms or kind == "keep":
                    yield Entry(term, (term,) if kind == "keep" else forms, kind, note)
                if banned:
                    yield Entry(term, tuple(banned), "forbidden", note)


def _is(row: Row, column: int, answers: set[str]) -> bool:
    return row.cell(column).lower() in answers


def _forms(row: Row, column: int, source: int) -> tuple[str, ...]:
    cell, term = ("".join(row.cells[index : index + 1]) for index in (column, source))
    if "|" not in cell:
        for separator in _SEPARATORS:
            cell = cell if separator.search(term) else separator.sub("|", cell)
    return tuple(" ".join(form.split()) for form in cell.split("|") if form.strip())


def _cell(term: str, forms: tuple[str, ...]) -> str:
    """The forms with bars between. A bar after a lone form shows that its comma separates nothing."""
    is_ambiguous = len(forms) == 1 and any(
        separator.search(forms[0]) and not separator.search(term) for separator in _SEPARATORS
    )
    return " | ".join(forms) + " |" * is_ambiguous


def write_glossary(path: Path, entries: Iterable[Entry], source: Language, target: Language) -> None:
    suffix = path.suffix.lower()
    if suffix in SHEETS:
        columns = [Column(source.name, source, 35), Column(target.name, target, 35), Column("Kind", None, 18)]
        rows = (
            (entry.source, _cell(entry.source, entry.targets), _spelled(entry.kind), entry.note)
            for entry in entries
        )
        write_sheet(path, [*columns, Column("Note", None, 50)], rows)
    elif suffix == ".tbx":
        from dragoman.formats import tbx

        with replacing(path) as file:
            tbx.write_entries(file, entries, source, target)
    elif suffix in (".txt", ".utf8"):
        # OmegaT shows every row as advice, so a forbidden form must say so in its comment.
        with replacing(path) as file:
            file.write(b"# Glossary in tab-separated format -*- coding: utf-8 -*-\n")
            for entry in entries:
                for form in entry.targets:
                    cells = (
                        entry.source,
                        _cell(entry.source, (form,)),
                        *filter(None, (_spelled(entry.kind), entry.note)),
                    )
                    file.write(("\t".join(map(printable, cells)) + "\n").encode())
    else:
        raise unknown_suffix(path, "a glossary", ", ".join((*SHEETS, ".tbx", ".txt")))


def _spelled(kind: Kind | None) -> str:
    return _SPELLINGS[kind][0] if kind else ""
