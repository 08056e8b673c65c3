import pytest

from dragoman import Project
from dragoman.formats.records import Entry
from dragoman.project import spelling


@pytest.fixture
def no_system_dictionary(monkeypatch):
    monkeypatch.setattr(spelling, "_system_files", lambda language: [])


def doubted(project, text, *more):
    return [word for word, _ in project.speller.check(text, *more)]


def test_the_teams_words_serve_where_there_is_no_dictionary(project, no_system_dictionary):
    text = "مريض در شفاخاته 25 mg ORS است."
    assert project.speller.check(text, "25 mg") == [("شفاخاته", (8, 15))]
    assert project.speller.suggest("شفاخاته")[0] == "شفاخانه"


def test_edits_terms_and_approvals_add_words_until_they_are_taken_back(project, no_system_dictionary):
    text = "کلورین کولرا زرغونه"
    assert doubted(project, text) == text.split()
    project.learn("Put the chlorine in the water.", "کلورین را در آب بیندازید.", key="one")
    project.glossary.add([Entry("cholera", ("کولرا",))], file="terms")
    project.speller.approved.add("زرغونه")
    assert doubted(project, text) == []
    assert doubted(project, text, "", "one") == ["کلورین"]
    project.retract("one")
    project.glossary.remove_file("terms")
    project.speller.approved.remove("زرغونه")
    assert doubted(project, text) == text.split()


def test_pashtos_yehs_are_different_spellings(tmp_path, no_system_dictionary):
    with Project.create(tmp_path / "p", "en", "ps") as project:
        assert doubted(project, "سړي") == []  # with so few words, every one would be doubted
        project.baseline.add("old", [("The man came.", "سړی راغی."), ("A man came.", "سړی راغی.")])
        assert doubted(project, "سړی سړي") == ["سړي"]


def test_hunspell_applies_its_affixes(project):
    (folder := project.folder / spelling.FOLDER).mkdir()
    (folder / "own.aff").write_text("SET UTF-8\nSFX A Y 1\nSFX A 0 ها .\n", "utf-8")
    (folder / "own.dic").write_text("1\nزینه/A\n", "utf-8")
    assert doubted(project, "زینه زینهها زينه زینهان") == ["زینهان"]


def test_the_systems_dictionary_is_found_by_language(tmp_path):
    if not spelling._system_files(spelling.find_language("en")):
        pytest.skip("needs an English Hunspell dictionary")
    with Project.create(tmp_path / "p", "prs", "en") as project:
        assert doubted(project, "The children can't recieve Kabul's letters.") == ["recieve"]
        assert "receive" in project.speller.suggest("recieve")


def test_approvals_merge_and_the_later_decision_wins(project, new_copy):
    project.speller.approved.add("زرغونه")
    other = new_copy()
    other.merge(project)
    other.speller.approved.remove("زرغونه")
    other.rejected_terms.add("every day")
    project.speller.approved.add("کولرا")
    project.merge(other)
    other.merge(project)
    for copy in (project, other):
        assert (copy.speller.approved.all(), copy.rejected_terms.all()) == (["کولرا"], ["every day"])
