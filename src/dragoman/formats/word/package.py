"""The archive around a Word document: finding its parts, and saving them."""

import io
import posixpath
import shutil
import zipfile
from urllib.parse import unquote

from dragoman.errors import InputError
from dragoman.formats.inputs import LARGEST_XML, check_size, unpacking
from dragoman.formats.xmlfiles import Element, local, parse, serialise

_PARSED = {"styles", "numbering", "header", "footer", "footnotes", "endnotes"}


class Package:
    """The parts that hold text or its formatting, as trees that may be changed and saved."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._trees: dict[str, Element] = {}
        self._parsed_bytes = 0
        self.parts: dict[str, list[Element]] = {}  # by their relation to the document: "header"
        with unpacking(data, name) as archive:
            self._members = {member.filename.lower(): member for member in archive.infolist()}
            main = next((path for kind, path in self._related(archive, "") if kind == "officeDocument"), None)
            if main is None or local(document := self._parse(archive, main)) != "document":
                raise InputError(f"{name} is an archive, but not a Word document.")
            self.document = self._trees[main] = document
            related = self._related(archive, main)
            self.relations = {kind for kind, _ in related}
            for kind, path in related:
                if kind in _PARSED and path not in self._trees:
                    self._trees[path] = self._parse(archive, path)
                    self.parts.setdefault(kind, []).append(self._trees[path])
            # Found now, damage costs nothing. Found on saving, it would be after all the translating.
            if damaged := archive.testzip():
                raise InputError(f"{name} is damaged: {damaged} cannot be unpacked.")

    @property
    def roots(self) -> list[Element]:
        return list(self._trees.values())

    def save(self) -> bytes:
        saved = io.BytesIO()
        with unpacking(self._data, self._name) as old, zipfile.ZipFile(saved, "w") as new:
            for path, member in self._members.items():
                copy = zipfile.ZipInfo(member.filename)
                copy.compress_type = zipfile.ZIP_DEFLATED
                if path in self._trees:
                    new.writestr(copy, serialise(self._trees[path]))
                elif not path.endswith("/"):
                    with old.open(member) as original, new.open(copy, "w") as written:
                        shutil.copyfileobj(original, written)
        return saved.getvalue()

    def _parse(self, archive: zipfile.ZipFile, path: str) -> Element:
        member = self._members[path]
        self._parsed_bytes += member.file_size
        check_size(self._parsed_bytes, LARGEST_XML, f"The text of {self._name}", "unpacks to")
        return parse(archive.read(member), f"{self._name} ({member.filename})")

    def _related(self, archive: zipfile.ZipFile, part: str) -> list[tuple[str, str]]:
        """The kind and path of each part that a part refers to, in order of path."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        related = []
        for relation in self._parse(archive, listing) if listing in self._members else ():
            path = posixpath.normpath(posixpath.join("/", folder, unquote(relation.get("Target") or "")))
            if (path := path.lstrip("/").lower()) in self._members:
                related.append(((relation.get("Type") or "").rpartition("/")[2], path))
        return sorted(related, key=lambda relation: relation[1])
