"""The archive around a Word document: finding its parts, and saving them."""

import io
import shutil
import zipfile

from dragoman.errors import InputError
from dragoman.formats.inputs import unpacking
from dragoman.formats.relations import Parts
from dragoman.formats.xmlfiles import Element, local, serialise

_PARSED = {"styles", "numbering", "header", "footer", "footnotes", "endnotes"}


class Package:
    """The parts that hold text or its formatting, as trees that may be changed and saved."""

    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._trees: dict[str, Element] = {}
        self.parts: dict[str, list[Element]] = {}  # by their relation to the document: "header"
        with unpacking(data, name) as archive:
            parts = Parts(archive, name)
            self._members = parts.members
            main = next((path for _, kind, path in parts.related("") if kind == "officeDocument"), None)
            if main is None or local(document := parts.parse(main)) != "document":
                raise InputError(f"{name} is an archive, but not a Word document.")
            self.document = self._trees[main] = document
            related = parts.related(main)
            self.relations = {kind for _, kind, _ in related}
            for _, kind, path in related:
                if kind in _PARSED and path not in self._trees:
                    self._trees[path] = parts.parse(path)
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
