"""Plain text, a segment a line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.inputs import ZIP, read_bytes, refuse_unreadable
from dragoman.formats.output import replacing

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1256"]
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_STAND_INS = {
    "\x1e": "-",
    "\x1f": "",
    "\ufeff": "",
}  # Word's two special hyphens, and a stray byte order mark


def printable(text: str) -> str:
    """The text on one line, with no character that XML forbids."""
    return _UNPRINTABLE.sub(lambda found: _STAND_INS.get(found[0], " "), text)


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """A file's text, in the encoding that it declares or else in a usual one."""
    import charset_normalizer

    refuse_unreadable(data, name)
    if data.startswith(ZIP):
        raise InputError(f"{name} is a ZIP archive or an Office file, where plain text is needed.")
    encodings = [declared, "utf_8"] if declared else _ENCODINGS
    matches = charset_normalizer.from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False)
    # Its own ranking reads a few short files of valid UTF-8 as Windows-1252.
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(best)


def iterate_lines(text: str) -> Iterator[str]:
    """Lines end at LF or CRLF, or at CR in a text with no LF. Other breaks stay inside their line."""
    ending = "\n" if "\n" in text else "\r"
    start = 0
    while (end := text.find(ending, start)) >= 0:
        yield text[start:end].removesuffix("\r")
        start = end + 1
    if start < len(text):
        yield text[start:]


def split_lines(text: str) -> list[str]:
    return list(iterate_lines(text))


def read_lines(path: Path) -> list[str]:
    return split_lines(decode(read_bytes(path), str(path)))


def read_aligned(*paths: Path) -> list[list[str]]:
    """The lines of files that must match line for line. Only empty lines at their ends may differ."""
    files = [read_lines(path) for path in paths]
    shortest = min(map(len, files))
    if any(line.strip() for lines in files for line in lines[shortest:]):
        counts = " and ".join(f"{path} has {len(lines):,}" for path, lines in zip(paths, files, strict=True))
        raise InputError(f"The files must have the same number of lines, but {counts}.")
    return [lines[:shortest] for lines in files]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{printable(line)}\n".encode() for line in lines)
