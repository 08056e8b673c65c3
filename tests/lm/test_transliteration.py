import random

from dragoman.lm.transliteration import Transliterator

LETTERS = dict(zip("bdklmnrstao", "бдклмнрстао", strict=True)) | {"x": "кс", "h": ""}


def words(count, seed):
    draw = random.Random(seed)
    return ["".join(draw.choices(list(LETTERS), k=draw.randint(5, 9))) for _ in range(count)]


def spelled(word):
    return "".join(LETTERS[letter] for letter in word)


def test_a_spelling_rule_is_found_among_translations():
    unrelated = list(zip(words(1500, 1), map(spelled, words(1500, 2)), strict=True))
    model = Transliterator.train([(word, spelled(word)) for word in words(500, 0)] + unrelated)
    assert sum(model.spell(word)[0][0] == spelled(word) for word in words(100, 3)) >= 95
    assert model.spell("qqqq") == []


def test_translations_alone_teach_no_spelling():
    model = Transliterator.train(list(zip(words(1500, 1), map(spelled, words(1500, 2)), strict=True)))
    assert model.spell("baklo") == []
