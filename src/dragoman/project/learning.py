"""From a confirmed translation to an edit in the log and a lesson in the engine, in one transaction."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.errors import ConflictError, InputError, LimitError, NotFoundError
from dragoman.formats.lines import printable
from dragoman.formats.records import Pair
from dragoman.progress import Progress
from dragoman.project.checks import Issue, Side, check
from dragoman.project.edits import Edit, Edits, Standing, default_author
from dragoman.project.glossary import Glossary
from dragoman.project.matching import effort, spelling
from dragoman.project.model import Model
from dragoman.project.store import Store, content_id
from dragoman.text.tags import Tagged, broken_tags, parse_markup

LONGEST_SEGMENT = 100_000  # characters

_BATCH_SECONDS = 0.25  # of a bulk import, for one transaction
_TURN_SECONDS = 0.005  # between two, so that other writers get theirs


@dataclass(frozen=True, slots=True)
class Confirmation:
    """A translation that a person stands behind. `Project.learn` explains the fields."""

    source: str
    target: str
    author: str | None = None
    key: str | None = None
    tagged: bool = False
    reviewed: bool = False
    draft: str | None = None
    expected: str | None = None
    file: str | None = None
    time: datetime | None = None
    force: bool = False
    document: str | None = None
    chunk: int | None = None


class Receipt(NamedTuple):
    edit: Edit  # whose standing tells whether it was learned, held or outranked
    issues: list[Issue]
    new: bool  # false if the same had been saved before


class _Examined(NamedTuple):
    """What can be told of a confirmation outside a transaction."""

    source: Tagged
    target: Tagged
    issues: list[Issue]
    draft: str | None
    effort: int | None


class Learner:
    def __init__(self, store: Store, model: Model, load: Callable[[], object], glossary: Glossary) -> None:
        self._store = store
        self._model = model
        self._load = load  # may rebuild the model, so it must come before a transaction
        self._glossary = glossary
        self._edits = Edits(store)

    def check(self, source: Tagged, target: Tagged) -> list[Issue]:
        sides = Side.of(source.text, self._store.source), Side.of(target.text, self._store.target)
        issues = check(*sides, self._glossary.find(source.text))
        if source.tags or target.tags:
            issues += [Issue("tags", f"The tag {fault}.") for fault in broken_tags(source, target)]
        return issues

    def prepare(self) -> None:
        """Call this before opening a transaction in which edits will change."""
        self._store.require_writable()
        self._load()
        self._model.save_snapshot_if_overdue()

    def learn(self, confirmation: Confirmation) -> Receipt:
        self.prepare()
        examined = self._examine(confirmation)  # most of a long edit's time, for which no other need wait
        with self._store.writing():
            return self.record(confirmation, examined=examined)

    def _examine(self, given: Confirmation) -> _Examined:
        source, target = _read(given)
        draft = None if given.draft is None else _text(given.draft, given.tagged).text
        return _Examined(source, target, self.check(source, target), draft, self._effort(draft, target))

    def _effort(self, draft: str | None, target: Tagged) -> int | None:
        return None if draft is None else effort(draft, target.text, self._store.target)

    def learn_all(self, confirmations: Sequence[Confirmation], progress: Progress) -> Iterator[Receipt]:
        """Learn in order, many to a transaction. Each receipt comes once its edit is on disk."""
        for confirmation in confirmations:
            _read(confirmation)  # so that a bad pair stops the import before it starts
        waiting = deque(confirmations)
        self._store.require_writable()
        while waiting:
            self._load()
            progress("Learning", len(confirmations) - len(waiting), len(confirmations))
            due = time.monotonic() + _BATCH_SECONDS
            receipts: list[Receipt] = []
            with self._store.writing():
                while waiting and (not receipts or time.monotonic() < due):
                    receipts.append(self.record(waiting.popleft(), to_come=len(waiting)))
            yield from receipts
            time.sleep(_TURN_SECONDS if waiting else 0)
        self._model.save_snapshot()
        progress("Learning", len(confirmations), len(confirmations))

    def from_pairs(
        self, pairs: Iterable[Pair], author: str | None, reviewed: bool, force: bool
    ) -> tuple[list[Confirmation], int]:
        """Each source's last pair, so that a second reading changes nothing, and a count of the others."""
        given = list(pairs)
        latest = {spelling(pair.source, self._store.source): at for at, pair in enumerate(given)}
        confirmations = [
            Confirmation(
                *(pair.source, pair.target, author or pair.author),
                reviewed=reviewed,
                file=pair.file or None,
                time=pair.time,
                force=force,
            )
            for pair in map(given.__getitem__, sorted(latest.values()))
        ]
        return confirmations, len(given) - len(confirmations)

    def record(self, given: Confirmation, *, to_come: int = 0, examined: _Examined | None = None) -> Receipt:
        """Needs `prepare` and a transaction."""
        source, target, issues, draft, changes = examined or self._examine(given)
        if given.document:
            self._store.write("UPDATE segments SET typing = NULL WHERE id = ?", given.key)
        held = not (given.force or given.reviewed) and any(issue.holds for issue in issues)
        key = (
            printable(given.key)
            if given.key
            else f"source:{content_id(spelling(source.text, self._store.source))}"
        )
        standing = [edit for edit in self._edits.history(key) if edit.standing is not Standing.REPLACED]
        for last in standing[-1:]:
            same = (last.source_markup, last.target_markup) == (source.markup, target.markup)
            if same and last.reviewed >= given.reviewed and (held or last.standing is not Standing.HELD):
                return Receipt(last, issues, False)
            if given.file and given.time and given.time.astimezone(UTC) < last.time and not given.reviewed:
                return Receipt(last, issues, False)  # an old memory must not undo a newer correction
        self.require_current(key, given.expected)
        if standing and standing[0].source == source.text:
            # A second look was shown the first version, which is no machine's draft.
            draft = standing[0].draft
            changes = self._effort(draft, target)
        edit = Edit(
            *(self._store.stamp(), key, source.text, target.text, source.markup, target.markup),
            author=printable(given.author or "").strip() or default_author(),
            time=(given.time or datetime.now(UTC)).astimezone(UTC),
            reviewed=given.reviewed,
            standing=Standing.HELD if held else Standing.LIVE,
            file=given.file and printable(given.file),
            document=given.document,
            chunk=given.chunk,
            draft=draft,
            effort=changes,
        )
        if (settled := self._edits.append(edit)) is not edit.standing:
            edit = replace(edit, standing=settled)
        self._model.follow(to_come=to_come)
        return Receipt(edit, issues, True)

    def require_current(self, key: str, expected: str | None) -> None:
        if expected is None:
            return
        current = self._edits.current(key)
        if current and current.id != expected:
            raise ConflictError(f"{current.author} has saved this segment since you opened it.")
        if expected and not current:
            raise ConflictError("Someone has taken this segment's translation back since you opened it.")

    def retract(self, key: str, expected: str | None = None) -> None:
        self.prepare()
        with self._store.writing():
            self.require_current(key, expected)
            if not self.take_back(key):
                raise NotFoundError("Nothing has been learned under that key.")

    def take_back(self, key: str) -> int:
        """Forget every revision of a key, and count them. Needs `prepare` and a transaction."""
        buried = self._edits.bury(edit.id for edit in self._edits.history(printable(key)))
        self._model.follow()
        return buried

    def review(self, edit_id: str, author: str | None) -> Receipt:
        edit = self._edits.get(edit_id)
        if edit.standing is Standing.FORGOTTEN:
            raise NotFoundError(f"The edit {edit_id} has been forgotten.")
        return self.learn(
            Confirmation(
                *(edit.source_markup, edit.target_markup, author, edit.key),
                tagged=True,
                reviewed=True,
                draft=edit.draft and Tagged(edit.draft).markup,
                expected=None if edit.standing is Standing.OUTRANKED else edit.id,
                file=edit.file,
                document=edit.document,
                chunk=edit.chunk,
            )
        )


def _read(given: Confirmation) -> tuple[Tagged, Tagged]:
    if max(len(given.source), len(given.target)) > LONGEST_SEGMENT:
        raise LimitError(f"A segment can have at most {LONGEST_SEGMENT:,} characters.")
    source, target = _text(given.source, given.tagged), _text(given.target, given.tagged)
    if not (source.text.strip() and target.text.strip()):
        raise InputError("A pair needs both a source and a translation.")
    return source, target


def _text(typed: str, tagged: bool) -> Tagged:
    typed = printable(typed).strip()
    return parse_markup(typed) if tagged else Tagged(typed)
