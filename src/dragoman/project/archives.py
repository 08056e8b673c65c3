"""Old documents and their translations, turned into sentence pairs."""

import textwrap
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.alignment.sentences.aligner import Bead, align_sentences
from dragoman.errors import InputError
from dragoman.formats.inputs import read_bytes
from dragoman.formats.output import unknown_suffix
from dragoman.formats.pairs import Pair, write_pairs
from dragoman.formats.sheets import SHEETS, Column, write_sheet
from dragoman.progress import Progress, silent, track
from dragoman.project.archive_files import File, Shelf, Text
from dragoman.text import cjk
from dragoman.text.languages import Language, language

if TYPE_CHECKING:
    from dragoman.project.project import Project

__all__ = ["Archive", "File", "Row", "align_documents", "align_paths"]

SURE = 0.8
_STRANGERS = 0.25  # if less of the shorter document is surely paired, the other is hardly its translation
_LONG_GAP = 10  # sentences
_KNOWN_PAIRS = 20_000
_TERM_WEIGHT = 3  # in pairs. The lexicon ignores what it meets only once.
_OUTPUTS = (".tmx", *SHEETS)


class Row(NamedTuple):
    """A pair, or a sentence for which the other document has nothing."""

    source: str
    target: str
    confidence: float  # the chance that exactly these sentences belong together
    file: str
    doubt: str  # why someone should look at it, or empty

    @property
    def doubtful(self) -> bool:
        return bool(self.doubt)


@dataclass(frozen=True)
class Archive:
    source: Language
    target: Language
    rows: list[Row]  # every sentence of the documents, in order
    notices: list[str]

    @property
    def pairs(self) -> list[Pair]:
        """The pairs that are safe to train on unread."""
        return [
            Pair(row.source, row.target, row.file, place, note=f"{row.file}, confidence {row.confidence:.2f}")
            for place, row in enumerate(self.rows, 1)
            if not row.doubt
        ]

    @property
    def summary(self) -> str:
        doubtful = sum(bool(row.source and row.target and row.doubt) for row in self.rows)
        return (
            f"Pairs: {sum(not row.doubt for row in self.rows):,} sure, {doubtful:,} doubtful. "
            f"Sentences left over: {sum(not row.target for row in self.rows):,} {self.source.name}, "
            f"{sum(not row.source for row in self.rows):,} {self.target.name}."
        )

    def write(self, path: Path) -> None:
        """Write the sure pairs as TMX, or every row as a sheet for review."""
        check_output(path)
        if path.suffix.lower() not in SHEETS:
            write_pairs(path, self.pairs, self.source, self.target)
            return
        columns = [Column(self.source.name, self.source), Column(self.target.name, self.target)]
        columns += [Column("Confidence"), Column("Check", None, 22), Column("File", None, 24)]
        cells = (
            (row.source, row.target, round(row.confidence, 2) or None, row.doubt, row.file)
            for row in self.rows
        )
        write_sheet(path, columns, cells, {at for at, row in enumerate(self.rows) if row.doubt})


def check_output(path: Path) -> None:
    if path.suffix.lower() not in _OUTPUTS:
        raise unknown_suffix(path, "aligned sentences", ", ".join(_OUTPUTS))


def align_documents(
    documents: Sequence[tuple[File, File]],
    source: str | Language,
    target: str | Language,
    *,
    segmented: bool = False,
    project: "Project | None" = None,
    progress: Progress = silent,
) -> Archive:
    """Align each original with its translation. With `segmented`, a line or paragraph is one sentence.

    A project of the same languages lends its pairs and glossary to the lexicon.
    """
    shelf = Shelf(language(source), language(target), segmented)
    known = _known(project, shelf)
    texts = [shelf.read_pair(*files) for files in track(documents, "Reading", progress)]
    return _align(texts, shelf, known, progress)


def align_paths(
    original: Path | str,
    translation: Path | str,
    source: str | Language,
    target: str | Language,
    *,
    segmented: bool = False,
    project: "Project | None" = None,
    progress: Progress = silent,
) -> Archive:
    """As `align_documents`, for two files, or for two folders whose documents are paired up first."""
    paths = Path(original), Path(translation)
    shelf = Shelf(language(source), language(target), segmented)
    known = _known(project, shelf)
    if all(path.is_dir() for path in paths):
        texts = shelf.read_folders(*paths, progress)
    elif any(path.is_dir() for path in paths) and all(path.exists() for path in paths):
        raise InputError(
            f"Give two documents or two folders. Only one of {original} and {translation} is a folder."
        )
    else:
        files = {path: File(path.name, read_bytes(path)) for path in sorted(paths, key=Path.exists)}
        texts = [shelf.read_pair(files[paths[0]], files[paths[1]])]
    return _align(texts, shelf, known, progress)


def _known(project: "Project | None", shelf: Shelf) -> list[tuple[str, str]]:
    if project is None:
        return []
    if {project.source, project.target} != {shelf.source, shelf.target}:
        raise InputError(
            f"{project.name} is a project for {project.source.name} and {project.target.name}, "
            f"not for {shelf.source.name} and {shelf.target.name}."
        )
    known = [(pair.source, pair.target) for pair in deque(project.pairs(), _KNOWN_PAIRS)]
    entries = (entry for entry in project.glossary.entries() if entry.kind != "forbidden")
    known += [(entry.source, form) for entry in entries for form in entry.targets] * _TERM_WEIGHT
    return known if project.source == shelf.source else [(second, first) for first, second in known]


def _align(
    texts: list[tuple[Text, Text]], shelf: Shelf, known: list[tuple[str, str]], progress: Progress
) -> Archive:
    documents = [(original.paragraphs, translation.paragraphs) for original, translation in texts]
    found = align_sentences(documents, shelf.source, shelf.target, known=known, progress=progress)
    archive = Archive(shelf.source, shelf.target, [], shelf.notices)
    for (original, translation), beads in zip(texts, found, strict=True):
        sure = [bead for bead in beads if bead.confidence >= SURE]
        paired = sum(min(len(bead.source), len(bead.target)) for bead in sure)
        strangers = paired < _STRANGERS * min(len(original.sentences), len(translation.sentences))
        if strangers:
            archive.notices.append(f"{translation.name} does not seem to translate {original.name}.")
        else:
            archive.notices.extend(_gaps(original, [bead.source for bead in beads], translation))
            archive.notices.extend(_gaps(translation, [bead.target for bead in beads], original))
        archive.rows.extend(_rows(original, translation, beads, strangers))
    return archive


def _rows(original: Text, translation: Text, beads: list[Bead], strangers: bool) -> Iterator[Row]:
    ends = (range(len(text.sentences), len(text.sentences)) for text in (original, translation))
    i = j = 0
    for bead in [*beads, Bead(next(ends), next(ends), 0.0)]:
        for sentence in original.sentences[i : bead.source.start]:
            yield Row(sentence, "", 0.0, original.name, "no translation")
        for sentence in translation.sentences[j : bead.target.start]:
            yield Row("", sentence, 0.0, original.name, "no original")
        i, j = bead.source.stop, bead.target.stop
        if bead.source:
            first, second = _joined(original, bead.source), _joined(translation, bead.target)
            doubt = "doubtful" if strangers or bead.confidence < SURE else ""
            if first == second and any(word.islower() for word in first.split()[1:]):
                doubt = "left untranslated"
            yield Row(first, second, bead.confidence, original.name, doubt)


def _joined(text: Text, span: range) -> str:
    return ("" if text.language.code in cjk.LANGUAGES else " ").join(text.sentences[span.start : span.stop])


def _gaps(text: Text, paired: list[range], other: Text) -> Iterator[str]:
    starts, stops = (
        [0, *(span.stop for span in paired)],
        [*(span.start for span in paired), len(text.sentences)],
    )
    for start, stop in zip(starts, stops, strict=True):
        if stop - start >= _LONG_GAP:
            opening = textwrap.shorten(text.sentences[start], 60, placeholder="...")
            yield f'{other.name} has nothing for {stop - start:,} sentences of {text.name}, from "{opening}".'
