"""TMX 1.1 to 1.4: translation memories, read and written as a stream."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from dragoman.formats.lines import printable
from dragoman.formats.records import Pair
from dragoman.formats.sides import Sides
from dragoman.formats.xmlfiles import XML_LANG, Element, escaped, local, stream
from dragoman.text.tags import parse_markup

_CODES = {"bpt", "ept", "ph", "it", "ut"}  # they hold the original format's codes, never words
_BREAK = re.compile(r"<(?:\w+:)?(?:br|tab)\b|\\(?:line|tab)\b|&nbsp;")


def read_pairs(path: Path, sides: Sides) -> Iterator[Pair]:
    report = sides.report
    number = 0
    has_markup = False
    for unit in stream(path, "tmx", "header", "tu"):
        if local(unit) == "header":
            # OmegaT's own memories hold its tags as text.
            has_markup = unit.get("creationtool", "").startswith("OmegaT")
            continue
        number += 1
        variants = {
            variant.get(XML_LANG) or variant.get("lang") or "": variant
            for variant in unit.iterchildren("{*}tuv", reversed=True)
        }
        source, target = (variants[tag] if tag else None for tag in sides.choose(tuple(variants)[::-1]))
        if source is None or target is None:
            report.skip(f"with no {(sides.source if source is None else sides.target).name}", number)
        elif has_markup and any(prop.get("type") == "origin" for prop in unit.iter("{*}prop")):
            report.skip("unedited machine translation", number)
        else:
            texts = _segment(source), _segment(target)
            if has_markup:
                texts = parse_markup(texts[0]).text, parse_markup(texts[1]).text
            about = {**unit.attrib, **target.attrib}
            author = about.get("changeid") or about.get("creationid")
            yield Pair(
                *texts, "", number, author, parse_time(about.get("changedate") or about.get("creationdate"))
            )
    sides.require_both()


def _segment(variant: Element) -> str:
    for segment in variant.iterchildren("{*}seg"):
        return _words(segment)
    return ""


def _words(element: Element) -> str:
    text = element.text or ""
    for child in element:
        if local(child) not in _CODES:
            text += _words(child)
        elif child.get("type") == "lb" or _BREAK.search(child.text or ""):
            text += " "
        text += child.tail or ""
    return text


def parse_time(stamp: str | None) -> datetime | None:
    if stamp:
        with contextlib.suppress(ValueError):
            time = datetime.fromisoformat(stamp)
            return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def write_pairs(file: BinaryIO, pairs: Iterable[Pair], source: str, target: str) -> None:
    """Write a memory, given the tags of its languages."""
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        '<header creationtool="dragoman" creationtoolversion="1" segtype="sentence" o-tmf="dragoman" '
        f'adminlang="en" srclang="{source}" datatype="plaintext"/>\n<body>\n'.encode()
    )
    for pair in pairs:
        about = f' changeid="{escaped(printable(pair.author))}"' if pair.author else ""
        about += f' changedate="{pair.time.astimezone(UTC):%Y%m%dT%H%M%SZ}"' if pair.time else ""
        note = f"  <note>{escaped(printable(pair.note))}</note>\n" if pair.note else ""
        file.write(
            f'<tu>\n{note}  <tuv xml:lang="{source}"><seg>{escaped(printable(pair.source))}</seg></tuv>\n'
            f'  <tuv xml:lang="{target}"{about}><seg>{escaped(printable(pair.target))}</seg></tuv>\n'
            "</tu>\n".encode()
        )
    file.write(b"</body>\n</tmx>\n")
