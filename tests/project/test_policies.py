import pytest
from project.observing import DOCUMENT, drafts, teach

from dragoman.errors import InputError
from dragoman.project.policies import Policy, Schedule, plan
from dragoman.text.languages import language

BASELINE = [("a b c d", "A B C D")]
TUNING = [("d c", ["D C"])]
SOURCES = ["a x", "x b", "a b", "b a", "a c", "c a", "x a", "b x", "y"]
EDITS = [(str(at), source, source.upper()) for at, source in enumerate(SOURCES)]


def sets(policy, ratio=0.5, edits=EDITS):
    work = plan(Schedule(policy, ratio, ("5", "7")), BASELINE, TUNING, edits, language("en"))
    return [source for source, _ in work.train[1:]], [source for source, _ in work.tune], work.adapt


def test_the_report_trains_on_new_words_and_deals_the_rest():
    # "x" is new throughout the first chunk, and known in the second. "y" came after the last retrain.
    assert sets(Policy.REPORT) == (["a x", "x b", "b a", "c a", "b x"], ["d c", "a b", "a c", "x a"], False)
    assert sets(Policy.REPORT, 0)[0] == ["a x", "x b"]
    assert sets(Policy.REPORT, 1)[1] == ["d c"]


def test_tuning_never_decodes_a_sentence_that_the_model_has_seen():
    repeated = [(str(at), source, "T") for at, source in enumerate(["A b c d", "a b", "a b", "a b", "c a"])]
    train, tune, _ = sets(Policy.REPORT, edits=repeated)
    assert "a b" in train
    assert tune == ["d c", "c a"]


def test_morgans_variant_trains_and_tunes_on_the_whole_chunk():
    assert sets(Policy.WHOLE_CHUNK) == (SOURCES[:8], SOURCES[6:8], False)


def test_the_default_keeps_edits_out_of_the_base():
    assert sets(Policy.SEGMENT) == ([], ["d c"], True)


def test_without_a_tuning_set_the_report_takes_one_from_the_baseline():
    baseline = [(f"word{chr(97 + n)}", "x") for n in range(20)]
    work = plan(Schedule(Policy.REPORT), baseline, [], [], language("en"))
    assert (work.train, [source for source, _ in work.tune]) == (baseline[:18], ["words", "wordt"])


def test_under_the_report_only_the_memory_learns_between_retrains(project):
    project.retrain(policy="report", ratio=0)
    before = drafts(project)
    teach(project, DOCUMENT)
    project.learn(
        "The judge is in the hospital.", "قاضی داخل شفاخانه است."
    )  # no new word, so it goes to TUNE
    assert drafts(project) == before
    project.retrain()
    assert (project.policy, project.engine.recipe.adapt) == (Policy.REPORT, False)
    assert "کولرا" in project.translate("Cholera is in the village.").text
    assert project.translate("The judge is in the hospital.").text == "قاضی داخل شفاخانه است."


@pytest.mark.parametrize("options", [{"policy": "best"}, {"policy": "report", "ratio": 50}, {"ratio": 0.3}])
def test_bad_settings_are_refused(project, options):
    with pytest.raises(InputError):
        project.retrain(**options)
