"""The loop for a team with only Word and Excel: chunks of drafts go out as files, and come back corrected."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dragoman.engine.drafts import Origin
from dragoman.errors import ConflictError, InputError, NotFoundError
from dragoman.formats.chunks import ChunkRow, ReturnedRow, read_chunk, write_chunk
from dragoman.formats.lines import printable
from dragoman.formats.pairs import Pair, PairReader, Report
from dragoman.progress import Progress, silent
from dragoman.project.documents import Segment
from dragoman.project.drafting import TaggedDraft
from dragoman.project.edits import default_author
from dragoman.project.learning import Confirmation, Receipt
from dragoman.project.matching import spelling
from dragoman.project.memory import exact_match
from dragoman.project.project import Project
from dragoman.text.tags import escape, parse_markup

USUAL_SIZE = 100

_SHUFFLED = 3  # rows with another row's draft, which chance would not explain
_ROWS_COMPARED = 300  # with every draft of their sheet
_CHARACTERS_COMPARED = 500


class Chunk(NamedTuple):
    number: int
    segments: int
    again: int  # of those, how many have been out before
    left: int  # segments still to hand out


def hand_out(
    project: Project,
    document: str,
    path: Path,
    *,
    size: int | None = None,
    chapter: int | None = None,
    ahead: bool = False,
    jobs: int = 1,
    progress: Progress = silent,
) -> Chunk | None:
    """Write the first unfinished segments with fresh drafts, or return None if there are none.

    Chapters count from 1. `ahead` passes over segments that are out already, for a second translator.
    """
    segments = project.documents.segments(document)
    unfinished = [segment for segment in segments if not segment.finished]
    chosen = waiting = [segment for segment in unfinished if not (ahead and segment.chunk)]
    if chapter is not None:
        chapters = len(project.documents.get(document).chapters)
        if not 1 <= chapter <= chapters:
            raise NotFoundError(f"There is no chapter {chapter}: the document has {chapters}.")
        chosen = [segment for segment in chosen if segment.chapter == chapter - 1]
    chosen = chosen[: size or (USUAL_SIZE if chapter is None else None)]
    if not chosen:
        return None
    _require_learned(project, path)

    sources, keys = [segment.source for segment in chosen], [segment.id for segment in chosen]
    drafts = project.translate_all_tagged(sources, keys=keys, jobs=jobs, progress=progress)
    rows = [_row(project, segment, draft) for segment, draft in zip(chosen, drafts, strict=True)]
    number = max(segment.chunk or 0 for segment in segments)
    if ahead or not number or any(segment.finished and segment.chunk == number for segment in segments):
        number += 1  # otherwise the last chunk never came back, and this one takes its place
    with project.store.writing():
        project.store.write_many(
            "UPDATE segments SET chunk = ?, draft = ? WHERE id = ?",
            ((number, row.target, row.key) for row in rows),
        )
        write_chunk(path, rows, project.source, project.target)
    again = sum(segment.chunk is not None for segment in chosen)
    return Chunk(number, len(chosen), again, len(waiting) - len(chosen))


def _row(project: Project, segment: Segment, draft: TaggedDraft) -> ChunkRow:
    text = segment.target or draft.markup
    origins = {phrase.origin for phrase in draft.plain.phrases}
    if segment.target:
        notes = ["Held for review." if segment.state == "held" else "Not confirmed yet."]
    else:
        notes = ["From the memory."] * (origins == {Origin.MEMORY}) + ["Check the tags."] * draft.doubtful
    notes += [
        issue.message
        for issue in project.check(segment.source, text, tagged=True)
        if segment.target or not issue.holds
    ]
    return ChunkRow(segment.id, segment.source, text, " ".join(notes))


def _require_learned(project: Project, path: Path) -> None:
    """Never write over corrections that exist nowhere else."""
    try:
        rows = read_chunk(path, project.source, project.target) if path.is_file() else None
    except InputError:
        return
    unlearned = [row for row in rows or () if row.state == "edited" and not _was_saved(project, row)]
    if unlearned:
        raise ConflictError(
            f"{path} has corrections that the project has not learned, in {len(unlearned):,} of its rows. "
            "Learn it first, or name another file."
        )


def _was_saved(project: Project, row: ReturnedRow) -> bool:
    return any(edit.target_markup == row.target for edit in project.edits.history(row.key))


@dataclass
class Intake:
    """What became of some files."""

    reports: list[Report] = field(default_factory=list)  # on those that were not chunks
    outcomes: Counter[str] = field(default_factory=Counter)  # standings, "repeated", "untouched" and "empty"
    flagged: list[Receipt] = field(default_factory=list)  # new edits that have issues
    conflicts: list[tuple[str, str]] = field(default_factory=list)  # a source, and who has translated it


def learn_files(
    project: Project,
    paths: Sequence[Path],
    *,
    author: str | None = None,
    reviewed: bool = False,
    unchanged: bool = False,
    force: bool = False,
    progress: Progress = silent,
) -> Intake:
    """Learn returned chunks and any other bilingual files. All are read before anything is learned.

    A draft that nobody changed or marked is not learned, unless `unchanged` vouches for them all.
    `force` learns pairs that would be held, and overwrites other translators' segments. It also takes a
    sheet whose translations seem to stand beside the wrong sources.
    """
    intake = Intake()
    segments = {
        it.id: it for document in project.documents.all() for it in project.documents.segments(document.id)
    }
    returned: list[tuple[str, ReturnedRow]] = []
    others = []
    for path in paths:
        if rows := path.is_file() and read_chunk(path, project.source, project.target):
            returned += [(path.name, row) for row in _realigned(path, rows, segments)]
        else:
            others.append(path)
    reader = PairReader(others, project.source, project.target)
    unlabelled, pairs = _without_ids(project, reader, segments.values())
    intake.reports = reader.reports
    returned += unlabelled
    for file in dict.fromkeys(file for file, _ in returned) if not force else ():
        _refuse_misplaced(file, [row for name, row in returned if name == file], segments)

    names = {document.id: document.name for document in project.documents.all()}
    confirmations = []
    for file, row in returned:
        segment = segments.get(row.key)
        current = project.edits.current(row.key)
        rival = current if current and current.target_markup != row.target and not force else None
        if row.state == "empty" or (row.state == "untouched" and not (unchanged or _approved(project, row))):
            intake.outcomes[row.state] += 1
        elif rival and (
            row.state == "untouched" or (rival.file != file and not reviewed and _was_saved(project, row))
        ):
            intake.outcomes["repeated"] += 1  # an old sheet must not undo what has been corrected since
        elif rival and rival.author != (author or default_author()) and not reviewed:
            intake.conflicts.append((rival.source, rival.author))
        else:
            confirmations.append(
                Confirmation(
                    *(segment.source if segment else row.source, row.target, author, row.key),
                    tagged=True,
                    reviewed=reviewed,
                    draft=segment.handed_draft if segment else None,
                    file=file,
                    force=force or (row.state == "accepted" and current is not None),
                    document=names[segment.document] if segment else None,
                    chunk=segment.chunk if segment else None,
                )
            )
    from_pairs, intake.outcomes["replaced"] = project.learner.from_pairs(pairs, author, reviewed, force)
    for receipt in project.learner.learn_all([*confirmations, *from_pairs], progress):
        intake.outcomes[receipt.edit.standing if receipt.new else "repeated"] += 1
        if receipt.new and receipt.issues:
            intake.flagged.append(receipt)
    return intake


def _approved(project: Project, row: ReturnedRow) -> bool:
    """Whether a draft is word for word what a person has confirmed for the same source."""
    match = exact_match(project.store, parse_markup(row.source).text)
    return bool(match and match.edit and (match.target_markup or escape(match.target)) == row.target)


def _realigned(path: Path, rows: Sequence[ReturnedRow], segments: dict[str, Segment]) -> list[ReturnedRow]:
    """The rows, each with the key of its source, in case the sheet was sorted without its ID column."""
    known = [segments[row.key] for row in rows if row.key in segments]
    astray = defaultdict(list)
    for row in rows:
        if row.key in segments and _squeezed(row.source) != _squeezed(segments[row.key].source):
            astray[_squeezed(segments[row.key].source)].append(segments[row.key])
    moved = {segment.id for group in astray.values() for segment in group}
    realigned = []
    for row in rows:
        if row.key in moved and astray[_squeezed(row.source)]:
            row = _against(astray[_squeezed(row.source)].pop(0), row.target, accepted=row.state == "accepted")
        realigned.append(row)

    sources_of = defaultdict(set)
    for segment in known:
        sources_of[_squeezed(segment.handed_draft or "")].add(_squeezed(segment.source))
    shuffled = sum(
        row.state == "edited"
        and _squeezed(row.source) not in (sources_of.get(_squeezed(row.target)) or {_squeezed(row.source)})
        for row in realigned
    )
    if shuffled >= min(_SHUFFLED, max(2, len(rows))):
        raise InputError(
            f"{path}: {shuffled:,} rows hold the draft of another row, as if one column had been sorted or "
            "shifted alone. Nothing was learned."
        )
    return realigned


def _refuse_misplaced(file: str, rows: Sequence[ReturnedRow], segments: dict[str, Segment]) -> None:
    """Once corrected, a column that was sorted alone holds no draft word for word, so go by likeness."""
    rows = [row for row in rows if row.state != "empty"]
    if sum(row.state == "edited" for row in rows) < _SHUFFLED:
        return
    drafts = [segments[row.key].handed_draft or "" if row.key in segments else "" for row in rows]
    if misplaced := _like_other_drafts(rows, drafts) or _of_other_lengths(rows):
        raise InputError(
            f"{file}: the translations seem to stand beside the wrong sources, as if one column had been "
            f"sorted or shifted alone. See the row of {misplaced[0].source[:60]!r}. Nothing was learned. "
            "Put them back in order, or use --force if they are right."
        )


def _like_other_drafts(rows: Sequence[ReturnedRow], drafts: Sequence[str]) -> list[ReturnedRow]:
    """Rows that fit another row's draft better than either row fits its own, if too many for chance."""
    from rapidfuzz import fuzz, process

    drafts = [draft[:_CHARACTERS_COMPARED] for draft in drafts]
    targets = [row.target[:_CHARACTERS_COMPARED] for row in rows]
    own = list(map(fuzz.ratio, targets, drafts))  # from 0 to 100
    edited = [at for at, row in enumerate(rows) if row.state == "edited" and drafts[at]]
    leads = []
    for at in edited[:: len(edited) // _ROWS_COMPARED + 1]:
        _, likeness, other = process.extractOne(targets[at], drafts, scorer=fuzz.ratio)
        leads.append((likeness - max(own[at], own[other]), rows[at]))
    leads.sort(reverse=True)
    # A few rows will do if they are plainly another's. Fresh translations of poor drafts lead by little.
    for margin, share in (30, 0), (10, 0.15):
        found = [row for lead, row in leads if lead > margin]
        if len(found) >= max(_SHUFFLED, share * len(leads)):
            return found
    return []


def _of_other_lengths(rows: Sequence[ReturnedRow]) -> list[ReturnedRow]:
    """Rows whose lengths fit only in another order. A new project's drafts tell nothing, but these do."""
    edited = [row for row in rows if row.state == "edited"]
    sources, targets = [len(row.source) for row in edited], [len(row.target) for row in edited]
    if _too_long(sorted(sources), sorted(targets)):
        return []
    return [edited[at] for at in _too_long(sources, targets)]


def _too_long(sources: Sequence[int], targets: Sequence[int]) -> list[int]:
    """Which targets are far longer than their sources, if they are many, and as many are far shorter."""
    # Short texts vary more.
    ratios = [(target + 20) / (source + 20) for source, target in zip(sources, targets, strict=True)]
    usual = statistics.median(ratios)
    long = [at for at, ratio in enumerate(ratios) if ratio > 1.5 * usual]
    short = sum(ratio < usual / 1.5 for ratio in ratios)
    return long if min(len(long), short) >= max(_SHUFFLED, 0.08 * len(ratios)) else []


def _without_ids(
    project: Project, pairs: Iterable[Pair], segments: Iterable[Segment]
) -> tuple[list[tuple[str, ReturnedRow]], list[Pair]]:
    """Tell the rows of a chunk that has lost its ID column, by their sources, from other pairs."""
    out = defaultdict(list)
    for segment in segments:
        if segment.chunk is not None:
            for form in {segment.source, parse_markup(segment.source).text}:
                out[spelling(form, project.source)].append(segment)
    rows, others, taken = [], [], set()
    for pair in pairs:
        for segment in out.get(spelling(pair.source, project.source), ()) if out else ():
            if segment.id not in taken and not (
                segment.finished and segment.edit and segment.edit.file != pair.file
            ):
                taken.add(segment.id)
                tagged = parse_markup(segment.source).tags
                rows.append((pair.file, _against(segment, pair.target if tagged else escape(pair.target))))
                break
        else:
            others.append(pair)
    return rows, others


def _against(segment: Segment, target: str, *, accepted: bool = False) -> ReturnedRow:
    """A row whose state is judged by the draft that the log remembers."""
    if not target:
        return ReturnedRow(segment.id, segment.source, target, "empty")
    if _squeezed(target) != _squeezed(segment.handed_draft or ""):
        return ReturnedRow(segment.id, segment.source, target, "edited")
    return ReturnedRow(segment.id, segment.source, target, "accepted" if accepted else "untouched")


def _squeezed(text: str) -> str:
    return " ".join(printable(text).replace("\u200e", "").replace("\u200f", "").split())
