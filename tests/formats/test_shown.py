"""Numbers in workbooks are read as they are shown.

numbers.xlsx and numbers.ods were saved by LibreOffice 7.4, from the file that `workbook` writes.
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
    (1.25, "# ?/?", "1 1/4"),
    (12345, "0.00E+00", "1.23E+04"),
    (123456789012, "General", "123456789012"),
    (DAY, "dd/mm/yyyy", "05/03/2024"),
    (DAY, "d.m.yyyy", "5.3.2024"),
    (DAY, "[$-409]mmmm d, yyyy", "March 5, 2024"),
    (DAY.time(), "h:mm AM/PM", "2:07 PM"),
    (datetime.timedelta(hours=36), "[h]:mm", "36:00"),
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


@pytest.mark.parametrize("name", [None, "numbers.xlsx", "numbers.ods"])
def test_numbers_are_read_as_they_are_shown(tmp_path, read, name):
    path = Path(__file__).with_name(name) if name else workbook(tmp_path / "a.xlsx")
    assert [source for source, _ in read(path)[0]] == [text for *_, text in CELLS]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (DAY.date(), "[$-160429]yyyy/mm/dd", "2024-03-05"),  # the Persian calendar
        (DAY.date(), "[$-40C]d mmmm", "2024-03-05"),
        (5.0, "[$-3000401]0", "5"),
        (1e20, "yyyy", "1e+20"),
    ],
)
def test_a_format_that_cannot_be_followed_still_gives_the_right_value(value, code, text):
    assert shown(value, code) == text
