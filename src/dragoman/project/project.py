"""`Project`, the front of the library."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from dragoman.engine.drafts import Draft, Span
from dragoman.errors import DamagedModelError, InputError
from dragoman.formats.records import Pair
from dragoman.progress import Progress, silent
from dragoman.project.baseline import Baseline, TuningSet
from dragoman.project.checks import Issue
from dragoman.project.documents import Documents
from dragoman.project.drafting import Drafter, TaggedDraft
from dragoman.project.edits import Edits
from dragoman.project.forgetting import Forgotten, Selection, forget
from dragoman.project.fuzzy import FuzzyIndex, Match
from dragoman.project.glossary import Glossary
from dragoman.project.learning import Confirmation, Learner, Receipt
from dragoman.project.merging import Merged, merge
from dragoman.project.model import Model
from dragoman.project.policies import Policy, Schedule
from dragoman.project.spelling import Speller
from dragoman.project.status import Status, effort_curve, status
from dragoman.project.store import LOG, Store
from dragoman.project.verdicts import Verdicts
from dragoman.text.languages import Language
from dragoman.text.tags import Tagged, parse_markup

if TYPE_CHECKING:
    from dragoman.engine.engine import Engine
    from dragoman.engine.recipe import Recipe
    from dragoman.project.retraining import Retrainer

T = TypeVar("T")


class Project:
    """One folder: one language pair, one domain, and everything that it has learned.

    Any number of threads and processes may use a project at once. Each call sees every write that
    finished before it, and a write is on disk when it returns.
    """

    def __init__(self, store: Store, progress: Progress = silent) -> None:
        self.store = store
        self.folder = store.folder
        self.name = store.folder.resolve().name
        self.source = store.source
        self.target = store.target
        self.edits = Edits(store)
        self.baseline = Baseline(store)
        self.glossary = Glossary(store)
        self._progress = progress
        self._model = Model(store, self.glossary)
        self._drafter = Drafter(store, lambda: self.engine, self.glossary)
        self.learner = Learner(store, self._model, lambda: self.engine, self.glossary)
        self.documents = Documents(store, self._drafter, self.learner)
        self.speller = Speller(store, self.glossary)
        self.rejected_terms = Verdicts(store, "rejected term")
        self._fuzzy = FuzzyIndex(store)

    @classmethod
    def open(cls, folder: str | PathLike[str], progress: Progress = silent) -> Self:
        """The model loads when it is first needed. `progress` hears of a rebuild, if it needs one."""
        project = cls(Store(Path(folder, LOG)), progress)
        if project.store.setting("stale") and not project.store.read_only:
            project._retrainer(1, progress).finish_interrupted()
        return project

    @classmethod
    def create(
        cls,
        folder: str | PathLike[str],
        source: str | Language,
        target: str | Language,
        *,
        corpora: Mapping[str, Sequence[tuple[str, str]]] | None = None,
        tune: TuningSet | None = None,
        base: "Project | None" = None,
        recipe: "Recipe | None" = None,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> Self:
        """Train a new project on named corpora, on all that `base` knows, or on nothing."""
        from dragoman.project.creation import new_log

        with new_log(Path(folder), source, target, corpora or {}, tune, base, recipe) as store:
            cls(store)._retrainer(jobs, progress).compile_first()
        return cls.open(folder)

    @staticmethod
    def exists(folder: str | PathLike[str]) -> bool:
        return Path(folder, LOG).is_file()

    def close(self) -> None:
        self._model.save_snapshot()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def engine(self) -> "Engine":
        """The engine as of now. Do not teach it or keep it: a retrain replaces it."""
        try:
            return self._model.engine()
        except DamagedModelError as damage:
            self._retrainer(1, self._progress).repair(damage)
            return self._model.engine()

    def _retrainer(self, jobs: int, progress: Progress) -> "Retrainer":
        from dragoman.project.retraining import Retrainer

        return Retrainer(self.store, self._model, self.glossary, jobs, progress)

    @property
    def policy(self) -> Policy:
        return Schedule.of(self.store).policy

    @property
    def digits(self) -> str | None:
        """The zero of the digits that drafts use, such as "0" or "۰". None follows the edits."""
        return self.store.setting("digits") or None

    @digits.setter
    def digits(self, zero: str | None) -> None:
        if zero is not None and (len(zero) != 1 or unicodedata.decimal(zero, None) != 0):
            raise InputError(f"A digit style is named by its zero, such as 0 or ۰, not {zero!r}.")
        self.store.set(digits=zero or "")

    def translate(self, text: str, *, fast: bool = False, key: str | None = None) -> Draft:
        """Draft plain text. If the text has several approved translations, `key` picks its own."""
        return self._drafter.translate(text, fast=fast, key=key)

    def translate_tagged(self, markup: str, *, fast: bool = False, key: str | None = None) -> TaggedDraft:
        """Draft a text with tags such as `<b0>` and `<x1/>`, and put them around the same words."""
        return self._drafter.translate_tagged(markup, fast=fast, key=key)

    def translate_speech(self, transcripts: Sequence[tuple[str, float]], *, fast: bool = False) -> Draft:
        """Draft a recogniser's transcripts, each with its log score. The draft's source is the chosen one."""
        return self._drafter.translate_speech(transcripts, fast=fast)

    def translate_all(
        self, texts: Sequence[str], *, fast: bool = False, jobs: int = 1, progress: Progress = silent
    ) -> Iterator[Draft]:
        """What `translate` gives for each text, in order, but faster."""
        return self._drafter.translate_all(texts, fast, jobs, progress)

    def translate_all_tagged(
        self,
        markups: Sequence[str],
        *,
        keys: Sequence[str] | None = None,
        fast: bool = False,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> Iterator[TaggedDraft]:
        return self._drafter.translate_all_tagged(markups, keys, fast, jobs, progress)

    def alternatives(self, text: str, n: int, *, fast: bool = False) -> list[Draft]:
        """Up to `n` different drafts, best first."""
        return self._drafter.alternatives(text, n, fast=fast)

    def complete(self, text: str, prefix: str) -> Draft:
        """The best draft that starts with what a translator has typed."""
        return self._drafter.complete(text, prefix)

    def choices(self, text: str, span: Span, n: int = 10) -> list[str]:
        """Translations of a part of the text, the glossary's first."""
        return self._drafter.choices(text, span, n)

    def matches(self, text: str, n: int = 5, threshold: float = 0.5) -> list[Match]:
        """The closest sentences among the edits and the baseline."""
        return self._fuzzy.search(text, n, threshold)

    def check(self, source: str, target: str, *, tagged: bool = False) -> list[Issue]:
        read = parse_markup if tagged else Tagged
        return self.learner.check(read(source), read(target))

    def learn(
        self,
        source: str,
        target: str,
        *,
        author: str | None = None,
        key: str | None = None,
        tagged: bool = False,
        reviewed: bool = False,
        draft: str | None = None,
        expected: str | None = None,
        file: str | None = None,
        time: datetime | None = None,
        force: bool = False,
    ) -> Receipt:
        """Learn a translation that a person has confirmed.

        It replaces the last one under its `key`, which is by default its source. `expected` is the id of
        the edit that the person saw there, or "" for none: if another has come since, this is a
        ConflictError. `draft` is what they were shown, by default this process's last draft of the source.
        A pair that looks like a slip is held for review, unless it is `reviewed` or `force`d.
        """
        if draft is None:
            draft = self._drafter.last_shown(source, tagged=tagged)
        return self.learner.learn(
            Confirmation(source, target, author, key, tagged, reviewed, draft, expected, file, time, force)
        )

    def learn_all(
        self,
        pairs: Iterable[Pair],
        *,
        author: str | None = None,
        reviewed: bool = False,
        force: bool = False,
        progress: Progress = silent,
    ) -> Counter[str]:
        """Learn pairs from files, and count them by standing, or as "repeated"."""
        confirmations, replaced = self.learner.from_pairs(pairs, author, reviewed, force)
        receipts = self.learner.learn_all(confirmations, progress)
        outcomes = Counter(receipt.edit.standing if receipt.new else "repeated" for receipt in receipts)
        return outcomes + Counter(replaced=replaced)

    def retract(self, key: str, *, expected: str | None = None) -> None:
        """Forget every revision under a key."""
        self.learner.retract(key, expected)

    def review(self, edit_id: str, author: str | None = None) -> Receipt:
        """Approve an edit as it stands. This also releases one that was held."""
        return self.learner.review(edit_id, author)

    def forget(
        self,
        *,
        author: str | None = None,
        file: str | None = None,
        since: datetime | None = None,
        edit: str | None = None,
        purge: bool = False,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> Forgotten:
        """Forget the edits that meet every condition given. A purge also wipes their text from the folder."""
        selection = Selection(author, file, since, edit)
        return self._change(
            lambda: forget(self.store, self.glossary, self.documents, selection, purge), jobs, progress
        )

    def merge(self, other: "Project", *, jobs: int = 1, progress: Progress = silent) -> Merged:
        """Take in all that another copy has learned and forgotten. The other is left as it is."""
        return self._change(lambda: merge(self.store, other.store), jobs, progress)

    def _change(self, change: Callable[[], T], jobs: int, progress: Progress) -> T:
        self.learner.prepare()
        with self.store.writing():
            result = change()
            self._model.follow()
        self._drafter.forget_shown()  # or a purged word could return to the log in a stored draft
        if self.store.setting("stale"):
            self._retrainer(jobs, progress).refresh()
        return result

    def retrain(
        self,
        *,
        policy: Policy | str | None = None,
        ratio: float | None = None,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> None:
        """Compile the model afresh from the log, while translating and learning go on.

        The policy and ratio stay in force for later retrains. ConflictError if one is running already.
        """
        self._retrainer(jobs, progress).retrain(Policy.named(policy) if policy else None, ratio)

    def status(self, curve: bool = True, progress: Progress = silent) -> Status:
        def frozen() -> "Engine":
            return self._retrainer(1, progress).frozen(self.engine)

        points = effort_curve(self.store, frozen, progress) if curve else []
        return status(self.store, self.name, self.documents, points)

    def pairs(self) -> Iterator[Pair]:
        """Everything that the project knows: the baseline, then the live edits in order."""
        for corpus in self.baseline.corpora():
            if not corpus.tuning:
                yield from (Pair(*pair, corpus.name) for pair in self.baseline.read(corpus.id))
        for edit in self.edits.find():
            yield Pair(edit.source, edit.target, edit.document or edit.file or "", 0, edit.author, edit.time)
