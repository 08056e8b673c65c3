import pytest

from dragoman import Project
from dragoman.formats.records import Entry
from dragoman.text.figures import figures


@pytest.fixture
def taught(tmp_path):
    def teach(source, target, *pairs):
        project = Project.create(tmp_path / "p", source, target)
        for pair in pairs:
            project.learn(*pair)
        return project

    return teach


def test_figures_are_found():
    text = "At 10:30 give .5 mg/kg (3-5 days, pH <7.2, -5) for COVID-19 in 2020. H1N1 and 5 girls, p.12"
    assert [figure.text for figure in figures(text)] == ["10:30", ".5 mg/kg", "3-5", "<7.2", "-5"]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Give .5 mg", ["۰.۵ mg"]),
        ("Treat if pH <7.2 and age >5 & stable", ["<۷.۲", ">۵"]),
        ("Give 10 mg/kg for 3-5 days.", ["۱۰ mg/kg", "۳-۵"]),
        ("Call +93 70 123 4567 on 12/03/2020 at 10:30.", ["+۹۳ ۷۰ ۱۲۳ ۴۵۶۷", "۱۲/۰۳/۲۰۲۰", "۱۰:۳۰"]),
    ],
)
def test_figures_stay_whole_in_the_digits_of_the_project(project, source, wanted):
    for draft in (project.translate(source), *project.alternatives(source, 1)):
        assert [figure for figure in wanted if figure not in draft.text] == []
        assert "glossary" not in {phrase.origin for phrase in draft.phrases}


def test_a_way_of_writing_ranges_and_units_is_still_learned(project):
    project.learn("Take 3-5 mg every day.", "هر روز ۳ تا ۵ ملی\u200cگرام بخورید.")
    assert "۶ تا ۸ ملی\u200cگرام" in project.translate("Take 6-8 mg every day.").text


def test_a_glossary_outranks_the_copy(project):
    project.glossary.add([Entry("mg", ("میلیگرم",))])
    assert "میلیگرم" in project.translate("Give 5 mg.").text


def test_one_mark_never_serves_as_both(taught):
    project = taught("en", "es", ("Give 2.5 mg.", "Administre 2,5 mg."))
    for typed, written in {"1,250": "1250", "0.125": "0,125", "1,250.5": "1250,5"}.items():
        assert project.translate(f"Give {typed} mg.").text == f"Administre {written} mg."


def test_a_decimal_comma_becomes_a_point_once_an_edit_has_shown_it(taught):
    project = taught("es", "en", ("Administre 2,5 mg.", "Give 2.5 mg."))
    for typed, written in {"7,5": "7.5", "1.250": "1250", "1,250": "1.250"}.items():
        assert project.translate(f"Administre {typed} mg.").text == f"Give {written} mg."


def test_english_drafts_have_no_persian_digits_or_marks(taught):
    draft = taught("prs", "en", ("کودک مریض است.", "The child is sick.")).translate("کودک ۲٫۵ است، مریض؟")
    assert "2.5" in draft.text
    assert draft.text.isascii()


def test_a_capital_follows_an_opening_question_mark(taught):
    project = taught("en", "es", ("Is the school closed?", "¿Está cerrada la escuela?"))
    assert project.translate("Is the school closed? Is the school closed today?").text.count("¿Está") == 2


def test_a_range_may_be_typed_backwards_if_the_team_does_so(project):
    project.learn("Wait for 3-5 days.", "برای ۵-۳ روز صبر کنید.")
    assert "۸-۶" in project.translate("Wait for 6-8 days.").text


def test_a_completion_keeps_the_figures_that_are_still_to_type(project):
    for prefix in ("", "به طفل "):
        assert "۰.۵ mg" in project.complete("Give the child .5 mg", prefix).text
    assert project.complete("Give the child .5 mg", "به طفل ۰.۵ ").text.count("۵") == 1


def test_no_alternatives_may_be_asked_for(project):
    assert project.alternatives("Give 5 mg", 0) == []
