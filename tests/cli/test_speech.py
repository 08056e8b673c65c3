import json
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from dragoman import Project
from dragoman.server.app import create_app
from dragoman.server.registry import Registry
from dragoman.text.transcripts import unpack

NOUNS = {"perro": "dog", "gato": "cat", "pato": "duck"}
LATTICES = (
    "((('el',0,1),),(('perro',-0.1,1),('gato',-9,1),),)\n()\n((('el',0,1),),(('gato',-9,1),('pato',0,1),),)\n"
)


def dragoman(*arguments, stdin=""):
    command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    files = {
        "train.es": "".join(f"el {noun}\nun {noun}\n" for noun in NOUNS),
        "train.en": "".join(f"the {noun}\na {noun}\n" for noun in NOUNS.values()),
        "dev.plf": LATTICES,
        "dev.en": "the dog\nwell\nthe duck\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    source, target, *tuning = (folder / name for name in files)
    done = dragoman("train", folder / "Talk", source, target, "--from", "es", "--to", "en", "--tune", *tuning)
    assert done.returncode == 0, done.stderr
    return folder


def test_the_log_keeps_the_tuning_sets_transcripts(folder):
    with Project.open(folder / "Talk") as project:
        kept = [
            ([text for text, _ in unpack(source)], lines) for source, lines in project.baseline.tuning_set()
        ]
    assert kept == [(["el perro", "el gato"], ["the dog"]), (["el pato", "el gato"], ["the duck"])]


def test_lattices_from_a_file_and_lists_from_a_pipe(folder):
    assert dragoman("translate", folder / "Talk", folder / "dev.plf").stdout == "the dog\n\nthe duck\n"
    lists = "a ||| un gato ||| -1\na ||| un pato ||| -20\n"
    answer = json.loads(
        dragoman("translate", folder / "Talk", "--speech", "nbest", "--json", stdin=lists).stdout
    )
    assert (answer["source"], answer["text"]) == ("un gato", "a cat")


def test_bad_input_names_its_cause(folder):
    done = dragoman("translate", folder / "Talk", "--speech", "plf", stdin="()\nel perro\n")
    assert done.returncode and "line 2: This is not a PLF lattice" in done.stderr
    done = dragoman(
        "train",
        folder / "Other",
        "--from",
        "es",
        "--to",
        "en",
        "--tune",
        folder / "dev.plf",
        folder / "train.en",
    )
    assert done.returncode and "3 utterances" in done.stderr and "6 lines" in done.stderr


def test_the_api_takes_both_and_recalls_an_edit(folder):
    registry = Registry(folder / "workspace")
    registry.open(folder / "Talk")
    with TestClient(create_app(registry), base_url="http://127.0.0.1:8765") as client:

        def post(*utterances):
            return client.post("/api/projects/Talk/speech", json={"utterances": utterances})

        heard = [{"text": "un pato", "score": -30}, {"text": "un gato", "score": -2}]
        drafts = post(LATTICES.split()[0], heard, []).json()["drafts"]
        assert [(it["source"], it["text"]) for it in drafts] == [
            ("el perro", "the dog"),
            ("un gato", "a cat"),
            ("", ""),
        ]
        assert "not a PLF lattice" in post("el perro").json()["detail"]
        client.post("/api/projects/Talk/edits", json={"source": "un gato", "target": "one kitten"})
        assert post(heard).json()["drafts"][0]["text"] == "one kitten"
    registry.close()
