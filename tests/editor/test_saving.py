"""Typing is never lost, and nobody's is overwritten."""

import pytest
from playwright.sync_api import expect
from server.servers import Server

LINES = "The doctor examines the child, and then he rests.", "The nurse is in the hospital."


@pytest.fixture
def pair(user, visit):
    """Two people on the same segment. Neither hears of the other's work until they try to save."""
    other = visit(user.server, user.project, name="Second")
    for person in (user, other):
        person.foresee(409)
        person.page.route("**/segments?since=*", lambda route: None)
        person.translate(*LINES)
        expect(person.suggestion).not_to_be_empty()
    return user, other


def test_typing_survives_a_reload_and_a_server_restart(visit, project):
    with Server(project.folder) as server:
        user = visit(server, project.name)
        user.foresee("net::ERR_")
        user.translate(*LINES)
        user.type("داکتر")
        user.page.reload()  # before it can be saved
        expect(user.field).to_have_text("داکتر")
        user.saved()
    user.type(" طفل را")
    user.press("Control+Enter")
    expect(user.page.get_by_role("alert").filter(has_text="Segment 1 was not confirmed.")).to_be_visible()
    expect(user.page.get_by_role("status")).to_contain_text("No server")
    user.type("نرس")
    user.page.goto("about:blank")

    with Server(project.folder, port=server.port) as user.server:
        user.go("documents", user.document)
        expect(user.field).to_have_text("داکتر طفل را")
        user.saved()
        assert [it["typing"] for it in user.segments()] == ["داکتر طفل را", "نرس"]


def test_a_save_whose_answer_is_lost_is_no_conflict(user):
    user.foresee("net::ERR_", 409)
    user.translate(*LINES)
    user.page.route("**/typing", lambda route: (route.fetch(), route.abort()), times=1)
    user.type("داکتر")
    expect(user.page.get_by_role("status")).to_contain_text("No server")
    user.type(" آمد")
    user.saved()
    assert user.segments()[0]["typing"] == "داکتر آمد"


def test_the_second_to_confirm_gets_a_conflict(pair):
    first, second = pair
    second.confirm(1, "داکتر طفل را معاینه میکند.")
    first.type("طبیب طفل را می بیند.")
    first.press("Control+Enter")
    first.sees(1, "conflict")
    assert first.segments()[0]["translation"] == "داکتر طفل را معاینه میکند."

    first.page.reload()
    first.target(1).click()
    conflict = first.row(1).get_by_role("alert")
    expect(conflict).to_contain_text("Second has confirmed")
    expect(conflict).to_contain_text("داکتر طفل را معاینه میکند.")
    expect(first.field).to_have_text("طبیب طفل را می بیند.")
    first.click("Keep mine")
    first.press("Control+Enter")
    first.sees(1, "confirmed")
    assert first.segments()[0]["translation"] == "طبیب طفل را می بیند."


def test_unconfirmed_typing_is_not_overwritten_either(pair):
    first, second = pair
    second.type("داکتر")
    second.saved()
    first.type("طبیب")
    first.sees(1, "conflict")
    first.click("Take theirs")
    expect(first.field).to_have_text("داکتر")
    assert first.segments()[0]["typing"] == "داکتر"
    first.press("Control+z")
    expect(first.field).to_have_text("طبیب")


def test_typing_in_a_segment_that_someone_has_split_is_kept(pair):
    first, second = pair
    first.foresee(404)
    second.press("Control+b", "Enter")
    expect(second.row(2).locator(".source")).to_have_text("and then he rests.")
    first.type("طبیب")
    first.sees(1, "conflict")
    expect(first.row(1).locator(".source")).to_have_text("The doctor examines the child,")
    expect(first.field).to_have_text("طبیب")


def test_a_colleagues_work_appears_by_itself(user):
    user.translate(*LINES, "Keep the chlorine in the hospital.")
    user.type("داکتر")
    user.saved()
    first, second, _ = user.segments()
    for segment, text in ((second, "نرس در شفاخانه است."), (first, "طبیب طفل را می بیند.")):
        given = {"text": text, "version": segment["version"], "author": "Second"}
        user.api("POST", f"/segments/{segment['id']}/confirm", json=given)
    expect(user.target(2)).to_have_text("نرس در شفاخانه است.")
    user.sees(2, "confirmed")
    user.sees(1, "conflict")
    expect(user.field).to_have_text("داکتر")
