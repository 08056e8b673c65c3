import functools
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import sample
from dragoman.engine.drafts import DOUBTFUL, Origin, Term
from dragoman.engine.engine import Engine
from dragoman.engine.recipe import Recipe
from dragoman.errors import DamagedModelError, InputError
from dragoman.text.languages import language
from dragoman.text.numbers import with_digits

EN, PRS = language("en"), language("prs")
BASELINE, DOCUMENT = sample.pairs("baseline"), sample.pairs("document")
PROBES = [source for source, _ in DOCUMENT] + ["Give 1,500 patients 2.5 mg of the cholera medicine today."]


@functools.cache
def trained():
    return Engine.train(BASELINE, EN, PRS)


@pytest.fixture
def engine():
    return trained().frozen()


def learn(engine, source, target, edit=None):
    lesson = engine.study(source, target)
    engine.teach(edit or source, source, target, lesson)
    return lesson


def drafts(engine):
    return [engine.translate(source) for source in PROBES]


def test_threads_do_not_change_the_model(tmp_path):
    halves = zip(BASELINE, BASELINE[1:] + BASELINE[:1], BASELINE[7:] + BASELINE[:7], strict=True)
    pairs = BASELINE + [(f"{a[0]} {b[0]} {c[0]}", f"{a[1]} {b[1]} {c[1]}") for a, b, c in halves] * 3
    for jobs in (1, 3):
        Engine.train(pairs, EN, PRS, jobs=jobs).save(tmp_path / str(jobs))
    assert (tmp_path / "1/arrays.bin").read_bytes() == (tmp_path / "3/arrays.bin").read_bytes()


def test_held_out_pairs_are_learned_afterwards_and_given_ones_are_not():
    pairs = [
        (f"{a} {b}", f"{x} {y}")
        for n in (1, 2)
        for (a, x), (b, y) in zip(BASELINE, BASELINE[n:], strict=False)
    ]
    last = ("The zebra is here.", "گورخر اینجا است.")
    assert Engine.train([*pairs, last], EN, PRS).unknown_words(last[0]) == []
    tuned = Engine.train(
        pairs, EN, PRS, tune=[(last[0], [last[1], "گورخر است."]), *((s, [t]) for s, t in DOCUMENT)]
    )
    assert tuned.unknown_words(last[0]) == ["zebra"]
    assert tuned.weights != trained().weights


def test_an_empty_engine_learns():
    engine = Engine.train([], EN, PRS)
    for source in ("The court (No. 5) is open.", *PROBES):
        assert engine.translate(source).text == source
    learn(engine, "The court is closed.", "محکمه بسته است.")
    assert engine.translate("The court is closed.").text == "محکمه بسته است."


def test_retracting_replaying_and_snapshots_give_the_same_drafts(engine, tmp_path):
    pairs = DOCUMENT + [(f"Now {source}", f"اکنون {target}") for source, target in BASELINE[:30]]
    lessons = [learn(engine, *pair) for pair in pairs]
    assert sum(bool(lesson.weights) for lesson in lessons) == 2
    gone = {3, 4, 17, 49, 50, 53}
    for number in gone:
        engine.retract(pairs[number][0])
    replayed = engine.frozen()
    for number in sorted(set(range(len(pairs))) - gone):
        replayed.teach(pairs[number][0], *pairs[number], lessons[number])
    engine.save(tmp_path / "base")
    engine.save_live(tmp_path / "live")
    loaded = Engine.load(tmp_path / "base")
    loaded.load_live(tmp_path / "live")
    assert drafts(engine) == drafts(replayed) == drafts(loaded) != drafts(trained())
    assert learn(engine, *pairs[3]) == learn(replayed, *pairs[3]) == learn(loaded, *pairs[3])
    for edit in loaded.taught:
        loaded.retract(edit)
    assert drafts(loaded) == drafts(trained())
    with pytest.raises(DamagedModelError):
        Engine.train([], EN, PRS).load_live(tmp_path / "live")


@pytest.mark.parametrize(
    "damage", [{"alignment": b"\x00\xc8\x00"}, {"alignment": b"\x09"}, {"weights": b"1234"}, {"version": 0}]
)
def test_a_damaged_lesson_is_refused(engine, damage):
    with pytest.raises(DamagedModelError):
        engine.teach("edit", *DOCUMENT[0], engine.study(*DOCUMENT[0])._replace(**damage))
    assert not engine.taught


def test_drafting_goes_on_while_edits_are_taught(engine):
    seen, stop = set(), threading.Event()

    def draft():
        while not stop.is_set():
            seen.add(engine.translate(PROBES[5]).text)

    threads = [threading.Thread(target=draft) for _ in range(3)]
    expected = {engine.translate(PROBES[5]).text}
    for thread in threads:
        thread.start()
    for pair in DOCUMENT:
        learn(engine, *pair)
        expected.add(engine.translate(PROBES[5]).text)
    stop.set()
    for thread in threads:
        thread.join()
    assert seen
    assert seen <= expected


def test_a_correction_holds_until_another_edit_undoes_it(engine):
    def has(word):
        return word in engine.translate("The judge is in the court today.").text

    assert has("محکمه")
    learn(engine, "The court is open.", engine.translate("The court is open.").text.replace("محکمه", "دیوان"))
    assert has("دیوان")
    learn(engine, "I went to the court.", "من به دیوان رفتم.")
    assert has("دیوان")
    learn(engine, "The court is big.", engine.translate("The court is big.").text.replace("دیوان", "محکمه"))
    assert has("محکمه")


def test_terms_steer_the_search(engine):
    source = "The court is closed."
    assert "دیوان عالی" in engine.translate(source, terms=[Term((4, 9), ("دیوان عالی",))]).text
    assert "محکمه" not in engine.translate(source, terms=[Term((4, 9), ("محکمه",), "forbidden")]).text
    draft = engine.translate("The zebra is here.", terms=[Term((4, 9), ("گورخر",), "preferred")])
    assert [phrase.text for phrase in draft.phrases if phrase.origin == Origin.GLOSSARY] == ["گورخر"]


def test_numbers_are_copied_in_the_style_of_the_edits(engine):
    learn(engine, "Give 5 mg to 1,200 patients.", "به 1,200 مریض 5 ملی‌گرام بدهید.")
    assert engine.translate("Give 50 mg to 3,400 patients.").text == "به 3,400 مریض 50 ملی‌گرام بدهید."
    learn(engine, "Give 2.5 mg to 1,300 children for 3 days.", "به ۱۳۰۰ طفل برای ۳ روز ۲٫۵ ملی‌گرام بدهید.")
    assert set(re.findall(r"[\d٫]+", engine.translate("Give 7.5 mg to 3,400 patients.").text)) == {
        "۷٫۵",
        "۳۴۰۰",
    }
    engine.digits = "0"
    assert engine.translate("102").text == "102"


def test_a_number_with_no_source_is_never_recalled(engine):
    learn(engine, "Take the first dose.", "دوز ۱ را بگیرید.")
    assert not re.search(r"\d", engine.translate("Take the first dose.").text)


def test_unknown_words_pass_as_typed_and_are_doubtful(engine):
    draft = engine.translate("The pH of Zyxwv is <7.2 & the mL")
    unknown = [phrase for phrase in draft.phrases if phrase.origin == Origin.UNKNOWN]
    assert {phrase.text for phrase in unknown} == {"pH", "Zyxwv", "mL"}
    assert all(phrase.confidence < DOUBTFUL for phrase in unknown)
    assert "<7.2" in with_digits(draft.text)
    assert "&" in draft.text


def test_case_and_spacing_are_natural_in_english():
    engine = Engine.train([(target, source) for source, target in BASELINE], PRS, EN)
    right = sum(engine.translate(target).text == source for source, target in BASELINE)
    assert right > 0.8 * len(BASELINE)


def test_marks_that_other_engines_reserve_are_text(engine):
    odd = "[sic] A | B ||| C <s> ((("
    learn(engine, odd, odd)
    assert (
        Engine.train([*BASELINE, (odd, odd)], EN, PRS).translate(odd).text
        == odd
        == engine.translate(odd).text
    )


def test_a_stray_pair_does_not_translate_a_unit_or_a_sign():
    engine = Engine.train([*BASELINE, ("5 km", "5 جیم"), ("< 5", "کاف 5")], EN, PRS)
    assert with_digits(engine.translate("< 50 km").text) == "< 50 km"
    learn(engine, "7 km", "7 کیلومتر")
    assert "کیلومتر" in engine.translate("< 50 km").text


def test_verbs_and_negations_are_never_left_out_alone(engine):
    for source in ("Give 50 mg.", "Do not give it.", "He doesn't eat."):
        for draft in engine.alternatives(source, 50):
            assert not {phrase.source for phrase in draft.phrases if not phrase.text} & {
                "Give",
                "give",
                "not",
                "'t",
            }


def test_text_in_another_language_keeps_its_order(engine):
    assert engine.translate("Zwölf Boxkämpfer jagen Viktor quer").text == "Zwölf Boxkämpfer jagen Viktor quer"


def test_an_ampersand_keeps_the_spaces_of_the_source():
    engine = Engine.train([*BASELINE, *[("R&D", "R&D")] * 9], EN, PRS)
    assert " & " in engine.translate("doctor & nurse").text


def test_no_word_leaves_its_sentence(engine):
    source = "The nurse gave the medicine. Is the doctor here? Take the child to the clinic."
    ends = source.index(".") + 1, source.index("?") + 1
    for draft in engine.alternatives(source, 200):
        sentences = [sum(phrase.source_span[0] >= end for end in ends) for phrase in draft.phrases]
        assert sentences == sorted(sentences)


def test_long_segments_lose_nothing(engine):
    source = "".join(f"the zq{n} shall pay {n}, " for n in range(500)) + "x" * 10_000
    learn(engine, source, "طرف " * 2000)
    draft = engine.translate(source)
    assert sorted(re.findall(r"zq\d+|x+", draft.text)) == sorted(re.findall(r"zq\d+|x+", source))
    assert "".join(
        phrase.source for phrase in sorted(draft.phrases, key=lambda phrase: phrase.source_span)
    ).replace(" ", "") == source.replace(" ", "")


WORDS = re.split(
    " ", 'the court is closed doctor patient WHO 5 2.5 . , ( ) " - zorp محکمه است ۱۲ \u200c \t 中'
)
TEXTS = st.lists(st.sampled_from(WORDS), max_size=90).map(" ".join) | st.text(max_size=40)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=3), TEXTS, TEXTS, st.booleans())
def test_any_text_gets_a_draft_with_its_numbers(edits, source, prefix, fast):
    engine = trained().frozen()
    for number, pair in enumerate(edits):
        learn(engine, *pair, edit=str(number))
    draft = engine.translate(source, fast=fast)
    assert sorted(re.findall(r"\d", with_digits(draft.text))) == sorted(
        re.findall(r"\d", with_digits(source))
    )
    assert all(draft.text[slice(*phrase.span)] == phrase.text for phrase in draft.phrases)
    assert engine.complete(source, prefix).text.startswith(prefix)
    assert engine.alternatives(source, 3)


def test_completion_finishes_a_word_and_does_not_repeat_what_was_typed(engine):
    source = "The patient has a fever."
    assert engine.complete(source, "").text == engine.translate(source).text == "مریض تب دارد."
    assert engine.complete(source, "مری").text == "مریض تب دارد."
    assert engine.complete(source, "مریض تب ").text == "مریض تب دارد."
    assert engine.complete(source, "مریض تب دارد.").text == "مریض تب دارد."
    assert engine.complete(source, "ناجور ت").text == "ناجور تب دارد."


def test_choices_for_a_span(engine):
    assert engine.choices("The court is closed.", (4, 9), 3)[0] == "محکمه"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("beam = 0", "from 1"),
        ("beam = '5'", "written like"),
        ("bean = 5", "bean"),
        ("beam =", "TOML"),
        ("tuner = 'x'", "mert"),
    ],
)
def test_a_bad_recipe_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Recipe.from_toml(text)


def test_a_recipe_comes_back_from_toml():
    recipe = Recipe(beam=7, without=("jump model",), reordering="itg", adapt=False)
    assert Recipe.from_toml(recipe.to_toml()) == recipe
