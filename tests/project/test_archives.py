import io
import random

import docx
import openpyxl
import pytest
from translate.storage.tmx import tmxfile

from dragoman import sample
from dragoman.errors import InputError
from dragoman.formats.glossaries import Entry
from dragoman.formats.pairs import PairReader
from dragoman.project.archives import File, align_documents, align_paths

PAIRS = random.Random(0).sample(sample.pairs("baseline"), 300)
ENGLISH, DARI = map(list, zip(*PAIRS, strict=True))


def text(name, lines):
    return File(name, "\n".join(lines).encode())


def word(name, sentences):
    document, data = docx.Document(), io.BytesIO()
    for at in range(0, len(sentences), 3):
        document.add_paragraph(" ".join(sentences[at : at + 2])).add_run(f" {sentences[at + 2]}").bold = True
    document.save(data)
    return File(name, data.getvalue())


def align(first, second, **options):
    return align_documents([(first, second)], "en", "prs", **options)


def plain(pairs):
    return [(pair.source, pair.target) for pair in pairs]


def folder(path, files):
    for name, data in files:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def test_word_documents_give_their_sentences_without_tags():
    archive = align(word("manual.docx", ENGLISH[:90]), word("dari.docx", DARI[:90]))
    assert plain(archive.pairs) == PAIRS[:90]
    assert archive.notices == []


def test_segmented_lines_stay_whole_whatever_the_encoding_and_blank_lines():
    english, dari = ([" ".join(side[at : at + 2]) for at in range(0, 60, 2)] for side in (ENGLISH, DARI))
    windows = File("b.txt", "\r\n\r\n".join(dari).encode("utf-16"))
    archive = align(text("a.txt", english), windows, segmented=True)
    assert plain(archive.pairs) == list(zip(english, dari, strict=True))


def test_a_missing_chapter_is_named_and_no_sentence_is_lost():
    dari = DARI[:100] + DARI[160:]
    archive = align(text("a.txt", ENGLISH), text("b.txt", dari))
    assert archive.notices == [f'b.txt has nothing for 60 sentences of a.txt, from "{ENGLISH[100]}".']
    assert " ".join(row.source for row in archive.rows if row.source) == " ".join(ENGLISH)
    assert " ".join(row.target for row in archive.rows if row.target) == " ".join(dari)


def test_swapped_documents_are_put_right():
    archive = align(text("b.txt", DARI[:40]), text("a.txt", ENGLISH[:40]))
    assert plain(archive.pairs) == PAIRS[:40]
    assert archive.notices == ["Took a.txt as the original, since it is the one in English."]


def test_the_wrong_translation_gives_no_pairs_to_train_on():
    archive = align(text("a.txt", ENGLISH[:150]), text("b.txt", DARI[150:]))
    assert archive.pairs == []
    assert archive.notices == ["b.txt does not seem to translate a.txt."]


def test_a_sentence_left_in_english_is_not_a_pair():
    archive = align(text("a.txt", ENGLISH[:40]), text("b.txt", [*DARI[:20], ENGLISH[20], *DARI[21:40]]))
    assert plain(archive.pairs) == PAIRS[:20] + PAIRS[21:40]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (text("b.txt", [" "]), "b.txt has no text"),
        (text("b.txt", ENGLISH[:9]), "are the same document"),
        (text("b.txt", ENGLISH[9:20]), "b.txt is not in Dari"),
        (File("b.pdf", b"%PDF-1.7"), "b.pdf is a PDF"),
    ],
)
def test_unusable_documents_are_named(second, message):
    with pytest.raises(InputError, match=message):
        align(text("a.txt", ENGLISH[:9]), second)


def test_tmx_has_the_sure_pairs_and_a_sheet_marks_the_rest(tmp_path):
    archive = align(text("a.txt", ENGLISH), text("b.txt", DARI[:50] + DARI[51:]))
    archive.write(tmp_path / "out.tmx")
    units = tmxfile.parsefile(str(tmp_path / "out.tmx")).units
    assert plain(units) == plain(archive.pairs)
    assert units[0].getnotes().startswith("a.txt, confidence")

    archive.write(tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [row[0].fill.fill_type is not None for row in rows] == [row.doubtful for row in archive.rows]
    assert (rows[50][0].value, rows[50][3].value) == (ENGLISH[50], "no translation")
    reread = PairReader([tmp_path / "out.xlsx"], archive.source, archive.target)
    assert plain(reread) == PAIRS[:50] + PAIRS[51:]


def test_folders_are_paired_by_name_and_then_by_content(tmp_path):
    originals = [
        text("Part 1 EN.txt", ENGLISH[:50]),
        word("old/part2.docx", ENGLISH[50:110]),
        text("doses.txt", ["Give 250 mg in 1998.", *ENGLISH[110:160]]),
        text("alone.txt", ENGLISH[200:210]),
        File("scan.pdf", b"%PDF-1.4"),
        File("~$part2.docx", b"locked"),
    ]
    translations = [
        text("part_۰۱_fa-AF.txt", DARI[:50]),
        text("old/Part2 (Dari).txt", DARI[50:110]),
        text("مقدار دوا.txt", ["در ۱۹۹۸ ۲۵۰ ملی‌گرام بدهید.", *DARI[110:160]]),
    ]
    folders = folder(tmp_path, originals), folder(tmp_path / "dari", translations)
    archive = align_paths(*folders, "en", "prs")
    assert set(PAIRS[:160]) <= set(plain(archive.pairs))
    assert [notice.split(".")[0] for notice in archive.notices] == [
        "Left out: scan",
        "Paired doses",
        "Left out alone",
    ]
    assert align_paths(*reversed(folders), "en", "prs").rows == archive.rows


def test_paths_that_make_no_pair(tmp_path):
    folder(tmp_path, [text("en/a.txt", ENGLISH[:9]), File("prs/a.pdf", b"%PDF-")])
    for first, second, message in [
        ("en", "prs", "(?s)no pair of documents.*a.pdf is a PDF"),
        ("en", "en", "given twice"),
        ("en", "en/a.txt", "two documents or two folders"),
        ("en", "nowhere", "nowhere: no such file"),
    ]:
        with pytest.raises(InputError, match=message):
            align_paths(tmp_path / first, tmp_path / second, "en", "prs")


def test_a_project_lends_its_pairs_and_glossary_in_either_direction(project):
    project.glossary.add([Entry("splint", ("آتل",)), Entry("gauze", ("گاز",))])
    english = text("a.txt", ["The judge has a fever.", "He has a splint.", "He has gauze."])
    dari = text("b.txt", ["قاضی تب دارد.", "او یک آتل دارد."])
    expected = [("The judge has a fever.", "قاضی تب دارد."), ("He has a splint.", "او یک آتل دارد.")]
    unaided = max(row.confidence for row in align(english, dari).rows[1:])
    helped = align(english, dari, project=project).rows
    assert plain(helped[:2]) == expected
    assert helped[1].confidence > unaided + 0.1
    turned = align_documents([(dari, english)], "prs", "en", project=project).rows
    assert turned[1].confidence == pytest.approx(helped[1].confidence, abs=0.05)
    with pytest.raises(InputError, match="not for English and Pashto"):
        align_documents([(english, dari)], "en", "ps", project=project)


def test_dari_is_not_aligned_as_pashto():
    with pytest.raises(InputError, match="none of Pashto's own letters"):
        align_documents([(text("a.txt", ENGLISH), text("b.txt", DARI))], "en", "ps")
