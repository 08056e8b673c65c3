"""Reading and setting the properties of runs, paragraphs, tables and sections."""

from dragoman.formats.xmlfiles import Element, local

# Word refuses a file whose properties are out of the schema's order. These run as far as those that we set.
_ORDERS = {
    "rPr": "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow "
    "emboss imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u "
    "effect bdr shd fitText vertAlign rtl cs em lang",
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr "
    "shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi",
    "tblPr": "tblStyle tblpPr tblOverlap bidiVisual",
    "sectPr": "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders "
    "lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi",
}
_RANKS = {owner: {name: rank for rank, name in enumerate(order.split())} for owner, order in _ORDERS.items()}


def named(beside: Element, name: str) -> str:
    """A name in the namespace of an element, which differs between strict and transitional files."""
    tag = str(beside.tag)
    return tag[: tag.find("}") + 1] + name


def child(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        if parent is not None:
            parent = next(parent.iterchildren(named(parent, name)), None)
    return parent


def value(parent: Element | None, *path: str, attribute: str = "val") -> str | None:
    found = child(parent, *path)
    return None if found is None else found.get(named(found, attribute))


def number(parent: Element | None, *path: str) -> int | None:
    text = value(parent, *path) or ""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def is_on(properties: Element | None, name: str) -> bool:
    found = child(properties, name)
    return found is not None and value(found) not in ("0", "false", "off", "none")


def ensure(parent: Element, name: str) -> Element:
    """A child, added in its proper place if it is missing. Properties themselves come first."""
    found = child(parent, name)
    if found is None:
        ranks = _RANKS.get(local(parent), {})
        earlier = (
            [other for other in parent if ranks.get(local(other), 99) < ranks.get(name, 0)] if ranks else []
        )
        found = parent.makeelement(named(parent, name))
        if earlier:
            earlier[-1].addnext(found)
        else:
            parent.insert(0, found)
    return found


def switch(properties: Element, name: str, on: bool) -> None:
    element = ensure(properties, name)
    element.attrib.clear()
    if not on:
        element.set(named(element, "val"), "0")


def discard(properties: Element, name: str) -> None:
    if (found := child(properties, name)) is not None:
        properties.remove(found)
