import shutil
import subprocess

import pytest
from fastapi.testclient import TestClient
from server.servers import make_project, need

from dragoman.server.app import create_app
from dragoman.server.registry import Registry


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A small English-Dari project. Copy it before changing it."""
    return make_project(tmp_path_factory.mktemp("trained") / "DariLegal")


@pytest.fixture
def registry(trained, tmp_path):
    registry = Registry(tmp_path / "workspace")
    registry.open(shutil.copytree(trained, registry.workspace / "DariLegal"))
    yield registry
    registry.close()


@pytest.fixture
def client(registry):
    with TestClient(create_app(registry), base_url="http://127.0.0.1:8765") as client:
        yield client


@pytest.fixture
def certificate(tmp_path):
    """A self-signed certificate for 127.0.0.1, with its key in the same file."""
    need("openssl")
    path = tmp_path / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=dragoman"
    more = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path, "-out", path]
    subprocess.run([*command.split(), *more], check=True, capture_output=True)
    return path
