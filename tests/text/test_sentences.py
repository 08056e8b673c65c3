import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.text.languages import language
from dragoman.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("en", ["Dr. Lee gave 2.5 mg, e.g. by mouth.", "Did it help?", "Yes!"]),
        ("en", ["1. Wash your hands.", "2. Dry them."]),
        ("en", ["It spreads fast.[12]", "See www.example.org for more."]),
        ("en", ['He said "Go."', "We left."]),
        ("en", ["We left.", 'It is over. "']),
        ("prs", ["مقدار ۲.۵ ملی گرام است.", "چرا؟", "نمی دانم."]),
        ("prs", ["۱. در سال ۱۳۹۰ هـ.ش. آمد.", "بعد رفت."]),
        ("ps", ["دا تبه ده.", "ډاکټر ته ورشئ."]),
        ("it", ["Il dott. Rossi è qui.", "Perché?"]),
    ],
)
def test_sentences(code, sentences):
    assert split_sentences(" ".join(sentences), language(code)) == sentences


def test_unspaced_scripts():
    assert split_sentences("熱があります。水を飲んで！", language("ja")) == ["熱があります。", "水を飲んで！"]


def test_a_long_paragraph_is_cut_as_a_short_one():
    assert split_sentences("Dr. Lee came here. " * 1000, language("en")) == ["Dr. Lee came here."] * 1000


@given(st.text('aA ب.؟!"۲1)\n😀。'), st.sampled_from(["en", "prs", "zh", "tr"]))
def test_nothing_is_lost(text, code):
    assert "".join("".join(split_sentences(text, language(code))).split()) == "".join(text.split())
