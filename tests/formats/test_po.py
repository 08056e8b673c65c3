import pytest
from small_files import DARI, EN, opened, translated
from translate.storage.pypo import pofile

from dragoman.errors import InputError
from dragoman.formats.pairs import Pair, write_pairs

HEADER = 'msgid ""\nmsgstr "Language: fa_AF\\nPlural-Forms: nplurals=3; plural=n;\\n"\n\n'


def test_fuzzy_empty_and_obsolete_messages_are_not_pairs(save, read):
    catalogue = HEADER + (
        '#tight\nmsgid "File"\nmsgid_plural "Files"\nmsgstr[0] "فایل"\nmsgstr[1] "فایلها"\n\n'
        '#, fuzzy\nmsgid "Open"\nmsgstr "باز"\n\nmsgid "Save"\nmsgstr ""\n\n'
        '#~ msgid "Old"\n#~ msgstr "کهنه"\n\n'
        'msgid "Exit"\nmsgstr "خروج"\n# the end\n'
    )
    pairs, report = read(save("a.po", catalogue))
    assert pairs == [("File", "فایل"), ("Files", "فایلها"), ("Exit", "خروج")]
    assert report.skipped == {"marked fuzzy": 1, "with no translation": 1}


@pytest.mark.parametrize(
    ("flag", "expected"), [("c-format", "به %2$s، %1$d را\n"), ("python-format", "به %d، %s را\n")]
)
def test_arguments_stay_valid_when_reordered(flag, expected):
    catalogue = f'{HEADER}#, {flag}\nmsgid "Copy %d to %s\\n"\nmsgstr ""\n'
    written = translated(catalogue, "a.po", {"Copy <x0/> to <x1/>": "به <x1/>، <x0/> را"}, confirmed=False)
    unit = pofile.parsestring(written).units[1]
    assert (unit.target, unit.isfuzzy(), unit.hastypecomment(flag)) == (expected, True, True)


def test_every_plural_form_is_filled():
    catalogue = HEADER + 'msgid "A <b>file</b>"\nmsgid_plural "{n} files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    translations = {"A <g0>file</g0>": "یک <g0>فایل</g0>", "<x0/> files": "<x0/> فایل"}
    written = translated(catalogue, "a.po", translations)
    assert pofile.parsestring(written).units[1].target.strings == ["یک <b>فایل</b>", "{n} فایل", "{n} فایل"]
    assert [segment.target for segment in opened(written, "a.po").segments()] == list(translations.values())


def test_export_keeps_two_translations_of_one_source(tmp_path, read):
    pairs = [('a "court"', "محکمه"), ('a "court"', "میدان")]
    write_pairs(tmp_path / "a.po", [Pair(*pair) for pair in pairs], EN, DARI)
    assert read(tmp_path / "a.po")[0] == pairs
    assert len({unit.getid() for unit in pofile.parsefile(str(tmp_path / "a.po")).units[1:]}) == 2


@pytest.mark.parametrize(
    ("catalogue", "message"),
    [
        (HEADER + 'msgid "Exit"\nmsgstr "خر', "line 5: not valid PO, or cut short"),
        (HEADER + 'msgid "Exit"\n', "cut short"),
        (HEADER.replace("fa_AF", "de"), "Its languages are: de"),
        ('msgid "Exit"\nmsgstr "Ausgang"\n', "its text is not Dari"),
    ],
)
def test_refusals(save, read, catalogue, message):
    with pytest.raises(InputError, match=message):
        read(save("a.po", catalogue))
