"""TBX termbases: versions 2 and 3 are read, and version 2 is written."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, get_args

from dragoman.formats.lines import printable
from dragoman.formats.records import Entry, Kind
from dragoman.formats.sides import Sides
from dragoman.formats.xmlfiles import XML_LANG, Element, escaped, local, stream
from dragoman.text.languages import Language

_FORBIDDEN = re.compile(r"deprecated|superseded|not ?recommended|forbidden|obsolete", re.IGNORECASE)
_STATUSES = {"administrativeStatus", "normativeAuthorization", "usageStatus", "status"}
# TBX has no word for a mandatory or untranslated term, so a note keeps the kind.
_KIND_NOTES: dict[str, Kind] = {f"kind: {kind}": kind for kind in get_args(Kind)}


def read_entries(path: Path, sides: Sides) -> Iterator[Entry]:
    report = sides.report
    report.unit = "concept"
    for number, concept in enumerate(stream(path, "martif tbx", "termEntry", "conceptEntry"), 1):
        terms: dict[Language | None, dict[str, str]] = {}  # each term's status
        for section in concept.iterchildren("{*}langSet", "{*}langSec"):
            language = sides.language(section.get(XML_LANG) or section.get("lang") or "")
            terms.setdefault(language, {}).update(_terms(section))
        sources, targets = terms.get(sides.source), terms.get(sides.target)
        if not sources or not targets:
            report.skip(f"with no {(sides.target if sources else sides.source).name}", number)
            continue
        report.used += 1
        remarks = [
            _text(note)
            for note in concept.iter("{*}note", "{*}descrip")
            if note.get("type", "definition") == "definition"
        ]
        kind = next((_KIND_NOTES[remark] for remark in remarks if remark in _KIND_NOTES), None)
        note = next((remark for remark in remarks if remark not in _KIND_NOTES), "")
        banned = tuple(term for term, status in targets.items() if _FORBIDDEN.search(status))
        allowed = sorted(
            (term for term in targets if term not in banned),
            key=lambda term: "preferred" not in targets[term],
        )
        for term in sources:
            if allowed:
                yield Entry(term, tuple(allowed), kind, note)
            if banned:
                yield Entry(term, banned, "forbidden", note)
    sides.require_both()


def _terms(section: Element) -> Iterator[tuple[str, str]]:
    for term in section.iter("{*}term"):
        notes = (note for sibling in term.itersiblings() for note in sibling.iter("{*}*"))
        status = " ".join(_text(note) for note in notes if note.get("type", local(note)) in _STATUSES)
        if text := _text(term):
            yield text, status


def _text(element: Element) -> str:
    return " ".join(printable("".join(element.itertext())).split())


def write_entries(file: BinaryIO, entries: Iterable[Entry], source: Language, target: Language) -> None:
    file.write(
        b'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX" xml:lang="en">\n'
        b"<martifHeader><fileDesc><sourceDesc><p>dragoman</p></sourceDesc></fileDesc></martifHeader>\n"
        b"<text><body>\n"
    )
    for number, entry in enumerate(entries, 1):
        remarks = filter(None, (entry.note, entry.kind and f"kind: {entry.kind}"))
        notes = "".join(f"  <note>{escaped(printable(remark))}</note>\n" for remark in remarks)
        status = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
        forms = "".join(_group(form, status * (entry.kind == "forbidden")) for form in entry.targets)
        file.write(
            f'<termEntry id="c{number}">\n{notes}'
            f'  <langSet xml:lang="{source.tag}">{_group(entry.source, "")}</langSet>\n'
            f'  <langSet xml:lang="{target.tag}">{forms}</langSet>\n</termEntry>\n'.encode()
        )
    file.write(b"</body></text>\n</martif>\n")


def _group(term: str, status: str) -> str:
    return f"<tig><term>{escaped(printable(term))}</term>{status}</tig>"
