import gzip
import itertools
import math
import shutil
import subprocess
import sys

import pytest

from dragoman import Project, sample
from dragoman.engine.moses import moses_input
from dragoman.text.languages import language

EN, PRS = language("en"), language("prs")
EDITS = [
    ("Cholera.", "کولرا."),
    ("Give 5 mg [oral] | now", "حالا ۵ ملی‌گرام [خوراکی] | بدهید"),
    (" ".join(["The water is clean"] * 20) + " downstream", " ".join(["آب پاک است"] * 20) + " پاییندست"),
]


def export(project, output, *flags):
    command = [sys.executable, "-m", "dragoman", "export", project, "--moses", "-o", output, *flags]
    return subprocess.run(command, capture_output=True, text=True)


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.removesuffix("\n").split(" ||| ") for line in lines]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moses") / "project"
    with Project.create(folder, EN, PRS, corpora={"sample": sample.pairs("baseline")}) as project:
        for source, target in EDITS:
            project.learn(source, target, force=True)
        yield project


@pytest.fixture(scope="module")
def model(project):
    done = export(project.folder, project.folder.with_name("model"))
    assert done.returncode == 0, done.stderr
    return project.folder.with_name("model")


def test_tables_have_the_form_that_moses_reads(model):
    phrases, reordering = rows(model / "phrase-table.gz"), rows(model / "reordering-table.gz")
    assert len(phrases) > 1000
    assert [row[:2] for row in phrases] == [row[:2] for row in reordering]
    assert len({(source, target) for source, target, _, _ in phrases}) == len(phrases)
    groups = [source for source, _ in itertools.groupby(row[0] for row in phrases)]
    assert len(groups) == len(set(groups))
    for (source, target, scores, links), (_, _, orientations) in zip(phrases, reordering, strict=True):
        assert not set("|[]<>") & set(source + target)
        assert [float(score) > 0 for score in scores.split()] == [True] * 5
        assert sum(map(float, orientations.split())) == pytest.approx(1, abs=1e-3)
        for link in links.split():
            i, j = map(int, link.split("-"))
            assert i < len(source.split()) and j < len(target.split())


def test_edits_are_in_the_table_and_numbers_are_not(model):
    pairs = {(source, target) for source, target, _, _ in rows(model / "phrase-table.gz")}
    assert ("cholera", "کولرا") in pairs
    assert any("&#124;" in source for source, _ in pairs)
    assert any("downstream" in source for source, _ in pairs)
    assert not any(word.isdigit() for pair in pairs for word in " ".join(pair).split())


def test_scores_are_the_decoders(project, model):
    features = project.engine.alternatives("cholera", 1)[0].features
    [scores] = [row[2] for row in rows(model / "phrase-table.gz") if row[:2] == ["cholera", "کولرا"]]
    expected = [math.exp(features[name]) for name in ("p(f|e)", "lex(f|e)", "p(e|f)", "lex(e|f)")]
    assert [float(score) for score in scores.split()[:4]] == pytest.approx(expected, rel=1e-3)


def test_kenlm_loads_a_model_of_the_baseline_and_the_edits(model, tmp_path):
    (tmp_path / "lm.arpa").write_bytes(gzip.decompress((model / "lm.arpa.gz").read_bytes()))
    lm = pytest.importorskip("kenlm").Model(str(tmp_path / "lm.arpa"))
    assert lm.order == 4
    assert "کولرا" in lm
    assert lm.score("آب پاک است .") > lm.score(". است پاک آب")


def test_input_is_tokenised_as_the_tables_are():
    assert moses_input("Don't give 2.5 mg [WHO]", EN) == "don &apos;t give 2.5 mg &#91; WHO &#93;"


@pytest.mark.skipif(not shutil.which("moses"), reason="Moses is not on the PATH")
@pytest.mark.parametrize("name", ["plain", "with a space"])
def test_moses_translates_with_it(project, tmp_path, name):
    assert export(project.folder, tmp_path / name).returncode == 0
    command, folder = ["moses", "-f", tmp_path / name / "moses.ini"], tmp_path / name if " " in name else None
    done = subprocess.run(command, input="cholera\n75\n", cwd=folder, capture_output=True, text=True)
    assert done.stdout.split() == ["کولرا", "75"], done.stderr


def test_refusals_name_the_cause(project, tmp_path):
    Project.create(tmp_path / "empty", EN, PRS).close()
    (tmp_path / "file").write_text("kept")
    for message, done in {
        "has not learned anything": export(tmp_path / "empty", tmp_path / "model"),
        "is a file": export(project.folder, tmp_path / "file"),
        "cannot go with --document": export(project.folder, tmp_path / "model", "--document", "a.txt"),
    }.items():
        assert done.returncode and message in done.stderr
    assert (tmp_path / "file").read_text() == "kept"
    assert not (tmp_path / "model").exists()
