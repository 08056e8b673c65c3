"""Starting a project. Its log takes its name last, so an interrupted start leaves no half-made project."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.engine.recipe import Recipe
from dragoman.errors import ConflictError, InputError
from dragoman.project import compiled
from dragoman.project.baseline import Baseline, TuningSet
from dragoman.project.retraining import LOCK, only_retrain
from dragoman.project.store import LOG, Store
from dragoman.text.languages import Language, language

if TYPE_CHECKING:
    from dragoman.project.project import Project

_UNFINISHED = "unfinished.sqlite"


def require_vacant(folder: Path) -> None:
    if (folder / LOG).exists():
        raise ConflictError(
            f"{folder} is a project already, and was left as it is. "
            "`train --add` adds files to its baseline, and `learn` teaches it new pairs."
        )
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name the new project's folder first, then the files.")
    names = {entry.name for entry in folder.glob("[!.]*")}
    interrupted = _UNFINISHED in names
    if names - {LOCK} and not interrupted:
        raise InputError(f"{folder} holds other files. A project needs a folder of its own.")


@contextmanager
def new_log(
    folder: Path,
    source: str | Language,
    target: str | Language,
    corpora: Mapping[str, Sequence[tuple[str, str]]],
    tune: TuningSet | None,
    base: "Project | None",
    recipe: Recipe | None,
) -> Iterator[Store]:
    """A filled log, for the caller to compile."""
    source, target = language(source), language(target)
    if source == target:
        raise InputError(f"The source and target languages are both {source.name}.")
    if base and (base.source, base.target) != (source, target):
        raise InputError(
            f"{base.folder} is from {base.source.name} to {base.target.name}, so it cannot be the base."
        )
    require_vacant(folder)
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"source": source.code, "target": target.code}
    settings["recipe"] = (
        base.store.setting("recipe") if base and not recipe else (recipe or Recipe()).to_toml()
    )
    try:
        with only_retrain(folder, wait=False):
            require_vacant(folder)
            _clear(folder)
            try:
                store = Store.create(folder / _UNFINISHED, settings)
                try:
                    _fill(store, corpora, tune, base)
                    yield store
                finally:
                    store.close()
                store.path.rename(folder / LOG)
            except BaseException:
                if not (folder / LOG).exists():
                    _clear(folder)
                raise
    finally:
        if not existed and [entry.name for entry in folder.iterdir()] in ([], [LOCK]):
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _clear(folder: Path) -> None:
    compiled.remove(folder / compiled.FOLDER)
    for file in sorted(folder.glob(f"{_UNFINISHED}*"), reverse=True):
        file.unlink()


def _fill(
    store: Store,
    corpora: Mapping[str, Sequence[tuple[str, str]]],
    tune: TuningSet | None,
    base: "Project | None",
) -> None:
    baseline = Baseline(store)
    with store.writing():
        if base:
            _inherit(store, base)
        for name, pairs in corpora.items():
            baseline.add(name, pairs)
        baseline.add_tuning_set("tuning set", tune or [])


def _inherit(store: Store, base: "Project") -> None:
    """The last project's edits join its baseline as one more corpus, and its glossary carries on."""
    with base.store.reading():
        for corpus in base.baseline.corpora():
            if not corpus.tuning:
                Baseline(store).add(corpus.name, base.baseline.read(corpus.id))
        Baseline(store).add(base.name, [(source, target) for _, source, target in base.edits.live_pairs()])
        store.insert("terms", base.store.rows("SELECT * FROM terms WHERE NOT removed"))
        store.insert("verdicts", base.store.rows("SELECT * FROM verdicts WHERE NOT removed"))
        store.write("UPDATE clock SET stamp = max(stamp, ?)", base.store.value("SELECT stamp FROM clock"))
        store.set(glossary=store.stamp(), digits=base.digits or "")
