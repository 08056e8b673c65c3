"""Opening users' files: the limits, what a file really is, and faults turned into messages."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from dragoman.errors import InputError, LimitError

if TYPE_CHECKING:
    import zipfile

MEGABYTE = 1 << 20
LARGEST_FILE = 500 * MEGABYTE  # of those that are read whole; TMX and XLIFF memories are streamed
LARGEST_UNPACKED = 1000 * MEGABYTE  # a Word or Excel file, pictures included
LARGEST_XML = 100 * MEGABYTE  # held as a tree, which takes about ten times as much
MOST_MEMBERS = 20_000
DEEPEST = 250

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
ZIP = b"PK\x03\x04"
_ZIP_ENTRY = b"PK\x01\x02"
_UNREADABLE = {
    b"%PDF-": "a PDF. Use the file that it was made from, or open it in Word and save it as .docx",
    b"{\\rtf": "an RTF file. Open it in Word and save it as .docx",
    OLD_OFFICE: "an old Office file (.doc), or has a password. Save it as .docx or .xlsx, with no password",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"SQLite format 3": "a database, such as a Trados memory. Export it as TMX",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in whatever goes wrong while it is read."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{name}: no such file.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name} is a folder, where a file is needed.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from error
    except RecursionError as error:
        raise too_deep(name) from error
    except MemoryError as error:
        raise too_large(name) from error


def too_large(name: str) -> LimitError:
    return LimitError(f"{name} is too large for the memory that is free. Split it into smaller files.")


def too_deep(name: str) -> LimitError:
    return LimitError(f"{name} is nested too deeply: the limit is {DEEPEST} levels.")


def check_file(path: Path) -> None:
    with reading(str(path)):
        check_size(path.stat().st_size, LARGEST_FILE, str(path))


def read_bytes(path: Path) -> bytes:
    check_file(path)
    with reading(str(path)), path.open("rb") as file:
        return read_all(file, str(path))


def read_all(file: BinaryIO | io.BufferedIOBase, name: str, verb: str = "is") -> bytes:
    """Read to the end, which a pipe or a packed file may never reach."""
    data = io.BytesIO()
    while block := file.read(MEGABYTE):
        data.write(block)
        check_size(data.tell(), LARGEST_FILE, name, f"{verb} at least")
    return data.getvalue()


def check_size(size: int, limit: int, name: str, verb: str = "is") -> None:
    if size > limit:
        raise LimitError(
            f"{name} {verb} {-(-size // MEGABYTE):,} MB, past the limit of {limit // MEGABYTE:,} MB."
        )


def refuse_unreadable(data: bytes, name: str) -> None:
    """Go by a file's first bytes, since its suffix may be wrong."""
    for signature, what in _UNREADABLE.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {what}.")


@contextlib.contextmanager
def unpacking(data: bytes, name: str) -> Iterator["zipfile.ZipFile"]:
    """A Word or Excel file's archive. `zipfile` never gives more than a member declares."""
    import zipfile
    import zlib

    refuse_unreadable(data, name)
    if not data.startswith(ZIP):
        raise InputError(f"{name} is {'not a Word or Excel file, despite its name' if data else 'empty'}.")
    # Counted by their entries' signature, since listing millions of them would take gigabytes.
    if (count := data.count(_ZIP_ENTRY)) > MOST_MEMBERS:
        raise LimitError(f"{name} holds {count:,} files, past the limit of {MOST_MEMBERS:,}.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.filename = name  # for messages about its parts
            members = archive.infolist()
            # Office uses no other method, and `zipfile` unpacks the others without a bound.
            if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise InputError(f"{name} is packed in a way that Word and Excel cannot open.")
            check_size(sum(member.file_size for member in members), LARGEST_UNPACKED, name, "unpacks to")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        if isinstance(error, RecursionError):
            raise
        raise InputError(f"{name} is damaged or cut short ({error}).") from error
