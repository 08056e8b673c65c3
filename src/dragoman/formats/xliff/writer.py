"""Writing a new XLIFF file. It is version 1.2, which every CAT tool opens, unless 2.0 is asked for."""

from collections.abc import Iterable
from typing import BinaryIO

from dragoman.formats.lines import printable
from dragoman.formats.records import Pair
from dragoman.formats.xmlfiles import escaped
from dragoman.text.tags import parse_markup

_ELEMENTS = {"open": '<g id="{}">', "close": "</g>", "empty": '<x id="{}"/>'}
_DRAFT = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def write_pairs(file: BinaryIO, pairs: Iterable[Pair], source: str, target: str) -> None:
    units = (
        _unit(str(number), _text(pair.source), _text(pair.target), 'state="translated"', pair.note)
        for number, pair in enumerate(pairs, 1)
    )
    _write(file, units, source, target)


def write_pairs_2(file: BinaryIO, pairs: Iterable[Pair], source: str, target: str) -> None:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" '
        f'srcLang="{source}" trgLang="{target}">\n<file id="dragoman" xml:space="preserve">\n'.encode()
    )
    number = 0
    for number, pair in enumerate(pairs, 1):
        noted = f"  <notes><note>{_text(pair.note)}</note></notes>\n" if pair.note else ""
        file.write(
            f'<unit id="{number}">\n{noted}  <segment state="translated">\n'
            f"    <source>{_text(pair.source)}</source>\n    <target>{_text(pair.target)}</target>\n"
            "  </segment>\n</unit>\n".encode()
        )
    if not number:
        file.write(b'<group id="empty"/>\n')  # the schema allows no empty file
    file.write(b"</file>\n</xliff>\n")


def write_drafts(file: BinaryIO, rows: Iterable[tuple[str, str, str, str]], source: str, target: str) -> None:
    """Each row has an id, a source and a draft as markup with their tags properly nested, and a note."""
    units = (
        _unit(key, _inline(original), _inline(draft), _DRAFT, note) for key, original, draft, note in rows
    )
    _write(file, units, source, target)


def _write(file: BinaryIO, units: Iterable[str], source: str, target: str) -> None:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="dragoman" datatype="plaintext" source-language="{source}" '
        f'target-language="{target}">\n<body>\n'.encode()
    )
    file.writelines(unit.encode() for unit in units)
    file.write(b"</body>\n</file>\n</xliff>\n")


def _unit(identity: str, source: str, target: str, state: str, note: str) -> str:
    noted = f"  <note>{_text(note)}</note>\n" if note else ""
    return (
        f'<trans-unit id="{_text(identity)}" xml:space="preserve">\n'
        f"  <source>{source}</source>\n  <target {state}>{target}</target>\n{noted}</trans-unit>\n"
    )


def _text(text: str) -> str:
    return escaped(printable(text))


def _inline(markup: str) -> str:
    parts = parse_markup(markup).parts()
    return "".join(
        _text(part) if isinstance(part, str) else _ELEMENTS[part.role].format(part.name) for part in parts
    )
