"""The parts of a Word or Excel file, and how they refer to one another."""

import posixpath
import zipfile
from urllib.parse import unquote

from dragoman.formats.inputs import LARGEST_XML, check_size
from dragoman.formats.xmlfiles import Element, parse


class Parts:
    """Paths are in lower case."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        self._parsed_bytes = 0
        self.members = {member.filename.lower(): member for member in archive.infolist()}

    def parse(self, path: str) -> Element:
        member = self.members[path]
        self._parsed_bytes += member.file_size
        check_size(self._parsed_bytes, LARGEST_XML, f"The text of {self._name}", "unpacks to")
        with self._archive.open(member) as file:
            # Given no size, `read` unpacks all that is there before it looks at what was declared.
            return parse(file.read(member.file_size), f"{self._name} ({member.filename})")

    def related(self, part: str) -> list[tuple[str, str, str]]:
        """The id, kind and path of each part that a part refers to, in order of path."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        related = []
        for relation in self.parse(listing) if listing in self.members else ():
            path = posixpath.normpath(posixpath.join("/", folder, unquote(relation.get("Target") or "")))
            if (path := path.lstrip("/").lower()) in self.members:
                kind = (relation.get("Type") or "").rpartition("/")[2]
                related.append((relation.get("Id") or "", kind, path))
        return sorted(related, key=lambda relation: relation[2])
