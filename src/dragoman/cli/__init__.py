"""The dragoman command. Its modules import the library inside each command, so that --help is quick."""

import atexit
import gc
import io
import os
import sys

from dragoman.cli import console
from dragoman.errors import DragomanError


def main() -> None:
    # Our matrices are small, and idle BLAS threads spin. Imports make many objects and no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)
    sys.setswitchinterval(0.0005)  # a thread between two kernels should not wait long for the interpreter
    atexit.register(gc.freeze)

    from dragoman.cli.app import app

    # Windows gives pipes a code page that cannot hold Pashto.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    console.show_notices()
    try:
        app(prog_name="dragoman")
    except SystemExit as stop:
        if stop.code == 130:  # what typer makes of Ctrl-C
            console.notice("Interrupted. What had been saved is whole, and the rest was not kept.")
        raise
    except DragomanError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: There is not enough free memory. Split the input into smaller files.")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")


# CPython keeps frames in 16 KB blocks, and maps a new one for each call that crosses the end of the last.
# A loop that falls there can add a tenth of a second to starting. A large first frame gets a large block.
main.__code__ = main.__code__.replace(co_stacksize=1 << 16)
