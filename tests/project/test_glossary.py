import pytest
from project.observing import DOCUMENT, PROBES

from dragoman import Project
from dragoman.errors import InputError, NotFoundError
from dragoman.formats.records import Entry


def found(project, text):
    return [(text[slice(*hit.span)], hit.entry.source) for hit in project.glossary.find(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A cardiac arrest, then an arrest.", [("cardiac arrest", "cardiac arrest"), ("arrest", "arrest")]),
        ("Two Arrests and cardiac  arrests", [("Arrests", "arrest"), ("cardiac  arrests", "cardiac arrest")]),
        ("The arrestor was rearrested.", []),
        ("Who told the WHO who came?", [("WHO", "WHO")]),
        ("ASK WHO ABOUT THE ARREST", [("WHO", "WHO"), ("ARREST", "arrest")]),
        ("Covid-19 is not COVID-20", [("Covid-19", "COVID-19")]),
        ("X rays of both arteries", [("X rays", "X-ray"), ("arteries", "artery")]),
        ("the news is new", [("new", "new")]),
        ("a word in Word", [("Word", "Word")]),
    ],
)
def test_terms_match_whole_words_longest_first(project, text, expected):
    terms = ["arrest", "cardiac arrest", "WHO", "COVID-19", "X-ray", "artery", "new"]
    project.glossary.add([*(Entry(term, ("ترجمه",)) for term in terms), Entry("Word", ("Word",), "keep")])
    assert found(project, text) == expected


def test_a_dari_term_matches_however_its_suffix_is_joined(tmp_path):
    with Project.create(tmp_path / "p", "prs", "en") as project:
        project.glossary.add([Entry("کتاب\u200cها", ("books",)), Entry("مریض", ("patient",))])
        for spelling in ("کتاب\u200cها", "کتاب ها", "\u0643تابها"):
            assert found(project, f"این {spelling} را") == [(spelling, "کتاب\u200cها")]
        assert found(project, "مریضان") == [("مریضان", "مریض")]


def test_mandatory_terms_are_in_every_draft(project):
    terms = {"court": "دادگاه عالی", "stool sample": "نمونه مدفوع", "the village": "روستا", "water": "اوبه"}
    project.glossary.add(Entry(term, (target,)) for term, target in terms.items())
    checked = 0
    for text in [*PROBES, *(source for source, _ in DOCUMENT)]:
        for draft in [project.translate(text, fast=True), *project.alternatives(text, 3)]:
            for term in filter(text.lower().__contains__, terms):
                assert terms[term] in draft.text
                checked += 1
    assert checked > 20


def test_the_search_picks_among_allowed_forms(project):
    project.glossary.add([Entry("court", ("دیوان",)), Entry("Court", ("محکمه",))])
    (entry,) = project.glossary.entries()
    assert entry.targets == ("دیوان", "محکمه")
    assert "محکمه" in project.translate(PROBES[0]).text


def test_forbidden_and_untranslated_entries(project):
    project.learn("The court is near the school.", "دادگاه نزدیک مکتب است.")
    project.glossary.add([Entry("court", ("دادگاه",), "forbidden"), Entry("judge", ("judge",), "keep")])
    words = project.translate(PROBES[0]).text.rstrip(".").split()
    assert {"judge", "محکمه"} <= set(words)
    assert "دادگاه" not in words


def test_a_word_list_fills_gaps_and_overrules_nothing(project):
    project.glossary.add([Entry("village", ("روستا",))])
    project.glossary.add(
        [Entry("cholera", ("کولرا",)), Entry("village", ("ده",)), Entry("is", ("هستی",))], preferred=True
    )
    words = project.translate("Cholera is in the village.").text.rstrip(".").split()
    assert {"کولرا", "روستا", "است"} <= set(words)


def test_a_file_replaces_its_earlier_entries(project):
    entries = [Entry("court", ("دادگاه",)), Entry("well", ("چاه",))]
    project.glossary.add(entries, file="list.tsv")
    project.glossary.add(entries[:1], file="list.tsv", preferred=True)
    (entry,) = project.glossary.entries()
    assert (entry.source, entry.kind) == ("court", "preferred")
    project.glossary.remove(entry.id)
    assert project.glossary.terms("the court") == []
    with pytest.raises(NotFoundError):
        project.glossary.remove(entry.id)


def test_an_entry_needs_both_sides(project):
    for entry in (Entry(" ", ("چاه",)), Entry("well", (" ",))):
        with pytest.raises(InputError):
            project.glossary.add([Entry("court", ("دادگاه",)), entry])
    assert project.glossary.entries() == []
