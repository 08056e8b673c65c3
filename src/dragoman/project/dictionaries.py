"""Looking a word up: in what the project has learned, and in the StarDict files of its folder."""

import functools
import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.errors import InputError
from dragoman.formats.hunspell import Hunspell
from dragoman.formats.inputs import reading
from dragoman.formats.output import replacing
from dragoman.formats.stardict import StarDict
from dragoman.project.glossary import occurrences, term_key
from dragoman.project.spelling import FOLDER
from dragoman.text.languages import Language
from dragoman.text.tokens import tokenize

if TYPE_CHECKING:
    from dragoman.project.project import Project

_PARTS = {
    ".ifo": (".ifo", ".idx", ".idx.gz", ".dict", ".dict.dz", ".syn"),
    ".aff": (".aff", ".dic"),
}
_TRANSLATIONS = 8
_ARTICLES = 10  # from each dictionary


class Article(NamedTuple):
    dictionary: str
    headword: str
    text: str


class Meanings(NamedTuple):
    translations: list[str]  # the project's own, best first
    articles: list[Article]


class _Book(NamedTuple):
    file: StarDict
    numbers: dict[str, list[int]]  # of the articles, by a headword's key
    keys: list[str]  # sorted


def look_up(project: "Project", word: str) -> Meanings:
    """A source word or phrase. Dictionaries match as the glossary does, so a plural finds its singular."""
    word = " ".join(word.split())
    tokens = tokenize(word, project.source)
    if not tokens:
        return Meanings([], [])
    known = project.glossary.find(word) or not project.engine.unknown_words(word)
    translations = project.choices(word, (0, len(word)), _TRANSLATIONS) if known else []
    articles = []
    for book in _books(project):
        whole = [
            (inflected, number)
            for first, last, key, inflected in occurrences(tokens, book.keys, project.source)
            if (first, last) == (0, len(tokens) - 1)
            for number in book.numbers[key]
        ]
        numbers = list(dict.fromkeys(number for _, number in sorted(whole)))[:_ARTICLES]
        articles += [Article(book.file.name, *book.file.article(number)) for number in numbers]
    return Meanings(translations, articles)


def installed(project: "Project") -> list[str]:
    """The file names of the project's StarDict and Hunspell dictionaries."""
    return sorted(path.name for suffix in _PARTS for path in (project.folder / FOLDER).rglob(f"*{suffix}"))


def install(project: "Project", paths: Sequence[Path]) -> list[str]:
    """Copy StarDict or Hunspell files into the project, once all have been read. Name the dictionaries."""
    heads = [path for path in paths if path.suffix in _PARTS]
    parts = {head: [head.with_suffix(suffix) for suffix in _PARTS[head.suffix]] for head in heads}
    for path in paths:
        if not any(path in its for its in parts.values()):
            raise InputError(
                f"{path} is no part of a dictionary. Give StarDict's .ifo, .idx and .dict files together, "
                "or Hunspell's .aff and .dic."
            )
    names = []
    for head in heads:
        if head.suffix == ".ifo":
            names.append(StarDict(head).name)
        else:
            Hunspell(head)
            names.append(head.stem)
    project.store.require_writable()
    folder = project.folder / FOLDER
    with reading(str(folder)):
        folder.mkdir(exist_ok=True)
        for its in parts.values():
            for part in its:  # an older edition may have had other parts
                (folder / part.name).unlink(missing_ok=True)
            for part in filter(Path.exists, reversed(its)):  # a dictionary is seen once its head is there
                with part.open("rb") as given, replacing(folder / part.name) as copy:
                    shutil.copyfileobj(given, copy)
    return names


def _books(project: "Project") -> list[_Book]:
    paths = sorted((project.folder / FOLDER).rglob("*.ifo"))
    return list(filter(None, (_read(path, path.stat().st_mtime_ns, project.source) for path in paths)))


@functools.lru_cache(maxsize=32)
def _read(path: Path, changed: int, language: Language) -> _Book | None:
    try:
        file = StarDict(path)
    except InputError as fault:
        logging.getLogger("dragoman").warning("%s", fault)
        return None
    numbers = defaultdict(list)
    for word, number in file.headwords:
        plain = word.isascii() and word.isalpha()  # most are, and need no tokeniser
        numbers[word.lower() if plain else term_key(tokenize(word, language), language)].append(number)
    return _Book(file, numbers, sorted(filter(None, numbers)))
