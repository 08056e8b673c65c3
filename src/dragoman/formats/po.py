"""Gettext catalogues (PO)."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import polib

from dragoman.errors import InputError
from dragoman.formats.inputs import read_bytes
from dragoman.formats.lines import decode, printable, split_lines
from dragoman.formats.paragraphs import Builder, Contents, Paragraph, Rewrite
from dragoman.formats.placeholders import PRINTF, add_message
from dragoman.formats.records import Pair, Report
from dragoman.formats.sides import Sides, script_share
from dragoman.text.languages import Language
from dragoman.text.tags import Tag, Tagged, join_parts

_CHARSET = re.compile(rb"Content-Type:[^\n]{0,80}charset=([\w-]+)")
_STRING = re.compile(r'(?:msg\w+(?:\[\d\])?\s+)?"(?:[^"\\]|\\.)*+"')
_TIGHT_COMMENT = re.compile(r"^#(?![\s#~|]|[.,:]\s)[.,:]?")
_BY_POSITION = re.compile(rf"(?!%\d+\$|%\(){PRINTF}")
_NUMBERED_FORMATS = {"c-format", "php-format", "objc-format"}  # their %2$s may come before %1$s
_UTF8 = "text/plain; charset=UTF-8"


def read_pairs(path: Path, sides: Sides) -> Iterator[Pair]:
    catalogue = _parse(read_bytes(path), str(path))
    backward = _is_backward(catalogue, sides)
    sides.report.unit = "line"
    for entry in catalogue:
        for form, original in enumerate(_originals(entry)):
            line, text = (entry.linenum or 1) - 1, _translation(entry, form)
            if entry.fuzzy and text:
                sides.report.skip("marked fuzzy", line)
            else:
                yield Pair(*((text, original) if backward else (original, text)), "", line)


def write_pairs(file: BinaryIO, pairs: Iterable[Pair], source: str, target: str) -> None:
    header = polib.POFile()
    header.metadata = {
        "Content-Type": _UTF8,
        "Language": _locale(target),
        "X-Source-Language": _locale(source),
    }
    file.write(str(header).encode())
    seen = set()
    for number, pair in enumerate(pairs, 1):
        original = printable(pair.source)
        entry = polib.POEntry(msgid=original, msgstr=printable(pair.target), tcomment=printable(pair.note))
        if original in seen:
            entry.msgctxt = str(number)  # gettext refuses a message that comes twice
        seen.add(original)
        file.write(f"\n{entry}".encode())


def read_document(data: bytes, name: str, source: Language, target: Language) -> Contents:
    catalogue = _parse(data, name)
    sides = Sides(source, target, Report(name))
    if _is_backward(catalogue, sides):
        raise InputError(f"{name} is a translation into {source.name}, not into {target.name}.")
    paragraphs = []
    places = []
    for entry in catalogue:
        for form, original in enumerate(_originals(entry)):
            message = _message(original, entry)
            existing = None
            if (text := _translation(entry, form)) and not entry.fuzzy:
                existing = _with_names_of(message, _message(text, entry))
            paragraphs.append(Paragraph(message.content(), splittable=existing is None, target=existing))
            places.append((entry, form, message.codes))

    def write(rewrites: Mapping[int, Rewrite]) -> bytes:
        if not rewrites:
            return data
        forms = re.search(r"nplurals *= *([1-9])", catalogue.metadata.get("Plural-Forms", ""))
        # Drafts go last, so that a message with one confirmed form and one draft is fuzzy.
        for index, rewrite in sorted(rewrites.items(), key=lambda item: not item[1].confirmed):
            entry, form, codes = places[index]
            text = _written(rewrite.content, codes, entry)
            if entry.msgid_plural:
                for number in range(int(forms[1]) if forms else max(2, len(entry.msgstr_plural))):
                    kept = entry.msgstr_plural.get(number, "")
                    entry.msgstr_plural[number] = text if bool(number) == bool(form) else kept
            else:
                entry.msgstr = text
            entry.flags = ["fuzzy"] * (not rewrite.confirmed) + [
                flag for flag in entry.flags if flag != "fuzzy"
            ]
        catalogue.metadata["Content-Type"] = _UTF8
        catalogue.metadata["Language"] = catalogue.metadata.get("Language") or _locale(target.tag)
        return str(catalogue).encode()

    return Contents(paragraphs, write, sides.report.notes)


def _parse(data: bytes, name: str) -> polib.POFile:
    declared = _CHARSET.search(data)
    text = decode(data, name, declared[1].decode() if declared and declared[1] != b"CHARSET" else None)
    # polib takes a string with no closing quote as whole, refuses "#comment", and loses a message
    # that is followed only by comments.
    lines = [
        _TIGHT_COMMENT.sub(r"\g<0> ", printable(line.replace("\t", "\\t" * ('"' in line) or " ")))
        for line in map(str.strip, split_lines(text))
    ]
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#") and not _STRING.fullmatch(line):
            raise InputError(f"{name}, line {number}: not valid PO, or cut short: {line[:40]}")
    while lines and not (lines[-1].endswith('"') and lines[-1].startswith(("#~ ", "msg", '"'))):
        lines.pop()
    if not next((line for line in reversed(lines) if line.startswith("msg")), "msgstr").startswith("msgstr"):
        raise InputError(f"{name} is cut short: its last message has no msgstr.")
    try:
        # The first line feed stops polib from taking the text for the name of a file.
        return polib.pofile("\n" + "\n".join(lines), encoding="utf-8")
    except (OSError, ValueError, IndexError, KeyError) as error:
        place = re.search(r"line (\d+)", str(error))
        raise InputError(f"{name}{f', line {int(place[1]) - 1}' if place else ''}: not valid PO.") from error


def _is_backward(catalogue: polib.POFile, sides: Sides) -> bool:
    """Whether the translations are in our source language. Older catalogues do not name theirs."""
    original, translated = (
        catalogue.metadata.get(key, "").split("@")[0] for key in ("X-Source-Language", "Language")
    )
    if None in [sides.language(tag) for tag in (original, translated) if tag]:
        raise sides.mismatch(sides.seen)
    if translated:
        return sides.language(translated) == sides.source
    texts = [entry.msgstr for entry in catalogue if entry.msgstr][:300]
    if not texts or script_share(texts, sides.target) >= 0.5:
        sides.report.note(f"The file names no language, and was taken to be for {sides.target.name}.")
        return False
    if (
        script_share(texts, sides.source) < 0.5
        or script_share((e.msgid for e in catalogue), sides.target) < 0.5
    ):
        raise InputError(f"{sides.report.name} names no language, and its text is not {sides.target.name}.")
    return True


def _originals(entry: polib.POEntry) -> list[str]:
    return [] if entry.obsolete else [entry.msgid, *filter(None, [entry.msgid_plural])]


def _translation(entry: polib.POEntry, form: int) -> str:
    forms = entry.msgstr_plural
    return forms.get(min(form, len(forms) - 1), "") if entry.msgid_plural else entry.msgstr


def _message(text: str, entry: polib.POEntry) -> Builder[tuple[str, str]]:
    builder: Builder[tuple[str, str]] = Builder()
    printf = any(flag in ("python-format", "perl-format", *_NUMBERED_FORMATS) for flag in entry.flags)
    add_message(builder, text, lambda before, after: (before, after), printf)
    return builder


def _with_names_of(original: Builder[tuple[str, str]], translation: Builder[tuple[str, str]]) -> Tagged:
    """A translation whose tags have the names of the same codes in the original. Others become text."""
    unused = dict(original.codes)
    names: dict[str, str | None] = {}
    for theirs, code in translation.codes.items():
        names[theirs] = next((ours for ours, other in unused.items() if other == code), None)
        unused.pop(names[theirs] or "", None)
    parts: list[str | Tag] = []
    for part in translation.parts:
        if isinstance(part, str):
            parts.append(part)
        elif name := names[part.name]:
            parts.append(part._replace(name=name))
        else:
            parts.append(translation.codes[part.name][part.role == "close"])
    return join_parts(parts)


def _written(content: Tagged, codes: dict[str, tuple[str, str]], entry: polib.POEntry) -> str:
    """The message. Arguments that are taken by position get numbers if they moved, or else stay in order."""
    ordered = [name for name, code in codes.items() if _BY_POSITION.fullmatch(code[0]) or code[0] == "{}"]
    moved = [tag.name for tag in content.tags if tag.name in ordered]
    codes = dict(codes)
    if moved != ordered and _NUMBERED_FORMATS & set(entry.flags):
        codes |= {name: (f"%{number}${codes[name][0][1:]}", "") for number, name in enumerate(ordered, 1)}
    elif moved != ordered:
        codes |= {name: codes[original] for name, original in zip(moved, ordered, strict=True)}
    return "".join(
        part if isinstance(part, str) else codes[part.name][part.role == "close"] for part in content.parts()
    )


def _locale(tag: str) -> str:
    return tag.replace("-", "_")
