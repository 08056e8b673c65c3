"""The methods that a recipe can select, on corpora small enough to know the answer."""

from collections import Counter
from dataclasses import replace
from itertools import product
from math import log

import numpy as np
import pytest

from dragoman import sample
from dragoman.engine.alignments import align_corpus
from dragoman.engine.building import build
from dragoman.engine.characters import split_links, split_words
from dragoman.engine.corpus import Text
from dragoman.engine.drafts import Term
from dragoman.engine.engine import Engine
from dragoman.engine.reading import read_source
from dragoman.engine.recipe import Recipe
from dragoman.engine.rescoring import Rescorer
from dragoman.errors import InputError
from dragoman.kernels.ragged import Ragged
from dragoman.search.features import RESCORING
from dragoman.text.languages import language
from dragoman.text.transcripts import Transcript, pack

EN, ES, JA, PRS, ZH = map(language, ["en", "es", "ja", "prs", "zh"])
PLAIN = Recipe(tuning_rounds=0, consensus=False, transliterate=False)
SUBJECTS = {"el perro": "the dog", "el gato": "the cat", "la vaca": "the cow", "la niña": "the girl"}
VERBS = {"come": "eats", "duerme": "sleeps", "canta": "sings", "corre": "runs"}
SPANISH = [(f"{a} {b}", f"{SUBJECTS[a]} {VERBS[b]}") for a, b in product(SUBJECTS, VERBS)]


def trained(pairs, source=ES, target=EN, tune=None, **settings):
    return Engine.train(pairs, source, target, tune=tune, recipe=replace(PLAIN, **settings))


def phrase_counts(corpus):
    table = build(corpus, ES, EN, PLAIN).parts.table
    return Counter({key: count for key, _, count in table.sources.tolist() if key})


def test_phrase_counts_are_summed_over_alignments():
    pairs = [*SPANISH, ("come el perro ya", "now the dog is eating")]
    both, _ = align_corpus(pairs, ES, EN, replace(PLAIN, aligners=("ibm1", "linking")))
    first, second = both._replace(others=()), both._replace(links=both.others[0][1], others=())
    assert phrase_counts(first) != phrase_counts(second)
    assert phrase_counts(both) == phrase_counts(first) + phrase_counts(second)


def test_a_words_links_go_to_each_of_its_characters():
    words = Text.read(["好", "我们 有 12 电脑 。"], ZH)
    characters, positions = split_words(words, ZH)
    assert [characters.pieces[n].text for n in characters.sentences.row(1)] == [*"我们有", "12", *"电脑。"]
    links = split_links(Ragged.of([[0], [0, 2 << 16 | 2, 3 << 16 | 3]]), words.sentences, positions)
    assert [divmod(link, 1 << 16) for link in links.row(1).tolist()] == [
        (0, 0),
        (1, 0),
        (3, 2),
        (4, 3),
        (5, 3),
    ]


@pytest.mark.parametrize("segmentation", ["characters", "both"])
def test_chinese_is_read_as_characters(segmentation):
    subjects, verbs = (
        {"我们": "we", "你们": "you", "学生": "students"},
        {"工作": "work", "睡觉": "sleep", "唱歌": "sing"},
    )
    pairs = [(f"{a} {b}", f"{subjects[a]} {verbs[b]}") for a, b in product(subjects, verbs)]
    engine = trained(pairs[:-1] * 2, ZH, segmentation=segmentation, aligners=("hmm", "linking"))
    assert engine.translate("学生唱歌").text.lower() == "students sing"
    engine.teach("1", "学生跳舞", "students dance", engine.study("学生跳舞", "students dance"))
    assert engine.unknown_words("舞跳猫") == ["猫"]


def test_an_unseen_japanese_word_backs_off_to_its_characters():
    colours, animals = {"白": "white", "黒": "black", "赤": "red"}, {"犬": "dog", "猫": "cat", "馬": "horse"}
    pairs = [(f"{a}{b} 。", f"{colours[a]} {animals[b]} .") for a, b in product(colours, animals)][:-1] * 3
    assert "赤馬" in trained(pairs, JA).translate("赤馬 。").text
    engine = trained(pairs, JA, segmentation="backoff", aligners=("linking",))
    assert engine.translate("赤馬 。").text.lower() == "red horse ."
    assert [token.text for token in read_source("白犬 赤馬 赤熊", engine._live)] == [
        "白犬",
        "赤",
        "馬",
        "赤熊",
    ]


def test_class_phrases_are_relative_frequencies():
    def score(engine):
        return engine.alternatives("perro", 1)[0].features["class p(e|f)"]

    pairs = [("perro", "dog")] * 3 + [("perro", "hound")] * 2
    assert score(trained(pairs)) == 0
    assert score(trained(pairs, class_phrases=True)) == pytest.approx(log(3 / 5))


@pytest.mark.parametrize("punctuation", ["remove", "restore"])
def test_input_without_punctuation_gets_it_in_the_draft(punctuation):
    pairs = [(f"sí, {f}.", f"yes, {e}.") for f, e in SPANISH] + [
        (f"¿{f} dónde?", f"{e} where?") for f, e in SPANISH
    ]
    engine = trained(pairs, punctuation=punctuation)
    assert engine.translate("sí la vaca canta").text == "yes, the cow sings."
    assert engine.translate("la vaca canta dónde").text == "the cow sings where?"
    assert engine.translate("sí, la vaca canta.").text == "yes, the cow sings."
    assert [span for span, _ in engine.align("sí la vaca", "yes the cow")] == [(0, 2), (3, 5), (6, 10)]


def test_the_truecaser_reads_the_context_and_leaves_terms_alone():
    pairs = [("en mayo", "In May"), ("ella puede", "She may"), ("él puede", "He may")] * 3
    assert trained(pairs).translate("en mayo").text == "in may"
    engine = trained(pairs, truecaser_order=3)
    assert [engine.translate(text).text for text in ("en mayo", "ella puede")] == ["In May", "She may"]
    draft = engine.translate("en mayo", terms=[Term((3, 7), ("may",))])
    assert (draft.text, [phrase.text for phrase in draft.phrases]) == ("In may", ["In", "may"])


def test_model_1_and_the_length_posterior_follow_their_formulas():
    source, target = Ragged.of([[4, 5], [4], [5, 6]]), Ragged.of([[7, 8], [7], [8, 9]])
    classes = np.full(11, 4, np.int32)
    rescorer = Rescorer.train(source, target, classes, ("Model 1", "length posterior"))
    t = {(key >> 32) - 2: {} for key, _ in rescorer.model1.tolist() if key}
    for key, value in rescorer.model1.tolist():
        t.get((key >> 32) - 2, {})[key & 0xFFFFFFFF] = value
    assert [sum(row.values()) for row in t.values()] == pytest.approx([1] * 4, abs=1e-3)

    translations = [[7, 8], [9], [8, 8]]
    values = rescorer.features(
        np.array([4, 5], np.int32), Ragged.of(translations), classes, np.array([0.5, 0.3, 0.2])
    )
    for words, found in zip(translations, values[:, 2], strict=True):
        sums = [sum(t[e].get(f, 0) for e in [-1, *words]) for f in (4, 5)]
        assert found == pytest.approx(log(sums[0] * sums[1] / (len(words) + 1) ** 2), abs=1e-4)
    assert np.exp(values[:, 3]) == pytest.approx([0.7, 0.3, 0.7])


def test_rescoring_learns_what_the_search_cannot_see():
    # Only a 5-gram reaches from the subject to the last word, which the source does not give away.
    pairs = [
        (f"{a} ya no lo ve", f"{b} no longer sees {c}")
        for a, b, c in [("él", "he", "himself"), ("ella", "she", "herself")]
    ]
    tune = [(source, [target]) for source, target in pairs]
    blind = {
        "aligners": ("hmm",),
        "phrase_length": 1,
        "lm_order": 2,
        "class_lm_order": 0,
        "bilingual_lm_order": 0,
        "tuner": "mert",
        "tuning_rounds": 2,
    }

    def right(**settings):
        engine = trained(pairs * 5, tune=tune, **blind, **settings)
        return sum(engine.translate(source).text == target for source, target in pairs)

    assert right() < right(rescoring=("5-gram LM",)) == 2


def test_speech_follows_the_recogniser_until_tuning_shows_better():
    engine = trained(SPANISH * 2)
    heard = [("el perro come", -7.0), ("el gato <unk> come", -1.0)]
    draft = engine.translate_speech(heard)
    assert (draft.source, draft.text) == ("el gato come", "the cat eats")
    assert engine.translate_speech([]).text == ""
    assert engine.translate_speech([("perro " * 100, 0), ("gato", -1)]).text.count("dog") == 100

    def misheard(source):
        return [Transcript(source.rpartition(" ")[0] + " xyz", 0.0), Transcript(source, -3.0)]

    assert "xyz" in engine.translate_speech(misheard("el perro come")).text
    tune = [(pack(misheard(source)), [target]) for source, target in SPANISH[1:]]
    for tuner in ("risk", "mert"):
        engine = trained(SPANISH * 2, tune=tune, tuning_rounds=1, tuner=tuner)
        assert engine.translate_speech(misheard("el perro come")).text == "the dog eats"


def test_every_method_at_once_survives_saving_and_an_empty_corpus(tmp_path):
    recipe = Recipe(
        aligners=("agreement", "ibm2", "linking"),
        punctuation="restore",
        truecaser_order=4,
        class_phrases=True,
        rescoring=RESCORING,
        tuning_rounds=1,
    )
    assert Recipe.from_toml(recipe.to_toml()) == recipe
    document = sample.pairs("document")
    engine = Engine.train(
        sample.pairs("baseline"), EN, PRS, recipe=recipe, tune=[(f, [e]) for f, e in document[:12]]
    )
    engine.save(tmp_path)
    loaded = Engine.load(tmp_path)
    assert all(loaded.translate(source) == engine.translate(source) for source, _ in document[12:])
    empty = Engine.train([], ZH, EN, recipe=replace(recipe, segmentation="both"))
    assert empty.translate("你好").text.replace(" ", "") == "你好"


@pytest.mark.parametrize("line", ["aligners = []", 'aligners = ["ibm6"]', 'rescoring = "Model 1"'])
def test_a_bad_method_is_refused(line):
    with pytest.raises(InputError, match=line.split()[0]):
        Recipe.from_toml(line)
