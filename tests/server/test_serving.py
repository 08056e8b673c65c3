"""The real command, with real clients, on loopback."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI
from server.servers import Server, dragoman, need, wait_for

from dragoman import Project

API = "/api/projects/DariLegal"
OPEN, DRAFT = "The court is open.", "محکمه باز است."


@pytest.fixture(scope="module")
def server(trained, tmp_path_factory):
    with Server(
        shutil.copytree(trained, tmp_path_factory.mktemp("served") / "DariLegal"), "--tcp", 0
    ) as server:
        yield server


def line_port(server):
    return int(re.search(r"lines on port (\d+)", server.log)[1])


def exchange(port, data):
    """Send bytes, and read until the server closes."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile("rb").read().decode()


def test_curl(server):
    need("curl")
    command = ["curl", "-sS", "--noproxy", "*", "--data-binary", "@-", f"{server.url}/DariLegal"]
    output = subprocess.check_output(command, input=f"{OPEN}\n\na+b=c&d%20\n", encoding="utf-8", timeout=60)
    first, empty, last, end = output.split("\n")
    assert (first, empty, end) == (DRAFT, "", "") and "+" in last and "%" in last


def test_nc(server):
    need("nc")
    command = ["nc", "-N", "127.0.0.1", str(line_port(server))]
    output = subprocess.check_output(command, input=f"{OPEN}\r\n\n{OPEN}", encoding="utf-8", timeout=60)
    assert output == f"{DRAFT}\n\n{DRAFT}\n"


@pytest.mark.parametrize(
    "bad", [b"\xff\xfe\n", b"POST / HTTP/1.1\r\nHost: x\r\n\r\n", b"a" * 300_000], ids=len
)
def test_the_line_port_names_a_fault_and_hangs_up(server, bad):
    first, error = exchange(line_port(server), f"{OPEN}\n".encode() + bad + b"more\n").splitlines()
    assert first == DRAFT and error.startswith("Error: ")


@pytest.mark.parametrize("root", ["/", "/DariLegal"])
def test_libretranslatepy(server, root, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    client = LibreTranslateAPI(server.url + root)
    assert client.translate(OPEN, "en", "fa") == DRAFT
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["prs", "fa"]}
    assert client.detect(OPEN) == [{"confidence": 100, "language": "en"}]


def test_others_are_answered_while_some_requests_hang_or_run_long(server):
    long = "the court is open, the school is near and " * 555  # 5,000 words
    half_sent = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(50)]
    for connection in half_sent:
        connection.sendall(b"POST /DariLegal HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nThe")
    assert exchange(server.port, b"\x00nonsense\r\n\r\n").startswith("HTTP/1.1 400")
    assert server.client.post("/Nope", content=OPEN).status_code == 404

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(server.client.post, "/DariLegal", content=f"{long}\n" * 3)
        overtakers = 0
        while not slow.done():
            assert server.client.post("/DariLegal", content=OPEN).text == f"{DRAFT}\n"
            overtakers += 1
    assert overtakers > 5
    assert slow.result().text.count("محکمه") == 3 * 555
    for connection in half_sent:
        connection.close()


def test_schemathesis_finds_no_server_error(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "DariLegal")
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.project" = "DariLegal"\n')
    with Server(tmp_path / "DariLegal") as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/openapi.json"]
        command += ["--checks", "not_a_server_error", "--phases", "examples,fuzzing", "--seed", "1"]
        command += ["--max-examples", os.environ.get("FUZZ_EXAMPLES", "8"), "--generation-database", "none"]
        command += ["--suppress-health-check", "all", "--request-timeout", "120"]
        run = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"no_proxy": "*"}
        )
        assert run.returncode == 0, run.stdout + server.log
        assert "Unexpected" not in server.log
    with Project.open(tmp_path / "DariLegal") as fuzzed, Project.open(trained) as untouched:
        assert fuzzed.edits.revision > untouched.edits.revision, "the run never reached the project"


def test_every_acknowledged_edit_survives_kill_9(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "DariLegal")
    acknowledged = []

    def confirm(server, translator):
        with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
            for number in range(10_000):
                edit = {
                    "source": f"The court {translator} is {number}.",
                    "target": f"دادگاه {translator} {number} است.",
                }
                try:
                    client.post(f"{API}/edits", json=edit).raise_for_status()
                except httpx.TransportError:
                    return
                acknowledged.append(edit)

    with Server(folder) as server:
        translators = [threading.Thread(target=confirm, args=[server, number]) for number in range(3)]
        for translator in translators:
            translator.start()
        wait_for(lambda: len(acknowledged) >= 30, "some edits", pause=0.01)
        server.process.send_signal(signal.SIGKILL)
        for translator in translators:
            translator.join()

    with Server(folder, "--tcp", 0, port=server.port) as server:
        drafts = server.client.post("/DariLegal", content="\n".join(edit["source"] for edit in acknowledged))
        assert drafts.text.splitlines() == [edit["target"] for edit in acknowledged]
        kept = {edit["source"] for edit in server.client.get(f"{API}/edits?limit=5000").json()}
        assert kept >= {edit["source"] for edit in acknowledged}

        with socket.create_connection(("127.0.0.1", line_port(server)), timeout=60) as lingering:
            lingering.sendall(b"court\n")
            assert lingering.recv(99)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 0 and "Traceback" not in server.log


def test_beyond_loopback_with_tokens_and_tls(trained, tmp_path, certificate):
    """The server binds every address, and is called only on 127.0.0.1."""
    folder, tokens = shutil.copytree(trained, tmp_path / "DariLegal"), tmp_path / "tokens.json"
    settings = {"XDG_CONFIG_HOME": str(tmp_path / "none"), "HOME": str(tmp_path)}
    refused = dragoman("serve", folder, "--host", "0.0.0.0", "--port", 0, env=os.environ | settings)
    assert refused.returncode == 1 and "dragoman token issue" in refused.stderr

    token = dragoman("token", "issue", "translator 1", "--tokens", tokens).stdout.strip()
    trust = ssl.create_default_context(cafile=certificate)
    options = ["--host", "0.0.0.0", "--tokens", tokens, "--certificate", certificate, "--tcp", 0]
    with (
        Server(folder, *options) as server,
        httpx.Client(base_url=server.url, verify=trust, trust_env=False) as client,
    ):
        query = {"q": "Confidential: the court is open.", "langpair": "en|fa"}
        assert client.get("/translate", params=query).status_code == 401
        assert "محکمه" in client.get("/translate", params=query | {"key": token}).text
        broken = {"content-type": "multipart/form-data; boundary=x"}
        assert (
            client.post(f"/translate?key={token}", content="Confidential", headers=broken).status_code == 400
        )

        for first, answer in [
            (token, DRAFT),
            ("Confidential", "Error: The first line must be a valid token."),
        ]:
            bare = socket.create_connection(("127.0.0.1", line_port(server)), timeout=60)
            with trust.wrap_socket(bare, server_hostname="127.0.0.1") as connection:
                connection.sendall(f"{first}\n{OPEN}\n".encode())
                assert connection.makefile(encoding="utf-8").readline() == f"{answer}\n"

        assert dragoman("token", "revoke", "translator 1", "--tokens", tokens).returncode == 0
        assert client.get("/translate", params=query | {"key": token}).status_code == 401
        assert "Confidential" not in server.log and token not in server.log and "Traceback" not in server.log


def test_a_port_in_use_is_named(server, trained):
    refused = dragoman("serve", trained, "--port", server.port)
    assert (
        refused.stderr == f"Error: Cannot listen on 127.0.0.1, port {server.port}: Address already in use.\n"
    )
