import docx
import openpyxl
import pytest
from small_files import DARI, EN, PASHTO
from translate.storage.xliff import xlifffile

from dragoman.errors import InputError
from dragoman.formats.chunks import ChunkRow, read_chunk, write_chunk
from dragoman.formats.pairs import Pair, write_pairs

ROWS = [
    ChunkRow("7", "Do <b0>not</b0> shake<x1/>", "<x1/>تکان <b0>ندهید</b0>", "Check the tags"),
    ChunkRow("8", "=5 & <\u2060h1>", "=۵  <\u2060h1>"),
    ChunkRow("9", "Wait", "صبر"),
    ChunkRow("10", "Wait", "صبر"),
]
STATES = {"7": "untouched", "8": "accepted", "9": "edited", "10": "empty"}


def states(path):
    return {row.key: row.state for row in read_chunk(path, EN, DARI)}


@pytest.mark.parametrize("suffix", ["xlsx", "docx", "xlf", "csv", "tsv"])
def test_an_untouched_chunk_confirms_nothing(tmp_path, suffix):
    write_chunk(tmp_path / f"a.{suffix}", ROWS, EN, DARI)
    assert read_chunk(tmp_path / f"a.{suffix}", EN, DARI) == [(*row[:3], "untouched") for row in ROWS]
    with pytest.raises(InputError, match="no English-Pashto text"):
        read_chunk(tmp_path / f"a.{suffix}", EN, PASHTO)


@pytest.mark.parametrize("suffix", ["xlsx", "docx", "xlf", "csv"])
def test_a_chunk_is_never_read_as_finished_pairs(tmp_path, read, suffix):
    write_chunk(tmp_path / f"a.{suffix}", [row._replace(target="مسوده") for row in ROWS], EN, DARI)
    pairs, report = read(tmp_path / f"a.{suffix}")
    assert (pairs, report.skipped) == ([], {"not confirmed": 4})


def test_a_sheet_comes_back_sorted_and_unfinished(tmp_path):
    write_chunk(tmp_path / "a.xlsx", ROWS, EN, DARI)
    header, *rows = map(list, openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)
    rows[0][1] += " \u200f"
    rows[1][2], rows[2][1], rows[3][1] = "x", "صبر کنید", None
    book = openpyxl.Workbook()
    for row in [["Week 1"], header, *reversed(rows)]:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.value):
        cell.data_type = "s"
    book.save(tmp_path / "a.xlsx")
    assert states(tmp_path / "a.xlsx") == STATES


def test_a_word_table_comes_back_edited(tmp_path):
    write_chunk(tmp_path / "a.docx", ROWS, EN, DARI)
    document = docx.Document(tmp_path / "a.docx")
    cell = document.tables[0].cell
    cell(2, 2).text, cell(3, 1).text, cell(4, 1).text = "✓", "صبر کنید", ""
    document.save(tmp_path / "a.docx")
    assert states(tmp_path / "a.docx") == STATES


def test_xliff_comes_back_from_a_cat_tool(tmp_path):
    write_chunk(tmp_path / "a.xlf", ROWS, EN, DARI)
    store = xlifffile.parsefile(str(tmp_path / "a.xlf"))
    store.units[1].markapproved()
    store.units[2].target, store.units[3].target = "صبر کنید", ""
    store.save()
    assert states(tmp_path / "a.xlf") == STATES


def test_a_half_typed_tag_cannot_break_the_xliff(tmp_path):
    write_chunk(tmp_path / "a.xlf", [ChunkRow("1", "<b0>Go</b0> on", "<b0>برو")], EN, DARI)
    assert read_chunk(tmp_path / "a.xlf", EN, DARI) == [("1", "<b0>Go</b0> on", "<b0>برو</b0>", "untouched")]


@pytest.mark.parametrize("suffix", ["xlsx", "xlf", "tmx"])
def test_other_files_are_not_chunks(tmp_path, suffix):
    write_pairs(tmp_path / f"a.{suffix}", [Pair("Wait", "صبر")], EN, DARI)
    assert read_chunk(tmp_path / f"a.{suffix}", EN, DARI) is None


def returned_with(path, column, cells):
    write_chunk(path, ROWS, EN, DARI)
    book = openpyxl.load_workbook(path)
    for row, cell in enumerate(cells, 2):
        book.active.cell(row, column, cell)
    book.save(path)
    return list(states(path).values())


def test_only_a_mark_confirms_a_draft(tmp_path):
    assert returned_with(tmp_path / "a.xlsx", 3, ["✔️", "OK.", True, "بلی"]) == ["accepted"] * 4
    assert returned_with(tmp_path / "a.xlsx", 3, ["wrong", "✗", "not ok", "صبر کنید"]) == ["untouched"] * 4


@pytest.mark.parametrize("column", [3, 6])
def test_corrections_beside_the_drafts_are_pointed_out(tmp_path, column):
    with pytest.raises(InputError, match=f"column {column} has Dari text beside 2"):
        returned_with(tmp_path / "a.xlsx", column, [None, None, "صبر کنید", "منتظر باشید"])
