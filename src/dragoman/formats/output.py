"""Writing a file whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from dragoman.errors import InputError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
            with path.open("wb") as file:
                yield file
            return
        real = path.resolve()
        partial = real.with_name(f".{os.urandom(6).hex()}.partial")
        try:
            with partial.open("xb") as file:
                if real.exists():
                    partial.chmod(real.stat().st_mode)
                yield file
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        hint = " Is it open in another program?" if isinstance(error, PermissionError) else ""
        raise InputError(f"{path} cannot be written: {error.strerror or error}.{hint}") from error


def unknown_suffix(path: Path, what: str, suffixes: str) -> InputError:
    return InputError(f"{path}: {what} can be written as {suffixes}. End the name with one of those.")
