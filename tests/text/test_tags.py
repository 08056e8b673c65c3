import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.text.tags import Tagged, broken_tags, parse_markup, place_tags, repair_tags


def placed(markup, draft, links):
    """Place tags, given links such as "0-2" between the space-separated words."""
    source = parse_markup(markup)
    sides = [[word.span() for word in re.finditer(r"[^\s.]+|\.", text)] for text in (source.text, draft)]
    pairs = [map(int, link.split("-")) for link in links.split()]
    result = place_tags(source, draft, [(sides[0][i], sides[1][j]) for i, j in pairs])
    return result.tagged.markup, result.doubtful


def test_markup_is_text_plus_tags():
    tagged = parse_markup("<b0>Give</b0> if pH <7.2 & age >5<x1/>")
    assert tagged.text == "Give if pH <7.2 & age >5"
    assert [(str(tag), tag.at) for tag in tagged.tags] == [("<b0>", 0), ("</b0>", 4), ("<x1/>", 24)]


@given(st.lists(st.sampled_from(["<", ">", "/", "h1", "\u2060", "&amp;", " ", "<b0>", "</b0>"])).map("".join))
def test_text_that_looks_like_a_tag_stays_text(text):
    assert parse_markup(Tagged(text).markup) == Tagged(text)


@pytest.mark.parametrize(
    ("source", "draft", "links", "expected", "doubtful"),
    [
        (
            "<b0>Give</b0> the <i1>second dose</i1><x2/>",
            "دوز دوم را بدهید",
            "0-3 2-1 3-0",
            "<i1>دوز دوم</i1> را <b0>بدهید</b0><x2/>",
            False,
        ),
        ("<a0>a <b1>b</b1></a0> c", "C B A", "0-2 1-1 2-0", "C <a0><b1>B</b1> A</a0>", False),
        ("a<n0/> b.", "B A.", "0-1 1-0 2-2", "B A<n0/>.", False),
        ("Page <x0/> of <x1/>", "P O", "0-0 1-1", "P <x0/> O <x1/>", False),
        ("<x0/> files left", "F L", "0-0 1-1", "<x0/> F L", False),
        ("See <x0/>.", "S.", "0-0 1-1", "S <x0/>.", False),
        ("<b0>a b</b0> c", "A C B", "0-0 1-2 2-1", "<b0>A C B</b0>", True),
        ("a <b0>b</b0> c", "A X C", "0-0 2-2", "A <b0>X</b0> C", True),
        ("<b0>un</b0>safe here", "H U", "0-1 1-0", "H <b0>U</b0>", True),
        ("<b0>books</b0> here", "کتاب\u200cها اینجا", "0-0 1-1", "<b0>کتاب\u200cها</b0> اینجا", False),
        ("a</b0> b", "A B", "0-0 1-1", "A</b0> B", False),
        ("<b0>a</b0> b", "", "", "<b0></b0>", True),
    ],
)
def test_tags_follow_their_words(source, draft, links, expected, doubtful):
    assert placed(source, draft, links) == (expected, doubtful)


def _numbered(markup):
    """Give the tags of a nested template names of their own."""
    stack, parts = [], []
    for number, piece in enumerate(markup):
        if piece == "(":
            stack.append(number)
        parts.append(
            f"</b{stack.pop()}>"
            if piece == ")"
            else {"(": f"<b{number}>", "*": f"<x{number}/>"}.get(piece, piece)
        )
    return "".join(parts)


NESTED = st.recursive(
    st.sampled_from(["w", "w ", " ", "*"]),
    lambda inner: st.lists(inner | inner.map("({})".format), max_size=5).map("".join),
).map(_numbered)


@given(NESTED, st.integers(0, 6), st.randoms())
def test_any_alignment_gives_every_tag_once_nested_and_between_words(markup, length, random):
    source, draft = parse_markup(markup), " ".join(["word"] * length)
    words = [word.span() for word in re.finditer(r"\S+", source.text)]
    links = [(word, (5 * j, 5 * j + 4)) for word in words for j in range(length) if random.random() < 0.3]
    result = place_tags(source, draft, links).tagged
    assert broken_tags(source, result) == []
    assert result.text.split() == draft.split()
    assert re.findall(r"\bword\b", result.markup) == draft.split()


@pytest.mark.parametrize(
    ("target", "faults"),
    [
        ("<i1>b</i1> <b0>a</b0>", []),
        ("<b0>a</b0> b</i1>", ["<i1> is missing"]),
        ("<b0>a</b0><i1></i1><x7/>", ["<x7/> is not in the source"]),
        ("<b0><b0>a</b0><i1></i1>", ["<b0> is repeated"]),
        ("</b0>a<b0> <i1>b</i1>", ["<b0> and </b0> are out of order"]),
        ("<b0>a<i1></b0>b</i1>", ["<i1> and </i1> are out of order"]),
    ],
)
def test_broken_tags_are_named(target, faults):
    assert broken_tags(parse_markup("<b0>a</b0> <i1>b</i1>"), parse_markup(target)) == faults


@given(
    st.lists(st.sampled_from(["<b0>", "</b0>", "<i1>", "</i1>", "<x2/>", "<u9>", "<b0/>", "w "])).map("".join)
)
def test_repair_leaves_nothing_broken_and_keeps_the_text(markup):
    source, target = parse_markup("<b0>a <i1>b</i1></b0><x2/>"), parse_markup(markup)
    repaired = repair_tags(source, target)
    assert (broken_tags(source, repaired), repaired.text) == ([], target.text)


def test_a_lookalike_typed_in_a_translation_is_text():
    assert repair_tags(Tagged("Use <h1>"), parse_markup("<h1> را")) == Tagged("<h1> را")
