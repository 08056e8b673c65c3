from datetime import UTC, datetime

import pytest
from small_files import DARI, EN, tmx, unit
from translate.storage.tmx import tmxfile

from dragoman.errors import InputError
from dragoman.formats import xmlfiles
from dragoman.formats.glossaries import read_glossary
from dragoman.formats.pairs import Pair, PairReader, write_pairs

FEVER = unit(("en", "fever"), ("prs", "تب"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encodings_and_control_characters(save, read, encoding):
    text = "\ufeff" + tmx(FEVER, unit(("en", "X&#x1E;ray&#11;room&#x41;"), ("prs", "اکسری")))
    assert read(save("a.tmx", text, encoding))[0] == [("fever", "تب"), ("X-ray roomA", "اکسری")]


def test_a_control_character_across_two_blocks(save, read, monkeypatch):
    path = save("a.tmx", tmx(unit(("en", "X&#x1E;ray"), ("prs", "اکسری"))))
    for size in range(30, 130):
        monkeypatch.setattr(xmlfiles, "_BLOCK", size)
        assert read(path)[0] == [("X-ray", "اکسری")]


@pytest.mark.parametrize("tags", [("EN-US", "PS-af"), ("en", "ps_AF"), ("eng", "pbt")])
@pytest.mark.parametrize("attribute", ["xml:lang", "lang"])
def test_sides_go_by_language_however_spelled(save, read, tags, attribute):
    text = tmx(unit((tags[1], "تبه"), (tags[0], "fever"), attribute=attribute), unit(("en", "cough")))
    pairs, report = read(save("a.tmx", text), target="ps")
    assert pairs == [("fever", "تبه")]
    assert (report.read, report.used, report.skipped) == (2, 1, {"with no Pashto": 1})


def test_dari_has_several_codes_but_is_not_persian(save, read):
    def memory(*tags):
        return save("a.tmx", tmx(unit(("en", "court"), *((tag, tag) for tag in tags))))

    assert read(memory("prs-AF"), target="fa_AF")[0] == [("court", "prs-AF")]
    assert read(memory("fa", "fa-IR", "fa-AF"))[0] == [("court", "fa-AF")]
    assert "Took 'fa' to mean Dari." in read(memory("fa"))[1].notes
    with pytest.raises(InputError, match=r"no English-Dari text. Its languages are: en, fa-IR. Persian"):
        read(memory("fa-IR"))


@pytest.mark.parametrize(
    "segment",
    [
        'Do <bpt i="1">&lt;b></bpt>not<ept i="1">&lt;/b></ept> shake',
        'Do <g id="1">not</g> shake',
        "Do <hi>not</hi><ph>&lt;br/></ph>shake<ph>&lt;img alt='<sub>a jar</sub>'></ph>",
    ],
)
def test_codes_never_become_words(save, read, segment):
    assert read(save("a.tmx", tmx(unit(("en", segment), ("prs", "نه")))))[0] == [("Do not shake", "نه")]


def test_only_omegat_keeps_tags_as_text(save, read):
    tagged = unit(("en", "&lt;b0>No&lt;/b0>"), ("prs", "نه"))
    assert read(save("a.tmx", tmx(tagged, tool="OmegaT")))[0] == [("No", "نه")]
    assert read(save("a.tmx", tmx(tagged)))[0] == [("<b0>No</b0>", "نه")]


def test_a_memory_is_known_whatever_its_name(save, read):
    assert read(save("export.xml", tmx(FEVER)))[0] == [("fever", "تب")]


def test_a_fault_has_its_file_line_and_reason(save, read):
    with pytest.raises(InputError, match=r"a.tmx, line 3: not valid XML: a bare & must be written as &amp;"):
        read(save("a.tmx", tmx(FEVER, unit(("en", "R&D"), ("prs", "تحقیق")), FEVER)))


def test_what_is_written_is_read_by_us_and_by_another_library(tmp_path):
    time = datetime(2024, 5, 1, 12, 30, tzinfo=UTC)
    write_pairs(
        tmp_path / "a.tmx", [Pair("dose\vdaily <5 & up", "دوز", author='"A" & B', time=time)], EN, DARI
    )
    assert list(PairReader([tmp_path / "a.tmx"], EN, DARI)) == [
        Pair("dose daily <5 & up", "دوز", "a.tmx", 1, '"A" & B', time)
    ]
    [other] = tmxfile.parsefile(str(tmp_path / "a.tmx")).units
    assert (other.source, other.target) == ("dose daily <5 & up", "دوز")


def test_units_are_dropped_once_read(save):
    path = save("a.tmx", tmx(*[FEVER] * 5000))
    assert max(len(unit.getparent()) for unit in xmlfiles.stream(path, "tmx", "tu")) < 1000


def test_a_whole_omegat_project(tmp_path, save, read):
    write_pairs(tmp_path / "job" / "omegat.project", [Pair("cough", "سرفه")], EN, DARI)
    save("job/omegat/project_save.tmx", tmx(FEVER, tool="OmegaT"))
    save("job/tm/mt/drafts.tmx", tmx(unit(("en", "rash"), ("prs", "غلط"))))
    save("job/tm/other.tmx", tmx(unit(("en", "rash"), ("fr", "éruption"))))
    save("job/glossary/glossary.txt", "# Glossary\ncourt\tمحکمه\n")
    save("job/glossary/unused.txt", "# Glossary\n")
    pairs, report = read(tmp_path / "job")
    assert pairs == [("cough", "سرفه"), ("fever", "تب")]
    assert "tm/mt" in str(report) and "other.tmx is in other languages" in str(report)
    assert [entry[:2] for entry in read_glossary(tmp_path / "job", EN, DARI)[0]] == [("court", ("محکمه",))]
    with pytest.raises(InputError, match="Its languages are: en, fa-AF"):
        read(tmp_path / "job", target="ps")


def test_persian_is_taken_on_request_and_labelled(save):
    reader = PairReader([save("a.tmx", tmx(unit(("en", "fever"), ("fa-IR", "تب"))))], EN, DARI, persian=True)
    assert [pair[:2] for pair in reader] == [("fever", "تب")]
    assert reader.reports[0].notes == ["Took 'fa-IR' to mean Dari."]
    [entry], _ = read_glossary(save("a.csv", "en,fa_IR\nfever,تب\n"), EN, DARI, persian=True)
    assert entry.note == "Persian."
