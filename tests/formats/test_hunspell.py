import random
from pathlib import Path

import pytest
import spylls.hunspell

from dragoman import sample
from dragoman.errors import InputError
from dragoman.formats.hunspell import Hunspell


def test_it_agrees_with_spylls_reading_the_whole_dictionary():
    affixes = Path(spylls.hunspell.__file__).parent / "data/en/en_US.aff"  # which comes with spylls
    ours, whole = Hunspell(affixes), spylls.hunspell.Dictionary.from_files(str(affixes.with_suffix("")))
    stems = [word.stem for word in random.Random(1).sample(whole.dic.words, 300)]
    words = {*stems, *" ".join(source for source, _ in sample.pairs("baseline")).split(), "McDonald", "21st"}
    forms = {form for word in words for form in (word, word.upper(), word.lower(), f"{word}s", f"re{word}")}
    known = {form for form in forms if whole.lookup(form)}
    assert set(filter(ours.knows, forms)) == known
    assert 500 < len(known) < len(forms) - 500


def test_encodings_line_ends_and_ignored_letters(tmp_path):
    (tmp_path / "it.aff").write_bytes(b"SET ISO8859-1\r\nIGNORE ~\r\n")
    (tmp_path / "it.dic").write_bytes("3\r\nperché\r\nca~sa po:noun\r\n\r\nkm\\/h\r\n".encode("latin-1"))
    book = Hunspell(tmp_path / "it.aff")
    assert list(map(book.knows, ["perché", "Casa", "km/h", "perche", "km"])) == [True] * 3 + [False] * 2


def test_an_unknown_encoding_is_explained(tmp_path):
    (tmp_path / "x.aff").write_text("SET none\n")
    (tmp_path / "x.dic").write_text("0\n")
    with pytest.raises(InputError, match="cannot be read as a Hunspell"):
        Hunspell(tmp_path / "x.aff")


def test_a_list_may_lack_its_count_but_not_its_words(tmp_path):
    (tmp_path / "x.aff").write_text("SET UTF-8\n")
    (tmp_path / "x.dic").write_text("محکمه\nقاضی\n", "utf-8-sig")
    assert Hunspell(tmp_path / "x.aff").stems == ["محکمه", "قاضی"]
    (tmp_path / "x.dic").write_text("0\n")
    with pytest.raises(InputError, match="has no words"):
        Hunspell(tmp_path / "x.aff")


def test_damaged_aliases_spoil_only_their_own_word(tmp_path):
    (tmp_path / "en.aff").write_text("AF 1\nAF A\nAM 1\nAM 1\n")
    (tmp_path / "en.dic").write_text("2\ncat/1\t1\ndog/11\n")
    dictionary = Hunspell(tmp_path / "en.aff")
    assert (dictionary.knows("cat"), dictionary.knows("dog")) == (True, False)


def test_a_word_with_many_hyphens_is_not_cut_in_every_way(tmp_path):
    (tmp_path / "en.aff").write_text("")
    (tmp_path / "en.dic").write_text("1\ncat\n")
    dictionary = Hunspell(tmp_path / "en.aff")
    assert dictionary.knows("-".join(["cat"] * 8))
    assert not dictionary.knows("-".join(["dog"] * 60))
