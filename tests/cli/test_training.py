from pathlib import Path

import pytest

from dragoman import Project, sample

DOCUMENT = [sample.FOLDER / f"document.{code}" for code in ("en", "prs")]
LANGUAGES = ["--from", "en", "--to", "Dari"]


def test_train_reports_what_it_read_and_drops_empty_sides(dragoman):
    Path("a.en").write_text("water\n\ncourt\u2028room\n", "utf-8")
    Path("a.prs").write_text("آب\nچیزی\nمحکمه\n", "utf-8")
    done = dragoman("train", "p", "a.en", "a.prs", *LANGUAGES)
    assert (done.out, "3 read, 2 used, 1 skipped" in done.err, "on 2 pairs" in done.err) == ("", True, True)
    with Project.open("p") as project:
        assert list(project.baseline.pairs()) == [("water", "آب"), ("court room", "محکمه")]


def test_tune_takes_a_source_and_several_references_and_keeps_them_out(dragoman):
    for name, text in {"t.en": "Zinc helps.", "t.0": "جست کمک می‌کند.", "t.1": "زنک مفید است."}.items():
        Path(name).write_text(text, "utf-8")
    dragoman("train", "p", *DOCUMENT, "--tune", "t.en", "t.0", "t.1", *LANGUAGES)
    with Project.open("p") as project:
        assert project.baseline.tuning_set() == [("Zinc helps.", ["جست کمک می‌کند.", "زنک مفید است."])]
        assert project.engine.unknown_words("Zinc") == ["Zinc"]
        assert project.translate("Zinc helps.").phrases[0].origin != "memory"


def test_add_and_base_need_no_languages(dragoman):
    dragoman("train", "first", *LANGUAGES, "--digits", "ascii")
    assert "on 24 pairs" in dragoman("train", "first", *DOCUMENT, "--add").err
    assert "in the baseline already" in dragoman("train", "first", *DOCUMENT, "--add").err
    assert "English to Dari, on 24 pairs" in dragoman("train", "second", "--base", "first").err
    assert "by the policy report" in dragoman("retrain", "second", "--policy", "report", "--ratio", "0.3").err
    with Project.open("second") as project:
        assert (project.policy, project.digits) == ("report", "0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.en", "missing.prs", *LANGUAGES], "missing.en: no such file"),
        ([DOCUMENT[0], sample.FOLDER / "baseline.prs", *LANGUAGES], "same number of lines"),
        ([DOCUMENT[0], *LANGUAGES], "two files"),
        (["junk", "junk", *LANGUAGES], "encoding"),
        ([*DOCUMENT, "--from", "en", "--to", "klingonish"], "Unknown language"),
        ([*DOCUMENT], "--from en --to prs"),
        (["--from", "en", "--to", "EN-us"], "both English"),
        ([*LANGUAGES, "--recipe", DOCUMENT[0]], "TOML"),
        (["--base", "nowhere"], "no project in nowhere"),
    ],
)
def test_bad_input_is_named_and_makes_no_project(dragoman, arguments, message):
    Path("junk").write_bytes(bytes(range(256)) * 9 + b"\0")
    assert message in dragoman("train", "p", *arguments, fails=True).err
    assert not Path("p").exists()


def test_train_never_replaces_a_project(dragoman, project):
    edit = project.learn("Stop.", "ایست.").edit
    assert "a project already" in dragoman("train", project.folder, *DOCUMENT, *LANGUAGES, fails=True).err
    assert project.edits.find() == [edit]


def test_an_interrupted_command_says_so(dragoman, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("dragoman.engine.engine.Engine.train", interrupt)
    done = dragoman("train", "p", "--from", "en", "--to", "prs", fails=True)
    assert (done.code, done.err.split(".")[0]) == (130, "Interrupted")
    assert not Path("p").exists()
