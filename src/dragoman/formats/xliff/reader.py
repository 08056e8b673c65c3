"""An XLIFF file as pairs to learn, as a document to translate, or as a chunk that has come back."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dragoman.errors import InputError
from dragoman.formats.paragraphs import Contents, Paragraph, Rewrite
from dragoman.formats.records import Pair, Report
from dragoman.formats.sides import Sides
from dragoman.formats.xliff.inline import Inline, plain_text
from dragoman.formats.xliff.slots import UNITS, Slot, languages, slots
from dragoman.formats.xmlfiles import Element, local, parse, require_root, serialise, stream
from dragoman.text.languages import Language

_UNUSED = {"none": "with no translation", "machine": "not confirmed", "unfinished": "not confirmed"}
_OUR_TAG = re.compile(r"\w+ ([a-zA-Z]+[0-9]+)")


def read_pairs(path: Path, sides: Sides) -> Iterator[Pair]:
    report = sides.report
    report.unit = "segment"
    number, wanted = 0, False
    for unit in stream(path, "xliff", *UNITS):
        forward, backward = _fits(unit, sides, sides.source, sides.target), False
        if not forward:
            backward = _fits(unit, sides, sides.target, sides.source)
        wanted |= forward or backward
        for slot in slots(unit):
            number += 1
            status = slot.status
            if not (forward or backward):
                report.skip("in another language", number)
            elif slot.is_locked and status != "confirmed":
                report.skip("not to be translated", number)
            elif slot.target is None or status in _UNUSED:
                report.skip(_UNUSED[status], number)
            else:
                first, second = plain_text(slot.source), plain_text(slot.target)
                yield Pair(*((first, second) if forward else (second, first)), "", number, slot.author)
    if number and not wanted:
        raise sides.mismatch(sides.seen)


def _fits(unit: Element, sides: Sides, source: Language, target: Language) -> bool:
    found = [
        sides.language(tag) == side
        for tag, side in zip(languages(unit), (source, target), strict=True)
        if tag
    ]
    return all(found)


def read_document(data: bytes, name: str, source: Language, target: Language) -> Contents:
    root = parse(data, name)
    require_root(root, name, "xliff")
    sides = Sides(source, target, Report(name))
    paragraphs: list[Paragraph] = []
    places: list[tuple[Slot, Inline]] = []
    foreign = locked = 0
    for unit in root.iter(*(f"{{*}}{kind}" for kind in UNITS)):
        if not _fits(unit, sides, source, target):
            foreign += 1
            continue
        for slot in slots(unit):
            if slot.is_locked:
                locked += bool(plain_text(slot.source).strip())
                continue
            inline = Inline(slot.source)
            existing = None
            if slot.target is not None and slot.status not in ("none", "machine"):
                existing = Inline(slot.target).renamed(
                    {code.identity: tag for tag, code in inline.codes.items()}
                )
            # Cutting through a pair would write its id twice.
            splittable = not (
                slot.is_segment or existing or any(tag.role == "open" for tag in inline.content.tags)
            )
            paragraphs.append(Paragraph(inline.content, splittable=splittable, target=existing))
            places.append((slot, inline))
    if foreign and not paragraphs:
        raise InputError(f"{name} is not from {source.name} to {target.name}, but {' to '.join(sides.seen)}.")
    notices = sides.report.notes
    for count, what in ((locked, "locked segments"), (foreign, "units in other languages")):
        if count:
            notices.append(f"{name}: left {what} as they are ({count:,}).")

    def write(rewrites: Mapping[int, Rewrite]) -> bytes:
        if not rewrites:
            return data
        # Drafts go last, so that a unit with one state for several segments takes theirs.
        for index, rewrite in sorted(rewrites.items(), key=lambda item: not item[1].confirmed):
            slot, inline = places[index]
            inline.write(rewrite.content, slot.open_target(target.tag))
            slot.mark(rewrite.confirmed)
            for owner in slot.unit.iterancestors():
                for declared, missing in (("source-language", "target-language"), ("srcLang", "trgLang")):
                    if owner.get(declared) and not owner.get(missing):
                        owner.set(missing, target.tag)
        return serialise(root)

    return Contents(paragraphs, write, notices)


def read_drafts(path: Path, sides: Sides) -> list[tuple[str, str, str, bool]]:
    """Each unit of a chunk: its id, its source and target as markup, and whether it was confirmed."""
    drafts = []
    for unit in stream(path, "xliff", *UNITS):
        if "~" not in unit.get("id", ""):
            break
        if not _fits(unit, sides, sides.source, sides.target):
            raise sides.mismatch(sides.seen)
        texts = {local(side): _markup(side) for side in unit.iterchildren("{*}source", "{*}target")}
        confirmed = all(slot.status == "confirmed" for slot in slots(unit))
        drafts.append((unit.get("id", ""), texts.get("source", ""), texts.get("target", ""), confirmed))
    return drafts


def _markup(element: Element) -> str:
    inline = Inline(element, protect=False)
    ours = (_OUR_TAG.fullmatch(code.identity) for code in inline.codes.values())
    return inline.renamed({found[0]: found[1] for found in ours if found}).markup
