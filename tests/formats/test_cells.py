"""Small files that would fill the memory are refused before they do. benchmarks/limits.py has large ones."""

import io
import zipfile

import openpyxl
import pytest
from small_files import docx, opened, tmx, unit, zipped

from dragoman.errors import InputError, LimitError
from dragoman.formats import inputs


def workbook(rows, shared=""):
    empty = io.BytesIO()
    openpyxl.Workbook().save(empty)
    files = {name: zipfile.ZipFile(empty).read(name) for name in zipfile.ZipFile(empty).namelist()}
    files["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped(files | {"xl/sharedStrings.xml": f"<sst><si><t>a</t></si><si><t>{shared}</t></si></sst>"})


def ods(rows, cell):
    spaces = (f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("table", "text"))
    row = f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell><text:p>{cell}</text:p>'
    content = f"<document-content {' '.join(spaces)}>{row}</table:table-cell></table:table-row>"
    return zipped({"content.xml": f"{content}</document-content>"})


FILES = {
    "far.xlsx": (workbook(f'<row r="1000000">{"<c/>" * 10}<c><v>1</v></c></row>'), "11,000,000 cells"),
    "copies.xlsx": (workbook('<row><c t="s"><v>1</v></c></row>' * 20_000, "a" * 30_000), "500 MB"),
    "far.ods": (ods(10_000_001, "a"), "10,000,001 cells"),
    "spaces.ods": (ods(1000, '<text:s text:c="1000000"/>'), "500 MB"),
    "deep.tmx": (tmx(unit(("en", "<hi>" * 250 + "a" + "</hi>" * 250), ("prs", "تب"))), "250 levels"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_small_file_past_a_limit(save, read, name):
    content, message = FILES[name]
    with pytest.raises(LimitError, match=message):
        read(save(name, content))


def test_a_stream_is_read_only_to_the_limit(monkeypatch):
    monkeypatch.setattr(inputs, "LARGEST_FILE", inputs.MEGABYTE)
    stream = io.BytesIO(bytes(5 * inputs.MEGABYTE))
    with pytest.raises(LimitError, match="at least 2 MB"):
        inputs.read_all(stream, "a")
    assert stream.tell() == 2 * inputs.MEGABYTE


def test_a_method_of_packing_that_has_no_bound_is_refused():
    packed = io.BytesIO(docx(""))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.png", "a")
    with pytest.raises(InputError, match="packed in a way"):
        opened(packed.getvalue(), "a.docx")
