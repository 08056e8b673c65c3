"""A Word paragraph's runs as text with tags, and back."""

import copy
import itertools
import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from lxml import etree

from dragoman.formats.paragraphs import PLACEHOLDER, WALL, Builder
from dragoman.formats.word.direction import by_direction, has_right_to_left, turn_run
from dragoman.formats.word.properties import child, is_on, named, value
from dragoman.formats.xmlfiles import XML_SPACE, Element, local
from dragoman.text.languages import Language
from dragoman.text.tags import Tagged

_CHARACTERS = {"tab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "\u2011", "softHyphen": ""}
_ELEMENTS = {"\t": "tab", "\n": "br", "\u2011": "noBreakHyphen"}
_SPECIAL = re.compile("([\t\n\u2011])")
_DROPPED = {"", "pPr", "rPr", "proofErr", "lastRenderedPageBreak"}
_CONTAINERS = {"hyperlink", "smartTag", "customXml", "sdt", "dir", "bdo", "fldSimple"}
_SHELL = {"smartTagPr", "customXmlPr", "sdtPr", "sdtEndPr", "fldData"}
# Fields whose result is the author's own words. Word computes the others.
_WORDED_FIELD = re.compile(r"\s*(HYPERLINK|TOC|INDEX|REF(?!.*\\[nprw]))\b", re.IGNORECASE)
_LETTERS = {"br": WALL, "ptab": WALL, "footnoteReference": "n", "endnoteReference": "n"}
_LETTERS |= dict.fromkeys(("sym", "oMath", "fldSimple", "ruby", "pgNum"), PLACEHOLDER)
_LETTERS |= dict.fromkeys(("drawing", "pict", "object", "AlternateContent"), "g")
# Marks that a translator need not place. They go to the paragraph's ends.
_STARTS = {"bookmarkStart", "commentRangeStart", "permStart"}
_ENDS = {"bookmarkEnd", "commentRangeEnd", "permEnd", "commentReference"}
_INVISIBLE = {"lang", "noProof", "rtl", "cs", "kern", "spacing", "w", "snapToGrid", "bCs", "iCs", "szCs", ""}
_EMPHASES = {"b": "b", "i": "i", "u": "u", "vertAlign": "s", "rStyle": "f", "highlight": "f", "strike": "f"}


class Atom(NamedTuple):
    """One child of a run, or of a paragraph."""

    name: str
    element: Element
    run: Element | None = None
    text: str | None = None

    @property
    def properties(self) -> Element | None:
        return child(self.run, "rPr")


class Code(NamedTuple):
    """What a tag stands for. Within a pair, text has the properties of `run`, and goes into `container`."""

    before: list[Atom]
    after: list[Atom]
    run: Element | None = None
    container: Element | None = None


class Look(NamedTuple):
    """A run's formatting, less what does not show: proofing marks, language, revision ids."""

    key: Hashable
    letter: str  # of its emphasis, if it has any


class Runs:
    def __init__(self, paragraph: Element) -> None:
        self.paragraph = paragraph
        self._builder: Builder[Code] = Builder()
        self._starts: list[Atom] = []
        self._ends: list[Atom] = []
        self._referenced: set[str | None] = set()
        self._base = self._read(_atoms(paragraph))
        self.content = self._builder.content()

    def _read(self, atoms: list[Atom]) -> Element | None:
        """Add the atoms. Their commonest plain look needs no tag: this returns a run that has it."""
        fields = _fields(atoms)
        looks = {atom.run: _look(atom.properties) for atom in atoms if atom.text}
        lengths: Counter[Look] = Counter()
        for atom in atoms:
            if atom.text:
                lengths[looks[atom.run]] += len(atom.text.strip())
        base = min(
            lengths, key=lambda look: (not lengths[look], bool(look.letter), -lengths[look]), default=None
        )
        coming = [base] * (len(atoms) + 1)  # the look of the next text, which may carry a pair over an object
        for index, atom in reversed(list(enumerate(atoms))):
            coming[index] = looks[atom.run] if atom.text else coming[index + 1]
        builder, current, opened = self._builder, base, ""
        index = 0
        while index < len(atoms):
            atom = atoms[index]
            if atom.text is not None or not self._set_aside(atom):
                look = looks[atom.run] if atom.text else current if coming[index] == current else base
                if atom.text and not atom.text.strip(" ") and look and look.letter != "u" and look != current:
                    look = base  # a space shows no formatting
                if look != current:
                    if opened:
                        builder.close(opened)
                    current, opened = look, ""
                    if look and look != base:
                        opened = builder.tag(look.letter or "f", "open", Code([], [], atom.run))
                if atom.text is not None:
                    builder.text(atom.text)
                elif index in fields:
                    self._read_field(atoms, index, *fields[index])
                    index = fields[index][1]
                else:
                    self._read_object(atom)
            index += 1
        if opened:
            builder.close(opened)
        return next((run for run, look in looks.items() if look == base), None)

    def _set_aside(self, atom: Atom) -> bool:
        if atom.name not in _STARTS and atom.name not in _ENDS:
            return False
        if atom.name.startswith("bookmark"):
            # A cross-reference repeats its bookmark's words, so that bookmark must keep its extent.
            identity = value(atom.element, attribute="id")
            if (value(atom.element, attribute="name") or "").startswith("_Ref"):
                self._referenced.add(identity)
            if identity in self._referenced:
                return False
        (self._starts if atom.name in _STARTS else self._ends).append(atom)
        return True

    def _read_field(self, atoms: list[Atom], begin: int, separate: int, end: int) -> None:
        code = "".join(atom.element.text or "" for atom in atoms[begin:separate] if atom.name == "instrText")
        if separate < end and _WORDED_FIELD.match(code):
            self._read_pair(Code(atoms[begin : separate + 1], [atoms[end]]), atoms[separate + 1 : end])
        else:
            self._builder.tag(
                PLACEHOLDER if separate < end else "m", "empty", Code(atoms[begin : end + 1], [])
            )

    def _read_object(self, atom: Atom) -> None:
        element = atom.element
        computed = atom.name == "fldSimple" and not _WORDED_FIELD.match(
            value(element, attribute="instr") or ""
        )
        if atom.name in _CONTAINERS and not computed and next(element.iter("{*}t"), None) is not None:
            self._read_pair(Code([], [], None, element), _atoms(_inside(element)))
        else:
            self._builder.tag(_LETTERS.get(atom.name, "m"), "empty", Code([atom], []))

    def _read_pair(self, code: Code, atoms: list[Atom]) -> None:
        name = self._builder.tag("a", "open", code)
        self._builder.codes[name] = code._replace(run=self._read(atoms))
        self._builder.close(name)

    def write(self, content: Tagged, target: Language) -> None:
        """Replace the paragraph's runs."""
        paragraph = self.paragraph
        for element in list(paragraph):
            if local(element) != "pPr":
                paragraph.remove(element)
        for control in paragraph.iterancestors("{*}sdt"):
            _unbind(control)
        mixed = has_right_to_left(content.text)
        stack = [(paragraph, self._base)]
        written: set[str] = set()
        _add_atoms(paragraph, self._starts)
        for part in content.parts():
            parent, run = stack[-1]
            if isinstance(part, str):
                _add_text(parent, run, part, mixed, target)
                continue
            code = self._builder.codes[part.name]
            if part.role == "close":
                stack.pop()
                _add_atoms(stack[-1][0], code.after, again=part.name in written)
                written.add(part.name)
                continue
            _add_atoms(parent, code.before, again=part.name in written)
            if part.role == "open":
                stack.append(
                    (parent if code.container is None else _add_shell(parent, code.container), code.run)
                )
        _add_atoms(paragraph, self._ends)
        if self._referenced:
            _order_bookmarks(paragraph)


def _atoms(parent: Element) -> list[Atom]:
    atoms = []
    for element in parent:
        name = local(element)
        if name == "r":
            hidden = is_on(child(element, "rPr"), "vanish")
            for part in element:
                if (name := local(part)) not in _DROPPED:
                    atoms.append(Atom(name, part, element, None if hidden else _text(name, part)))
        elif name not in _DROPPED and name not in _SHELL:
            atoms.append(Atom(name, element))
    return atoms


def _text(name: str, element: Element) -> str | None:
    if name == "t":
        return (element.text or "").replace("\n", " ").replace("\r", " ")
    if name == "br" and value(element, attribute="type") in ("page", "column"):
        return None
    return _CHARACTERS.get(name)


def _fields(atoms: list[Atom]) -> dict[int, tuple[int, int]]:
    """For each field that is whole within the atoms: where it begins, where its code ends, where it ends."""
    fields = {}
    stack: list[list[int]] = []
    for index, atom in enumerate(atoms):
        if atom.name == "fldChar":
            edge = value(atom.element, attribute="fldCharType")
            if edge == "begin":
                stack.append([index])
            elif stack:
                stack[-1].append(index)
                if edge == "end":
                    marks = stack.pop()
                    fields[marks[0]] = marks[1], index
    return fields


def _look(properties: Element | None) -> Look:
    if properties is None:
        return Look((), "")
    shown: dict[str, Hashable] = {}
    for element in properties:
        name = local(element)
        if name == "rFonts":
            if font := value(element, attribute="ascii") or value(element, attribute="asciiTheme"):
                shown[name] = font
        elif name not in _INVISIBLE:
            shown[name] = tuple(
                sorted(pair for pair in element.items() if pair[1] not in ("1", "true", "on"))
            )
    letter = next(
        (letter for name, letter in _EMPHASES.items() if name in shown and is_on(properties, name)), ""
    )
    return Look(tuple(sorted(shown.items())), letter)


def _inside(container: Element) -> Element:
    content = child(container, "sdtContent")
    return container if content is None else content


def _add_shell(parent: Element, container: Element) -> Element:
    """Add an empty copy of a link or a content control, and return where its runs go."""
    shell = etree.SubElement(parent, container.tag, container.attrib)
    shell.extend(copy.deepcopy(element) for element in container if local(element) in _SHELL)
    if local(container) != "sdt":
        return shell
    _unbind(shell)
    return etree.SubElement(shell, named(shell, "sdtContent"))


def _unbind(control: Element) -> None:
    """A content control that is bound to a document property would get its source text back from Word."""
    for settings in control.iterchildren("{*}sdtPr"):
        etree.strip_elements(settings, "{*}dataBinding")


def _add_run(parent: Element, like: Element | None) -> Element:
    run = etree.SubElement(parent, named(parent, "r"))
    if (properties := child(like, "rPr")) is not None:
        run.append(copy.deepcopy(properties))
    return run


def _add_atoms(parent: Element, atoms: list[Atom], again: bool = False) -> None:
    # They are moved, not copied, since the paragraphs of a text box may be written later.
    for run, group in itertools.groupby(atoms, key=lambda atom: atom.run):
        holder = parent if run is None else _add_run(parent, run)
        holder.extend(copy.deepcopy(atom.element) if again else atom.element for atom in group)


def _add_text(parent: Element, like: Element | None, text: str, mixed: bool, target: Language) -> None:
    for stretch, right_to_left in by_direction(text) if mixed else [(text, False)]:
        run = _add_run(parent, like)
        turn_run(run[0] if len(run) else etree.SubElement(run, named(run, "rPr")), right_to_left, target)
        for piece in filter(None, _SPECIAL.split(stretch)):
            element = etree.SubElement(run, named(run, _ELEMENTS.get(piece, "t")))
            if piece not in _ELEMENTS:
                element.text = piece
                element.set(XML_SPACE, "preserve")


def _order_bookmarks(paragraph: Element) -> None:
    """Reordered words can leave a bookmark's end before its start."""
    ends: dict[str | None, Element] = {}
    for mark in list(paragraph.iter("{*}bookmarkStart", "{*}bookmarkEnd")):
        identity = value(mark, attribute="id")
        if local(mark) == "bookmarkEnd":
            ends[identity] = mark
        elif (end := ends.get(identity)) is not None:
            start = copy.deepcopy(mark)
            mark.tag, end.tag = end.tag, mark.tag
            mark.attrib.clear()
            mark.attrib.update(end.attrib)
            end.attrib.update(start.attrib)
