"""One project on a bare TCP port: a line in, a line out, for `nc`."""

import asyncio
import re
from contextlib import suppress
from functools import partial

from dragoman.errors import DragomanError, InputError, LimitError
from dragoman.formats.lines import printable
from dragoman.project.project import Project
from dragoman.server import limits, turns
from dragoman.server.faults import explain, log_bug
from dragoman.server.tokens import Tokens

LINE_BYTES = 4 * limits.SEGMENT_CHARACTERS + 2

_HTTP = re.compile(r"[A-Z]+ /\S* HTTP/1\.[01]")


async def converse(
    project: Project, tokens: Tokens | None, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """Where tokens are needed, the first line is one. A fault is the last line, and starts "Error:"."""
    try:
        token = (await _read(reader) or "").strip() if tokens else ""
        while tokens is None or tokens.caller(token):  # each time, since it may be revoked
            line = await _read(reader)
            if line is None:
                return
            if _HTTP.fullmatch(line):  # a web page can make a browser send this
                raise InputError("This port takes lines of text, not HTTP.")
            draft = await turns.run(len(line), partial(project.translate, line))
            writer.write(f"{printable(draft.text)}\n".encode())
            await writer.drain()
        raise InputError("The first line must be a valid token.")
    except (OSError, asyncio.CancelledError):
        pass  # the client has gone, or the server is stopping
    except Exception as fault:
        if not isinstance(fault, DragomanError):
            log_bug(fault)
        writer.write(f"Error: {explain(fault)[1]}\n".encode())
        await _linger(reader, writer)
    finally:
        writer.close()


async def _read(reader: asyncio.StreamReader) -> str | None:
    try:
        line = await reader.readline()
        return line.decode("utf-8-sig").rstrip("\r\n") if line else None
    except UnicodeDecodeError:
        raise InputError("The text is not UTF-8.") from None
    except ValueError:
        raise LimitError(f"A line is longer than {limits.SEGMENT_CHARACTERS:,} characters.") from None


async def _linger(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Closing with input unread would reset the connection, and lose the replies still on their way."""
    with suppress(OSError):
        if writer.can_write_eof():
            writer.write_eof()
        async with asyncio.timeout(2):
            while await reader.read(2**16):
                pass
