"""The loop, with openpyxl in the place of a translator's Excel."""

import openpyxl
import pytest
from project.observing import DOCUMENT

from dragoman import Project
from dragoman.errors import ConflictError, InputError
from dragoman.project.chunks import hand_out, learn_files

REFERENCES = dict(DOCUMENT)
SOURCE, TARGET, OK = 0, 1, 2


@pytest.fixture
def sheet(project, tmp_path):
    project.documents.add("manual.txt", "\n".join(REFERENCES).encode())
    hand_out(project, "manual.txt", tmp_path / "chunk.xlsx", size=6)
    return tmp_path / "chunk.xlsx"


def read(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.iter_rows(values_only=True)]


def save(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def post_edit(path, which=slice(None)):
    header, *rows = read(path)
    for row in rows[which]:
        row[TARGET], row[OK] = REFERENCES[row[SOURCE]], "x" * (row[TARGET] == REFERENCES[row[SOURCE]])
    save(path, [header, *sorted(rows, key=lambda row: row[SOURCE])])


def learned(project):
    return {edit.source: edit.target for edit in project.edits.find()}


def test_chunk_by_chunk_to_the_finished_document(project, sheet):
    numbers = []
    while chunk := hand_out(project, "manual.txt", sheet, size=8):
        numbers.append(chunk.number)
        post_edit(sheet)
        assert learn_files(project, [sheet]).outcomes["live"] == 8
    assert numbers == [1, 2, 3]
    assert project.documents.export("manual.txt").decode().split("\n")[:-1] == list(REFERENCES.values())
    curve = project.status().curve
    assert [(point.label, point.edits) for point in curve] == [(f"manual.txt, chunk {n}", 8) for n in numbers]
    assert curve[0].effort == curve[0].frozen_effort
    assert curve[-1].effort < curve[-1].frozen_effort


def test_unfinished_rows_are_not_learned_and_come_again(project, sheet, tmp_path):
    post_edit(sheet, slice(4))
    outcomes = learn_files(project, [sheet]).outcomes
    assert (outcomes["live"], outcomes["untouched"], learned(project)) == (4, 2, dict(DOCUMENT[:4]))

    chunk = hand_out(project, "manual.txt", tmp_path / "next.xlsx", size=6)
    rows = read(tmp_path / "next.xlsx")[1:]
    assert (chunk.number, chunk.again, [row[SOURCE] for row in rows]) == (2, 2, list(REFERENCES)[4:10])
    assert "کولرا" in rows[3][TARGET]
    assert learn_files(project, [sheet]).outcomes["live"] == 0  # its drafts are stale now, but still drafts
    assert learn_files(project, [tmp_path / "next.xlsx"], unchanged=True).outcomes["live"] == 6


def test_a_second_translator_takes_the_chunk_after(project, sheet, tmp_path):
    assert hand_out(project, "manual.txt", tmp_path / "b.xlsx", size=2, ahead=True).number == 2
    assert [row[SOURCE] for row in read(tmp_path / "b.xlsx")[1:]] == list(REFERENCES)[6:8]


def test_a_chapter_is_a_chunk(project, tmp_path):
    project.documents.add("book.txt", b"Chapter 1\nStop.\nChapter 2\nWait.\nGo.\n")
    hand_out(project, "book.txt", tmp_path / "c.xlsx", chapter=2)
    assert [row[SOURCE] for row in read(tmp_path / "c.xlsx")[1:]] == ["Chapter 2", "Wait.", "Go."]


def test_unlearned_corrections_are_never_written_over(project, sheet):
    post_edit(sheet)
    corrected = sheet.read_bytes()
    with pytest.raises(ConflictError, match="not learned"):
        hand_out(project, "manual.txt", sheet)
    assert sheet.read_bytes() == corrected


def test_a_sheet_that_lost_its_other_columns_still_comes_back(project, sheet):
    post_edit(sheet, slice(3))
    save(sheet, [row[:2] for row in read(sheet)])
    assert learn_files(project, [sheet]).outcomes["untouched"] == 3
    assert (learned(project), project.documents.get("manual.txt").confirmed) == (dict(DOCUMENT[:3]), 3)


def test_two_columns_sorted_without_their_ids_stay_paired(project, sheet):
    post_edit(sheet, slice(3))
    header, *rows = read(sheet)
    save(sheet, [header, *(texts[:2] + rest[2:] for texts, rest in zip(rows[::-1], rows, strict=True))])
    learn_files(project, [sheet])
    assert learned(project) == dict(DOCUMENT[:3])


def test_a_column_of_drafts_sorted_alone_is_refused(project, sheet):
    header, *rows = read(sheet)
    save(
        sheet, [header, *([row[0], other[1], *row[2:]] for row, other in zip(rows, rows[::-1], strict=True))]
    )
    with pytest.raises(InputError, match="draft of another row"):
        learn_files(project, [sheet])
    assert learned(project) == {}


@pytest.mark.parametrize("columns", [2, 5])
@pytest.mark.parametrize("moved", [sorted, lambda texts: [*texts[:-8], *texts[-7:], texts[-8]]])
def test_a_corrected_column_sorted_or_shifted_alone_is_refused(project, sheet, columns, moved):
    hand_out(project, "manual.txt", sheet)
    header, *rows = read(sheet)
    corrected = [f"{REFERENCES[row[SOURCE]]}!" for row in rows]  # so that none is a draft word for word

    def hand_in(texts):
        filled = ([row[0], text, *row[2:]] for row, text in zip(rows, texts, strict=True))
        save(sheet, [row[:columns] for row in (header, *filled)])

    hand_in(moved(corrected))
    with pytest.raises(InputError, match=r"beside the wrong sources.*sorted or shifted alone"):
        learn_files(project, [sheet])
    assert learned(project) == {}
    hand_in(corrected)
    assert learn_files(project, [sheet]).outcomes["live"] == len(rows)


def test_a_sorted_column_shows_in_its_lengths_where_the_drafts_say_nothing(tmp_path):
    pairs = [(" ".join(["fever"] * n), " ".join(["تب دارد"] * n)) for n in (1, 20, 2, 30, 3, 25, 9, 10)]
    sheet = tmp_path / "chunk.xlsx"
    with Project.create(tmp_path / "New", "en", "prs") as project:
        project.documents.add("manual.txt", "\n".join(source for source, _ in pairs).encode())
        hand_out(project, "manual.txt", sheet)
        header, *rows = read(sheet)
        texts = [target for _, target in (pairs[at] for at in (1, 0, 3, 2, 5, 4, 6, 7))]
        save(sheet, [header, *([row[0], text, *row[2:]] for row, text in zip(rows, texts, strict=True))])
        with pytest.raises(InputError, match="beside the wrong sources"):
            learn_files(project, [sheet])
        assert learn_files(project, [sheet], force=True).outcomes["live"] == len(pairs)


def test_another_translator_gets_a_conflict_and_a_reviewer_does_not(project, sheet, tmp_path):
    post_edit(sheet)
    learn_files(project, [sheet], author="one")
    header, first, *rest = read(sheet)
    first[TARGET] = "ترجمه دیگری برای این جمله"
    save(tmp_path / "second.xlsx", [header, first, *rest])

    assert learn_files(project, [tmp_path / "second.xlsx"], author="two").conflicts == [
        (first[SOURCE], "one")
    ]
    assert learned(project) == dict(DOCUMENT[:6])
    learn_files(project, [tmp_path / "second.xlsx"], author="head", reviewed=True)
    assert learn_files(project, [sheet], author="one").outcomes["live"] == 0
    assert learned(project)[first[SOURCE]] == first[TARGET]
    assert project.documents.get("manual.txt").reviewed == 6


def test_a_cell_that_begins_with_an_equals_sign_stays_text(project, tmp_path):
    project.documents.add("sums.txt", b"=SUM(A1:A9) is the dose\n")
    project.learn("=SUM(A1:A9) is the dose", "=SUM(A1:A9) دوز است")
    hand_out(project, "sums.txt", tmp_path / "c.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "c.xlsx").active[2][:2]
    assert [(cell.data_type, cell.value[:4]) for cell in cells] == [("s", "=SUM")] * 2
    assert cells[TARGET].alignment.readingOrder == 2  # right to left
    learn_files(project, [tmp_path / "c.xlsx"])  # unchanged, but a person has approved these very words
    assert project.documents.get("sums.txt").confirmed == 1
