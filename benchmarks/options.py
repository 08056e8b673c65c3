"""The arguments that the benchmarks share."""

import argparse
from pathlib import Path

_PATHS = {
    "work": "the folder that keeps the peers' models between runs",
    "moses": "a built checkout of moses-smt/mosesdecoder",
    "mgiza": "a built checkout of moses-smt/mgiza",
    "python": "the Python of an environment with sil-machine[thot] and eflomal",
}


def parser(description: str | None, *paths: str) -> argparse.ArgumentParser:
    """A parser for the data folder, --limit, and an option for each of the named paths."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=_existing, help="the folder of corpora")
    for name in paths:
        arguments.add_argument(f"--{name}", type=_existing, required=True, help=_PATHS[name])
    if "work" in paths:
        arguments.add_argument("--redo", action="store_true", help="train the peers again, in this run")
    arguments.add_argument("--limit", type=int, metavar="N", help="a quick trial, on N training pairs")
    return arguments


def _existing(text: str) -> Path:
    path = Path(text).absolute()  # not resolved: a virtual environment's Python is a link
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return path
