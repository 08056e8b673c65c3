"""An XLIFF unit's segments: where each translation is kept, and what the file says about it."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from lxml import etree

from dragoman.formats.xliff.inline import plain_text
from dragoman.formats.xmlfiles import XML_LANG, XML_SPACE, Element, local

# "unstated" is a translation with no state, as many tools write them. "unfinished" is a person's.
Status = Literal["none", "machine", "unfinished", "unstated", "confirmed"]

UNITS = ("trans-unit", "unit")

_HAS_MARKS = etree.XPath("boolean(descendant::*[@mtype = 'seg'][1])")
_MARK = etree.XPath("descendant::*[string(@mid) = $mid and @mtype = 'seg'][1]")
_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MEMOQ = "{MQXliff}"
_CONFIRMED = {"translated", "reviewed", "final", "signed-off"}
_CONFIRMED |= {"Translated", "ApprovedTranslation", "ApprovedSignOff"}  # Trados
_CONFIRMED |= {"ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"}  # memoQ
_NOT_STARTED = {"new", "needs-translation", "NotStarted", "MachineTranslated"}
_MACHINE = {"mt", "nmt", "mt-suggestion", "leveraged-mt", "dragoman:draft"}


@dataclass
class Slot:
    unit: Element
    source: Element  # a source, or a segment's mrk
    target: Element | None
    holder: Element  # the parent of the source and target elements
    trados: Element | None = None  # the segment's sdl:seg

    @property
    def is_segment(self) -> bool:
        return local(self.source) == "mrk" or (
            self.holder is not self.unit and self.holder.get("state") is not None
        )

    @property
    def is_locked(self) -> bool:
        if self.unit.get(f"{_MEMOQ}locked") or (
            self.trados is not None and self.trados.get("locked") == "true"
        ):
            return True
        rules = (owner.get("translate") for owner in (self.unit, *self.unit.iterancestors()))
        return next(filter(None, rules), None) == "no"

    @property
    def status(self) -> Status:
        text = "" if self.target is None else plain_text(self.target).strip()
        if not text:
            return "none"
        whole = _child(self.holder, "target")
        about = {**self.holder.attrib, **(whole.attrib if whole is not None else {})}
        state = about.get(f"{_MEMOQ}status") or about.get("state")
        origin = about.get("state-qualifier") or about.get("subState")
        if self.trados is not None:
            state, origin = self.trados.get("conf", "Draft"), self.trados.get("origin")
        if state in _CONFIRMED or self.unit.get("approved") == "yes":
            return "confirmed"
        if text == plain_text(self.source).strip():
            return "none"
        if state in _NOT_STARTED or origin in _MACHINE:
            return "machine"
        return "unstated" if state is None or state.startswith("x-") else "unfinished"

    @property
    def author(self) -> str | None:
        for value in self.trados if self.trados is not None else ():
            if value.get("key") == "last_modified_by":
                return value.text
        return self.unit.get(f"{_MEMOQ}lastchanginguser")

    def open_target(self, language: str) -> Element:
        """Where the translation goes, made if it is missing."""
        whole = _child(self.holder, "target")
        segmented = _child(self.holder, "seg-source")
        original = segmented if segmented is not None else self.source
        if whole is None:
            whole = self.holder.makeelement(str(original.tag).removesuffix(local(original)) + "target")
            if self.holder is self.unit and self.source.get(XML_LANG):
                whole.set(XML_LANG, language)
            if spacing := self.source.get(XML_SPACE):
                whole.set(XML_SPACE, spacing)
            whole.tail = original.tail
            original.addnext(whole)
        if local(self.source) != "mrk":
            return whole
        if not _HAS_MARKS(whole):
            skeleton = copy.deepcopy(original)
            for mark in _marks(skeleton).values():
                mark.text = None
                del mark[:]
            whole.text, whole[:] = skeleton.text, list(skeleton)
        for mark in _MARK(whole, mid=self.source.get("mid", "")):
            return cast(Element, mark)
        return etree.SubElement(whole, self.source.tag, self.source.attrib)

    def mark(self, confirmed: bool) -> None:
        """Record whether a person has confirmed the translation just written."""
        if self.trados is not None:
            for stale in ("percent", "text-match", "origin-system"):
                self.trados.attrib.pop(stale, "")
            self.trados.set("conf", "Translated" if confirmed else "Draft")
            self.trados.set("origin", "interactive" if confirmed else "mt")
            return
        if self.unit.get(f"{_MEMOQ}status"):
            self.unit.set(f"{_MEMOQ}status", "ManuallyConfirmed" if confirmed else "MachineTranslated")
        if self.holder is not self.unit:
            owner, draft, detail = self.holder, "initial", ("subState", "dragoman:draft")
        else:
            owner = next(self.holder.iterchildren("{*}target"))
            draft, detail = "needs-review-translation", ("state-qualifier", "mt-suggestion")
        owner.set("state", "translated" if confirmed else draft)
        owner.attrib.pop(detail[0], "")
        if not confirmed:
            owner.set(*detail)
            self.unit.attrib.pop("approved", "")


def slots(unit: Element) -> Iterator[Slot]:
    if local(unit) == "unit":
        for segment in unit.iterchildren("{*}segment"):
            if (source := _child(segment, "source")) is not None:
                yield Slot(unit, source, _child(segment, "target"), segment)
        return
    source, target = _child(unit, "source"), _child(unit, "target")
    segments, translations = _marks(_child(unit, "seg-source")), _marks(target)
    # A tool that ignores segments writes one translation for them all.
    if segments and (translations or target is None or not plain_text(target).strip()):
        trados = {seg.get("id", "").replace(" ", "_x0020_"): seg for seg in unit.iter(f"{_SDL}seg")}
        for identity, mark in segments.items():
            yield Slot(unit, mark, translations.get(identity), unit, trados.get(identity or ""))
    elif source is not None:
        yield Slot(unit, source, target, unit)


def languages(unit: Element) -> tuple[str | None, str | None]:
    """The tags of a unit's source and target, where they are declared."""
    declared = {name: tag for owner in unit.iterancestors() for name, tag in owner.items()}
    own = [_child(unit, side) for side in ("source", "target")]
    source, target = (None if side is None else side.get(XML_LANG) for side in own)
    return (
        declared.get("source-language") or declared.get("srcLang") or source,
        declared.get("target-language") or declared.get("trgLang") or target,
    )


def _child(parent: Element, name: str) -> Element | None:
    return next(parent.iterchildren(f"{{*}}{name}"), None)


def _marks(element: Element | None) -> dict[str | None, Element]:
    marks = element.iter("{*}mrk") if element is not None else ()
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}
