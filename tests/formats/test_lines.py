import pytest

from dragoman.errors import InputError
from dragoman.formats.lines import decode, read_lines, write_lines
from dragoman.formats.output import replacing
from dragoman.formats.pairs import PairReader
from dragoman.text.languages import language


def test_only_line_feeds_end_lines(save, read):
    pairs, _ = read(save("a.en", "a\u2028b\nc\rd\n"), save("a.prs", "x\r\ny\r\n"))
    assert pairs == [("a b", "x"), ("c d", "y")]
    assert read_lines(save("mac", "a\rb\r")) == ["a", "b"]


def test_an_empty_side_drops_its_pair_and_is_reported(save, read):
    pairs, report = read(save("a.en", "a\n\nc\n"), save("a.prs", "x\ny\nz\n\n"))
    assert pairs == [("a", "x"), ("c", "z")]
    assert str(report).endswith("3 read, 2 used, 1 skipped (1 with no source: line 2).")


def test_unequal_files_are_refused_with_both_counts(save, read):
    with pytest.raises(InputError, match=r"a.en has 3 and .*a.prs has 4"):
        read(save("a.en", "a\n\nc\n"), save("a.prs", "w\nx\ny\nz\n"))


def test_files_in_the_wrong_order_are_told_by_script(save, read):
    pairs, report = read(save("a.prs", "تب\n"), save("a.en", "fever\n"))
    assert pairs == [("fever", "تب")]
    assert "second file as the source" in str(report)


def test_one_file_alone_is_refused(save, read):
    with pytest.raises(InputError, match="two files, source first"):
        read(save("a.en", "fever, cough\npain, rash\n"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("personality\tشخصیت", "utf-8"),
        ("سړی", "utf-8-sig"),
        ("سړی", "utf-16"),
        ("Perché la città è così bella?", "cp1252"),
        ("محکمه امروز بسته است و فردا باز خواهد شد", "cp1256"),
    ],
)
def test_encodings(save, text, encoding):
    assert read_lines(save("a.txt", text, encoding)) == [text]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: no such file"):
        read_lines(tmp_path / "gone")


def test_lines_out_equal_lines_in(tmp_path):
    write_lines(tmp_path / "a", ["dose\vdaily\n", "", "X\x1eray"])
    assert read_lines(tmp_path / "a") == ["dose daily ", "", "X-ray"]


def test_a_failed_write_leaves_the_old_file(save):
    path = save("a.txt", "old")
    with pytest.raises(ZeroDivisionError), replacing(path) as file:
        file.write(b"new")
        raise ZeroDivisionError
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("line", "target", "cause"),
    [
        ("Il tribunale oggi è chiuso.", "prs", "another script"),
        ("محکمه نن ورځ تړلې ده او سبا خلاصېږي.", "prs", "has Pashto's own letters"),
        ("محکمه امروز بسته است و فردا باز می شود.", "ps", "none of Pashto's own letters"),
    ],
)
def test_text_that_is_plainly_in_another_language_is_refused(save, read, line, target, cause):
    with pytest.raises(InputError, match=cause):
        read(
            save("a.en", "The court is closed today.\n" * 50), save("a.txt", f"{line}\n" * 50), target=target
        )


@pytest.mark.parametrize(
    ("code", "word", "encoding"),
    [
        ("prs", "آب", "cp1256"),
        ("prs", "بها", "cp1256"),
        ("it", "più è così", "cp1252"),
        ("ru", "суд", "cp1251"),
        ("tr", "ağaç şişe", "cp1254"),
        ("ja", "裁判所", "cp932"),
        ("zh", "法院", "gbk"),
    ],
)
def test_the_languages_name_a_short_files_code_page(save, code, word, encoding):
    table = [save("a.csv", f"word;{word}\n", encoding)]
    lines = [save("a.txt", "word\n"), save("b.txt", f"{word}\n", encoding)]
    for paths in (table, lines):
        assert [pair[:2] for pair in PairReader(paths, language("en"), language(code))] == [("word", word)]


def test_swapped_files_keep_their_code_pages(save):
    english, dari = "Señor Ruiz is in court today", "محکمه امروز بسته است و فردا باز خواهد شد"
    paths = [save("a.txt", dari, "cp1256"), save("b.txt", english, "cp1252")]
    assert [pair[:2] for pair in PairReader(paths, language("en"), language("prs"))] == [(english, dari)]


@pytest.mark.parametrize("languages", [[], [language("prs")], [language("en")]])
def test_damaged_utf8_is_not_read_as_a_code_page(languages):
    with pytest.raises(InputError, match="line 2 is damaged, cut short"):
        decode("محکمه بسته است\nفردا".encode()[:-1], "a.txt", languages=languages)


def test_utf16_with_no_mark_is_refused():
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode("The court is closed.".encode("utf-16-le"), "a.txt")
