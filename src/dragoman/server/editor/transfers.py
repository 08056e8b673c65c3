"""Files on their way in and out."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from fastapi import Response, UploadFile

from dragoman.errors import DragomanError, InputError, LimitError
from dragoman.formats.lines import printable
from dragoman.project.archives import File

UPLOAD_BYTES = 200 * 2**20
_NAME_BYTES = 240


def received(upload: UploadFile) -> File:
    """An upload's content, under a name with no folder in it."""
    name = PurePosixPath(printable(upload.filename or "").replace("\\", "/")).name.strip()
    if not name.strip(".") or (os.name == "nt" and ":" in name):
        raise InputError("An uploaded file needs an ordinary name.")
    if len(name.encode()) > _NAME_BYTES:
        raise LimitError(f"A file's name can have at most {_NAME_BYTES} bytes.")
    return File(name, upload.file.read())


@contextmanager
def on_disk(files: Sequence[File]) -> Iterator[tuple[list[Path], Callable[[object], str]]]:
    """Paths for readers that need them, and a function that takes their folder out of a message."""
    if len({file.name.casefold() for file in files}) < len(files):
        raise InputError("Two of the files have the same name.")
    with tempfile.TemporaryDirectory(prefix="dragoman-") as folder:

        def tidy(message: object) -> str:
            return str(message).replace(folder + os.sep, "")

        paths = [Path(folder, file.name) for file in files]
        for path, file in zip(paths, files, strict=True):
            try:
                path.write_bytes(file.data)
            except OSError as fault:
                raise InputError(f"The server cannot store {file.name}: {fault.strerror}.") from None
        try:
            yield paths, tidy
        except DragomanError as fault:
            raise type(fault)(tidy(fault)) from None


def download(name: str, data: bytes) -> Response:
    """Never of a type that a browser would show, since an HTML document may hold scripts."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type="application/octet-stream", headers={"content-disposition": disposition})


def written(name: str, write: Callable[[Path], None]) -> Response:
    with tempfile.TemporaryDirectory(prefix="dragoman-") as folder:
        write(path := Path(folder, name))
        return download(name, path.read_bytes())
