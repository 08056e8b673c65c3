import pytest

from dragoman.errors import InputError
from dragoman.formats.lines import read_lines, write_lines
from dragoman.formats.output import replacing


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
