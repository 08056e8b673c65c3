"""`train` and `retrain`."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from dragoman.cli.console import count, notice, progress_bars, working_on
from dragoman.cli.options import Jobs, Persian, PolicyName, ProjectFolder, Ratio, threads
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.engine.recipe import Recipe
    from dragoman.project.baseline import TuningSet
    from dragoman.text.languages import Language

_ZEROS = {"learned": None, "ascii": "0", "persian": "۰", "arabic": "٠"}

Digits = Annotated[
    Literal["learned", "ascii", "persian", "arabic"] | None,
    typer.Option("--digits", help="The digits that drafts use. At first they are learned from the edits."),
]


class TrainCommand(TyperCommand):
    """Lets --tune take every file up to the next option, which the parser cannot do by itself."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            if spread[-2:-1] == ["--tune"] and not word.startswith("-"):
                spread.append("--tune")
            spread += word.split("=", 1) if word.startswith("--tune=") else [word]
        return super().parse_args(ctx, spread)


def train(
    folder: ProjectFolder,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE", help="Bilingual files, or line-aligned text as two files, source first."
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANGUAGE", help="The source language, such as en.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANGUAGE", help="The target language, such as prs or ps.")
    ] = None,
    tune: Annotated[
        list[Path] | None,
        typer.Option(
            "--tune",
            metavar="FILE...",
            help="Tune on these, and never train on them: bilingual files, or a source and its references.",
        ),
    ] = None,
    base: Annotated[
        Path | None, typer.Option("--base", metavar="PROJECT", help="Start from all that this project knows.")
    ] = None,
    recipe: Annotated[
        Path | None, typer.Option("--recipe", metavar="FILE", help="A TOML file that selects other methods.")
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add the files to an existing project's baseline.")
    ] = False,
    persian: Persian = False,
    digits: Digits = None,
    jobs: Jobs = None,
) -> None:
    """Make a project from past translations, or from none."""
    from dragoman.project.creation import require_vacant
    from dragoman.project.project import Project

    if add and (base or recipe):
        raise InputError("--base and --recipe are for a new project, so they cannot go with --add.")
    if not add:
        require_vacant(folder)
    existing = folder if add else base
    with (
        progress_bars() as progress,
        Project.open(existing, progress) if existing else nullcontext() as known,
    ):
        languages = _languages(source, target, (known.source, known.target) if known else None)
        chosen = _recipe(recipe) if recipe else None
        corpora = _corpora(files or [], *languages, persian)
        tuning = _tuning_set(tune, *languages) if tune else None
        if add and known:
            with known.store.writing():
                for name, pairs in corpora.items():
                    if not known.baseline.add(name, pairs):
                        notice(f"{name} is in the baseline already.")
                known.baseline.add_tuning_set("tuning set", tuning or [])
            known.retrain(jobs=threads(jobs), progress=progress)
        else:
            Project.create(
                *(folder, *languages),
                corpora=corpora,
                tune=tuning,
                base=known,
                recipe=chosen,
                jobs=threads(jobs),
                progress=progress,
            ).close()
    with Project.open(folder) as project:
        if digits:
            project.digits = _ZEROS[digits]
        size = count(project.status(curve=False).pairs, "pair")
        notice(f"Trained {folder}, from {project.source.name} to {project.target.name}, on {size}.")


def _languages(
    source: str | None, target: str | None, known: tuple["Language", "Language"] | None
) -> tuple["Language", "Language"]:
    from dragoman.text.languages import language

    if known is None:
        if not (source and target):
            raise InputError("Name the languages, as in --from en --to prs.")
        return language(source), language(target)
    if (language(source or known[0]), language(target or known[1])) != known:
        raise InputError(f"That project is from {known[0].name} to {known[1].name}.")
    return known


def _recipe(path: Path) -> "Recipe":
    from dragoman.engine.recipe import Recipe
    from dragoman.formats.lines import read_lines

    return Recipe.from_toml("\n".join(read_lines(path)))


def _corpora(
    files: Sequence[Path], source: "Language", target: "Language", persian: bool = False
) -> dict[str, list[tuple[str, str]]]:
    from dragoman.formats.pairs import PairReader

    reader = PairReader(files, source, target, persian=persian)
    corpora: dict[str, list[tuple[str, str]]] = {}
    for pair in reader:
        corpora.setdefault(pair.file, []).append((pair.source, pair.target))
    for report in reader.reports:
        notice(report)
    if files and not corpora:
        raise InputError("The files hold no pair to train on.")
    return corpora


def _tuning_set(files: Sequence[Path], source: "Language", target: "Language") -> "TuningSet":
    from dragoman.formats.lines import printable, read_aligned
    from dragoman.formats.pairs import is_plain_text
    from dragoman.formats.speech import kind_of, read_tuning_set

    if kind := kind_of(files[0]):
        return read_tuning_set(files[0], kind, files[1:])
    if len(files) > 2 and all(map(is_plain_text, files)):
        lines = (
            [printable(text).strip() for text in line] for line in zip(*read_aligned(*files), strict=True)
        )
        return [(text, list(filter(None, others))) for text, *others in lines if text and any(others)]
    return [
        (text, [reference]) for pairs in _corpora(files, source, target).values() for text, reference in pairs
    ]


def retrain(
    folder: ProjectFolder,
    policy: PolicyName = None,
    ratio: Ratio = None,
    digits: Digits = None,
    jobs: Jobs = None,
) -> None:
    """Compile the model afresh from the log.

    The project stays in use meanwhile. The policy and ratio stay in force for later retrains.
    """
    with working_on(folder) as (project, progress):
        project.retrain(policy=policy, ratio=ratio, jobs=threads(jobs), progress=progress)
        if digits:
            project.digits = _ZEROS[digits]
        status = project.status(curve=False)
    notice(
        f"Retrained {folder} on {count(status.pairs, 'pair')} and {count(status.edits, 'edit')}, "
        f"by the policy {status.policy}."
    )
