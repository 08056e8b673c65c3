"""What the readers of bilingual files and glossaries give, and the writers take."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from dragoman.text.languages import Language

Cell = str | int | float | None
Kind = Literal["mandatory", "preferred", "forbidden", "keep"]

_PLACES_SHOWN = 3


class Pair(NamedTuple):
    source: str
    target: str
    file: str = ""
    place: int = 0  # the line, row or unit, from 1
    author: str | None = None
    time: datetime | None = None
    note: str = ""


class Entry(NamedTuple):
    """A term of a glossary. One to keep is left untranslated, so its only target is itself."""

    source: str
    targets: tuple[str, ...]
    kind: Kind | None = None  # None where the file does not say
    note: str = ""


class Column(NamedTuple):
    title: str
    language: Language | None = None  # of its text, which sets the direction of its cells
    width: int | None = None  # in characters

    @property
    def characters(self) -> int:
        return self.width or (60 if self.language else max(12, len(self.title) + 3))

    @property
    def right_to_left(self) -> bool:
        return self.language is not None and self.language.right_to_left


@dataclass
class Report:
    """What became of everything in one file."""

    name: str
    unit: str = "unit"  # what places count
    used: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    places: dict[str, list[int]] = field(default_factory=dict)  # the first few for each reason
    notes: list[str] = field(default_factory=list)

    @property
    def read(self) -> int:
        return self.used + self.skipped.total()

    def skip(self, reason: str, place: int) -> None:
        self.skipped[reason] += 1
        if self.skipped[reason] <= _PLACES_SHOWN:
            self.places.setdefault(reason, []).append(place)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def __str__(self) -> str:
        reasons = []
        for reason, count in self.skipped.most_common():
            places = ", ".join(map(str, self.places[reason])) + ", ..." * (count > _PLACES_SHOWN)
            reasons.append(f"{count:,} {reason}: {self.unit}{'s' * (count > 1)} {places}")
        skipped = f", {self.skipped.total():,} skipped ({'; '.join(reasons)})" if reasons else ""
        return " ".join([f"{self.name}: {self.read:,} read, {self.used:,} used{skipped}.", *self.notes])
