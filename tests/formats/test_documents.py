import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_files import opened, sources, translated

from dragoman.errors import InputError
from dragoman.formats.documents import Translation


def test_plain_text_keeps_its_lines():
    text = "Stop. Wait.\r\n\r\n  - Use <h1>\t---\r\n"
    translations = {"Stop.": "بایست.\n", "Wait.": "صبر.", "Use <\u2060h1>": "<h1> را"}
    assert translated(text, "a.txt", translations).decode() == "بایست.  صبر.\r\n\r\n  - <h1> را\t---\r\n"


def test_a_sentence_looks_the_same_wherever_it_stands():
    page = "<p><i>Go <b>on</b>. Go <b>on</b>.</i> Go <b>on. Go</b> on.<img></p>"
    assert sources(page, "a.html") == ["Go <b0>on</b0>."] * 2 + ["Go <b0>on.</b0>", "<b0>Go</b0> on."]


def test_a_pair_that_crosses_sentences_is_written_in_pieces():
    translations = {"Go <b0>on.</b0>": "<b0>On</b0> go.", "<b0>Stop</b0> now.": "Now <b0>stop</b0>."}
    written = translated("Go <b>on. Stop</b> now.", "a.html", translations)
    assert written.decode() == "<b>On</b> go. Now <b>stop</b>."


def test_damaged_tags_are_mended():
    written = translated(
        "See <a href=x>it</a> <img> now", "a.html", {"See <a0>it</a0> <g1/> now": "<a0>آن<u7>"}
    )
    assert written.decode() == "<a href=x>آن</a><img>"


def test_chapters_start_at_the_highest_heading_that_recurs():
    document = opened("<h1>Manual</h1><h2>One</h2><p>a<h3>Sub</h3><h2>Two</h2><p>b", "a.html")
    assert document.chapters == ["One", "Two"]
    assert [segment.chapter for segment in document.segments()] == [0, 0, 0, 0, 1, 1]


def test_split_and_join():
    document = opened("<p>Stop <b>right here</b> now. Wait.</p><p>Go</p>", "a.html")
    first, second, third = document.segments()
    left, right = document.split(first, first.source.index(" here"))
    assert (left.source, right.source) == ("Stop <b0>right</b0>", "<b0>here</b0> now.")
    assert document.join(left, right) == first
    assert document.join(first, second).source == "Stop <b0>right here</b0> now. Wait."
    for wrong in (
        lambda: document.join(second, third),
        lambda: document.split(first, 0),
        lambda: document.segment(0, 0, 7),
    ):
        with pytest.raises(InputError):
            wrong()


def test_a_document_can_be_written_twice():
    document = opened("<p>a</p><p>b</p>", "a.html")
    first, second = document.segments()
    document.write([Translation(*first[:3], "x")])
    assert b">a<" in document.write([Translation(*second[:3], "y")])


PAGES = st.recursive(
    st.sampled_from(["Go on. ", "Word ", "now", ". ", "<img>", "<br>", "<code>c</code>", "&lt;b1&gt;"]),
    lambda inner: st.lists(inner | inner.map("<b>{}</b>".format) | inner.map("<i>{}</i>".format)).map(
        "".join
    ),
    max_leaves=15,
)


@given(PAGES)
def test_writing_each_source_back_changes_nothing(page):
    document = opened(page, "a.html")
    written = document.write(Translation(*segment[:4]) for segment in document.segments())
    assert written.decode() == re.sub(" +", " ", page)
