import json
import logging

import pytest
from fastapi import APIRouter, Request
from fastapi.testclient import TestClient

from dragoman.server import limits
from dragoman.server.app import create_app
from dragoman.server.tokens import Right, Tokens

API = "/api/projects/DariLegal"
EDIT = {"source": "The court is closed.", "target": "دادگاه بسته است."}


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example:8765"},
        {"host": "localhost.example"},
        {"host": "127.0.0.1.example"},
        {"origin": "https://page.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
    ids=str,
)
def test_a_web_page_can_neither_read_nor_teach(client, headers):
    assert client.get(f"{API}/edits", headers=headers).status_code == 403
    form = {"q": EDIT["source"], "s": EDIT["target"], "source": "en", "target": "prs"}
    assert client.post("/suggest", data=form, headers=headers).status_code == 403
    assert client.get(f"{API}/edits").json() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "localhost:8765", "origin": "http://localhost:8765", "sec-fetch-site": "same-origin"},
        {"host": "[::1]:8765"},
        {"host": "LOCALHOST"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    ],
    ids=str,
)
def test_our_own_page_and_links_to_it_are_let_in(client, headers):
    reply = client.get("/api/health", headers=headers)
    assert reply.status_code == 200
    assert reply.headers["x-frame-options"] == "DENY" and "access-control-allow-origin" not in reply.headers


def test_bodies_are_limited_by_route_whether_or_not_their_size_is_declared(registry):
    router = APIRouter()

    @router.post("/api/upload")
    @limits.body_limit(2 * limits.BODY_BYTES)
    async def upload(request: Request):
        return len(await request.body())

    app = create_app(registry)
    app.include_router(router)
    client = TestClient(app, base_url="http://localhost")
    large = b"a" * (limits.BODY_BYTES + 1)
    for url in ("/DariLegal", f"{API}/translate", "/translate"):
        for content in (large, iter([large])):
            assert (
                client.post(url, content=content, headers={"content-type": "application/json"}).status_code
                == 413
            )
    assert client.post("/api/upload", content=large).json() == len(large)
    assert client.post("/api/upload", content=iter([large, large])).status_code == 413


def test_a_bug_is_logged_without_its_message(client, registry, monkeypatch, caplog):
    monkeypatch.setattr(registry.get("DariLegal"), "translate", lambda text: {}[text])
    monkeypatch.setattr(logging.getLogger("dragoman"), "propagate", True)
    sentence = "The patient has " + "measles"
    reply = client.post("/DariLegal", content=sentence)
    assert reply.status_code == 500
    assert "KeyError" in caplog.text and sentence not in caplog.text + reply.text


@pytest.fixture
def tokens(tmp_path):
    return Tokens(tmp_path / "tokens.json")


@pytest.fixture
def remote(registry, tokens):
    """In process: the name in its URL is only a Host header."""
    return TestClient(create_app(registry, tokens), base_url="http://mt.example:8765")


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def test_every_route_needs_a_token(remote, tokens):
    tokens.issue("translator 1", Right.REVIEW)
    routes = [(m, path) for path, methods in remote.app.openapi()["paths"].items() for m in methods]
    routes += [
        ("get", path) for path in ("/", "/docs", "/api/openapi.json", "/docs/static/favicon.png", "/none")
    ]
    routes += [("get", "/translate"), ("get", "/MtRestService/TranslateJson"), ("post", "/DariLegal/suggest")]
    for method, path in routes:
        for headers in ({}, bearer("dgm_wrong"), {"authorization": "Basic ?"}):
            reply = remote.request(method, path.replace("{project}", "DariLegal"), headers=headers)
            assert reply.status_code == 401, (method, path)


def test_each_protocol_can_carry_the_token(remote, tokens):
    token = tokens.issue("translator 1", Right.TRANSLATE)
    libre = {"q": "The court is open.", "source": "en", "target": "prs", "api_key": token}
    for reply in (
        remote.post("/DariLegal", content=libre["q"], auth=("anything", token)),
        remote.post("/translate", json=libre),
        remote.post("/DariLegal/translate", data=libre),
        remote.get("/translate", params={"q": libre["q"], "langpair": "en|fa", "key": token}),
    ):
        assert "محکمه باز است." in reply.text


def test_rights_and_authors(remote, tokens):
    reader, editor, other, reviewer = (
        bearer(tokens.issue(name, right))
        for name, right in [
            ("reader", "translate"),
            ("editor", "edit"),
            ("other", "edit"),
            ("head", "review"),
        ]
    )
    assert remote.post(f"{API}/edits", json=EDIT, headers=reader).status_code == 403
    suggestion = {"q": EDIT["source"], "s": EDIT["target"], "source": "en", "target": "prs"}
    assert remote.post("/suggest", json=suggestion, headers=reader).status_code == 403
    assert remote.post(f"{API}/glossary", json=[], headers=reader).status_code == 403
    assert remote.post(f"{API}/edits", json=EDIT | {"reviewed": True}, headers=editor).status_code == 403
    assert remote.post(f"{API}/retrain", headers=editor).status_code == 403

    edit = remote.post(f"{API}/edits", json=EDIT | {"author": "head", "key": "k"}, headers=editor).json()[
        "edit"
    ]
    assert edit["author"] == "editor"
    url = f"{API}/edits/{edit['id']}"
    assert remote.post(f"{url}/review", headers=editor).status_code == 403
    assert remote.delete(url, headers=other).status_code == 403
    assert remote.delete(url, headers=reviewer).status_code == 204


def test_retracting_a_key_leaves_the_versions_of_others(remote, tokens):
    first, second = (bearer(tokens.issue(name, Right.EDIT)) for name in ("first", "second"))
    remote.post(f"{API}/edits", json=EDIT | {"key": "k"}, headers=first)
    remote.post(f"{API}/edits", json=EDIT | {"key": "k", "target": "دیوان بسته است."}, headers=second)
    assert remote.delete(f"{API}/edits?key=k", headers=second).status_code == 204
    assert [edit["author"] for edit in remote.get(f"{API}/edits", headers=first).json()] == ["first"]


def test_tokens_are_stored_hashed_and_end_at_once(remote, tokens):
    old = tokens.issue("translator 1", Right.EDIT)
    new = tokens.issue("Translator 1", Right.EDIT)
    assert new not in tokens.path.read_text() and len(json.loads(tokens.path.read_text())) == 1
    assert tokens.path.stat().st_mode & 0o077 == 0
    assert remote.get("/api/me", headers=bearer(old)).status_code == 401
    assert remote.get("/api/me", headers=bearer(new)).json()["name"] == "Translator 1"
    assert remote.get("/api/me", headers=bearer(new) | {"origin": "http://page.example"}).status_code == 403
    tokens.revoke("translator 1")
    assert remote.get("/api/me", headers=bearer(new)).status_code == 401
