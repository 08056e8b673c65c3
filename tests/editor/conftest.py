"""Chromium against `dragoman serve` on loopback. Any console error or outside request fails a test."""

import shutil

import pytest
from editor.browsing import Visitor
from playwright.sync_api import expect, sync_playwright
from server.servers import Server, need

_PROJECTS = 24  # a test takes one, so that none sees what another has taught


@pytest.fixture(scope="package")
def chromium():
    need("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def server(chromium, sample_folder, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("workspace")
    names = [f"Health{number}" for number in range(_PROJECTS)]
    for name in names:
        shutil.copytree(sample_folder, workspace / name)
    with Server("--workspace", workspace) as server:
        server.unused = iter(names)
        yield server
        assert "Unexpected" not in server.log


@pytest.fixture
def visit(chromium):
    """Opens a browser of its own, with its own storage, on a server's project."""
    visitors = []

    def open_browser(server, project="", **options):
        visitors.append(Visitor(chromium, server, project, **options))
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def user(visit, server):
    return visit(server, next(server.unused))
