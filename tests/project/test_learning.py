"""What "it learns" means. The rules on forgetting, merging and saving are tested beside their modules."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from project.observing import DOCUMENT, PROBES, drafts, teach

from dragoman import Project, sample
from dragoman.engine.drafts import Origin
from dragoman.errors import ConflictError, InputError, LimitError, NotFoundError
from dragoman.formats.records import Entry, Pair


def kinds(issues):
    return [issue.kind for issue in issues]


def test_approved_sentences_come_back_as_typed(project):
    pairs = [
        (f"{source} ({n})", f"{target}  \u200f[{n}]") for n in range(3) for source, target in DOCUMENT[:20]
    ]
    teach(project, pairs)
    assert [project.translate(source).text for source, _ in pairs] == [target for _, target in pairs]
    assert len(pairs) == 60


def test_one_correction_outweighs_fifty_old_uses(tmp_path):
    baseline = sample.pairs("baseline")
    places = [pair for pair in baseline if "court" in pair[0] and "محکمه" in pair[1]]
    corpora = {"old": baseline, "courts": (places * 50)[:50]}
    with Project.create(tmp_path / "p", "en", "prs", corpora=corpora) as project:
        assert "محکمه" in project.translate("The doctor is in the court.").text
        project.learn("The court is near the school.", "دادگاه نزدیک مکتب است.")
        draft = project.translate("The doctor is in the court.").text
    assert "دادگاه" in draft
    assert "محکمه" not in draft


def test_a_project_learns_from_nothing(tmp_path):
    with Project.create(tmp_path / "p", "en", "prs") as project:
        assert project.translate("Cholera spreads").text == "Cholera spreads"
        teach(project, [("cholera", "کولرا"), ("water", "آب")])
        assert set(project.translate("water cholera").text.split()) == {"آب", "کولرا"}


def test_a_correction_replaces_its_predecessor(new_copy):
    both, second = new_copy(), new_copy()
    both.learn("Cholera is dangerous.", "وبا خطرناک است.", key="d:1")
    for project in (both, second):
        project.learn("Cholera is dangerous.", "کولرا خطرناک است.", key="d:1")
    assert drafts(both) == drafts(second)
    assert [edit.standing for edit in both.edits.history("d:1")] == ["replaced", "live"]


def test_saving_twice_counts_once(project):
    first = project.learn(*DOCUMENT[0])
    once = drafts(project)
    again = project.learn(*DOCUMENT[0])
    assert (first.new, again.new, again.edit.id) == (True, False, first.edit.id)
    assert drafts(project) == once


def test_one_source_may_differ_by_context(project):
    project.learn("Open", "باز", key="sign")
    project.learn("Open", "باز کنید", key="button")
    assert [project.translate("Open", key=key).text for key in ("sign", "button", None)] == [
        "باز",
        "باز کنید",
        "باز کنید",
    ]


def test_retracting_a_key_forgets_all_its_revisions(project):
    before = drafts(project)
    teach(project, DOCUMENT[:2], key="k")
    project.retract("k")
    assert drafts(project) == before
    with pytest.raises(NotFoundError):
        project.retract("k")


@pytest.mark.parametrize(
    ("target", "kind"),
    [
        ("Cholera is dangerous.", "copied"),
        ("Il colera è pericoloso.", "script"),
        ("کولرا خطرناک است. " * 12, "length"),
    ],
)
def test_a_likely_slip_is_held_until_it_is_reviewed(project, target, kind):
    before = drafts(project)
    edit, issues, _ = project.learn("Cholera is dangerous.", target)
    assert (edit.standing, kinds(issues)) == ("held", [kind])
    assert drafts(project) == before
    assert project.translate("Cholera is dangerous.").phrases[0].origin is not Origin.MEMORY

    assert project.review(edit.id, "head").edit.standing == "live"
    assert project.translate("Cholera is dangerous.").text == target.strip()
    assert project.status(curve=False).held == 0


def test_a_held_pair_leaves_the_last_good_one_in_force(project):
    project.learn("Cholera is dangerous.", "کولرا خطرناک است.")
    project.learn("Cholera is dangerous.", "Cholera is dangerous.")
    assert project.translate("Cholera is dangerous.").text == "کولرا خطرناک است."


def test_a_changed_number_is_learned_and_flagged(project):
    edit, issues, _ = project.learn("Give 5 mg.", "۵۰ ملی گرام بدهید.")
    assert (edit.standing, kinds(issues)) == ("live", ["number"])


def test_order_of_precedence(project):
    sentence, other = "The court is near the well.", "The nurse is near the court."
    assert "محکمه" in project.translate(other).text
    project.learn("The court is near the school.", "دادگاه نزدیک مکتب است.")
    project.learn("The judge is near the court.", "قاضی نزدیک دیوان است.")
    assert "دیوان" in project.translate(other).text  # the recent correction, over the project's history

    project.learn(sentence, "عدلیه نزدیک چاه است.", key="a")
    project.glossary.add([Entry("court", ("دارالقضا",))])
    assert "دارالقضا" in project.translate(other).text
    assert project.translate(sentence).text == "عدلیه نزدیک چاه است."
    assert kinds(project.check(sentence, project.translate(sentence).text)) == ["term"]

    project.learn(sentence, "محکمه پهلوی چاه است.", key="b", reviewed=True)
    project.learn(sentence, "محکمه کنار چاه است.", key="c")
    assert project.translate(sentence).text == "محکمه پهلوی چاه است."


def test_the_baseline_is_a_memory_that_yields_to_the_glossary(project):
    assert project.translate("The court is open.").phrases[0].origin is Origin.MEMORY
    project.glossary.add([Entry("court", ("دادگاه",))])
    assert project.translate("The court is open.").text.startswith("دادگاه")


def test_a_paragraph_recalls_its_approved_sentences(project):
    project.learn(*DOCUMENT[0])
    draft = project.translate(f"The judge is near the court. {DOCUMENT[0][0]}")
    assert draft.text == f"{project.translate('The judge is near the court.').text} {DOCUMENT[0][1]}"
    for phrase in draft.phrases:
        assert (draft.source[slice(*phrase.source_span)], draft.text[slice(*phrase.span)]) == (
            phrase.source,
            phrase.text,
        )


def test_tags_stay_out_of_the_model(new_copy):
    bold, plain = new_copy(), new_copy()
    bold.learn("<b0>Cholera</b0> is dangerous.", "<b0>کولرا</b0> خطرناک است.", tagged=True)
    plain.learn("Cholera is dangerous.", "کولرا خطرناک است.")
    assert drafts(bold) == drafts(plain)
    assert bold.translate("Cholera is dangerous.").text == "کولرا خطرناک است."
    for project in (bold, plain):
        assert (
            project.translate_tagged("<b0>Cholera</b0> is dangerous.").markup == "<b0>کولرا</b0> خطرناک است."
        )
    assert "<i0>شفاخانه</i0>" in bold.translate_tagged("The judge is in the <i0>hospital</i0>.").markup
    assert "<b0>خطرناک</b0>" in bold.translate_tagged("Cholera is <b0>dangerous</b0>.").markup


def test_plain_text_has_no_tags_and_no_reserved_characters(project):
    source, target = (
        "[sic] A | B ||| <b0> <s> ((( pH <7.2 & stable",
        "[sic] الف | ب ||| <b0> <s> ((( pH <7.2 و ثابت",
    )
    project.learn(source, target)
    assert project.translate(source).text == target
    assert "<b0>" in project.translate(f"The clinic {source}").text.replace(" ", "")


def test_numbers_are_copied_in_the_style_of_the_edits_unless_it_is_set(project):
    project.learn("Give 5 mg", "۵ ملی گرام بدهید")
    assert "۵۰" in project.translate("Give 50 mg").text.split()
    project.digits = "0"
    assert "50" in project.translate("Give 50 mg").text.split()
    with pytest.raises(InputError, match="zero"):
        project.digits = "5"


def test_case_is_matched_loosely_and_kept(project):
    teach(project, [("WHO", "سازمان صحی جهان"), ("who", "کی"), ("Wash the wound.", "زخم را بشویید.")])
    assert [project.translate(text).text for text in ("WHO", "who", "Who")] == ["سازمان صحی جهان", "کی", "کی"]
    assert project.translate("WASH THE WOUND.").text == "زخم را بشویید."
    assert {"pH", "mL"} <= set(project.translate("The pH of 5 mL water").text.split())


def test_lookup_is_normalised_for_each_language(tmp_path):
    with Project.create(tmp_path / "dari", "prs", "en") as dari:
        edit = dari.learn("\u0643ود\u0643 مر\u064aض", "a sick child").edit
        assert dari.translate("کودک\u200f مریض").text == "a sick child"
        assert edit.source == "\u0643ود\u0643 مر\u064aض"
    with Project.create(tmp_path / "pashto", "ps", "en") as pashto:
        teach(pashto, [("سړی", "man"), ("سړي", "men")])
        assert [pashto.translate(word).text for word in ("سړی", "سړي")] == ["man", "men"]


def test_a_recalled_sentence_follows_the_capital_of_its_source(tmp_path):
    with Project.create(tmp_path / "p", "it", "en") as project:
        project.learn("lavare le mani", "wash your hands")
        assert project.translate("Lavare le mani").text == "Wash your hands"


def test_a_reviewer_outranks_a_later_translator(project):
    source = "Cholera is dangerous."
    project.learn(source, "کولرا خطرناک است.", author="head", reviewed=True)
    reviewed = drafts(project)
    later = project.learn(source, "وبا خطرناک است.", author="new").edit
    assert (later.standing, later.author, later.reviewed) == ("outranked", "new", False)
    assert abs((datetime.now(UTC) - later.time).total_seconds()) < 60
    assert (project.translate(source).text, drafts(project)) == ("کولرا خطرناک است.", reviewed)


def test_a_stale_save_is_a_conflict(project):
    first = project.learn("Stop.", "ایست.", key="k", author="one", expected="").edit
    with pytest.raises(ConflictError, match="one has saved"):
        project.learn("Stop.", "توقف.", key="k", author="two", expected="")
    assert project.edits.current("k") == first
    assert not project.learn("Stop.", "ایست.", key="k", author="one", expected="").new  # a retry
    assert project.learn("Stop.", "توقف.", key="k", author="two", expected=first.id).new


def test_every_word_can_be_traced(project):
    edit = project.learn("Cholera is dangerous.", "کولرا خطرناک است.", author="me").edit
    project.glossary.add([Entry("village", ("روستا",))])
    draft = project.translate("Cholera and zymurgy in the village hospital")
    origins = {word: phrase for phrase in draft.phrases for word in phrase.source.split()}
    assert (origins["Cholera"].origin, origins["Cholera"].edit, origins["Cholera"].author) == (
        Origin.EDIT,
        edit.id,
        "me",
    )
    assert origins["village"].origin is Origin.GLOSSARY
    assert origins["hospital"].origin is Origin.BASELINE
    assert origins["zymurgy"].origin in (Origin.UNKNOWN, Origin.TRANSLITERATED)
    assert 0 <= origins["zymurgy"].confidence < origins["hospital"].confidence <= 1
    (recalled,) = project.translate("Cholera is dangerous.").phrases
    assert (recalled.origin, recalled.author) == (Origin.MEMORY, "me")


def test_the_draft_shown_is_stored_with_the_edit(project):
    shown = project.translate(DOCUMENT[0][0]).text
    assert project.learn(*DOCUMENT[0]).edit.draft == shown
    edit = project.learn("Stop here.", "اینجا توقف کنید.", draft="اینجا بمانید.").edit
    assert (edit.draft, edit.effort) == ("اینجا بمانید.", 2)


def test_control_characters_are_cleaned_on_entry(project):
    assert project.learn("X\x1eray\ud800", "دوز\x0bروزانه").edit.target == "دوز روزانه"
    assert project.translate("X-ray").text == "دوز روزانه"


def test_a_very_long_pair_is_kept_in_the_memory(project):
    source, target = "the party shall pay, " * 500, "طرف باید بپردازد، " * 500
    project.learn(source, target)
    assert project.translate(source).text == target.strip()
    with pytest.raises(LimitError):
        project.learn(source * 10, target)


def test_a_bad_pair_stops_an_import_before_it_starts(project):
    with pytest.raises(InputError):
        project.learn_all([Pair(*DOCUMENT[0]), Pair("Stop.", " ")])
    assert project.edits.find() == []


def test_an_import_equals_learning_one_by_one_and_can_be_repeated(new_copy):
    bulk, single = new_copy(), new_copy()
    pairs = [Pair(DOCUMENT[0][0], "وبا یک مرض است."), *(Pair(*pair) for pair in DOCUMENT)]
    assert bulk.learn_all(pairs) == {"live": len(DOCUMENT), "replaced": 1}
    assert bulk.learn_all(pairs) == {"repeated": len(DOCUMENT), "replaced": 1}
    teach(single, DOCUMENT)
    assert drafts(bulk) == drafts(single)


def test_an_old_memory_does_not_undo_a_newer_correction(project):
    project.learn("Stop.", "توقف کنید.")
    project.learn_all([Pair("Stop.", "ایست.", "old.tmx", time=datetime(2012, 1, 1, tzinfo=UTC))])
    assert project.translate("Stop.").text == "توقف کنید."


def test_alternatives_start_with_the_memory(project):
    project.learn(*DOCUMENT[0])
    texts = [draft.text for draft in project.alternatives(DOCUMENT[0][0], 5)]
    assert texts[0] == DOCUMENT[0][1]
    assert 1 < len(texts) == len(set(texts)) <= 5


def test_completions_and_choices_obey_the_memory_and_the_glossary(project):
    project.learn(*DOCUMENT[0])
    assert project.complete(DOCUMENT[0][0], "کولرا ی").text == DOCUMENT[0][1]
    project.glossary.add([Entry("court", ("دادگاه",)), Entry("court", ("محکمه",), "forbidden")])
    completed = project.complete(PROBES[0], "قاضی ").text
    assert completed.startswith("قاضی ")
    assert "دادگاه" in completed
    choices = project.choices(PROBES[0], (22, 27))
    assert choices[0] == "دادگاه"
    assert "محکمه" not in choices


@pytest.mark.parametrize(("jobs", "fast"), [(1, False), (3, False), (2, True)])
def test_many_texts_get_the_drafts_that_each_would_alone(project, jobs, fast):
    teach(project, DOCUMENT[:5])
    project.glossary.add([Entry("water", ("آب پاک",))])
    sources = [source for source, _ in DOCUMENT]
    odd = ["", " ", "\u200b", "Give -5 mg to Zorba.", " ".join(sources), f"{sources[0]} {PROBES[0]}"]
    texts = [*PROBES, *odd, *sources, *[""] * 600, *(f"{source[:-1]} 7 times" for source in sources * 3)]
    alone = [project.translate(text, fast=fast) for text in texts]
    assert list(project.translate_all(texts, jobs=jobs, fast=fast)) == alone
    markups = [f"<b0>{text}</b0> now" for text in sources]
    alone = [project.translate_tagged(markup, fast=fast) for markup in markups]
    assert list(project.translate_all_tagged(markups, jobs=jobs, fast=fast)) == alone


@pytest.mark.parametrize("jobs", [1, 2])
def test_drafts_made_ahead_give_way_to_an_edit(project, jobs):
    found = project.translate_all([f"Cholera is in the village {n}." for n in range(200)], jobs=jobs)
    assert next(found).text.startswith("Cholera")
    project.learn("Cholera is dangerous.", "کولرا خطرناک است.")
    assert [draft.text.split()[0] for draft in found] == ["کولرا"] * 199


def test_an_endless_line_is_refused_before_it_is_searched(project):
    with pytest.raises(LimitError, match="5,000,000"):
        list(project.translate_all(["Stop.", "a " * 2_500_001]))


def test_an_edit_does_not_wait_while_another_is_checked(project, monkeypatch):
    check, reached, release = project.learner.check, threading.Event(), threading.Event()

    def slowly(source, target):
        if source.text == DOCUMENT[0][0]:
            reached.set()
            assert release.wait(30)
        return check(source, target)

    monkeypatch.setattr(project.learner, "check", slowly)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(project.learn, *DOCUMENT[0])
        assert reached.wait(30)
        quick = project.learn(*DOCUMENT[1])
        release.set()
    assert quick.edit.id < slow.result().edit.id
