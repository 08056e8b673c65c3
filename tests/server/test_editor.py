"""The editor's routes, as any client sees them. tests/editor drives the page itself."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from server.servers import wait_for

from dragoman.formats.glossaries import read_glossary
from dragoman.formats.pairs import PairReader
from dragoman.server.app import create_app
from dragoman.server.tokens import Right, Tokens

API = "/api/projects/DariLegal"
CLOSED = "محکمه بسته است."


def add(client, text="The court is closed. The court is open.", name="notes.txt"):
    document = client.post(f"{API}/documents", files={"file": (name, text.encode())}).json()["document"]
    return document["id"], client.get(f"{API}/documents/{document['id']}/segments").json()["segments"]


def change(client, segment, action, **body):
    url = f"{API}/segments/{segment['id']}/{action}"
    return client.request(
        "PUT" if action == "typing" else "POST", url, json={"version": segment["version"], **body}
    )


def finished(client, reply):
    assert reply.status_code == 202, reply.text
    url = f"/api/jobs/{reply.json()['id']}"
    return wait_for(lambda: (job := client.get(url).json())["state"] in ("done", "failed") and job, "the job")


@pytest.fixture
def holders(registry, tmp_path):
    """A client for each right, by its name."""
    tokens = Tokens(tmp_path / "tokens.json")
    app = create_app(registry, tokens)
    return {
        right: TestClient(app, headers={"authorization": f"Bearer {tokens.issue(right, right)}"})
        for right in Right
    }


def test_completion_goes_on_from_half_a_word(client):
    reply = client.post(f"{API}/complete", json={"source": "The court is closed.", "prefix": "محک"}).json()
    assert reply["rest"].startswith("مه ") and reply["rest"].endswith("بسته است.")


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("typing", {"text": "x"}),
        ("confirm", {"text": "محکمه"}),
        ("unconfirm", {}),
        ("split", {"at": 4}),
        ("join", {}),
    ],
)
def test_a_change_to_a_stale_version_is_refused(client, action, body):
    document, (segment, _) = add(client)
    saved = change(client, segment, "confirm", text=CLOSED, author="First").json()["segment"]
    reply = change(client, segment, action, **body)
    assert (reply.status_code, reply.json()["detail"][:5]) == (409, "First")
    assert client.get(f"{API}/documents/{document}/segments").json()["segments"][0] == saved
    assert change(client, saved, action, **body).status_code == 200


def test_of_many_who_save_at_once_one_wins(client):
    _, (segment, _) = add(client)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda text: change(client, segment, "typing", text=text), "abcdefgh"))
    (winner,) = (reply.json() for reply in replies if reply.status_code != 409)
    assert client.get(f"{API}/segments/{segment['id']}").json() == winner


def test_changes_since_a_revision(client):
    document, (first, _) = add(client)
    url = f"{API}/documents/{document}/segments"
    since = {"since": client.get(url).json()["revision"]}
    assert client.get(url, params=since).json()["segments"] == []
    saved = change(client, first, "confirm", text=CLOSED).json()["segment"]
    assert client.get(url, params=since).json()["segments"] == [saved]


def test_only_a_reviewer_takes_back_what_another_confirmed(holders):
    editor, reviewer = holders["edit"], holders["review"]
    _, (first, second) = add(editor)
    theirs = change(reviewer, second, "confirm", text="محکمه باز است.").json()["segment"]
    assert change(editor, theirs, "unconfirm").status_code == 403
    assert change(editor, theirs, "split", at=4).status_code == 403
    assert change(editor, first, "join").status_code == 403
    assert change(editor, first, "confirm", text=CLOSED, reviewed=True).status_code == 403
    mine = change(editor, first, "confirm", text=CLOSED, author="review").json()["segment"]
    assert mine["author"] == "edit"
    assert change(editor, mine, "unconfirm").json()["typing"] == CLOSED


def test_each_route_needs_its_right(holders):
    paths = holders["review"].get("/api/openapi.json").json()["paths"]
    needed = {}
    for path, methods in paths.items():
        for method, route in methods.items():
            if {"resources", "documents", "aids", "oversight"} & set(route["tags"]):
                url = path.format(project="DariLegal", document="none", segment="none")
                allowed = (it for it in Right if holders[it].request(method, url).status_code != 403)
                needed.setdefault(next(allowed), set()).add(route["summary"])
    assert needed["translate"] == {
        *("Complete", "Check", "Find Terms", "Look Up", "List Dictionaries", "Suggest Spellings"),
    }
    assert needed["review"] == {
        *("Create Project", "Add Memories", "Add Archive", "Add Dictionaries", "Remove Document"),
        *("Reject Candidate", "Restore Candidate", "Forget"),
    }


def test_a_person_with_only_held_edits_is_listed_and_can_be_forgotten(client):
    edit = {"source": "The court is far.", "target": "The court is far.", "author": "Copier"}
    assert client.post(f"{API}/edits", json=edit).json()["edit"]["standing"] == "held"
    assert client.get(f"{API}/authors").json() == {"Copier": 1}
    assert finished(client, client.post(f"{API}/forget", json={"author": "Copier"}))["result"]["edits"] == 1
    assert client.get(f"{API}/authors").json() == {}


def test_a_download_is_never_shown_as_a_page(client):
    document, _ = add(client, "<p>The court is closed.</p><script>go()</script>", 'C:\\old/../"حکم";.html')
    reply = client.get(f"{API}/documents/{document}/file")
    assert "بسته" in reply.text
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"].startswith("attachment; filename*=UTF-8''%2")


def test_uploads_are_reported_by_their_own_names(client, registry):
    files = [
        ("files", ("../../old.en", b"The court is far.")),
        ("files", ("old.prs", "محکمه دور است.".encode())),
    ]
    job = finished(client, client.post(f"{API}/memories", files=files))
    assert job["result"] == ["old.en and old.prs: 1 read, 1 used."]
    assert "دور" in registry.get("DariLegal").translate("The school is far.").text
    job = finished(client, client.post(f"{API}/memories", files=files[:1]))
    assert job["error"].startswith("old.en has one language only")
    assert {"file": "old.en", "edits": 0, "pairs": 1, "terms": 0} in client.get(f"{API}/files").json()


@pytest.mark.parametrize(("name", "status"), [("..", 422), ("x" * 300 + ".csv", 413), ("empty.csv", 422)])
def test_a_bad_glossary_adds_nothing(client, name, status):
    good = ("files", ("good.csv", "English,Dari\ncourt,محکمه".encode()))
    assert client.post(f"{API}/glossaries", files=[good, ("files", (name, b""))]).status_code == status
    assert client.get(f"{API}/glossary").json() == []


def test_an_upload_may_be_larger_than_other_requests(client):
    document, _ = add(client, "<p>Closed.</p><!--" + "x" * 3_000_000 + "-->", "large.html")
    assert document
    huge = {"content-type": "multipart/form-data; boundary=x", "content-length": str(201 * 2**20)}
    assert client.post(f"{API}/documents", content=b"--x", headers=huge).status_code == 413


def test_the_memory_and_the_glossary_can_be_taken_away(client, registry, tmp_path):
    project = registry.get("DariLegal")
    client.post(f"{API}/glossary", json=[{"source": "court", "targets": ["محکمه"]}])
    (tmp_path / "a.tmx").write_bytes(client.get(f"{API}/memories/file").content)
    (tmp_path / "a.xlsx").write_bytes(client.get(f"{API}/glossaries/file").content)
    read = PairReader([tmp_path / "a.tmx"], project.source, project.target)
    assert [pair[:2] for pair in read] == [pair[:2] for pair in project.pairs()]
    assert read_glossary(tmp_path / "a.xlsx", project.source, project.target)[0][0][:2] == (
        "court",
        ("محکمه",),
    )


@pytest.mark.parametrize(
    ("name", "target", "status"), [("../up", "ps", 422), ("darilegal", "ps", 409), ("New", "Elvish!", 422)]
)
def test_a_bad_project_is_refused_at_once(client, registry, name, target, status):
    assert (
        client.post("/api/projects", json={"name": name, "source": "en", "target": target}).status_code
        == status
    )
    assert [path.name for path in registry.workspace.iterdir()] == ["DariLegal"]


def test_persian_counts_as_dari_only_on_request(client):
    files = {"files": ("terms.csv", "en,fa-IR\ncourt,دادگاه".encode())}
    assert client.post(f"{API}/glossaries", files=files).status_code == 422
    assert client.post(f"{API}/glossaries?persian=true", files=files).status_code == 200
    assert client.get(f"{API}/glossary").json()[0]["targets"] == ["دادگاه"]


def test_a_segment_that_is_gone_does_not_fail_the_others_drafts(client):
    _, (first, second) = add(client)
    change(client, first, "split", at=4)
    gone, draft = client.post(f"{API}/segments/drafts", json={"segments": [first["id"], second["id"]]}).json()
    assert gone is None and "باز" in draft["text"]
