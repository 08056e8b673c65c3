import re
import threading

import pytest
from server.servers import wait_for

from dragoman.server import limits

API = "/api/projects/DariLegal"
CORRECTION = {"source": "The court is closed.", "target": "دادگاه بسته است."}


def draft(client, text, **options):
    reply = client.post(f"{API}/translate", json={"segments": [text], **options})
    assert reply.status_code == 200, reply.text
    return reply.json()["drafts"][0]


def live(client):
    return [(edit["source"], edit["target"]) for edit in client.get(f"{API}/edits").json()]


def test_a_batch_comes_back_in_order_as_the_library_drafts_it(client, registry):
    segments = [
        "The court is open.",
        "",
        "The school is new.",
        "[sic] A | B ||| C <s> (((",
        "pH <7.2 & >5",
    ] * 40
    drafts = client.post(f"{API}/translate", json={"segments": segments}).json()["drafts"]
    assert [d["text"] for d in drafts] == [registry.get("DariLegal").translate(s).text for s in segments]
    assert drafts[0] == {"text": "محکمه باز است."}


def test_a_correction_changes_the_next_draft_and_is_traced_to_its_author(client):
    edit = client.post(f"{API}/edits", json=CORRECTION | {"author": "translator 1"}).json()["edit"]
    found = draft(client, "The court is open.", origins=True, alternatives=3)
    assert found["text"] == "دادگاه باز است."
    (phrase,) = [phrase for phrase in found["phrases"] if "دادگاه" in phrase["text"]]
    assert (phrase["origin"], phrase["edit"], phrase["author"]) == ("edit", edit["id"], "translator 1")
    assert found["text"][slice(*phrase["span"])] == phrase["text"]
    assert 0 < len(found["alternatives"]) <= 3 and found["text"] not in found["alternatives"]


def test_tags_are_markup_only_on_request(client):
    assert draft(client, "The <b0>court</b0> is open.", markup=True)["text"] == "<b0>محکمه</b0> باز است."
    assert "doubtful_tags" not in draft(client, "The <b0>court</b0> is open.")


def test_replacing_and_retracting(client):
    first = client.post(f"{API}/edits", json=CORRECTION).json()
    assert first["new"] and not client.post(f"{API}/edits", json=CORRECTION).json()["new"]
    url = f"{API}/edits/{first['edit']['id']}"
    second = client.put(url, json={"target": "دیوان بسته است."}).json()["edit"]
    assert live(client) == [("The court is closed.", "دیوان بسته است.")]
    assert client.get(url).json()["standing"] == "replaced"
    assert client.put(url, json={"target": "محکمه بند است."}).status_code == 409

    assert client.delete(f"{API}/edits/{second['id']}").status_code == 204
    assert live(client) == [tuple(CORRECTION.values())]


def test_a_key_takes_back_all_its_versions(client):
    for target in ("دادگاه بسته", "دادگاه بسته است."):
        client.post(f"{API}/edits", json=CORRECTION | {"target": target, "key": "doc/1"})
    for _ in range(2):
        assert client.delete(f"{API}/edits", params={"key": "doc/1"}).status_code == 204
    assert live(client) == []
    assert draft(client, "The court is open.")["text"] == "محکمه باز است."


def test_a_pair_in_the_wrong_script_waits_for_review(client):
    receipt = client.post(f"{API}/edits", json=CORRECTION | {"target": "Das Gericht ist zu."}).json()
    assert receipt["edit"]["standing"] == "held" and any(issue["holds"] for issue in receipt["issues"])
    assert live(client) == []
    assert client.post(f"{API}/edits/{receipt['edit']['id']}/review").json()["edit"]["reviewed"]
    assert live(client) == [("The court is closed.", "Das Gericht ist zu.")]


@pytest.mark.parametrize(
    ("target", "status"), [("fa-AF", 200), ("FA", 200), ("prs_AF", 200), ("fa-IR", 412), ("ps", 412)]
)
def test_a_client_in_other_languages_is_neither_answered_nor_learned(client, target, status):
    languages = {"languages": {"source": "EN-US", "target": target}}
    assert client.post(f"{API}/translate", json={"segments": ["court"]} | languages).status_code == status
    assert client.post(f"{API}/edits", json=CORRECTION | languages).status_code == status
    assert len(live(client)) == (status == 200)


def test_matches(client):
    client.post(
        f"{API}/edits",
        json={"source": "The judge reads the new law.", "target": "قاضی قانون جدید را میخواند."},
    )
    best = client.post(f"{API}/matches", json={"text": "The judge reads the old law."}).json()[0]
    assert best["source"] == "The judge reads the new law." and 0.5 < best["score"] < 1
    assert best["differences"] == [[[20, 23], [20, 23]]]


def test_glossary(client):
    terms = [{"source": "court", "targets": ["دیوان"]}, {"source": "school", "kind": "keep"}]
    assert client.post(f"{API}/glossary", json=terms).json() == {"added": 2}
    assert "دیوان" in draft(client, "The court is open.")["text"]
    for term in client.get(f"{API}/glossary").json():
        assert client.delete(f"{API}/glossary/{term['id']}").status_code == 204
    assert "دیوان" not in draft(client, "The court is open.")["text"]
    assert client.post(f"{API}/glossary", json=[{"source": "court"}]).status_code == 422


def test_drafting_and_learning_go_on_during_a_retrain(client, registry, monkeypatch):
    project = registry.get("DariLegal")
    retrain, halfway, go_on = project.retrain, threading.Event(), threading.Event()

    def pause(stage, done, total):
        halfway.set()
        assert go_on.wait(60)

    monkeypatch.setattr(project, "retrain", lambda progress: retrain(progress=pause))
    job = client.post(f"{API}/retrain")
    assert job.status_code == 202 and halfway.wait(60)
    assert client.post(f"{API}/edits", json=CORRECTION).status_code == 200
    assert draft(client, "The court is open.")["text"] == "دادگاه باز است."
    url = f"/api/jobs/{job.json()['id']}"
    assert client.get(url).json()["state"] == "running"
    go_on.set()
    wait_for(lambda: client.get(url).json()["state"] != "running", "the retrain")
    assert client.get(url).json()["state"] == "done"
    assert draft(client, "The court is open.")["text"] == "دادگاه باز است."


def test_status_and_listing(client):
    assert client.get("/api/health").json() == {"status": "ok"}
    assert [(p["name"], p["target"]) for p in client.get("/api/projects").json()] == [("DariLegal", "prs")]
    assert client.get(API, params={"curve": True}).json()["target_name"] == "Dari"


@pytest.mark.parametrize(
    "body",
    [
        b'{"segments": ["secret", 1]}',
        b'{"segments": "secret"}',
        b'{"segments": ["secret"], "fsat": true}',
        b'{"segments": ["secret \\ud800"]}',
        b'{"segments": ["secret',
        b'{"segments": ["secret"], "alternatives": NaN}',
        b'{"segments": [' + b'"secret",' * limits.BATCH_SEGMENTS + b'""]}',
        b'{"segments": ["' + b"secret " * limits.SEGMENT_CHARACTERS + b'"]}',
        b"[" * 100_000,
        b"\xff\xfe\xfd",
    ],
    ids=lambda body: body[:40],
)
def test_a_malformed_request_gets_one_sentence_that_does_not_repeat_it(client, body):
    reply = client.post(f"{API}/translate", content=body, headers={"content-type": "application/json"})
    assert reply.status_code in (400, 422)
    assert isinstance(reply.json()["detail"], str) and "secret" not in reply.text


def test_the_docs_load_nothing_from_elsewhere(client):
    links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", client.get("/docs").text)
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/") and not link.startswith("//")
        assert client.get(link).status_code == 200
