import gzip

import pystardict
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_files import stardict_files

from dragoman.errors import InputError
from dragoman.formats.stardict import StarDict

WORDS = {"court": "محکمه", "heart attack": "حمله قلبی", "perché": "why"}


def read(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return StarDict(folder / "book.ifo")


def articles(book):
    return {word: book.article(number)[1] for word, number in book.headwords}


@pytest.mark.parametrize("width", [4, 8])
def test_it_reads_what_pystardict_reads(tmp_path, width):
    files = stardict_files("book", WORDS, synonyms={}, width=width)
    files["book.dict.dz"] = gzip.compress(files.pop("book.dict"))
    files["book.idx.gz"] = gzip.compress(files.pop("book.idx"))
    ours = articles(read(tmp_path, files))
    peer = pystardict.Dictionary(str(tmp_path / "book"), in_memory=True)
    assert ours == {word: peer[word] for word in peer.keys()} == WORDS  # noqa: SIM118


def test_synonyms_lead_to_their_article(tmp_path):
    book = read(tmp_path, stardict_files("book", WORDS, synonyms={"infarct": "heart attack"}))
    assert book.article(dict(book.headwords)["infarct"]) == ("heart attack", "حمله قلبی")


@pytest.mark.parametrize(
    ("kinds", "data", "text"),
    [
        ("tm", b"ko:t\0a place", "ko:t\na place"),
        ("", b"tko:t\0W\0\0\0\2\0\1ma place\0", "ko:t\na place"),
        ("h", b"<b>a</b> &lt;place&gt;<BR/>a yard", "a <place>\na yard"),
        ("m", b"pH <7 or >8", "pH <7 or >8"),
    ],
)
def test_fields_become_plain_text(tmp_path, kinds, data, text):
    assert articles(read(tmp_path, stardict_files("book", {"court": data}, kinds))) == {"court": text}


def test_a_description_saved_on_windows(tmp_path):
    files = stardict_files("book", WORDS)
    files["book.ifo"] = b"\xef\xbb\xbf" + files["book.ifo"].replace(b"=book", b"=a=b").replace(b"\n", b"\r\n")
    book = read(tmp_path, files)
    assert (book.name, articles(book)) == ("a=b", WORDS)


@pytest.mark.parametrize("part", ["book.idx", "book.dict", "book.syn"])
def test_a_part_that_is_cut_short_is_refused(tmp_path, part):
    files = stardict_files("book", WORDS, synonyms={"infarct": "heart attack"})
    with pytest.raises(InputError, match="damaged or cut short"):
        read(tmp_path, files | {part: files[part][:-2]})


@given(st.sampled_from(["book.ifo", "book.idx", "book.dict", "book.syn"]), st.binary(max_size=60))
def test_any_bytes_give_articles_or_a_message(tmp_path_factory, part, data):
    files = stardict_files("book", WORDS, kinds="", synonyms={}) | {part: data}
    try:
        found = articles(read(tmp_path_factory.mktemp("book"), files))
    except InputError as fault:
        assert "book.ifo" in str(fault)
    else:
        assert all(isinstance(text, str) for text in found.values())
