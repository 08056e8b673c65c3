"""The dragoman command. Its modules import the library inside each command, so that --help is quick."""

import io
import sys

from dragoman.cli import console
from dragoman.errors import DragomanError


def main() -> None:
    from dragoman.cli.app import app

    # Windows gives pipes a code page that cannot hold Pashto.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    console.show_notices()
    try:
        app(prog_name="dragoman")
    except DragomanError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
