import pytest
from small_files import stardict_files

from dragoman.errors import InputError
from dragoman.project import dictionaries


def install(project, folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return dictionaries.install(project, [folder / name for name in files])


def test_the_projects_own_lexicon_follows_its_edits(project):
    assert dictionaries.look_up(project, "hospital").translations[0] == "شفاخانه"
    assert dictionaries.look_up(project, "chlorine") == ([], [])
    project.learn("Put the chlorine in the water.", "کلورین را در آب بیندازید.")
    assert dictionaries.look_up(project, "chlorine").translations[0] == "کلورین"


@pytest.mark.parametrize(
    ("word", "headwords"),
    [
        ("Court", ["court"]),
        ("courts", ["courts", "court"]),
        ("x ray", ["X-ray"]),
        ("court fee", []),
        ("", []),
    ],
)
def test_stardict_words_match_as_terms_do(project, tmp_path, word, headwords):
    install(project, tmp_path, stardict_files("law", {"court": "a", "courts": "b", "X-ray": "c"}))
    assert [article.headword for article in dictionaries.look_up(project, word).articles] == headwords


def test_a_new_edition_replaces_the_old_and_a_damaged_one_does_not(project, tmp_path):
    install(project, tmp_path, stardict_files("law", {"court": "old"}))
    assert dictionaries.look_up(project, "court").articles == [("law", "court", "old")]
    files = stardict_files("law", {"court": "newer"})
    assert install(project, tmp_path, files) == ["law"]
    with pytest.raises(InputError, match="damaged"):
        install(project, tmp_path, files | {"law.dict": b""})
    with pytest.raises(InputError, match="no part of a dictionary"):
        install(project, tmp_path, {"words.dic": b""})
    assert dictionaries.look_up(project, "court").articles == [("law", "court", "newer")]
    assert dictionaries.installed(project) == ["law.ifo"]
