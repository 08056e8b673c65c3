from datetime import UTC, datetime

import pytest
from project.observing import DOCUMENT, drafts, files_holding, teach

from dragoman import Project, sample
from dragoman.errors import InputError, NotFoundError
from dragoman.formats.records import Entry, Pair
from dragoman.project.retraining import Retrainer

PRIVATE = ("The patient Zarghuna has cholera.", "مریض زرغونه کولرا دارد.")
NAMES = ("Zarghuna", "زرغونه")


def test_forgetting_the_latest_edits_restores_the_drafts_and_the_weights(project):
    teach(project, DOCUMENT[:5], author="one")
    before = drafts(project)
    teach(project, [*DOCUMENT[5:], *sample.pairs("baseline")[:60]], author="two")
    assert project.store.value("SELECT count(*) FROM lessons WHERE length(weights)"), "no retune to undo"
    assert drafts(project) != before
    project.forget(author="two")
    assert drafts(project) == before


@pytest.mark.parametrize("policy", ["segment", "report"])
def test_a_retrain_removes_the_last_trace(new_copy, policy):
    forgetful, innocent = new_copy(), new_copy()
    teach(forgetful, DOCUMENT[:12], author="one")
    for project in (forgetful, innocent):
        teach(project, DOCUMENT[12:], author="two")
    forgetful.forget(author="one")
    for project in (forgetful, innocent):
        project.retrain(policy=policy)
    assert drafts(forgetful) == drafts(innocent)


def test_forgetting_an_edit_that_is_in_the_base_retrains(project):
    project.learn(*PRIVATE, author="one")
    project.retrain(policy="report")
    assert not project.engine.unknown_words("Zarghuna")
    project.forget(author="one")
    assert project.engine.unknown_words("Zarghuna")


def test_forgetting_a_correction_brings_back_what_it_replaced(project):
    teach(project, DOCUMENT[:8], author="one")
    before = drafts(project)
    project.learn(DOCUMENT[0][0], "وبا یک مرض بد است.", author="two")
    project.forget(author="two")
    assert project.translate(DOCUMENT[0][0]).text == DOCUMENT[0][1]
    assert drafts(project) == before


def test_conditions_combine(project):
    project.learn_all([Pair(*DOCUMENT[0], "a.tmx"), Pair(*DOCUMENT[1], "b.tmx")], author="one")
    moment = datetime.now(UTC)
    project.learn(*DOCUMENT[2], author="one")
    last = project.learn(*DOCUMENT[3], author="two").edit
    for conditions, left in [
        ({"author": "one", "since": moment}, [0, 1, 3]),
        ({"file": "a.tmx"}, [1, 3]),
        ({"edit": last.id}, [1]),
    ]:
        assert project.forget(**conditions).edits == 1
        assert [edit.source for edit in project.edits.find()] == [DOCUMENT[at][0] for at in left]


def test_forgetting_needs_something_that_matches(project):
    project.learn(*DOCUMENT[0], author="one")
    with pytest.raises(InputError):
        project.forget()
    with pytest.raises(NotFoundError, match="authors are: one"):
        project.forget(author="One")


def test_a_file_takes_its_terms_and_baseline_pairs_with_it(project):
    before = drafts(project)
    project.baseline.add("cases.tsv", [PRIVATE, *DOCUMENT])
    project.glossary.add([Entry("Zarghuna", ("زرغونه",))], file="cases.tsv")
    project.retrain()
    assert project.forget(file="cases.tsv")[:3] == (0, 1, 25)
    assert drafts(project) == before
    project.forget(file="cases.tsv", purge=True)
    assert files_holding(project.folder, *NAMES) == []


@pytest.mark.parametrize("policy", ["segment", "report"])
@pytest.mark.parametrize("forgotten_first", [False, True])
def test_a_purge_leaves_the_text_in_no_file(project, policy, forgotten_first):
    project.learn(*PRIVATE, author="ward")
    borrowed = project.translate("Zarghuna is here.").text
    project.learn("She is here.", "او اینجا است.", draft=f"{borrowed} زرغونه")
    project.rejected_terms.add("zarghuna")
    project.review(project.edits.find(author="ward")[0].id, "head")
    teach(project, DOCUMENT[:3])
    project.retrain(policy=policy)
    assert len(files_holding(project.folder, *NAMES)) >= 2
    if forgotten_first:
        project.forget(author="ward")

    assert project.forget(author="ward", purge=True).edits == 2  # with the reviewer's copy
    assert files_holding(project.folder, *NAMES) == []
    assert "زرغونه" not in project.translate(PRIVATE[0]).text
    assert not any("Zarghuna" in match.source for match in project.matches(PRIVATE[0]))
    assert len(project.edits.find()) == 4


def test_a_purge_of_a_document_takes_its_file_and_typing(project):
    document = project.documents.add("Zarghuna.txt", f"{PRIVATE[0]}\nZarghuna is here.\n".encode())
    first, second = project.documents.segments(document.id)
    project.documents.confirm(first.id, PRIVATE[1], author="ward")
    project.documents.save_typing(second.id, "زرغونه")
    assert project.forget(author="ward", purge=True).still_in == ["Zarghuna.txt"]
    assert project.forget(file="Zarghuna.txt", purge=True).documents == 1
    assert files_holding(project.folder, *NAMES) == []


def test_an_interrupted_purge_ends_at_the_next_opening(project, monkeypatch):
    project.learn(*PRIVATE, author="ward")
    project.retrain(policy="report")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Retrainer, "compile", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        project.forget(author="ward", purge=True)
    assert files_holding(project.folder, *NAMES)
    Project.open(project.folder).close()
    assert files_holding(project.folder, *NAMES) == []


def test_a_merge_never_brings_purged_text_back(new_copy):
    ours = new_copy()
    ours.learn(*PRIVATE, author="ward")
    theirs = new_copy(ours)
    theirs.learn(*PRIVATE, author="other", key="their own copy")
    theirs.learn("She is here.", "او اینجا است.", draft="زرغونه اینجا است.")
    ours.forget(author="ward", purge=True)
    ours.merge(theirs)
    theirs.merge(ours)
    for project in (ours, theirs):
        assert files_holding(project.folder, *NAMES) == []
        assert [edit.source for edit in project.edits.find()] == ["She is here."]


def test_purged_text_can_be_taught_again_on_purpose(project):
    project.learn(*PRIVATE, author="ward")
    project.learn(*DOCUMENT[0], author="other")
    project.forget(author="ward", purge=True)
    project.learn(*PRIVATE)
    project.forget(author="other", purge=True)
    assert project.translate(PRIVATE[0]).text == PRIVATE[1]
