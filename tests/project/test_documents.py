import pytest
from project.observing import drafts

from dragoman import Project
from dragoman.errors import ConflictError, InputError, NotFoundError

TEXT = "Cholera is dangerous. Cholera is in the village.\n\nThe court is near the well.\n"


@pytest.fixture
def segments(project):
    return project.documents.segments(project.documents.add("manual.txt", TEXT.encode()).id)


def test_typing_is_kept_but_never_learned(project, segments):
    before = drafts(project)
    project.documents.save_typing(segments[0].id, "کولرا خطر")
    project.documents.draft(segments[0].id)
    with Project.open(project.folder) as reopened:
        segment = reopened.documents.segment(segments[0].id)
        assert (segment.state, segment.target) == ("typed", "کولرا خطر")
        assert drafts(reopened) == before


def test_a_fix_in_one_segment_shows_in_the_next(project, segments):
    first, second, _ = (segment.id for segment in segments)
    assert "وبا" not in project.documents.draft(second).markup
    shown = project.documents.draft(first).markup
    project.documents.save_typing(first, "وبا خطر")
    edit = project.documents.confirm(first, "وبا خطرناک است.", author="me").edit
    assert "وبا" in project.documents.draft(second).markup
    assert (edit.draft, edit.document, project.documents.segment(first).state) == (
        shown,
        "manual.txt",
        "confirmed",
    )
    assert project.documents.get("manual.txt").confirmed == 1


def test_a_conflict_keeps_the_typing(project, segments):
    id = segments[0].id
    project.documents.confirm(id, "وبا خطرناک است.", author="one", expected="")
    project.documents.save_typing(id, "کولرا")
    with pytest.raises(ConflictError):
        project.documents.confirm(id, "کولرا خطرناک است.", author="two", expected="")
    assert project.documents.segment(id).typing == "کولرا"


def test_undoing_a_confirmation_keeps_its_text_as_typing(project, segments):
    before = drafts(project)
    project.documents.confirm(segments[0].id, "وبا خطرناک است.")
    project.documents.unconfirm(segments[0].id)
    segment = project.documents.segment(segments[0].id)
    assert (segment.state, segment.target, drafts(project)) == ("typed", "وبا خطرناک است.", before)


def test_join_and_split_lose_no_text_and_unlearn_the_old_pairs(project, segments):
    documents = project.documents
    documents.confirm(segments[0].id, "وبا خطرناک است.")
    documents.save_typing(segments[1].id, "وبا در قریه")
    joined = documents.join(segments[0].id)
    assert (joined.source, joined.typing) == (TEXT.split("\n")[0], "وبا خطرناک است. وبا در قریه")
    assert project.edits.find() == []
    with pytest.raises(NotFoundError):
        documents.confirm(segments[1].id, "وبا در قریه است.")
    with pytest.raises(InputError):
        documents.join(joined.id)

    halves = documents.split(joined.id, len("Cholera is dangerous."))
    assert [(half.id, half.typing) for half in halves] == [
        (segments[0].id, joined.typing),
        (segments[1].id, None),
    ]


def test_export_keeps_the_lines(project, segments):
    project.documents.confirm(segments[0].id, "وبا خطرناک است.")
    project.documents.save_typing(segments[1].id, "نیمه")
    confirmed = project.documents.export("manual.txt", drafts=False).decode()
    assert confirmed == TEXT.replace("Cholera is dangerous.", "وبا خطرناک است.")
    drafted = project.documents.export("manual.txt").decode()
    assert drafted == f"وبا خطرناک است. نیمه\n\n{project.translate(segments[2].source).text}\n"


def test_a_name_stands_for_one_document(project, segments):
    assert project.documents.add("../elsewhere/manual.txt", TEXT.encode()).id == segments[0].document
    with pytest.raises(ConflictError):
        project.documents.add("manual.txt", b"Another text.")
    with pytest.raises(InputError, match="no text"):
        project.documents.add("empty.txt", b"\n")
    assert project.documents.add("lines.txt", TEXT.encode(), segmented=True).segments == 2
    project.documents.remove("manual.txt")
    with pytest.raises(NotFoundError, match=r"It has lines\.txt"):
        project.documents.segments("manual.txt")
