"""Numbers in workbooks are read as they are shown.

numbers.xlsx, numbers.xls and numbers.ods were saved by LibreOffice 7.4, from the file that `workbook` writes.
"""

import datetime
from pathlib import Path

import openpyxl
import pytest

from dragoman.formats.shown import shown

DAY = datetime.datetime(2024, 3, 5, 14, 7, 9)
CELLS = [
    (0.05, "0%", "5%"),
    (0.125, "0.0%", "12.5%"),
    (1234567, "#,##0", "1,234,567"),
    (7, "000", "007"),
    (799123456, "0000-000-000", "0799-123-456"),
    (2.5, "0.00", "2.50"),
    (2.675, "0.00", "2.68"),
    (-5, "#,##0;(#,##0)", "(5)"),
    (1200, "[$AFN] #,##0", "AFN 1,200"),
    (5, '0 "mg"', "5 mg"),
    (0.5, "#.## \\m\\l", ".5 ml"),
    (-0.25, '[Red]General" g"', "-0.25 g"),
    (0, '0;-0;"none"', "none"),
    (1e6, "_(* #,##0.00_);_(* (#,##0.00)", "1,000,000.00"),
    (123456789012, "General", "123456789012"),
    ("0.05", "0%", "0.05"),
]


def workbook(path):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    sheet = book.create_sheet("Terms")
    sheet["B3"], sheet["C3"] = "English", "Dari"
    sheet.column_dimensions["B"].width = 30
    for row, (value, code, _) in enumerate(CELLS, 4):
        sheet.cell(row, 2, value).number_format = code
        sheet.cell(row, 3, "تب")
    book.save(path)
    return path


@pytest.mark.parametrize("name", [None, "numbers.xlsx", "numbers.xls", "numbers.ods"])
def test_numbers_are_read_as_they_are_shown(tmp_path, read, name):
    path = Path(__file__).with_name(name) if name else workbook(tmp_path / "a.xlsx")
    assert [source for source, _ in read(path)[0]] == [text for *_, text in CELLS]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (DAY.date(), "[$-160429]yyyy/mm/dd", "2024-03-05"),  # the Persian calendar
        (1.25, "# ?/?", "1.25"),
        (12345, "0.00E+00", "12345"),
        (12345, "#,##0,", "12345"),
        (7, '[>5]"many";0', "7"),
        (5.0, "[$-3000401]0", "5"),
        (1e20, "yyyy", "1e+20"),
    ],
)
def test_a_format_that_cannot_be_followed_still_gives_the_right_value(value, code, text):
    assert shown(value, code) == text
