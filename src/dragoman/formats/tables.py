"""Reading rows of cells from CSV, TSV, spreadsheets and Word tables."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.formats.inputs import read_bytes
from dragoman.formats.lines import decode, iterate_lines, printable, widest
from dragoman.text.languages import Language
from dragoman.text.tags import MARKUP_TAG

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab", ".docx", *WORKBOOKS)

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]')
_GUARDED = re.compile(r"'+[-=+@]")  # see sheets.py
# The direction marks that chunks.py puts around a tag, also where the tag has been deleted.
_MARKED_TAG = re.compile(
    f"[\u200e\u200f]{{0,2}}(?P<tag>{MARKUP_TAG.pattern})[\u200e\u200f]{{0,2}}|\u200f\u200e\u200e\u200f"
)
_ROWS_SAMPLED = 200


class Row(NamedTuple):
    number: int  # from 1, as the user's program shows it
    cells: list[str]  # they may hold line feeds, which `cell` turns into spaces

    def cell(self, column: int | None) -> str:
        return (
            self.cells[column].replace("\n", " ") if column is not None and column < len(self.cells) else ""
        )


class Table(NamedTuple):
    name: str  # of the sheet, or empty
    rows: list[Row]  # none of them empty
    separator: str = ""  # in a text file


def read_tables(path: Path, *languages: Language) -> list[Table]:
    """A file's tables that have any text. Cells have no spaces at their ends."""
    name, suffix = str(path), path.suffix.lower()
    grids: Iterable[tuple[str, Iterable[Iterable[str]]]]
    separator = ""
    if suffix in WORKBOOKS:
        from dragoman.formats import xlsx

        grids = xlsx.read_sheets(read_bytes(path), name)
    elif suffix == ".docx":
        from dragoman.formats.word import reader

        grids = [
            (f"table {number}", rows)
            for number, rows in enumerate(reader.read_tables(read_bytes(path), name), 1)
        ]
    else:
        text = decode(read_bytes(path), name, languages=widest(languages))
        rows, separator = _delimited(text, name, "," if suffix == ".csv" else "\t")
        grids = [("", ((cell[1:] if _GUARDED.match(cell) else cell for cell in row) for row in rows))]
    tables = []
    for sheet, grid in grids:
        numbered = (Row(number, list(map(_cleaned, row))) for number, row in enumerate(grid, 1))
        if filled := [row for row in numbered if any(row.cells)]:
            tables.append(Table(sheet, filled, separator))
    return tables


def _cleaned(cell: str) -> str:
    if not cell:
        return cell
    if "\n" in cell:
        return "\n".join(filter(None, map(_cleaned, cell.split("\n"))))
    if "\u200e" in cell:
        cell = _MARKED_TAG.sub(lambda found: found["tag"] or "", cell)
    return printable(cell).strip()


def _delimited(text: str, name: str, usual: str) -> tuple[list[list[str]], str]:
    if declared := _DECLARED.match(text):
        separator = declared[1] if declared[1] in _SEPARATORS else usual
        text = text[declared.end() - 1 :]
    else:
        sample = text[: 1 << 16]
        separator = max(_SEPARATORS, key=lambda separator: _fit(sample, separator, usual))
    lines = (f"{line.replace(chr(13), ' ')}\n" for line in iterate_lines(text))
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if separator != "\t":
            reason = "a cell is over 131,072 characters long, or " if "limit" in str(error) else ""
            raise InputError(
                f"{name}, row {len(rows) + 1}: {reason}a quotation mark is not closed."
            ) from error
    else:
        if separator != "\t" or not any("\t" in cell for row in rows for cell in row):
            return rows, separator
    # Most programs but Excel write tab-separated text with no quoting, so a quotation mark may be only text.
    unquoted = [line.split("\t") for line in iterate_lines(text)]
    is_excel = len(rows) == len(unquoted) and _uneven(rows) < _uneven(unquoted)
    return rows if is_excel else unquoted, separator


def _uneven(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return widths.total() - max(widths.values(), default=0)


def _fit(sample: str, separator: str, usual: str) -> tuple[float, int]:
    """How evenly a separator cuts the rows. A tie goes to the one that is rarer in prose."""
    sample = sample.replace('"', "") if separator == "\t" else sample
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in itertools.islice(reader, _ROWS_SAMPLED) if len(row) > 1)
    rows = widths.total() if separator == "\t" else max(widths.values(), default=0)
    if separator == usual == "\t":
        rows *= 4
    return rows or 0.5 * (separator == usual), -_SEPARATORS.index(separator)
