import doctest
import shutil
from pathlib import Path

from dragoman import Project


def test_the_librarys_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Path(__file__).parents[2] / "docs/library.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 30) == (0, True)


def test_a_project_of_format_1_opens(tmp_path):
    """Never remake this fixture: every later version must open it. Its text is model-written."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "p")
    with Project.open(folder) as project:
        status = project.status()
        assert (status.source, status.target, status.pairs, status.terms) == ("en", "prs", 40, 2)
        assert (status.edits, status.reviewed, status.held) == (6, 1, 1)
        standings = {edit.standing for edit in project.edits.find(standing=None)}
        assert standings == {"live", "held", "replaced", "outranked", "forgotten"}
        assert [(it.source, it.state) for it in project.documents.segments("notice.txt")] == [
            ("The clinic is closed today.", "confirmed"),
            ("Go to the hospital.", "typed"),
        ]
        assert project.translate("Cholera is a dangerous disease.").text == "کولرا یک مرض خطرناک است."
        assert project.translate("Where is the court?").phrases[0].origin == "memory"
        assert project.translate_tagged("<b0>Wait</b0> here.").markup == "اینجا <b0>منتظر</b0> بمانید."
        assert "روستا" in project.translate("The court is in the village.").text
        assert project.engine.unknown_words("chlorine worker") == ["worker"]  # learned, and forgotten
        assert project.learn("Stop.", "ایست.").edit.id > max(edit.id for edit in project.edits.find()[:-1])
