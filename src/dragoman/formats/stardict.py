"""StarDict dictionaries: NAME.ifo, NAME.idx[.gz], NAME.dict[.dz] and perhaps NAME.syn."""

import gzip
import html
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.inputs import read_all, read_bytes, reading

_PLAIN, _MARKED_UP = b"mltynw", b"ghxk"  # the kinds of field that hold text
_BREAK = re.compile(r"<(?:br|/p|/div|/li|/tr|/def|/k)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


class StarDict:
    """One dictionary, held in memory. Articles come as plain text, without pictures and sounds."""

    def __init__(self, ifo: Path) -> None:
        magic, *lines = read_bytes(ifo).decode("utf-8-sig", "replace").strip().splitlines() or [""]
        if magic.strip() != "StarDict's dict ifo file":
            raise InputError(f"{ifo} does not describe a StarDict dictionary.")
        settings = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
        self.name = settings.get("bookname") or ifo.stem
        self._kinds = settings.get("sametypesequence", "").encode()
        self._articles = _unpacked(ifo, ".dict", ".dict.dz")
        self._width = 8 if settings.get("idxoffsetbits") == "64" else 4
        self._index = list(_records(_unpacked(ifo, ".idx", ".idx.gz"), self._width + 4, ifo))
        if any(self._place(number).stop > len(self._articles) for number in range(len(self._index))):
            raise _damaged(ifo)
        self.headwords = [(word, number) for number, (word, _) in enumerate(self._index)]
        if (synonyms := ifo.with_suffix(".syn")).exists():
            self.headwords += [
                (word, int.from_bytes(at)) for word, at in _records(read_bytes(synonyms), 4, ifo)
            ]
        if any(number >= len(self._index) for _, number in self.headwords):
            raise _damaged(ifo)

    def article(self, number: int) -> tuple[str, str]:
        """The headword and text for a number from `headwords`."""
        texts = []
        for kind, field in self._fields(self._articles[self._place(number)]):
            text = field.decode(errors="replace")
            if kind in _MARKED_UP:
                texts.append(html.unescape(_TAG.sub("", _BREAK.sub("\n", text))))
            elif kind in _PLAIN:
                texts.append(text)
        lines = (line.strip() for text in texts for line in text.split("\n"))
        return self._index[number][0], "\n".join(filter(None, lines))

    def _place(self, number: int) -> slice:
        place = self._index[number][1]
        start = int.from_bytes(place[: self._width])
        return slice(start, start + int.from_bytes(place[self._width :]))

    def _fields(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Where all articles have the same kinds of field, these are not named and the last has no end."""
        kinds = list(self._kinds)
        while data:
            kind, data = (kinds.pop(0), data) if self._kinds else (data[0], data[1:])
            if self._kinds and not kinds:
                field, data = data.rstrip(b"\0"), b""
            elif chr(kind).islower():
                field, _, data = data.partition(b"\0")
            else:
                end = 4 + int.from_bytes(data[:4])
                field, data = data[4:end], data[end:]
            yield kind, field


def _unpacked(ifo: Path, plain: str, packed: str) -> bytes:
    if (path := ifo.with_suffix(plain)).exists():
        return read_bytes(path)
    if not (path := ifo.with_suffix(packed)).exists():
        raise InputError(f"{ifo} needs {ifo.stem}{plain} or {path.name} beside it.")
    try:
        with reading(str(path)), gzip.open(path) as file:
            return read_all(file, str(path), "unpacks to")
    except (EOFError, zlib.error):
        raise _damaged(ifo) from None


def _records(data: bytes, width: int, ifo: Path) -> Iterator[tuple[str, bytes]]:
    at = 0
    while at < len(data):
        end = data.find(b"\0", at)
        if end < 0 or end + width >= len(data):
            raise _damaged(ifo)
        yield data[at:end].decode(errors="replace"), data[end + 1 : end + 1 + width]
        at = end + 1 + width


def _damaged(ifo: Path) -> InputError:
    return InputError(f"The dictionary {ifo} is damaged or cut short.")
