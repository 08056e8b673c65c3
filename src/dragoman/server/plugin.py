"""Installing the OmegaT plugin, whose jar is built from omegat-plugin/."""

import re
import sys
from importlib import resources
from pathlib import Path
from urllib.parse import urlsplit

from dragoman.errors import InputError
from dragoman.formats.output import replacing
from dragoman.server.tokens import write_private

JAR = "dragoman-omegat.jar"


def config_folder() -> Path:
    """Where OmegaT keeps its settings, by its own rule."""
    places = {"win32": "AppData/Roaming/OmegaT", "darwin": "Library/Preferences/OmegaT"}
    return Path.home() / places.get(sys.platform, ".omegat")


def install(
    folder: Path, *, url: str | None = None, token: str | None = None, certificate: Path | None = None
) -> Path:
    """Copy the jar into OmegaT's configuration folder, and return its path.

    A `url` replaces all the settings, so that one server's token never goes to another. Without one
    they are kept.
    """
    if url is None and (token or certificate):
        raise InputError("Give the server's --url too.")
    if url is not None:
        settings = f"url={_server_root(url)}\n"
        if token:
            if not (token.isascii() and token.replace("_", "").isalnum()):
                raise InputError("That is not a token. One looks like dgm_ and 48 letters and digits.")
            settings += f"token={token}\n"
        pem = _read_certificate(certificate) if certificate else None
        own = folder / "dragoman"
        own.mkdir(parents=True, exist_ok=True)
        write_private(own / "settings.properties", settings)
        if pem:
            (own / "certificate.pem").write_bytes(pem)
        else:
            (own / "certificate.pem").unlink(missing_ok=True)

    jar = folder / "plugins" / JAR
    jar.parent.mkdir(parents=True, exist_ok=True)
    with replacing(jar) as file:  # never in place: a running OmegaT is reading the old one
        file.write(resources.files(__package__).joinpath(JAR).read_bytes())
    return jar


def _server_root(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            if parts.path.strip("/") or parts.query:
                raise InputError("Give the server's URL without a project. The plugin finds them all.")
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise InputError("The server's URL must look like http://127.0.0.1:8765 or https://mt.example.org:8765.")


def _read_certificate(path: Path) -> bytes:
    """Only the certificates: a server's PEM file may hold its private key too."""
    found = re.findall(rb"(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", path.read_bytes())
    if not found:
        raise InputError(f"{path} holds no PEM certificate.")
    return b"\n".join(found) + b"\n"
