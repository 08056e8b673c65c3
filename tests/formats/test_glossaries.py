import pytest
from small_files import DARI, EN
from translate.storage.tbx import tbxfile

from dragoman.errors import InputError
from dragoman.formats.glossaries import Entry, read_glossary, write_glossary

ENTRIES = [
    Entry("fever", ("تب", "حرارت"), "mandatory", "a <sign>"),
    Entry("fever", ("داغی",), "forbidden"),
    Entry("WHO", ("WHO",), "keep"),
    Entry("court", ("محکمه",), "preferred"),
    Entry("ENT", ("گوش، گلو و بینی",)),
]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv", "docx", "tbx", "txt"])
def test_kinds_and_forms_survive_every_format(tmp_path, suffix):
    write_glossary(tmp_path / f"a.{suffix}", ENTRIES, EN, DARI)
    assert read_glossary(tmp_path / f"a.{suffix}", EN, DARI)[0] == ENTRIES


def test_our_tbx_opens_in_another_library(tmp_path):
    write_glossary(tmp_path / "a.tbx", ENTRIES[3:4], EN, DARI)
    [unit] = tbxfile.parsefile(str(tmp_path / "a.tbx")).units
    assert (unit.source, unit.target) == ("court", "محکمه")


@pytest.mark.parametrize(
    ("term", "cell", "forms"),
    [
        *[("fever", f"تب{between}حرارت", ("تب", "حرارت")) for between in ("|", "؛ ", "، ", "/", "\n")],
        ("mg/kg", "ملی گرام/کیلو", ("ملی گرام/کیلو",)),
        ("shock, septic", "شوک، سپتیک", ("شوک، سپتیک",)),
        ("half a dose", "۱/۲ دوز", ("۱/۲ دوز",)),
    ],
)
def test_several_forms_in_a_cell(save, term, cell, forms):
    [entry], _ = read_glossary(save("a.csv", f'English,Dari\n"{term}","{cell}"\n'), EN, DARI)
    assert entry[:2] == (term, forms)


def test_columns_of_ticks_and_of_words_to_avoid(save):
    text = (
        "Term,Translation,Avoid,Do not translate,Status\n"
        "court,محکمه,دادگاه,,\nWHO,,,x,\nrash,غلط,TRUE,,\ndose,دوز,,,Rejected\ncough,,,,\n"
    )
    entries, report = read_glossary(save("a.csv", text), EN, DARI)
    assert entries == [
        Entry("court", ("محکمه",)),
        Entry("court", ("دادگاه",), "forbidden"),
        Entry("WHO", ("WHO",), "keep"),
        Entry("rash", ("غلط",), "forbidden"),
    ]
    assert report.skipped == {"rejected": 1, "with no translation": 1}


def test_a_misspelt_kind_is_not_taken_for_mandatory(save):
    with pytest.raises(InputError, match="row 2: 'forbiden' is not a kind"):
        read_glossary(save("a.csv", "English,Dari,Kind\ncourt,دادگاه,forbiden\n"), EN, DARI)


def test_tbx_3_with_statuses_and_the_target_first(save):
    def term(text, status):
        return (
            f'<termSec><term>{text}</term><termNote type="administrativeStatus">{status}</termNote></termSec>'
        )

    terms = term("دادگاه", "deprecatedTerm") + term("قضا", "admittedTerm") + term("محکمه", "preferredTerm")
    text = (
        f'<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry><langSec xml:lang="prs">{terms}'
        f'</langSec><langSec xml:lang="en">{term("court", "")}</langSec></conceptEntry></body></text></tbx>'
    )
    assert read_glossary(save("a.tbx", text), EN, DARI)[0] == [
        Entry("court", ("محکمه", "قضا")),
        Entry("court", ("دادگاه",), "forbidden"),
    ]


def test_a_comma_in_brackets_separates_no_forms(save):
    entries, _ = read_glossary(save("a.csv", "English;Dari\nhe;او (مرد، پسر)، وی\n"), EN, DARI)
    assert entries[0].targets == ("او (مرد، پسر)", "وی")
