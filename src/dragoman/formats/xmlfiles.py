"""Parsing XML with no entities and no network, whole or as a stream."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from lxml import etree

from dragoman.errors import InputError
from dragoman.formats.inputs import DEEPEST, LARGEST_XML, check_size, refuse_unreadable, too_deep, too_large

if TYPE_CHECKING:
    import zipfile

Element: TypeAlias = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_BLOCK = 1 << 16
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (DEEPEST + 1)})")
# References to control characters, which CAT tools write though XML forbids them. "~" is UTF-16's zero byte.
_CONTROL = re.compile(
    rb"&~#~(?:x~(?:0~)*(?:1~[0-9a-fA-F]|[0-8bcefBCEF])|(?:0~)*(?:[0-8]|1~[124-9]|2~[0-9]|3~[01]))~;".replace(
        b"~", b"\0?"
    )
)
_LONGEST_REFERENCE = 24


def parse(data: bytes, name: str) -> Element:
    """The root of a whole file."""
    refuse_unreadable(data, name)
    check_size(len(data), LARGEST_XML, name)
    # Trados keeps the original document in one text node, which can pass libxml2's usual limit.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, strip_cdata=False)
    _feed(parser, _without_controls(data), name)
    root = _close(parser, name)
    _refuse_entities(root, name)
    if _TOO_DEEP(root):
        raise too_deep(name)
    return root


def stream(path: "Path | zipfile.Path", roots: str, *names: str) -> Iterator[Element]:
    """Each element of the given names, in any namespace. It keeps its ancestors, and is dropped after use.

    `roots` holds the names that the root may have, with spaces between.
    """
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    name = str(path)
    checked = False
    for block in _blocks(path):
        _feed(parser, block, name)
        element = None
        for _, element in parser.read_events():
            if not checked:
                _refuse_entities(element, name)
                require_root(element.getroottree().getroot(), name, roots)
                checked = True
            yield element
        if element is not None and _TOO_DEEP(element):
            raise too_deep(name)
        for kept in (element, *element.iterancestors()) if element is not None else ():
            if (parent := kept.getparent()) is not None:
                del parent[: parent.index(kept)]
    require_root(_close(parser, name), name, roots)


def require_root(root: Element, name: str, roots: str) -> None:
    if local(root) not in roots.split():
        raise InputError(f"{name} is not {roots.split()[-1].upper()}: its root element is <{local(root)}>.")


def root_name(path: Path) -> str | None:
    """The name of a file's root element, if the file starts as XML does."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False, no_network=True)
    with contextlib.suppress(etree.XMLSyntaxError):
        parser.feed(next(_blocks(path), b""))
    return next((local(element) for _, element in parser.read_events()), None)


def local(element: Element) -> str:
    """An element's name without its namespace. Comments and instructions have none."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def serialise(root: Element) -> bytes:
    tree = root.getroottree()
    return etree.tostring(
        tree, encoding="UTF-8", xml_declaration=True, standalone=tree.docinfo.standalone or None
    )


def append_text(parent: Element, text: str) -> None:
    last = next(reversed(parent), None)
    if last is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def escaped(text: str) -> str:
    """Printable text, fit for an element or an attribute in double quotes."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def _blocks(path: "Path | zipfile.Path") -> Iterator[bytes]:
    with path.open("rb") as file:
        block = file.read(_BLOCK)
        refuse_unreadable(block, str(path))
        while more := file.read(_BLOCK):
            # The tail is held back, since it may be half a reference.
            block = _without_controls(block)
            yield block[:-_LONGEST_REFERENCE]
            block = block[-_LONGEST_REFERENCE:] + more
        yield _without_controls(block)


def _without_controls(data: bytes) -> bytes:
    def stand_in(found: re.Match[bytes]) -> bytes:
        number = found[0].replace(b"\0", b"").lower()[2:-1]
        code = int(number[1:], 16) if number.startswith(b"x") else int(number)
        return b"-" if code == 0x1E else b" "

    return _CONTROL.sub(stand_in, data)


def _refuse_entities(element: Element, name: str) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        kind = "an external XML entity" if entity.system_url else "an XML entity"
        raise InputError(
            f"{name} declares {kind} ({entity.name}). Entities are refused, since they are unsafe."
        )


def _feed(parser: etree.XMLParser, data: bytes, name: str) -> None:
    try:
        parser.feed(data)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise too_large(name) from error
        raise _fault(name, error.lineno, error.msg) from error
    # lxml passes over an undefined entity, which would lose a character without a word. It may also pass
    # over a faulty namespace, and the file that we wrote back would not open.
    for entry in parser.feed_error_log:
        is_faulty = entry.domain_name == "NAMESPACE" and entry.level_name != "WARNING"
        if is_faulty or entry.type_name.endswith("UNDECLARED_ENTITY"):
            raise _fault(name, entry.line, entry.message)


def _close(parser: etree.XMLParser, name: str) -> Element:
    try:
        return parser.close()
    except etree.XMLSyntaxError as error:
        is_cut = not re.search("EntityRef|Extra content|Start tag expected", error.msg)
        raise _fault(name, error.lineno, "the file is cut short" if is_cut else error.msg) from error


def _fault(name: str, line: int | None, reason: str) -> InputError:
    if "depth" in reason:
        return too_deep(name)
    if "EntityRef" in reason:
        reason = "a bare & must be written as &amp;"
    reason = re.sub(r", line \d+, column \d+$", "", reason).strip()
    return InputError(f"{name}, line {line or 1}: not valid XML: {reason}.")
