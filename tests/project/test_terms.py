import re

import pytest

from dragoman import sample
from dragoman.formats.glossaries import Entry, read_glossary
from dragoman.project.term_ranking import rank_terms
from dragoman.project.term_translations import Bitext
from dragoman.project.terms import find_terms, write_terms
from dragoman.text.languages import language

EN, PRS = language("en"), language("prs")
BASELINE, DOCUMENT = sample.pairs("baseline"), sample.pairs("document")
GENERAL = [source for source, _ in BASELINE]
TERMS = {
    "cholera": "کولرا",
    "dehydration": "کم‌آبی",
    "ORS solution": "محلول او آر اس",
    "health worker": "کارکن صحی",
    "emergency ward": "بخش عاجل",
    "stool sample": "نمونه مواد غایطه",
    "chlorine": "کلورین",
}


def ranked(*sentences, general=GENERAL):
    return [term.text for term in rank_terms(sentences, general, EN)]


def test_terms_rank_above_words_that_the_baseline_knows():
    assert set(ranked(*(source for source, _ in DOCUMENT))[:7]) == set(TERMS)


def test_parts_of_a_term_are_not_terms():
    found = ranked(
        "Shortness of breath is a sign of SARS-CoV-2.",
        "She had shortness of breath and acute renal failure.",
        "Is acute renal failure, or shortness of breath, from SARS-CoV-2?",
    )
    assert set(found) == {"shortness of breath", "acute renal failure", "SARS-CoV-2"}


def test_plurals_count_with_the_singular_but_acronyms_stay_apart():
    assert ranked("The splint.", "Two splints.", "For AIDS.", "With an aid.") == ["splint"]


def test_numbers_verbs_and_adverbs_are_not_terms():
    assert ranked("You must inject it, slowly, at 20.", "We inject, slowly, at 20.", general=[]) == []


def test_another_source_language():
    found = rank_terms([target for _, target in DOCUMENT], [target for _, target in BASELINE], PRS)
    assert {"کولرا", "کلورین", "بخش عاجل"} <= {term.text for term in found[:10]}


def translations(term, pairs, links):
    """With a word aligner that links the term to the target word for which `links` is true."""

    def align(source, target):
        start = source.index(term) if term in source else 0
        words = [word for word in re.finditer(r"\w+", target) if links(word[0])]
        return [((start, start + len(term)), word.span()) for word in words]

    pairs = [*pairs, *BASELINE]
    places = {at: found.span() for at, (source, _) in enumerate(pairs) if (found := re.search(term, source))}
    return Bitext(pairs, PRS, align).translations(term, places, [])


def test_a_phrase_that_comes_with_the_term_outweighs_wrong_links():
    assert translations("ORS solution", DOCUMENT, {"را", "به"}.__contains__) == [("محلول او آر اس", 4)]


def test_a_rival_needs_two_sentences_and_an_inflection_is_no_rival():
    forms = ["اسپلینت"] * 6 + ["اسپلینتها"] * 2 + ["آتل"] * 3 + ["تخته"]
    pairs = [(f"{en} splint", f"{prs} {form}") for (en, prs), form in zip(BASELINE[::9], forms, strict=False)]
    assert translations("splint", pairs, forms.__contains__) == [("اسپلینت", 8), ("آتل", 3)]


def teach(project, pairs):
    for source, target in pairs:
        project.learn(source, target)


def test_translations_counts_examples_and_inconsistency(project):
    teach(project, DOCUMENT)
    teach(
        project, [("The man has cholera.", "مرد وبا دارد."), ("Cholera causes fever.", "وبا باعث تب می‌شود.")]
    )
    found = {term.source: term for term in find_terms(project, limit=7)}
    assert {name: term.translations[0].text for name, term in found.items()} == TERMS
    assert [name for name, term in found.items() if term.inconsistent] == ["cholera"]
    cholera = found["cholera"]
    assert (cholera.count, cholera.translations) == (7, [("کولرا", 5), ("وبا", 2)])
    assert (cholera.example, cholera.example_translation) in DOCUMENT


def test_a_document_before_translation(project):
    project.documents.add("leaflet.txt", (sample.FOLDER / "document.en").read_bytes())
    found = {term.source: term for term in find_terms(project, "leaflet.txt")}
    assert all(
        found[term].translations == [] and term.lower() in found[term].example.lower() for term in TERMS
    )
    assert found["laboratory"].translations[0].text == "لابراتوار"  # from the baseline


def test_rejected_terms_stay_away(project):
    teach(project, DOCUMENT)
    project.rejected_terms.add("Chlorine")
    assert {term.source for term in find_terms(project, limit=6)} == TERMS.keys() - {"chlorine"}


def test_a_project_with_only_a_baseline(project):
    found = {term.source: term.translations[0].text for term in find_terms(project, limit=20)}
    assert found["court"] == "محکمه"


@pytest.mark.parametrize("suffix", [".xlsx", ".docx", ".csv", ".tsv"])
def test_the_sheet_is_a_glossary_and_its_terms_are_not_offered_again(project, tmp_path, suffix):
    teach(project, DOCUMENT)
    found = find_terms(project, limit=5)
    write_terms(tmp_path / f"terms{suffix}", found, EN, PRS)
    entries, _ = read_glossary(tmp_path / f"terms{suffix}", EN, PRS)
    assert entries == [Entry(term.source, (term.translations[0].text,)) for term in found]
    project.glossary.add(entries)
    assert not {term.source for term in found} & {term.source for term in find_terms(project)}


def test_a_page_learned_as_one_pair_is_not_searched_for_translations(project):
    sources, targets = zip(*DOCUMENT * 3, strict=True)
    project.learn(" ".join(sources), " ".join(targets), force=True)
    found = {term.source: term for term in find_terms(project, limit=10)}
    assert (found["cholera"].translations, found["cholera"].example_translation) == ([], "")
