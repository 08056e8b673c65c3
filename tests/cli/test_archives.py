from pathlib import Path

import pytest

from dragoman import sample
from dragoman.formats.pairs import PairReader
from dragoman.text.languages import language

ORIGINAL, TRANSLATION = (sample.FOLDER / f"document.{code}" for code in ("en", "prs"))
ALIGN = ["align", "--from", "en", "--to", "prs"]


@pytest.mark.parametrize("name", ["pairs.tmx", "pairs.tsv", "pairs.docx"])
def test_two_documents_become_pairs_to_train_on(dragoman, sample_folder, name):
    done = dragoman(*ALIGN, ORIGINAL, TRANSLATION, "-o", name, "--project", sample_folder)
    assert done.out == ""
    assert "24 sure" in done.err
    pairs = PairReader([Path(name)], language("en"), language("prs"))
    assert [pair[:2] for pair in pairs] == sample.pairs("document")


@pytest.mark.parametrize(("name", "message"), [("pairs.pdf", ".tmx"), ("a.tsv", "is one of the documents")])
def test_a_bad_output_is_refused_and_nothing_is_lost(dragoman, name, message):
    Path("a.tsv").write_text("Wait.")
    assert message in dragoman(*ALIGN, "a.tsv", TRANSLATION, "-o", name, fails=True).err
    assert [path.read_text() for path in Path().iterdir()] == ["Wait."]
