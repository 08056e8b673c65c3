import os
import sys
import zipfile

import pytest
from server.servers import dragoman

from dragoman.errors import InputError
from dragoman.server.plugin import install


@pytest.mark.skipif(sys.platform != "linux", reason="OmegaT's folder differs by system")
def test_the_jar_goes_where_omegat_looks(tmp_path):
    assert dragoman("omegat", "install", env=os.environ | {"HOME": str(tmp_path)}).returncode == 0
    with zipfile.ZipFile(tmp_path / ".omegat/plugins/dragoman-omegat.jar") as jar:
        assert b"Plugin-Category: machinetranslator" in jar.read("META-INF/MANIFEST.MF")
        assert jar.read("dragoman/omegat/Plugin.class")[6:8] == (52).to_bytes(2), "Java 8"


def test_settings_outlive_an_upgrade_and_a_token_never_goes_to_another_server(tmp_path, certificate):
    settings = tmp_path / "dragoman/settings.properties"
    install(tmp_path, url="https://mt.example:8765/", token="dgm_abc", certificate=certificate)
    install(tmp_path)
    assert settings.read_text() == "url=https://mt.example:8765\ntoken=dgm_abc\n"
    assert settings.stat().st_mode & 0o077 == 0
    assert "PRIVATE" not in settings.with_name("certificate.pem").read_text()

    install(tmp_path, url="http://localhost:1")
    assert settings.read_text() == "url=http://localhost:1\n"
    assert not settings.with_name("certificate.pem").exists()


@pytest.mark.parametrize(
    "url", ["localhost:8765", "ftp://x", "http://x/DariLegal", "http://x:port", "http://a:b@x"]
)
def test_a_wrong_url_installs_nothing(tmp_path, url):
    with pytest.raises(InputError):
        install(tmp_path, url=url)
    assert not list(tmp_path.iterdir())
