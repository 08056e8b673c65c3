import pytest
from small_files import opened, sources, translated

from dragoman.errors import InputError

PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="windows-1252"><title>Café</title>
<script>if (a<b) say("<p>Hi</p>")</script></head>
<body>
  <h1 class=big>Doses</h1>
  <p>
    Do <b>not</b> run <code>rm</code> &amp; see <a href="?a=1&amp;b=2">this</a>. Wait<br>Go
  </p>
  <ul><li><p>One<li translate="no">Acme</li></ul><img src=a.png alt='A "jar"'>
</body></html>
"""


def test_text_and_structure():
    document = opened(PAGE.encode("cp1252"), "a.html")
    assert [
        (segment.source, document.paragraphs[segment.paragraph].kind) for segment in document.segments()
    ] == [
        ("Café", "margin"),
        ("Doses", "heading"),
        ("Do <b0>not</b0> run <x1/> & see <a2>this</a2>.", "text"),
        ("Wait", "text"),
        ("Go", "text"),
        ("One", "item"),
        ('A "jar"', "note"),
    ]


def test_only_the_text_language_and_encoding_change():
    translations = {
        "Do <b0>not</b0> run <x1/> & see <a2>this</a2>.": "<a2>این</a2> <script> & <x1/> <b0>نه</b0>.",
        'A "jar"': '"><b>کوزه',
    }
    expected = (
        PAGE.replace('<html lang="en">', '<html dir="rtl" lang="fa-AF">')
        .replace("windows-1252", "utf-8")
        .replace("""'A "jar"'""", '"&quot;&gt;&lt;b&gt;کوزه"')
        .replace(
            'Do <b>not</b> run <code>rm</code> &amp; see <a href="?a=1&amp;b=2">this</a>.',
            '<a href="?a=1&amp;b=2">این</a> &lt;script&gt; &amp; <code>rm</code> <b>نه</b>.',
        )
    )
    assert translated(PAGE.encode("cp1252"), "a.html", translations).decode() == expected


def test_a_fragment_stays_a_fragment():
    assert translated("<p>Stop</p>", "a.html", {"Stop": "بایست"}).decode() == '<p dir="rtl">بایست</p>'


def test_a_bare_angle_bracket_is_text():
    assert sources("<p>Treat if pH <7.2 and age >5 & stable", "a.html") == [
        "Treat if pH <7.2 and age >5 & stable"
    ]


def test_markup_that_never_ends():
    assert sources("<p>if a<b then stop", "a.html") == ["if a<b then stop"]
    with pytest.raises(InputError, match="comment on line 2 is never closed"):
        opened("<p>Go</p>\n<!-- <p>Stop</p>", "a.html")
    with pytest.raises(InputError, match="nested too deeply"):
        sources("<b>" * 300 + "a" + "</b>" * 300, "a.html")
