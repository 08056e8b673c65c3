"""Plain text, a segment a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.inputs import ZIP, read_bytes, refuse_unreadable
from dragoman.formats.output import replacing
from dragoman.text.languages import Language

_WESTERN = "cp1252"
_CODE_PAGES = {  # by script, or by language
    key: page
    for page, keys in {
        "cp1256": "Arab",
        "cp1251": "Cyrl",
        "cp1253": "Grek",
        "cp1255": "Hebr",
        "cp932": "Jpan",
        "gb18030": "Hans",
        "cp950": "Hant",
        "cp949": "Kore",
        "cp1250": "bs cs hr hu pl ro sk sl sq",
        "cp1254": "az tr",
        "cp1257": "et lt lv",
    }.items()
    for key in keys.split()
}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_STAND_INS = {
    "\x1e": "-",
    "\x1f": "",
    "\ufeff": "",
}  # Word's two special hyphens, and a stray byte order mark


def printable(text: str) -> str:
    """The text on one line, with no character that XML forbids."""
    return _UNPRINTABLE.sub(lambda found: _STAND_INS.get(found[0], " "), text)


def decode(data: bytes, name: str, declared: str | None = None, languages: Sequence[Language] = ()) -> str:
    """A file's text, in the encoding that it declares, in Unicode, or in a Windows code page.

    `languages` are those that it may be in, likeliest first. They name the code page, which a short text
    cannot show.
    """
    import charset_normalizer

    refuse_unreadable(data, name)
    if data.startswith(ZIP):
        raise InputError(f"{name} is a ZIP archive or an Office file, where plain text is needed.")
    rivals = [other for other in languages[1:] if other.script != languages[0].script]  # which can be told
    pages = [declared] if declared else [code_page(it) for it in (*languages[:1], *rivals)]
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", *(pages or [_WESTERN, _CODE_PAGES["Arab"]])],
        threshold=1.0 if len(pages) == 1 else 0.2,  # of oddness: a few accented words can score high
        preemptive_behaviour=False,
    )
    # Its own ranking reads a few short files of valid UTF-8 as Windows-1252.
    liked = ["utf_8", *pages[:1]]
    best = min(matches, key=lambda it: [page not in it.could_be_from_charset for page in liked], default=None)
    if not declared and not (best and best.encoding.startswith("utf")):
        _refuse_damaged_utf8(data, name)
    if best is None or str(best).count("\0") > max(1, len(data) // 10):  # as in UTF-16 with no mark
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(best)


def widest(languages: Sequence[Language]) -> list[Language]:
    """The language whose code page holds a file with all of these in it, since each page has English."""
    return sorted(languages, key=lambda language: code_page(language) == _WESTERN)[:1]


def code_page(language: Language) -> str:
    """What Excel and Notepad write a language in, unless they are told to use Unicode."""
    return _CODE_PAGES.get(language.code) or _CODE_PAGES.get(language.script, _WESTERN)


def _refuse_damaged_utf8(data: bytes, name: str) -> None:
    """One bad byte must not turn a whole file into another alphabet."""
    text = data.decode(errors="replace")
    bad = text.count("\ufffd")
    if bad and len(text) - len(text.encode("ascii", "ignore")) > 5 * bad:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"{name} is UTF-8, but line {line:,} is damaged, cut short or in another encoding.")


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


def read_lines(path: Path, languages: Sequence[Language] = ()) -> list[str]:
    return split_lines(decode(read_bytes(path), str(path), languages=languages))


def read_aligned(*paths: Path, languages: Sequence[Language] = ()) -> list[list[str]]:
    """The lines of files that must match line for line. Only empty lines at their ends may differ.

    `languages` are the source's, which is the first file, and the target's.
    """
    files = [read_lines(path, languages[::-1] if at else languages) for at, path in enumerate(paths)]
    shortest = min(map(len, files))
    if any(line.strip() for lines in files for line in lines[shortest:]):
        counts = " and ".join(f"{path} has {len(lines):,}" for path, lines in zip(paths, files, strict=True))
        raise InputError(f"The files must have the same number of lines, but {counts}.")
    return [lines[:shortest] for lines in files]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{printable(line)}\n".encode() for line in lines)
