"""Reading an archive's documents as sentences, and finding each original's translation."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple

from dragoman.alignment.sentences.documents import match_documents
from dragoman.errors import InputError
from dragoman.formats.documents import open_document
from dragoman.formats.inputs import read_bytes
from dragoman.formats.lines import printable
from dragoman.formats.records import Report
from dragoman.formats.sides import Sides, are_swapped, script_share
from dragoman.progress import Progress, track
from dragoman.text.languages import Language, find_language
from dragoman.text.numbers import with_digits
from dragoman.text.tags import parse_markup

_SAMPLED = 300  # sentences
_OWN_SCRIPT = 0.2  # of the sentences, at least. The rest may be tables, code or references.
_NAME_WORD = re.compile(r"\d+|[^\W\d_]+")
_NAME_FILLERS = {"af", "us", "uk", "gb", "original", "source", "target", "translated", "translation", "ترجمه"}


class File(NamedTuple):
    name: str  # its suffix gives the format
    data: bytes


class Text(NamedTuple):
    name: str
    language: Language
    paragraphs: list[list[str]]
    sentences: list[str]

    @property
    def sample(self) -> list[str]:
        return self.sentences[:: len(self.sentences) // _SAMPLED + 1]


@dataclass
class Shelf:
    """Reads documents in two languages, and collects what the user should know about them."""

    source: Language
    target: Language
    segmented: bool
    notices: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.source == self.target:
            raise InputError(
                f"Both languages are {self.source.name}. Give the original's and the translation's."
            )

    def read_original(self, file: File) -> Text:
        return _checked(self._read(file, self.source))

    def read_pair(self, first: File, second: File) -> tuple[Text, Text]:
        if first.data and first.data == second.data:
            raise InputError(f"{first.name} and {second.name} are the same document.")
        original, translation = self._read(first, self.source), self._read(second, self.target)
        if are_swapped(original.sample, translation.sample, self.source, self.target):
            self._tell(f"Took {second.name} as the original, since it is the one in {self.source.name}.")
            original, translation = self._read(second, self.source), self._read(first, self.target)
        return _checked(original), _checked(translation)

    def read_folders(self, first: Path, second: Path, progress: Progress) -> list[tuple[Text, Text]]:
        """Pair documents by name, and the rest by content. What cannot be used is left out, with a notice."""
        if first.samefile(second):
            raise InputError(f"{first} is given twice. Put originals and translations in two folders.")
        originals = self._read_folder(first, second, self.source, progress)
        translations = self._read_folder(second, first, self.target, progress)
        samples = ([s for text in texts for s in text.sample[:10]] for texts in (originals, translations))
        if are_swapped(next(samples), next(samples), self.source, self.target):
            self._tell(f"Took {second} as the originals, since they are the ones in {self.source.name}.")
            return self.read_folders(second, first, progress)

        originals, translations = self._usable(originals), self._usable(translations)
        by_name = [self._by_name(texts) for texts in (originals, translations)]
        pairs = [(text, by_name[1][name]) for name, text in by_name[0].items() if name in by_name[1]]
        lone = _unpaired(originals, pairs), _unpaired(translations, pairs)
        contents = ([" ".join(text.sentences) for text in texts] for texts in lone)
        for i, j in match_documents(next(contents), next(contents), self.source, self.target):
            pairs.append((lone[0][i], lone[1][j]))
            self._tell(f"Paired {lone[0][i].name} with {lone[1][j].name}, by their contents.")
        for text in _unpaired(originals + translations, pairs):
            self._tell(f"Left out {text.name} ({text.language.name}): the other folder has no match for it.")
        if not pairs:
            raise InputError("\n".join([f"{first} and {second} hold no pair of documents.", *self.notices]))
        return sorted(pairs, key=lambda pair: pair[0].name)

    def _read_folder(self, folder: Path, other: Path, language: Language, progress: Progress) -> list[Text]:
        # One folder may lie inside the other. Word's lock files start with ~$.
        inner = other.resolve() if other.resolve().is_relative_to(folder.resolve()) else None
        paths = [
            path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
            and not (inner and path.resolve().is_relative_to(inner))
        ]
        texts = []
        for path in track(paths, f"Reading {language.name}", progress):
            try:
                texts.append(
                    self._read(File(path.relative_to(folder).as_posix(), read_bytes(path)), language)
                )
            except InputError as error:
                self._tell(f"Left out: {error}")
        return texts

    def _read(self, file: File, language: Language) -> Text:
        other = self.target if language == self.source else self.source
        document = open_document(file.data, file.name, language, other)
        for notice in document.notices:
            self._tell(f"{file.name}: {notice}")
        if self.segmented:
            lines = [_tidy(paragraph.text) for paragraph in document.paragraphs]
            paragraphs = [list(run) for filled, run in itertools.groupby(lines, bool) if filled]
        else:
            runs = itertools.groupby(document.segments(), lambda segment: segment.paragraph)
            paragraphs = [[_tidy(parse_markup(segment.source).text) for segment in run] for _, run in runs]
        return Text(file.name, language, paragraphs, list(itertools.chain.from_iterable(paragraphs)))

    def _usable(self, texts: list[Text]) -> list[Text]:
        usable = []
        for text in texts:
            try:
                usable.append(_checked(text))
            except InputError as error:
                self._tell(f"Left out: {error}")
        return usable

    def _by_name(self, texts: list[Text]) -> dict[tuple[str, ...], Text]:
        """The texts by their names without language marks, where that leaves no two alike."""
        named = defaultdict(list)
        for text in texts:
            words = _NAME_WORD.findall(with_digits(str(PurePath(text.name).with_suffix(""))).lower())
            named[tuple(word.lstrip("0") for word in words if not self._marks_language(word))].append(text)
        return {name: texts[0] for name, texts in named.items() if len(texts) == 1}

    def _marks_language(self, word: str) -> bool:
        sides = self.source, self.target
        # File names call Dari "fa" too, from its tag fa-AF.
        return (
            word in _NAME_FILLERS
            or find_language(word) in sides
            or any(side.tag.startswith(f"{word}-") for side in sides)
        )

    def _tell(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)


def _checked(text: Text) -> Text:
    if not text.sentences:
        raise InputError(f"{text.name} has no text.")
    if script_share(text.sample, text.language) < _OWN_SCRIPT:
        raise InputError(f"{text.name} is not in {text.language.name}: it is written in another script.")
    Sides(text.language, text.language, Report(text.name)).require_scripts(text.sample, [])
    return text


def _unpaired(texts: list[Text], pairs: list[tuple[Text, Text]]) -> list[Text]:
    paired = {id(text) for pair in pairs for text in pair}
    return [text for text in texts if id(text) not in paired]


def _tidy(text: str) -> str:
    return " ".join(printable(text).split())
