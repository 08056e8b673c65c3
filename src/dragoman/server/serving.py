"""Listening: the sockets, TLS, and what runs beside the web application."""

import asyncio
import gc
import logging
import os
import socket
import ssl
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn

from dragoman.errors import InputError
from dragoman.project.project import Project
from dragoman.server import limits, tcp
from dragoman.server.app import create_app
from dragoman.server.guard import is_loopback
from dragoman.server.registry import Registry
from dragoman.server.tokens import Tokens

log = logging.getLogger("dragoman")


class Listener:
    """Takes its ports at once, so that a fault shows before the models load. Port 0 is any free one."""

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 8765,
        *,
        tokens: Tokens | None = None,
        require_token: bool = False,
        certificate: Path | None = None,
        key: Path | None = None,
    ) -> None:
        self.host = host
        self.tls = _tls(certificate, key)
        self.socket = _bind(host, port)
        # By the address bound, not by its name: anything but loopback needs tokens.
        exposed = not is_loopback(self.socket.getsockname()[0])
        self.tokens = (tokens or Tokens()) if exposed or require_token else None
        if self.tokens and not self.tokens.holders():
            self.socket.close()
            raise InputError("Here every request needs a token. First run: dragoman token issue NAME")
        if exposed and not self.tls:
            log.warning("Without --certificate, sentences and tokens cross the network unencrypted.")
        self._lines: list[tuple[Project, socket.socket]] = []

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http{'s' if self.tls else ''}://{host}:{self.socket.getsockname()[1]}"

    def answer_lines(self, project: Project, port: int) -> int:
        """Also serve a project on a bare TCP port. Returns the port."""
        self._lines.append((project, _bind(self.socket.getsockname()[0], port)))
        return int(self._lines[-1][1].getsockname()[1])

    def run(self, registry: Registry) -> None:
        """Serve until Ctrl+C or SIGTERM."""
        config = uvicorn.Config(
            create_app(registry, self.tokens),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,  # it would hold the sentences and keys that some protocols put in the URL
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            h11_max_incomplete_event_size=limits.BODY_BYTES // 2,  # for those same sentences
        )
        config.load()
        config.ssl = self.tls
        # A form parser's complaints quote what it was reading.
        logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
        # A draft takes Python's lock dozens of times. During a retrain, each would wait the default 5 ms.
        sys.setswitchinterval(0.0005)
        gc.freeze()  # a full collection, which stops every thread, need not visit all that is loaded by now
        with suppress(KeyboardInterrupt):
            asyncio.run(self._serve(uvicorn.Server(config)))

    async def _serve(self, server: uvicorn.Server) -> None:
        self._line_servers = [
            await asyncio.start_server(
                partial(tcp.converse, project, self.tokens), sock=bound, ssl=self.tls, limit=tcp.LINE_BYTES
            )
            for project, bound in self._lines
        ]
        await server.serve([self.socket])


def _bind(host: str, port: int) -> socket.socket:
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as fault:
        # create_server appends the address to the message, and a failed look-up has a negative number.
        reason = os.strerror(fault.errno) if fault.errno and fault.errno > 0 else "no such address"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}.") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


def _tls(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if certificate is None:
        if key:
            raise InputError("A key needs its certificate.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key)
    except OSError:
        files = f"{certificate} and {key}" if key else certificate
        raise InputError(f"Cannot read a PEM certificate and its private key from {files}.") from None
    return context
