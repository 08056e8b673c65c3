from pathlib import Path

import sacrebleu

from dragoman import sample

SOURCE, REFERENCE = (sample.FOLDER / f"document.{code}" for code in ("en", "prs"))


def test_simulate_and_score_agree_with_sacrebleu(dragoman, project):
    table = dragoman(
        "simulate", project.folder, SOURCE, REFERENCE, "-o", "drafts.txt", "--plot", "curve.png"
    ).out
    drafts, references = (Path(file).read_text("utf-8").splitlines() for file in ("drafts.txt", REFERENCE))
    metrics = sacrebleu.corpus_bleu, sacrebleu.corpus_chrf, sacrebleu.corpus_ter
    expected = ["All", "1-24", *(f"{metric(drafts, [references]).score:.1f}" for metric in metrics)]
    *rows, whole = (row.split() for row in table.splitlines()[2:])
    assert (len(rows), whole[:5]) == (6, expected)
    assert float(whole[2]) > float(whole[5])
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
    assert dragoman("score", "drafts.txt", REFERENCE).out.splitlines()[-1].split() == expected
    assert project.edits.find() == []


def test_bad_input_is_refused_before_the_work(dragoman, project):
    Path("empty").touch()
    simulate = "simulate", project.folder, SOURCE
    for arguments, message in [
        ((*simulate, sample.FOLDER / "baseline.prs"), "same number of lines"),
        ((*simulate, REFERENCE, "--plot", "curve.docx"), ".png"),
        ((*simulate, REFERENCE, "--ratio", "0.2"), "only to the policy report"),
        (("score", "empty", "empty"), "nothing to score"),
    ]:
        assert message in dragoman(*arguments, fails=True).err
