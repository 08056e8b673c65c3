import subprocess
import sys

import pytest

from dragoman import sample

ORIGINAL, TRANSLATION = (sample.FOLDER / f"document.{code}" for code in ("en", "prs"))


def align(*arguments):
    command = [sys.executable, "-m", "dragoman", "align", "--from", "en", "--to", "prs", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_two_documents_become_a_sheet(tmp_path):
    done = align(ORIGINAL, TRANSLATION, "-o", tmp_path / "pairs.tsv")
    assert (done.returncode, done.stdout) == (0, "")
    assert "24 sure" in done.stderr
    rows = (tmp_path / "pairs.tsv").read_text("utf-8").splitlines()[1:]
    assert [tuple(row.split("\t")[:2]) for row in rows] == sample.pairs("document")


@pytest.mark.parametrize(("name", "message"), [("pairs.pdf", ".tmx"), ("a.tsv", "is one of the documents")])
def test_a_bad_output_is_refused_and_nothing_is_lost(tmp_path, name, message):
    (tmp_path / "a.tsv").write_text("Wait.")
    done = align(tmp_path / "a.tsv", TRANSLATION, "-o", tmp_path / name)
    assert done.returncode == 1
    assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Wait."]
