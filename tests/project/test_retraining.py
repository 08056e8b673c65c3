import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from project.observing import DOCUMENT, PROBES, drafts, teach

from dragoman import Project
from dragoman.engine.engine import Engine
from dragoman.errors import ConflictError, InputError
from dragoman.formats.records import Entry
from dragoman.project import model, retraining


@pytest.mark.parametrize("policy", ["segment", "report"])
@pytest.mark.parametrize("meanwhile", [3, 15])
def test_work_goes_on_during_a_retrain_and_is_kept(project, monkeypatch, policy, meanwhile):
    monkeypatch.setattr(retraining, "_FEW_EDITS", 5)
    first = teach(project, DOCUMENT[:5])[0]
    started, resume = threading.Event(), threading.Event()

    def pause(*_):
        started.set()
        assert resume.wait(60)

    with ThreadPoolExecutor(1) as pool:
        retrain = pool.submit(project.retrain, policy=policy, progress=pause)
        try:
            assert started.wait(60)
            teach(project, DOCUMENT[5 : 5 + meanwhile])
            project.retract(first.key)
            assert "کلورین" in project.translate(PROBES[2]).text
            with pytest.raises(ConflictError):
                project.retrain()
        finally:
            resume.set()
        retrain.result()
    assert len(project.edits.find()) == 4 + meanwhile
    assert project.translate(DOCUMENT[6][0]).text == DOCUMENT[6][1]
    if policy == "report":
        project.retrain()
    assert not project.engine.unknown_words("chlorine")
    with Project.open(project.folder) as reopened:
        assert drafts(reopened) == drafts(project)


def test_many_threads_draft_while_others_learn_and_retrain(project):
    def work(at):
        if at == 10:
            project.retrain()
        source, target = DOCUMENT[at]
        project.translate(PROBES[at % len(PROBES)])
        project.learn(source, target)
        project.matches(source)
        return project.translate(source).text == target

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(len(DOCUMENT))))
    with Project.open(project.folder) as reopened:
        assert drafts(reopened) == drafts(project)


def test_an_interrupted_retrain_changes_nothing(project):
    teach(project, DOCUMENT[:5])
    before = drafts(project)

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.retrain(policy="report", progress=interrupt)
    with Project.open(project.folder) as reopened:
        assert (drafts(reopened), reopened.policy) == (before, "segment")


@pytest.mark.parametrize("damage", ["missing", "cut short", "snapshot"])
def test_a_damaged_model_is_rebuilt_with_the_same_drafts(project, monkeypatch, damage):
    monkeypatch.setattr(model, "_WORTH_A_SNAPSHOT", 1)
    teach(project, DOCUMENT)
    before = drafts(project)
    project.close()
    (folder,) = project.folder.glob("model/live-*" if damage == "snapshot" else "model/base-*")
    largest = max(
        filter(lambda file: file.is_file(), folder.rglob("*")), key=lambda file: file.stat().st_size
    )
    half = largest.read_bytes()[: largest.stat().st_size // 2]
    largest.unlink()
    if damage != "missing":
        largest.write_bytes(half)
    with Project.open(project.folder) as reopened:
        assert drafts(reopened) == before


def test_a_snapshot_and_the_logs_tail_give_the_same_drafts(project, monkeypatch):
    monkeypatch.setattr(model, "_WORTH_A_SNAPSHOT", 10)
    edits = teach(project, DOCUMENT[:15])
    project.close()
    assert len(list(project.folder.glob("model/live-*"))) == 1
    teach(project, DOCUMENT[15:18])
    project.retract(edits[3].key)
    with Project.open(project.folder) as reopened:
        assert drafts(reopened) == drafts(project)


def test_a_project_that_is_never_closed_still_gets_snapshots(project, monkeypatch):
    monkeypatch.setattr(model, "_WORTH_A_SNAPSHOT", 5)
    monkeypatch.setattr(model, "_OVERDUE", 5)
    teach(project, DOCUMENT[:12])
    (snapshot,) = project.folder.glob("model/live-*")
    engine = project.engine.frozen()
    engine.load_live(snapshot)
    assert len(engine.taught) == 10


@pytest.mark.parametrize("version", [0, Engine.VERSION])
def test_lessons_that_are_old_or_damaged_are_made_afresh(project, version):
    teach(project, DOCUMENT[:8])
    project.store.write("UPDATE lessons SET version = ?, alignment = x'ff'", version)
    project.store.set(engine=str(version))
    with Project.open(project.folder) as reopened:
        assert "کولرا" in reopened.translate(PROBES[1]).text
        assert set(reopened.store.column("SELECT version FROM lessons")) == {Engine.VERSION}


def test_one_project_starts_the_next(project, tmp_path):
    teach(project, DOCUMENT)
    project.glossary.add([Entry("court", ("دادگاه",))])
    with Project.create(tmp_path / "next", "en", "prs", base=project) as following:
        status = following.status()
        assert (status.pairs, status.edits, status.terms) == (project.status().pairs + len(DOCUMENT), 0, 1)
        (cholera,) = [it for it in following.translate(PROBES[1]).phrases if "کولرا" in it.text]
        assert cholera.origin == "baseline"
        assert following.translate(DOCUMENT[0][0]).text == DOCUMENT[0][1]
    with pytest.raises(InputError, match="Dari"):
        Project.create(tmp_path / "other", "en", "ps", base=project)


def test_creating_never_replaces_anything(project, tmp_path):
    with pytest.raises(ConflictError):
        Project.create(project.folder, "en", "prs")
    (tmp_path / "papers" / "model").mkdir(parents=True)
    with pytest.raises(InputError, match="other files"):
        Project.create(tmp_path / "papers", "en", "prs")
    assert (tmp_path / "papers" / "model").exists()


def test_an_interrupted_start_leaves_nothing(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Project.create(tmp_path / "p", "en", "prs", corpora={"c": DOCUMENT}, progress=interrupt)
    assert list(tmp_path.iterdir()) == []
