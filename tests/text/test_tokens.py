from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.text.keys import NUMBER, loose_key
from dragoman.text.languages import find_language, language
from dragoman.text.numbers import NumberStyle, shown_mark
from dragoman.text.tokens import tokenize


def texts(text, code="en"):
    return [token.text for token in tokenize(text, language(code))]


def keys(text, code="en"):
    return [token.key for token in tokenize(text, language(code))]


@given(
    st.text() | st.text("ab1۲ .'\u200c\u200fکي中の\u0301\t"),
    st.sampled_from(["en", "prs", "ps", "it", "zh", "ja", "fi"]),
)
def test_tokens_point_at_their_text_and_lose_no_letter(text, code):
    tokens = tokenize(text, language(code))
    assert all(token.key and text[token.start : token.end] == token.text for token in tokens)
    assert all(first.end <= second.start for first, second in pairwise(tokens))
    assert list(filter(str.isalnum, "".join(token.text for token in tokens))) == list(
        filter(str.isalnum, text)
    )


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        ("Don't give 2.5mg.", "en", ["Don", "'t", "give", "2.5", "mg", "."]),
        ("pH <7.2 & H1N1, 10⁶", "en", ["pH", "<", "7.2", "&", "H1N1", ",", "10⁶"]),
        ("See www.who.int/covid.", "en", ["See", "www.who.int/covid", "."]),
        ("Dov'è l'acqua?", "it", ["Dov'", "è", "l'", "acqua", "?"]),
        ("¿Qué hora es?", "es", ["¿", "Qué", "hora", "es", "?"]),
        ("کتاب\u200cها ۲٫۵،", "prs", ["کتاب\u200cها", "۲٫۵", "،"]),
        ("私 は テニス 部員 で す 。", "ja", ["私", "は", "テニス", "部員", "で", "す", "。"]),
        ("汤姆是加拿大人。", "zh", ["汤姆", "是", "加拿大人", "。"]),
    ],
)
def test_tokens(text, code, expected):
    assert texts(text, code) == expected


def test_dari_from_an_arabic_keyboard_has_the_same_keys():
    assert keys("\u0643ود\u0643 مر\u064aض\u200f", "prs") == keys("کودک مریض", "prs")


def test_pashto_yehs_stay_apart_except_in_searches():
    words = ["سړ" + yeh for yeh in "\u06cc\u064a\u06d0\u06cd\u0626"]
    assert len(set(keys(" ".join(words), "ps"))) == 5
    assert len({loose_key(word, language("ps")) for word in words}) == 1


def test_searches_ignore_how_a_suffix_is_joined():
    assert len({loose_key(word, language("prs")) for word in ("کتاب\u200cها", "کتاب ها", "کتابها")}) == 1


def test_case_folds_except_in_acronyms():
    assert keys("Who told WHO the pH? Do NOT SHAKES") == [
        "who",
        "told",
        "WHO",
        "the",
        "pH",
        "?",
        "do",
        "not",
        "shakes",
    ]
    assert keys("WASH YOUR HANDS") == ["wash", "your", "hands"]


def test_numbers_share_a_key_and_wide_letters_fold():
    assert keys("5 ۲٫۵ 1,000 ＡＢＣ") == [NUMBER, NUMBER, NUMBER, "ABC"]


def test_a_number_takes_a_style_but_keeps_its_value():
    style = NumberStyle("۰", grouping="", decimal="٫")
    assert [style.write(number) for number in ("1,279", "2.5", "1,25", "12/03/2020")] == [
        "۱۲۷۹",
        "۲٫۵",
        "۱,۲۵",
        "۱۲/۰۳/۲۰۲۰",
    ]
    assert shown_mark("1,279", "۱۲۷۹", "en") == ("grouping", "")
    assert shown_mark("2.5", "۲۵", "en") is None
    assert shown_mark("1,250", "1250", "it") is None


@pytest.mark.parametrize(
    ("names", "code"),
    [
        ("EN-US en eng English", "en"),
        ("prs-AF fa-AF fa_AF Dari", "prs"),
        ("PS-af ps_AF pbt pus", "ps"),
        ("fa-IR pes", "fa"),
    ],
)
def test_spellings_of_one_language(names, code):
    assert {language(name).code for name in names.split()} == {code}


def test_an_unknown_language_is_named():
    assert find_language("xx") is None
    with pytest.raises(InputError, match="Elvish"):
        language("Elvish")
