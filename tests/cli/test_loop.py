import csv
import json
from pathlib import Path

import openpyxl

from dragoman import sample

PAIRS = sample.pairs("document")
SOURCE, REFERENCE = (sample.FOLDER / f"document.{code}" for code in ("en", "prs"))


def post_edit(path):
    book = openpyxl.load_workbook(path)
    for source, target, ok, *_ in book.active.iter_rows(min_row=2):
        target.value, ok.value = dict(PAIRS)[source.value], "x"
    book.save(path)


def test_from_a_document_to_its_translation(dragoman, project):
    folder = project.folder
    assert "12 segments. 12 more" in dragoman("draft", folder, SOURCE, "-o", "1.xlsx", "--size", 12).err
    assert "Left as drafted, and so not learned: 12" in dragoman("learn", folder, "1.xlsx").err
    post_edit("1.xlsx")
    assert "Learned 12 pairs" in dragoman("learn", folder, "1.xlsx", "--author", "first").err
    assert "unchecked drafts" in dragoman("export", folder, "--document", SOURCE.name, "-o", "out.txt").err

    assert "chunk 2" in dragoman("draft", folder, SOURCE.name, "-o", "2.xlsx").err
    post_edit("2.xlsx")
    dragoman("learn", folder, "2.xlsx", "--author", "second")
    assert "finished" in dragoman("draft", folder, SOURCE, "-o", "3.xlsx").err
    dragoman("export", folder, "--document", SOURCE.name, "-o", "out.txt")
    assert Path("out.txt").read_bytes() == REFERENCE.read_bytes()

    shown = dragoman("status", folder, "--plot", "effort.svg").out
    assert all(text in shown for text in ("100%", "first (12)", "document.en, chunk 2"))
    assert "No learning" in Path("effort.svg").read_text("utf-8")
    assert json.loads(dragoman("status", folder, "--json").out)["documents"][0]["confirmed"] == 24
    assert "Forgot 12 edits" in dragoman("forget", folder, "--file", "2.xlsx").err


def test_export_writes_every_pair_source_first(dragoman, project):
    dragoman("learn", project.folder, SOURCE, REFERENCE)
    dragoman("export", project.folder, "-o", "all.csv")
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(map(tuple, csv.reader(file)))
    assert rows == [("English", "Dari"), *sample.pairs("baseline"), *PAIRS]


def test_held_pairs_are_listed_and_can_be_released(dragoman, project):
    Path("a.tsv").write_text("English\tDari\nAspirin\tAspirin\nGive 5 mg\t۶ ملی گرام بدهید\n", "utf-8")
    said = dragoman("learn", project.folder, "a.tsv").err
    assert all(text in said for text in ('Held "Aspirin"', "number 5", "Learned 1 pair."))
    listed = dragoman("status", project.folder, "--issues").out.splitlines()
    assert [line.split("\t")[1] for line in listed] == ["held", "live"]
    assert "Learned 1 pair.\nKnown already: 1" in dragoman("learn", project.folder, "a.tsv", "--force").err


def test_one_bad_file_and_nothing_is_learned(dragoman, project):
    Path("bad.tmx").write_text("<tmx><body><tu>R&D")
    assert "bad.tmx" in dragoman("learn", project.folder, SOURCE, REFERENCE, "bad.tmx", fails=True).err
    assert project.edits.find() == []
