"""The plugin inside the real OmegaT, against the real server.

With SCREENSHOT=docs/images/omegat.png in the environment, this also takes the manual's picture.
"""

import os
import shutil
import ssl
import time

import httpx
import pytest
from server.omegat import OmegaT, make_omegat_project, write_preferences
from server.servers import Server, dragoman, make_project, need, wait_for

from dragoman import Project
from dragoman.project.omegat import sync

CLOSED, OPEN, NEW = "The court is closed.", "The <b0>court</b0> is open.", "The school is new."
PAGE = "<p>The court is closed.</p><p>The <b>court</b> is open.</p><p>The school is new.</p>"


@pytest.fixture
def job(tmp_path):
    need("omegat", "Xvfb", "openbox", "xdotool", "setxkbmap")
    folder = make_omegat_project(tmp_path / "Notices")
    (folder / "source" / "notice.html").write_text(PAGE)
    return folder


def edits(client, project="DariLegal"):
    found = client.get(f"/api/projects/{project}/edits").json()
    return {edit["source_markup"]: edit["target_markup"] for edit in found}


def test_a_correction_is_in_the_next_draft(job, trained, tmp_path):
    config, workspace = tmp_path / "config", tmp_path / "workspace"
    for name in ("DariLegal", "DariMedical"):
        shutil.copytree(trained, workspace / name)
    make_project(workspace / "PashtoLegal", "ps", pairs=[])

    with Server("--workspace", workspace) as server:
        assert dragoman("omegat", "install", "--config-dir", config, "--url", server.url).returncode == 0
        write_preferences(config, dragoman_use_DariLegal="true", dragoman_use_PashtoLegal="true")
        with OmegaT(config, job) as omegat:
            assert omegat.insert_draft(CLOSED) == "محکمه بسته است."
            assert edits(server.client) == {}, "saving is not confirming"

            omegat.translate("دادگاه بسته است.")
            assert omegat.insert_draft(OPEN) == "<b0>دادگاه</b0> باز است."
            assert edits(server.client) == {CLOSED: "دادگاه بسته است."}

            # A second thought replaces the first, and the revisited segment's draft follows it.
            omegat.press("ctrl+a", "BackSpace", "ctrl+s", "ctrl+p")
            wait_for(lambda: OPEN not in omegat.saved(), "the segment to be emptied")
            omegat.translate("دیوان بسته است.")
            assert omegat.insert_draft(OPEN) == "<b0>دیوان</b0> باز است."
            assert edits(server.client) == {CLOSED: "دیوان بسته است."}

            # Edits made while the server is away wait on disk, and arrive before the next draft.
            server.kill()
            omegat.press("Return")
            omegat.translate("مدرسه جدید است.")
            waiting = config / "dragoman" / "outbox" / "DariLegal"
            wait_for(lambda: len(list(waiting.glob("*.json"))) == 2, "two edits in the outbox")
            with Server("--workspace", workspace, port=server.port) as server:
                omegat.press("ctrl+a", "BackSpace", "Return")  # and a deleted translation is retracted
                expected = {OPEN: "<b0>دیوان</b0> باز است.", NEW: "مدرسه جدید است."}
                wait_for(lambda: edits(server.client) == expected, "the queued edits")
                wait_for(lambda: not list(config.glob("dragoman/outbox/*/*.json")), "an empty outbox")
                assert edits(server.client, "DariMedical") == {}, "it is switched off"
                assert edits(server.client, "PashtoLegal") == {}, "it has other languages"
            omegat.press("ctrl+s")
            wait_for(lambda: omegat.saved() == expected, "the last save")

    with Project.open(workspace / "DariLegal") as project:
        assert {(edit.author, edit.file) for edit in project.edits.find()} == {("translator 1", "Notices")}
        assert project.edits.find(standing=None)[0].draft == "محکمه بسته است."
        assert sync(project, job) == {"known": 2}, "the saved file gives the plugin's own keys"


def test_two_domains_at_once_over_tls_with_a_token(job, trained, tmp_path, certificate):
    config, workspace, tokens = tmp_path / "config", tmp_path / "workspace", tmp_path / "tokens.json"
    for name in ("DariLegal", "DariMedical"):
        shutil.copytree(trained, workspace / name)
    (job / "source" / "notice.html").write_text(PAGE.replace("<b>court</b>", "court"))
    token = dragoman("token", "issue", "translator 2", "--tokens", tokens).stdout

    with Server("--workspace", workspace, "--tokens", tokens, "--certificate", certificate) as server:
        options = ["--config-dir", config, "--url", server.url, "--certificate", certificate, "--token"]
        assert dragoman("omegat", "install", *options, input=token).returncode == 0
        write_preferences(
            config,
            dragoman_use_DariLegal="true",
            dragoman_use_DariMedical="true",
            dragoman_teach_DariMedical="false",
        )
        trust = ssl.create_default_context(cafile=certificate)
        client = httpx.Client(base_url=server.url, verify=trust, auth=("", token.strip()), trust_env=False)
        with client, OmegaT(config, job) as omegat:
            assert omegat.insert_draft(CLOSED) == "محکمه بسته است."
            omegat.translate("دادگاه بسته است.")
            (edit,) = wait_for(lambda: client.get("/api/projects/DariLegal/edits").json(), "the edit")
            assert (edit["target"], edit["author"]) == ("دادگاه بسته است.", "translator 2")
            if picture := os.environ.get("SCREENSHOT"):
                time.sleep(2)
                omegat.screenshot(picture)
            omegat.insert_draft("The court is open.")
            assert edits(client, "DariMedical") == {}
