import pytest

from dragoman import sample
from dragoman.project import concordance


def marked(use):
    return (
        [use.source[slice(*span)] for span in use.source_spans],
        [use.target[slice(*span)] for span in use.target_spans],
    )


@pytest.mark.parametrize("word", ["water", "the child", "eat", "DOCTOR"])
def test_it_finds_what_a_scan_finds_newest_first(project, word, monkeypatch):
    monkeypatch.setattr(concordance, "_PAGE", 7)
    wanted = [
        pair for pair in reversed(sample.pairs("baseline")) if f" {word.lower()}" in f" {pair[0].lower()}"
    ]
    found = concordance.search(project, word, limit=1000)
    assert [(use.source, use.target) for use in found] == list(dict.fromkeys(wanted))
    assert concordance.search(project, word, limit=1) == found[:1]


@pytest.mark.parametrize("query", ["کتاب\u200cها", "کتاب ها", "كتابها", "کِتابها", "25"])
def test_spellings_of_one_word_match(project, query):
    project.learn("Bring the 25 books.", "۲۵ کتاب\u200cها را بیاورید.", author="A")
    use = concordance.search(project, query, "target")[0]
    assert (use.author, marked(use)[1]) == ("A", ["۲۵" if query == "25" else "کتاب\u200cها"])


def test_the_translation_is_marked_in_either_direction(project):
    for query in ("hospital", "شفاخانه"):
        assert marked(concordance.search(project, query)[0]) == (["hospital"], ["شفاخانه"])


@pytest.mark.parametrize("query", ["", " ", "\u200c", ".*", "[a-z]", "\\", "^"])
def test_a_query_is_only_text(project, query):
    assert concordance.search(project, query) == []


def test_what_is_forgotten_is_not_found(project):
    project.learn("Put the chlorine in the water.", "کلورین را در آب بیندازید.", author="A")
    assert len(concordance.search(project, "chlorine")) == 1
    project.forget(author="A")
    assert concordance.search(project, "chlorine") == []


def test_a_phrase_names_its_translator_even_after_a_review(project):
    edit = project.learn("Put the chlorine in the water.", "کلورین را در آب بیندازید.", author="A").edit
    project.review(edit.id, "Head")
    phrases = project.translate("The hospital has chlorine.").phrases
    phrase = next(phrase for phrase in phrases if "chlorine" in phrase.source)
    use = concordance.lesson(project, phrase.source, phrase.text, phrase.edit)
    assert (use.source, use.author, use.reviewer) == (edit.source, "A", "Head")
    assert marked(use) == ([phrase.source], [phrase.text])


def test_a_phrase_of_the_baseline_names_its_file(project):
    use = concordance.lesson(project, "hospital", "شفاخانه")
    assert (use.file, use.author, marked(use)) == ("baseline.en", None, (["hospital"], ["شفاخانه"]))
    assert concordance.lesson(project, "hospital", "شفا") is None
