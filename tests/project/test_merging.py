import random

import pytest
from project.observing import DOCUMENT, drafts, everything, teach

from dragoman import Project
from dragoman.errors import InputError
from dragoman.formats.records import Entry


def test_two_laptops_merged_in_either_order_or_twice_hold_the_same(new_copy):
    one = new_copy()
    teach(one, DOCUMENT[:4], author="both")
    two = new_copy(one)
    for at in range(4, 12):
        (one, two)[at % 2].learn(*DOCUMENT[at], author=f"laptop {at % 2}")
    one.forget(edit=one.edits.find()[0].id)
    reviewed = one.learn(DOCUMENT[1][0], "اسهال سبب کم‌آبی می‌شود.", reviewed=True).edit
    later = two.learn(DOCUMENT[1][0], "اسهال کم‌آبی می‌آورد.").edit
    one_before = new_copy(one)

    merged = one.merge(two)
    two.merge(one_before)
    assert (merged.edits, merged.disagreements) == (5, [(reviewed.id, later.id)])
    assert everything(one) == everything(two)
    assert drafts(one) == drafts(two)
    assert one.translate(DOCUMENT[1][0]).text == reviewed.target
    assert len(one.edits.find()) == 11

    settled = everything(one), drafts(one)
    assert one.merge(two).edits == one.merge(one_before).edits == one.merge(one).edits == 0
    assert (everything(one), drafts(one)) == settled
    with Project.open(one.folder) as reopened:
        assert drafts(reopened) == settled[1]


@pytest.mark.parametrize("seed", range(3))
def test_random_work_on_three_copies_converges(new_copy, seed):
    chance = random.Random(seed)
    copies = [new_copy() for _ in range(3)]
    for _ in range(40):
        project, roll = chance.choice(copies), chance.random()
        if roll < 0.65:
            source, target = chance.choice(DOCUMENT)
            held = chance.random() < 0.15
            project.learn(
                source, source if held else target, key=str(chance.randrange(6)), reviewed=roll < 0.1
            )
        elif roll < 0.8 and (edits := project.edits.find()):
            project.forget(edit=chance.choice(edits).id, purge=roll < 0.68)
        else:
            project.merge(chance.choice(copies))
    for at in (0, 1, 0):
        copies[at].merge(copies[at + 1])
    for project in copies[1:]:
        project.merge(copies[0])
    assert everything(copies[0]) == everything(copies[1]) == everything(copies[2])
    for project in copies:
        assert list(project.engine.taught) == [edit.id for edit in project.edits.find()]


def test_a_later_edit_wins_though_the_other_clock_is_ahead(new_copy):
    ours, theirs = new_copy(), new_copy()
    theirs.store.write("UPDATE clock SET stamp = '0fffffffffffff0000000000'")
    theirs.learn("Stop.", "ایست.")
    ours.merge(theirs)
    assert ours.learn("Stop.", "توقف.").edit.standing == "live"


def test_terms_corpora_and_documents_travel_too(new_copy):
    ours = new_copy()
    ours.glossary.add([Entry("court", ("دادگاه",)), Entry("well", ("چاه",))])
    document = ours.documents.add("m.txt", b"Stop. Wait here.\nCholera is dangerous.\n")
    theirs = new_copy(ours)
    theirs.glossary.remove(theirs.glossary.entries()[0].id)
    theirs.glossary.add([Entry("clinic", ("درمانگاه",))])
    theirs.baseline.add("more", DOCUMENT)
    first, _, last = theirs.documents.segments(document.id)
    theirs.documents.confirm(theirs.documents.join(first.id).id, "توقف. اینجا منتظر بمانید.")
    ours.documents.save_typing(last.id, "کولرا")

    ours.merge(theirs)
    assert [entry.source for entry in ours.glossary.entries()] == ["clinic", "well"]
    assert not ours.engine.unknown_words("chlorine")
    assert [(it.source, it.state) for it in ours.documents.segments("m.txt")] == [
        ("Stop. Wait here.", "confirmed"),
        ("Cholera is dangerous.", "typed"),
    ]


def test_another_language_pair_is_refused(project, tmp_path):
    with Project.create(tmp_path / "p", "en", "ps") as pashto, pytest.raises(InputError, match="Pashto"):
        project.merge(pashto)
