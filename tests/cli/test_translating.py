import json
import subprocess
import sys
from pathlib import Path

import pytest

from dragoman.formats.records import Entry

LINES = ["The judge is near the court.", "", "[sic] A | B ||| C <s> (((", "a\u2028b\rc", "  ", "x" * 10_000]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_pipe_is_answered_line_by_line(project, jobs):
    command = [sys.executable, "-m", "dragoman", "translate", project.folder, "--jobs", str(jobs)]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1) as process:

        def ask(line):
            process.stdin.write(line + b"\r\n")
            process.stdin.flush()
            return process.stdout.readline().decode()

        assert ask(LINES[0].encode()) == f"{project.translate(LINES[0]).text}\n"
        project.learn(LINES[0], "قاضی پهلوی محکمه است.")
        assert [ask(LINES[0].encode()), ask(b"")] == ["قاضی پهلوی محکمه است.\n", "\n"]
        assert ask(b"caf\xe9") == ""
        assert process.stderr.read().decode().startswith("Error: Line 4 of the input is not UTF-8")
    assert process.returncode == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_out_equal_lines_in(dragoman, project, encoding):
    Path("in.txt").write_bytes("\n".join(LINES).encode(encoding))
    drafts = dragoman("translate", project.folder, "in.txt").out
    assert [bool(draft) for draft in drafts.splitlines()] == [bool(line.strip()) for line in LINES]
    dragoman("translate", project.folder, "in.txt", "-o", "out.txt", "--jobs", "1")
    assert Path("out.txt").read_text("utf-8") == drafts


def test_json_tells_where_each_phrase_came_from(dragoman, project):
    project.learn("Cholera is dangerous.", "کولرا خطرناک است.", author="me")
    Path("in.txt").write_text("Cholera is not here.\n\n")
    first, empty = map(json.loads, dragoman("translate", project.folder, "in.txt", "--json").out.splitlines())
    assert (first["source"], empty["text"]) == ("Cholera is not here.", "")
    assert ("edit", "me") in [(phrase["origin"], phrase["author"]) for phrase in first["phrases"]]
    for phrase in first["phrases"]:
        assert first["text"][slice(*phrase["span"])] == phrase["text"]
        assert 0 <= phrase["confidence"] <= 1


def test_nbest_lists_number_their_lines(dragoman, project):
    Path("in.txt").write_text(f"{LINES[0]}\n\nThe nurse is near the well.\n")
    rows = [
        row.split(" ||| ")
        for row in dragoman("translate", project.folder, "in.txt", "--nbest", 3).out.splitlines()
    ]
    assert [row[0] for row in rows] == list("0001222")
    assert len({row[1] for row in rows[:3]}) == 3
    assert float(rows[0][3]) >= float(rows[1][3]) >= float(rows[2][3])


def test_an_approved_sentence_that_breaks_the_glossary_is_kept_and_flagged(dragoman, project):
    project.learn(LINES[0], "قاضی نزدیک محکمه است.")
    project.glossary.add([Entry("court", ("دادگاه",))])
    Path("in.txt").write_text(LINES[0])
    done = dragoman("translate", project.folder, "in.txt")
    assert (done.out, "دادگاه" in done.err) == ("قاضی نزدیک محکمه است.\n", True)


def test_a_document_keeps_its_format(dragoman, project):
    Path("page.html").write_text("<p>The <b>court</b> is open.</p>")
    dragoman("translate", project.folder, "page.html", "-o", "out.html")
    assert "<b>محکمه</b>" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.txt", "-o", "in.txt"], "also an input"),
        (["in.txt", "-o", "a/b"], "no folder"),
        (["no.txt"], "no such file"),
    ],
)
def test_bad_files_are_named(dragoman, project, arguments, message):
    Path("in.txt").write_text("Stop.")
    assert message in dragoman("translate", project.folder, *arguments, fails=True).err
    assert Path("in.txt").read_text() == "Stop."


def test_a_pipe_with_no_line_feed_ends_its_lines_as_a_file_does(project):
    command = [sys.executable, "-m", "dragoman", "translate", project.folder]
    assert subprocess.run(command, input=b"1\r2\r", capture_output=True).stdout.decode() == "۱\n۲\n"


def test_the_log_is_never_written_over(dragoman, project):
    Path("in.txt").write_text("Stop.\n")
    done = dragoman("translate", project.folder, "in.txt", "-o", project.folder / "log.sqlite", fails=True)
    assert "all that a project has learned" in done.err
    assert "303 pairs" in dragoman("status", project.folder).out
