"""What every request passes first: where it comes from, whose it is, and how large it may be."""

import base64
import ipaddress
from collections.abc import Iterator
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dragoman.errors import DragomanError
from dragoman.project.edits import default_author
from dragoman.server import limits
from dragoman.server.faults import log_bug, reply_to
from dragoman.server.fields import read_fields
from dragoman.server.tokens import Caller, Right, Tokens

# Where Apertium, LibreTranslate and OPUS-CAT clients put their key.
_QUERY_KEYS = ("key", "api_key", "tokenCode")
_KEY_IN_BODY = ("/translate", "/languages", "/detect", "/suggest")

_SAFE_HEADERS = {
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """ASGI middleware. Without `tokens`, the caller is the machine's own user, with every right."""

    def __init__(self, app: ASGIApp, tokens: Tokens | None) -> None:
        self.app = app
        self.tokens = tokens
        self.owner = Caller(default_author(), Right.REVIEW, verified=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        # Some clients add "/translate" to a URL that was pasted with its last slash.
        scope["path"] = scope["path"].replace("//", "/")
        started = False

        async def send_safely(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        body = _Body(scope, receive)
        request = Request(scope, body.peek)
        try:
            self._check_origin(request)
            request.state.caller = await self._identify(request, self.tokens) if self.tokens else self.owner
            await self.app(scope, body.receive, send_safely)
        except ClientDisconnect:
            pass
        except Exception as fault:
            # Caught here, since uvicorn would log the message, which may quote a sentence.
            if not isinstance(fault, HTTPException | DragomanError):
                log_bug(fault)
            if not started:
                await (await reply_to(request, fault))(scope, receive, send_safely)

    def _check_origin(self, request: Request) -> None:
        headers = request.headers
        host = headers.get("host", "")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # A page can point its own name at 127.0.0.1. Where tokens are needed, that gains it nothing.
        if self.tokens is None and host and not is_loopback(name):
            raise HTTPException(403, "This server answers only to localhost. See --require-token.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower() not in (
            f"http://{host.lower()}",
            f"https://{host.lower()}",
        )
        # Browsers send no Origin for an image or a script. Only a link to a page may come from elsewhere.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-dest") != "document" or request.method != "GET"
        )
        if foreign or embedded:
            raise HTTPException(403, "Requests from other sites' pages are refused.")

    async def _identify(self, request: Request, tokens: Tokens) -> Caller:
        offered = [*_header_tokens(request.headers), *(request.query_params.get(k) for k in _QUERY_KEYS)]
        if not any(offered) and request.scope["path"].endswith(_KEY_IN_BODY):
            offered = [(await read_fields(request)).get("api_key")]
        for token in offered:
            if isinstance(token, str) and (caller := tokens.caller(token.strip())):
                return caller
        # The challenge makes a browser ask for the token, as a password.
        bearer = request.headers.get("authorization", "").lower().startswith("bearer")
        challenge = "Bearer" if bearer else 'Basic realm="dragoman: give your token as the password"'
        message = "This token is unknown or revoked." if any(offered) else "This server needs a token."
        raise HTTPException(401, message, {"WWW-Authenticate": challenge})


def _header_tokens(headers: Headers) -> Iterator[str]:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield value
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            yield base64.b64decode(value).decode().partition(":")[2]


class _Body:
    """A request's body, refused past its route's limit. What the guard has peeked at is read again."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self.scope = scope
        self.source = receive
        self.peeked: list[Message] = []
        self.size = 0
        declared = Headers(scope=scope).get("content-length", "")
        self.declared = int(declared) if declared.isdecimal() else 0

    async def peek(self) -> Message:
        self.peeked.append(await self._next())
        return self.peeked[-1]

    async def receive(self) -> Message:
        return self.peeked.pop(0) if self.peeked else await self._next()

    async def _next(self) -> Message:
        # The router has put the endpoint into the scope by the time that it reads the body.
        limit = getattr(self.scope.get("endpoint"), "body_limit", limits.BODY_BYTES)
        if self.declared <= limit:
            message = await self.source()
            self.size += len(message.get("body", b""))
            if self.size <= limit:
                return message
        raise HTTPException(413, f"The request is larger than {limit / 2**20:g} MB.")
