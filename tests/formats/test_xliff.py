import pytest
from small_files import DARI, EN, opened, sources, translated, xliff
from translate.storage.xliff import xlifffile

from dragoman.errors import InputError
from dragoman.formats.pairs import Pair, write_pairs

EXITS = {
    "1.2": xliff('<trans-unit id="1"><source>Exit</source></trans-unit>'),
    "prefixed": '<xlf:xliff version="1.2" xmlns:xlf="urn:oasis:names:tc:xliff:document:1.2">'
    '<xlf:file source-language="en"><xlf:body><xlf:trans-unit id="1"><xlf:source>Exit</xlf:source>'
    "</xlf:trans-unit></xlf:body></xlf:file></xlf:xliff>",
    "2.0": '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"><file id="f">'
    '<unit id="1"><segment><source>Exit</source></segment></unit></file></xliff>',
}
MARKS = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'


def one(source, rest=""):
    return xliff(f'<trans-unit id="1"><source>{source}</source>{rest}</trans-unit>')


@pytest.mark.parametrize("version", EXITS)
def test_version_and_prefixes_are_kept(save, read, version):
    written = translated(EXITS[version], "a.xlf", {"Exit": "خروج"}).decode()
    assert "ns0" not in written and "fa-AF" in written
    assert ("<xlf:target" if version == "prefixed" else "<target") in written
    assert ('version="2.0"' in written) == (version == "2.0")
    assert read(save("a.xlf", written))[0] == [("Exit", "خروج")]
    assert read(save("a.xlf", written), source="prs", target="en")[0] == [("خروج", "Exit")]


@pytest.mark.parametrize("version", EXITS)
def test_our_drafts_are_never_learned_and_may_be_drafted_again(save, read, version):
    written = translated(EXITS[version], "a.xlf", {"Exit": "خروج"}, confirmed=False)
    pairs, report = read(save("a.xlf", written))
    assert (pairs, report.skipped) == ([], {"not confirmed": 1})
    assert opened(written, "a.xlf").segments()[0].target is None


@pytest.mark.parametrize("target", ["", "<target/>", f"<target>{MARKS.format('Stop.', '')}</target>"])
def test_trados_segments_go_into_their_own_marks(save, read, target):
    locked = (
        '<trans-unit id="2"><source>Keep</source><seg-source><mrk mtype="seg" mid="3">Keep</mrk></seg-source>'
        '<sdl:seg-defs><sdl:seg id="3" locked="true"/></sdl:seg-defs></trans-unit>'
        '<trans-unit id="3" translate="no"><source>Logo</source></trans-unit>'
    )
    original = xliff(
        f'<trans-unit id="1"><source>Stop. Wait.</source><seg-source>{MARKS.format("Stop.", "Wait.")}'
        f'</seg-source>{target}<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2"/></sdl:seg-defs>'
        f"</trans-unit>{locked}"
    )
    assert sources(original, "a.sdlxliff") == ["Stop.", "Wait."]
    written = translated(original, "a.sdlxliff", {"Stop.": "بایست.", "Wait.": "صبر کن."}).decode()
    assert f"<target>{MARKS.format('بایست.', 'صبر کن.')}</target>" in written
    assert locked in written
    assert read(save("a.sdlxliff", written))[0] == [("Stop.", "بایست."), ("Wait.", "صبر کن.")]


def test_inline_codes_move_with_their_words():
    bold, end = '<bpt id="1">&lt;b&gt;</bpt>', '<ept id="1">&lt;/b&gt;</ept>'
    original = one(f'{bold}Give{end} <x id="2"/> <g id="3">doses</g> to %s')
    written = translated(
        original,
        "a.xlf",
        {"<g0>Give</g0> <x1/> <g2>doses</g2> to <x3/>": "<x3/> <x1/> <g2>دوز</g2> <g0>بده</g0>"},
    )
    assert f'>%s <x id="2"/> <g id="3">دوز</g> {bold}بده{end}</target>' in written.decode()
    assert opened(written, "a.xlf").segments()[0].target == "<x3/> <x1/> <g2>دوز</g2> <g0>بده</g0>"


def test_a_unit_is_split_into_sentences_and_joined_again():
    written = translated(one("Stop. Wait."), "a.xlf", {"Stop.": "بایست.", "Wait.": "صبر."})
    assert xlifffile.parsestring(written).units[0].target == "بایست. صبر."


def test_deleted_text_in_a_reviewed_file_is_not_learned(save, read):
    target = '<target><mrk mtype="x-sdl-deleted">۱۰</mrk><mrk mtype="x-sdl-added">۵</mrk> دوز</target>'
    assert read(save("a.xlf", one("5 doses", target)))[0] == [("5 doses", "۵ دوز")]


def test_other_languages_are_refused(save, read):
    original = xliff('<trans-unit id="1"><source>Exit</source></trans-unit>', target="fr-FR")
    with pytest.raises(InputError, match="Its languages are: en, fr-FR"):
        read(save("a.xlf", original))
    with pytest.raises(InputError, match="not from English to Dari, but en to fr-FR"):
        opened(original, "a.xlf")


def test_exported_pairs_open_in_another_library(tmp_path):
    write_pairs(tmp_path / "a.xlf", [Pair("pH <7 & <b0>", "کم")], EN, DARI)
    [unit] = xlifffile.parsefile(str(tmp_path / "a.xlf")).units
    assert (unit.source, unit.target) == ("pH <7 & <b0>", "کم")


def test_a_half_translated_unit_is_not_marked_as_done():
    assert b'state="needs-review-translation"' in translated(one("Stop. Wait."), "a.xlf", {"Stop.": "بایست."})


def test_the_files_own_translation_is_not_demoted_to_a_draft():
    original = one("Stop", '<target state="final">بایست</target>')
    assert translated(original, "a.xlf", {"Stop": "بایست"}, confirmed=False) == original.encode()


def test_pairs_are_written_as_version_2_on_request(tmp_path, read):
    pairs = [("R&D <7", "تحقیق <۷"), ("Exit", "خروج")]
    write_pairs(tmp_path / "a.xlf", [Pair(*pair) for pair in pairs], EN, DARI, xliff2=True)
    assert 'document:2.0" srcLang="en" trgLang="fa-AF"' in (tmp_path / "a.xlf").read_text("utf-8")
    assert read(tmp_path / "a.xlf")[0] == pairs
    with pytest.raises(InputError, match="must end in"):
        write_pairs(tmp_path / "a.tmx", [], EN, DARI, xliff2=True)
