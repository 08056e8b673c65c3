"""Each format through the commands."""

from pathlib import Path

import docx as python_docx
import pytest
from small_files import docx, paragraph, run, tmx, unit, xliff

FEVER = unit(("en", "high fever"), ("prs", "تب شدید"))


@pytest.mark.parametrize("name", ["a.tmx", "a.xlf", "a.po", "a.csv", "a.xlsx", "a.docx"])
def test_what_one_project_exports_another_learns(dragoman, name):
    Path("old.tmx").write_text(tmx(FEVER), "utf-8")
    Path("new.txt").write_text("high fever\n")
    dragoman("train", "first", "old.tmx", "--from", "en", "--to", "prs")
    dragoman("export", "first", "-o", name)
    dragoman("train", "second", "--from", "en", "--to", "prs")
    assert "1 read, 1 used" in dragoman("learn", "second", name).err
    assert dragoman("translate", "second", "new.txt").out == "تب شدید\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>WHO</p><p>fever</p>"),
        ("a.po", 'msgid "fever"\nmsgstr ""\n'),
        ("a.sdlxliff", xliff('<trans-unit id="1"><source>fever</source></trans-unit>')),
    ],
)
def test_a_document_is_translated_under_the_glossary(dragoman, name, content):
    Path(name).write_text(content)
    Path("terms.csv").write_text("en;fa-IR\nfever;تب\n", "utf-8")
    dragoman("train", "p", "--from", "en", "--to", "prs")
    assert "--persian" in dragoman("glossary", "p", "terms.csv", fails=True).err
    dragoman("glossary", "p", "terms.csv", "--persian")
    assert "تب" in dragoman("translate", "p", name).out


def test_a_word_manual_is_corrected_in_a_word_table(dragoman):
    Path("manual.docx").write_bytes(docx(paragraph("Do ", run("not", "<w:b/>"), " shake")))
    dragoman("train", "p", "--from", "en", "--to", "prs")
    dragoman("draft", "p", "manual.docx", "-o", "chunk.docx")
    chunk = python_docx.Document("chunk.docx")
    chunk.tables[0].cell(1, 1).text = "تکان \u200f\u200e<b0>\u200e\u200fندهید</b0>"
    chunk.save("chunk.docx")
    dragoman("learn", "p", "chunk.docx")
    dragoman("export", "p", "--document", "manual.docx", "-o", "done.docx")
    [done] = python_docx.Document("done.docx").paragraphs
    assert [(run.text, run.bold, run.font.rtl) for run in done.runs] == [
        ("تکان ", None, True),
        ("ندهید", True, True),
    ]


def test_one_damaged_file_imports_nothing(dragoman):
    Path("whole.tmx").write_text(tmx(FEVER), "utf-8")
    Path("cut.tmx").write_text(tmx(FEVER, FEVER)[:-30], "utf-8")
    dragoman("train", "p", "--from", "en", "--to", "prs")
    assert "cut short" in dragoman("learn", "p", "whole.tmx", "cut.tmx", fails=True).err
    dragoman("export", "p", "-o", "all.tsv")
    assert "fever" not in Path("all.tsv").read_text("utf-8")


def test_an_omegat_project_is_written_and_trained_on(dragoman):
    Path("old.tmx").write_text(tmx(FEVER), "utf-8")
    dragoman("train", "first", "old.tmx", "--from", "en", "--to", "prs")
    dragoman("export", "first", "-o", "job/omegat.project")
    assert "1 read, 1 used" in dragoman("train", "second", "job", "--from", "en", "--to", "prs").err


def test_a_word_file_is_not_written_under_another_formats_name(dragoman):
    Path("manual.docx").write_bytes(docx(paragraph("Stop")))
    dragoman("train", "p", "--from", "en", "--to", "prs")
    assert "must end in .docx" in dragoman("translate", "p", "manual.docx", "-o", "a.txt", fails=True).err
    assert not Path("a.txt").exists()
