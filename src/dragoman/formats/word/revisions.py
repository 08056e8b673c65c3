"""Accepting tracked changes, so that a document reads as it will when it is final."""

from lxml import etree

from dragoman.formats.word.properties import child, named
from dragoman.formats.xmlfiles import Element, local

_REMOVED = ("del", "moveFrom", "cellDel")
_ADDED = ("ins", "moveTo", "cellIns")
_RECORDS = [
    f"{what}Change" for what in ("rPr", "pPr", "tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr", "sectPr")
]
_RECORDS += [f"move{way}Range{edge}" for way in ("From", "To") for edge in ("Start", "End")]


def accept_changes(root: Element) -> bool:
    """Whether there were any."""
    if next(root.iter(*(named(root, name) for name in (*_REMOVED, *_ADDED, *_RECORDS))), None) is None:
        return False
    etree.strip_elements(root, *(named(root, name) for name in _RECORDS))
    joined = []
    for change in list(root.iter(*(named(root, name) for name in _REMOVED))):
        owners = list(change.iterancestors())
        if [local(owner) for owner in owners[:3]] == ["rPr", "pPr", "p"]:
            joined.append(owners[2])
        elif len(owners) > 2 and local(owners[0]) in ("trPr", "tcPr"):
            owners[2].remove(owners[1])
            if len(owners) > 3 and local(owners[2]) == "tbl" and next(owners[2].iter("{*}tr"), None) is None:
                owners[3].remove(owners[2])
    etree.strip_elements(root, *(named(root, name) for name in _REMOVED))
    etree.strip_tags(root, *(named(root, name) for name in _ADDED))
    for paragraph in reversed(joined):
        _join_with_next(paragraph)
    return True


def _join_with_next(paragraph: Element) -> None:
    """A paragraph whose mark was deleted runs on into the next."""
    parent = paragraph.getparent()
    following = next(paragraph.itersiblings(named(paragraph, "p"), named(paragraph, "tbl")), None)
    if parent is not None and following is not None and following.tag == paragraph.tag:
        at = int(child(following, "pPr") is not None)
        following[at:at] = [element for element in paragraph if local(element) != "pPr"]
        parent.remove(paragraph)
