"""Learning from project_save.tmx, with no plugin."""

import shutil

import pytest
from server.omegat import make_omegat_project
from server.servers import Server, dragoman, wait_for

from dragoman.errors import InputError
from dragoman.project.omegat import Follower, sync

CLOSED = "The court is closed."


def unit(source, target, minute=0, props=""):
    return (
        f'<tu>{props}<tuv lang="EN-US"><seg>{source}</seg></tuv>'
        f'<tuv lang="FA-AF" changeid="translator 1" changedate="20260101T10{minute:02}00Z">'
        f"<seg>{target}</seg></tuv></tu>"
    )


def save(job, *units):
    (job / "omegat/project_save.tmx").write_text(
        '<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE tmx SYSTEM "tmx11.dtd"><tmx version="1.1">'
        f'<header creationtool="OmegaT" srclang="EN-US"/><body>{"".join(units)}</body></tmx>',
        "utf-8",
    )


@pytest.fixture
def job(tmp_path):
    return make_omegat_project(tmp_path / "Notices")


@pytest.fixture
def project(registry):
    return registry.get("DariLegal")


def targets(project):
    return [edit.target_markup for edit in project.edits.find()]


def test_revisions_replace_and_deletions_retract(project, job):
    save(job, unit(CLOSED, "دادگاه بس"))
    assert sync(project, job) == {"learned": 1}
    assert sync(project, job) == {}

    elsewhere = '<prop type="file">b.txt</prop><prop type="prev"></prop><prop type="next">Go.</prop>'
    tagged = unit("The &lt;b0>court&lt;/b0>", "&lt;b0>دادگاه&lt;/b0>", 3)
    save(job, unit(CLOSED, "دادگاه بسته است.", 1), unit(CLOSED, "دادگاه بند است.", 2, elsewhere), tagged)
    sync(project, job)
    assert targets(project) == ["دادگاه بسته است.", "دادگاه بند است.", "<b0>دادگاه</b0>"]
    assert {edit.author for edit in project.edits.find()} == {"translator 1"}

    save(job, tagged, unit("Filled in.", "پر شده", 4, '<prop type="x-auto">auto</prop>'))
    assert sync(project, job) == {"retracted": 2}
    assert targets(project) == ["<b0>دادگاه</b0>"]


def test_the_next_save_does_not_bring_back_what_was_purged(project, job):
    save(job, unit(CLOSED, "دادگاه بسته است."))
    sync(project, job)
    project.forget(file="Notices", purge=True)
    save(job, unit(CLOSED, "دادگاه بسته است."), unit("The school is new.", "مدرسه جدید است.", 1))
    sync(project, job)
    assert targets(project) == ["مدرسه جدید است."]


def test_a_half_written_or_missing_file_retracts_nothing(project, job):
    save(job, unit(CLOSED, "دادگاه بسته است."))
    sync(project, job)
    saved = job / "omegat/project_save.tmx"
    saved.write_bytes(saved.read_bytes()[:150])
    with pytest.raises(InputError):
        sync(project, job)
    saved.unlink()
    sync(project, job)
    assert len(targets(project)) == 1


def test_a_project_in_other_languages_is_refused_at_once(project, tmp_path):
    with pytest.raises(InputError, match="PS-AF"):
        Follower(project, make_omegat_project(tmp_path / "Pashto", target="PS-AF"))


def test_learn_and_serve_follow_a_project(trained, job, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "DariLegal")
    save(job, unit(CLOSED, "دادگاه بسته است."))
    learned = dragoman("learn", folder, job)
    assert "1 learned" in learned.stdout + learned.stderr

    with Server(folder, "--follow", job) as server:
        save(job, unit(CLOSED, "دیوان بسته است.", 1))
        query = {"q": "The court is open.", "langpair": "en_US|fa"}
        wait_for(
            lambda: "دیوان باز است." in server.client.get("/translate", params=query).text, "the new term"
        )
        assert len(server.client.get("/api/projects/DariLegal/edits").json()) == 1
