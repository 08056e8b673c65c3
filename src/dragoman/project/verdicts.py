"""What a team has decided about single words and phrases, outside the glossary."""

from typing import Literal

from dragoman.errors import InputError
from dragoman.formats.lines import printable
from dragoman.project.store import Store, content_id

Kind = Literal["approved spelling", "rejected term"]


class Verdicts:
    """A set of texts in the log. In a merge, the later decision on each text wins."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self._store = store
        self._kind = kind

    def all(self) -> list[str]:
        return self._store.column(
            "SELECT text FROM verdicts WHERE kind = ? AND NOT removed ORDER BY text", self._kind
        )

    def add(self, text: str) -> None:
        self._decide(text, removed=False)

    def remove(self, text: str) -> None:
        self._decide(text, removed=True)

    def _decide(self, text: str, removed: bool) -> None:
        if not (text := printable(text).strip()):
            raise InputError("The word is empty.")
        with self._store.writing():
            row = (
                content_id(self._kind, text),
                self._store.stamp(),
                removed,
                self._kind,
                "" if removed else text,
            )
            self._store.insert("verdicts", [row])
