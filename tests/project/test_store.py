"""Saved means on disk, whatever happens to the process, the disk or the folder."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from project.observing import DOCUMENT, PROBES, drafts, teach

from dragoman import Project
from dragoman.errors import NotFoundError, StorageError
from dragoman.formats.records import Entry
from dragoman.project import store

LEARNER = """
import json, sys, time
from project.observing import DOCUMENT, drafts, teach
from dragoman import Project
project = Project.open(sys.argv[1])
teach(project, DOCUMENT[:12])
print(json.dumps(drafts(project)), flush=True)
time.sleep(600)
"""


def test_another_process_is_noticed_and_its_saves_survive_its_death(project):
    before = drafts(project)
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    command = [sys.executable, "-c", LEARNER, project.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": paths}) as other:
        try:
            theirs = [tuple(draft) for draft in json.loads(other.stdout.readline())]
        finally:
            other.kill()
    assert drafts(project) == theirs != before
    with Project.open(project.folder) as restarted:
        assert drafts(restarted) == theirs


def test_two_writers_follow_each_other(project):
    with Project.open(project.folder) as other:
        for at, pair in enumerate(DOCUMENT):
            (project, other)[at % 2].learn(*pair, author=f"writer {at % 3}")
        other.forget(author="writer 1")
        assert drafts(project) == drafts(other)
        other.retrain()
        other.glossary.add([Entry("court", ("دادگاه",))])
        assert drafts(project) == drafts(other)
        assert "دادگاه" in project.translate(PROBES[0]).text


def test_a_writer_that_never_lets_go_is_named_and_blocks_no_reader(project, monkeypatch):
    monkeypatch.setattr(store, "BUSY_SECONDS", 0.05)
    with Project.open(project.folder) as other, project.store.writing():
        assert other.translate(PROBES[0]).text
        with pytest.raises(StorageError, match="Another program"):
            other.learn(*DOCUMENT[0])


def test_a_full_disk_loses_nothing_and_teaches_nothing(project):
    saved = teach(project, DOCUMENT[:2])
    with project.store.writing():
        project.store.rows("PRAGMA max_page_count = 1")  # as many as it has
    with pytest.raises(StorageError, match="disk is full"):
        for pair in DOCUMENT[2:]:
            before = drafts(project)
            saved.append(project.learn(*pair).edit)
    assert (project.edits.find(), drafts(project)) == (saved, before)
    with project.store.writing():
        project.store.rows("PRAGMA max_page_count = 100000")
    assert project.learn(*DOCUMENT[-1]).new


def test_a_disk_too_full_for_a_new_model_keeps_the_old(project, monkeypatch):
    teach(project, DOCUMENT[:3])
    before = drafts(project)

    def full(engine, folder):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(project.engine), "save", full)
    with pytest.raises(StorageError, match="No space left"):
        project.retrain(policy="report")
    assert drafts(project) == before
    assert len(list(project.folder.glob("model/*"))) == 1


def test_a_read_only_project_translates_and_refuses_changes(project, monkeypatch):
    teach(project, DOCUMENT[:3], draft="")
    before = drafts(project)
    project.close()
    files = {file: file.read_bytes() for file in project.folder.rglob("*") if file.is_file()}
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes alone would not bind a superuser
    with Project.open(project.folder) as locked:
        assert drafts(locked) == before
        assert locked.status().curve
        for change in (lambda: locked.learn(*DOCUMENT[5]), locked.retrain):
            with pytest.raises(StorageError, match="read-only"):
                change()
        assert {file: file.read_bytes() for file in project.folder.rglob("*") if file.is_file()} == files


def test_a_newer_format_is_refused_by_name(project):
    with closing(sqlite3.connect(project.store.path)) as log:
        log.execute("PRAGMA user_version = 7")
    with pytest.raises(StorageError, match=r"format 7.*up to 1"):
        Project.open(project.folder)


def test_what_is_no_project_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="no project"):
        Project.open(tmp_path)
    for content in (b"", b"words, and no database" * 100):
        (tmp_path / store.LOG).write_bytes(content)
        with pytest.raises(StorageError, match="not a"):
            Project.open(tmp_path)


def test_a_strangers_project_runs_no_code_and_reaches_no_other_folder(project, tmp_path):
    import numpy as np

    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    for file in project.folder.rglob("*.npy"):
        np.save(file, np.array([Trap()]), allow_pickle=True)
    with Project.open(project.folder) as opened:
        assert opened.translate(PROBES[0]).text
    (tmp_path / "precious").mkdir()
    project.store.set(base="x/../../../precious", generation="../..")
    with Project.open(project.folder) as opened:
        assert opened.translate(PROBES[0]).text
    assert (tmp_path / "precious").exists()
    assert not (tmp_path / "ran").exists()


def test_no_lookup_of_a_draft_or_an_edit_scans_a_table(project):
    """So that their cost does not grow with the project."""
    teach(project, DOCUMENT[:2])
    segment = project.documents.segments(project.documents.add("m.txt", b"Cholera is here.").id)[0]
    drafts(project)
    statements = []
    with project.store.writing() as connection:
        connection.set_trace_callback(statements.append)
        project.documents.draft(segment.id)
        project.documents.confirm(segment.id, "کولرا اینجا است.", expected="")
        project.learn(DOCUMENT[0][0], "وبا یک مرض است.")
        project.documents.unconfirm(segment.id)
        connection.set_trace_callback(None)
        plans = {row[3] for sql in statements for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}")}
    assert {plan for plan in plans if plan.startswith("SCAN")} == {"SCAN clock"}
