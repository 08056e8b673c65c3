from pathlib import Path

from dragoman import sample


def test_a_document_s_terms_are_printed_or_written(dragoman, sample_folder):
    assert "health worker" in dragoman("terms", sample_folder, sample.FOLDER / "document.en").out
    dragoman("terms", sample_folder, sample.FOLDER / "document.en", "-o", "terms.tsv", "--limit", 3)
    assert Path("terms.tsv").read_text("utf-8").count("\n") == 4


def test_unusable_documents_are_named(dragoman, sample_folder):
    assert "neither a file nor a document" in dragoman("terms", sample_folder, "no.docx", fails=True).err
    dari = sample.FOLDER / "document.prs"
    assert "is not in English" in dragoman("terms", sample_folder, dari, fails=True).err


def test_a_reviewed_sheet_is_never_replaced(dragoman, sample_folder):
    Path("terms.csv").write_text("reviewed")
    dragoman("terms", sample_folder, "-o", "terms.csv", fails=True)
    assert Path("terms.csv").read_text() == "reviewed"
