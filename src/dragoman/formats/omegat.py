"""A whole OmegaT project: a folder with `omegat.project`, memories and glossaries."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import InputError
from dragoman.formats import tmx
from dragoman.formats.inputs import read_bytes
from dragoman.formats.output import replacing
from dragoman.formats.records import Pair
from dragoman.formats.sides import Sides, WrongLanguagesError
from dragoman.formats.xmlfiles import XML_LANG, escaped, parse, stream

SAVED = Path("omegat", "project_save.tmx")

_SETTINGS = "omegat.project"
_CONTEXT = ("file", "id", "prev", "next", "path")
_FOLDERS = ("source", "target", "tm", "glossary", "dictionary")
_GLOSSARIES = (".txt", ".tab", ".utf8", ".tsv", ".csv", ".tbx")


class _Project:
    def __init__(self, path: Path, sides: Sides) -> None:
        self.folder = path if path.is_dir() else path.parent
        file = self.folder / _SETTINGS
        if not file.is_file():
            raise InputError(f"{self.folder} is a folder with no {_SETTINGS}. Give its files one by one.")
        self._settings = parse(read_bytes(file), str(file))
        tags = [self._settings.findtext(f"project/{side}_lang", "").strip() for side in ("source", "target")]
        self.tags = {sides.language(tag): tag for tag in tags}
        sides.require_both()

    def path(self, name: str) -> Path:
        setting = self._settings.findtext(f"project/{name}_dir", "").strip().replace("\\", "/")
        return self.folder / (name if setting in ("", "__DEFAULT__") else setting)


def read_pairs(path: Path, sides: Sides) -> Iterator[Pair]:
    """The reference memories, and then the project's own translations, which are the last word."""
    project = _Project(path, sides)
    references = project.path("tm")
    memories = sorted(file for file in references.rglob("*") if file.suffix.lower() == ".tmx")
    for memory in [*memories, project.folder / SAVED]:
        if memory.is_relative_to(references / "mt"):
            sides.report.note("Left out tm/mt, which holds machine translation.")
        elif memory.is_file():
            try:
                yield from tmx.read_pairs(
                    memory, Sides(sides.source, sides.target, sides.report, sides.persian)
                )
            except WrongLanguagesError:
                sides.report.note(f"{memory.name} is in other languages.")


class Unit(NamedTuple):
    """A translation as OmegaT stores it, with its tags."""

    source: str
    target: str
    context: tuple[str, ...]  # empty for the default translation, else the place that it is for
    author: str | None
    time: datetime | None


def saved_units(path: Path, sides: Sides) -> Iterator[Unit]:
    """The translations that people made in the project itself."""
    saved = _Project(path, sides).folder / SAVED
    for unit in stream(saved, "tmx", "tu") if saved.is_file() else ():
        props = {prop.get("type"): prop.text or "" for prop in unit.iterchildren("prop")}
        variants = {sides.match(tuv.get(XML_LANG) or tuv.get("lang") or ""): tuv for tuv in unit.iter("tuv")}
        source, target = variants.get(sides.source), variants.get(sides.target)
        if source is None or target is None or props.keys() & {"x-auto", "x-ice", "x-100pc"}:
            continue  # only a note, or filled in from a memory
        if (text := target.findtext("seg", "")).strip():
            context = tuple(props.get(name, "") for name in _CONTEXT) if "file" in props else ()
            changed = tmx.parse_time(target.get("changedate"))
            yield Unit(source.findtext("seg", ""), text, context, target.get("changeid"), changed)


def glossaries(path: Path, sides: Sides) -> list[Path]:
    """The glossaries that have any terms: OmegaT starts each project with one that holds only a comment."""
    files = sorted(_Project(path, sides).path("glossary").rglob("*"))
    return [
        file
        for file in files
        if file.suffix.lower() in _GLOSSARIES
        and (file.suffix.lower() in (".csv", ".tbx") or b"\t" in read_bytes(file))
    ]


def write_pairs(path: Path, pairs: Iterable[Pair], sides: Sides) -> None:
    """Add a memory that fills in matching segments. The project is made if it does not exist."""
    folder = path if path.is_dir() else path.parent
    if not (folder / _SETTINGS).exists():
        for name in (*_FOLDERS, "omegat"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        settings = "".join(f"    <{name}_dir>__DEFAULT__</{name}_dir>\n" for name in _FOLDERS)
        with replacing(folder / _SETTINGS) as file:
            file.write(
                f'<?xml version="1.0" encoding="UTF-8"?>\n<omegat>\n  <project version="1.0">\n{settings}'
                f"    <source_lang>{sides.source.tag}</source_lang>\n"
                f"    <target_lang>{sides.target.tag}</target_lang>\n"
                "    <sentence_seg>true</sentence_seg>\n  </project>\n</omegat>\n".encode()
            )
    project = _Project(folder, sides)
    memory = project.path("tm") / "auto" / "dragoman.tmx"
    memory.parent.mkdir(parents=True, exist_ok=True)
    with replacing(memory) as file:
        # OmegaT's versions match languages differently, so these are the project's own spellings.
        tmx.write_pairs(file, pairs, escaped(project.tags[sides.source]), escaped(project.tags[sides.target]))
