import re

import pytest
from project.observing import DOCUMENT, PROBES, teach
from rapidfuzz.distance import Levenshtein

from dragoman import Project


def test_a_match_has_a_score_and_the_differing_words(project):
    edit = project.learn("Give the ORS solution to the child.", "محلول را به طفل بدهید.").edit
    text = "Give the clean solution to the child today."
    best = project.matches(text)[0]
    assert (best.edit, best.target, best.score) == (edit.id, edit.target, 0.75)
    assert [(text[slice(*ours)], best.source[slice(*theirs)]) for ours, theirs in best.differences] == [
        ("clean", "ORS"),
        ("today", ""),
    ]


def test_scores_agree_with_a_scan(project):
    teach(project, DOCUMENT)
    pairs = {pair[:2] for pair in project.pairs()}
    for text in PROBES:
        scores = [
            Levenshtein.normalized_similarity(*(re.findall(r"\w+", it.lower()) for it in (text, source)))
            for source, _ in pairs
        ]
        expected = [score for score in sorted(scores, reverse=True)[:5] if score >= 0.3]
        assert [match.score for match in project.matches(text, 5, 0.3)] == pytest.approx(expected)


def test_the_index_follows_the_log(project):
    source = DOCUMENT[0][0]
    assert all(match.score < 1 for match in project.matches(source))
    project.learn(source, "وبا یک مرض است.")
    project.learn(*DOCUMENT[0], author="me")
    assert [match.target for match in project.matches(source, threshold=1)] == [DOCUMENT[0][1]]
    assert project.matches(source.upper())[0].score == 0.99
    project.forget(author="me")
    assert [match.target for match in project.matches(source, threshold=1)] == ["وبا یک مرض است."]
    assert project.matches("...") == []


def test_three_spellings_of_a_plural_match(tmp_path):
    with Project.create(tmp_path / "p", "prs", "en") as project:
        project.learn("کتاب\u200cها اینجا است", "The books are here")
        for spelling in ("کتاب ها", "کتابها"):
            (match,) = project.matches(f"{spelling} اینجا است")
            assert (match.differences, match.score >= 0.99) == ([], True)
