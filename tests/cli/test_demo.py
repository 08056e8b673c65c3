import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dragoman import Project, sample
from dragoman.cli import demo, serve


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    work, temporary = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("a temporary folder")
    done = subprocess.run(
        [sys.executable, "-m", "dragoman", "demo"],
        cwd=work,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert list(work.iterdir()) == []
    return done.stdout


def test_the_drafts_improve(run):
    rows = re.findall(r"Sentences \S+ +(\d+) +(\d+)", run)
    (_, first), *later = [(int(unlearned), int(learned)) for unlearned, learned in rows]
    assert len(later) == 2
    assert all(learned < min(first, 0.6 * unlearned) for unlearned, learned in later)


def test_it_prints_the_command_for_a_project_that_has_learned(run):
    assert "Start the editor" not in run
    *_, command, folder = shlex.split(run.strip().split("\n")[-1])
    assert command == "serve"
    with Project.open(folder) as project:
        [document] = project.documents.all()
        assert "کولرا" in project.documents.draft(project.documents.segments(document.id)[0].id).markup


@pytest.mark.parametrize(("answer", "served"), [("", [[Path("p")]]), ("n", [])])
def test_on_a_terminal_it_offers_the_editor(monkeypatch, answer, served):
    calls = []
    monkeypatch.setattr(serve, "serve", calls.append)
    with CliRunner().isolation(input=f"{answer}\n"):
        sys.stdin.isatty = sys.stdout.isatty = lambda: True
        demo._offer_editor(Path("p"))
    assert calls == served


def test_no_sentence_of_the_leaflet_can_be_recalled_whole():
    sentences = [source for name in ("baseline", "document") for source, _ in sample.pairs(name)]
    assert len(set(sentences)) == len(sentences)
