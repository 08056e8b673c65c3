import openpyxl
import pytest
from small_files import DARI, EN

from dragoman.errors import InputError
from dragoman.formats.pairs import Pair, write_pairs

PAIRS = [("shock, septic", "شوک سپتیک"), ("911", "۹۱۱")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Ward terms\n\nEnglish;Dari\n"shock, septic";شوک سپتیک\n;\n911;۹۱۱\n'),
        ("a.csv", "sep=;\r\nDari (fa-AF);ENGLISH (US)\r\nشوک سپتیک;shock, septic\r\n۹۱۱;911"),
        ("a.csv", 'No,Pashto,دری,en_GB\n1,ش,شوک سپتیک, "shock, septic"\nNo,Pashto,دری,en_GB\n2,ش,۹۱۱,911\n'),
        ("a.csv", "Source text\tTranslation\nshock, septic\tشوک سپتیک\n911\t۹۱۱\n"),
        ("a.csv", "Farsi|Dari|English\nف|شوک سپتیک|shock, septic\nف|۹۱۱|911\n"),
        ("a.tsv", "T-1\tشوک سپتیک\tshock, septic\nT-2\t۹۱۱\t911\n"),
        ("a.tsv", 'English\tDari\n"shock,\tseptic"\tشوک سپتیک\n911\t۹۱۱\n'),
        ("a.txt", "# a comment\nshock, septic\tشوک سپتیک\n911\t۹۱۱\n"),
    ],
)
def test_tables_as_people_keep_them(save, read, name, text):
    assert read(save(name, text))[0] == PAIRS


def test_a_workbook_with_a_title_numbers_and_other_sheets(tmp_path, read):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Terms")
    for row in [
        [],
        ["Ward terms"],
        [None, "English", "Dari"],
        [None, *PAIRS[0]],
        [None, 911, "۹۱۱"],
        [None, "x"],
    ]:
        sheet.append(row)
    book.copy_worksheet(sheet).sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    pairs, report = read(tmp_path / "a.xlsx")
    assert pairs == PAIRS
    assert "with no translation: row 6" in str(report)
    assert "Columns in 'Terms': 'English' and 'Dari'." in report.notes


def test_quotation_marks_in_unquoted_text_join_no_rows(save, read):
    pairs = [('"Go on.', '"برو.'), ('Stop."', 'بایست."')]
    assert read(save("a.tsv", "".join(f"{source}\t{target}\n" for source, target in pairs)))[0] == pairs


@pytest.mark.parametrize("header", ["English,Dari\n", ""])
def test_a_stray_comma_is_reported(save, read, header):
    pairs, report = read(save("a.csv", f"{header}fever,تب\nshock, septic,شوک\ncough,سرفه\nrash,بخار\n"))
    assert (len(pairs), report.skipped) == (3, {"with a ',' too many": 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("English;Dari\nfever;????\ncough;?? ???\n", r"has \?\?\?\? in place of letters"),
        ("fever;????\ncough;?? ???\n", r"has \?\?\?\? in place of letters"),
        ("English;Pashto\nfever;تبه\n", "Its languages are: English, Pashto"),
        ("sourceLang,targetLang,source,target\nen,fa_IR,fever,تب\n", "Its languages are: en, fa_IR"),
        ("fever;fièvre\n", "no columns of English and Dari"),
        ('English,Dari\n"fever,تب\ncough,سرفه\n', "row 2: a quotation mark is not closed"),
    ],
)
def test_refusals(save, read, text, message):
    with pytest.raises(InputError, match=message):
        read(save("a.csv", text))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "docx", "tmx", "xlf", "po"])
def test_awkward_text_survives_every_format(tmp_path, read, suffix):
    texts = ["=1+1", "'=1", "- a; b, c", '"Go," he said', "@x", "007", "a <b> &amp; \\n", "#N/A", "a_x000D_b"]
    pairs = [(text, f"{text} کتاب\u200cها") for text in texts]
    write_pairs(tmp_path / f"a.{suffix}", [Pair(*pair) for pair in pairs], EN, DARI)
    assert read(tmp_path / f"a.{suffix}")[0] == pairs


def test_no_cell_is_a_formula(tmp_path):
    for name in ("a.xlsx", "a.csv"):
        write_pairs(tmp_path / name, [Pair("=1+1", "@تب")], EN, DARI)
    source, target = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert (source.data_type, source.alignment.readingOrder, target.alignment.readingOrder) == ("s", 1, 2)
    assert (tmp_path / "a.csv").read_text("utf-8-sig").endswith("'=1+1,'@تب\n")


@pytest.mark.parametrize(
    "text",
    [
        "S/N,English Terms,Pashto Meaning,Dari Meaning\n1,fever,تبه,تب\n2,man,سړی,مرد\n",
        "English,Pashto,Meaning in Dari\nfever,تبه,تب\nman,سړی,مرد\n",
        "لغت انگلیسی,معنی دری\nfever,تب\nman,مرد\n",
        "Category,Term,معنی\nHealth,fever,تب\nPeople,man,مرد\n",
        "Term,Meaning,Translation\nfever,a hot body,تب\nman,a male,مرد\n",
        "fever,تبه,تب\nman,سړی,مرد\n",
        "General,fever,تب\nGeneral,man,مرد\n",
        "English,Dari,,English,Dari\nfever,تب,,man,مرد\n",
    ],
)
def test_the_right_columns_of_a_wider_sheet(save, read, text):
    assert read(save("a.csv", text))[0] == [("fever", "تب"), ("man", "مرد")]


def test_a_first_term_that_mentions_a_language_is_no_header(save, read):
    pairs = [("Spanish flu", "انفلوانزای اسپانیایی"), ("English teacher", "معلم انگلیسی")]
    for rows in (pairs, pairs[::-1]):
        assert read(save("a.csv", "".join(f"{a},{b}\n" for a, b in rows)))[0] == rows


@pytest.mark.parametrize("header", ["Source,Pashto", "English word,Pashto meaning"])
def test_a_pashto_column_is_not_taken_for_dari(save, read, header):
    with pytest.raises(InputError, match=r"(?i)no English-Dari text.*pashto"):
        read(save("a.csv", f"{header}\nfever,تبه\n"))


def test_letters_lost_at_the_edge_of_a_word(save, read):
    kept = [("Where?", "کجا?"), *((f"water {n}", "اوبه") for n in range(9))]
    rows = [("day", "ور?"), ("woman", "??ه"), *kept]
    pairs, report = read(save("a.csv", "".join(f"{a};{b}\n" for a, b in rows), "cp1256"), target="ps")
    assert pairs == kept and "2 with letters turned into ?" in str(report)
