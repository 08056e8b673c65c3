"""`simulate` and `score`."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli import plots
from dragoman.cli.console import count, notice, print_table, progress_bars, working_on
from dragoman.cli.options import Fast, Jobs, PolicyName, ProjectFolder, Ratio, check_output, threads

if TYPE_CHECKING:
    from dragoman.project.scores import Scores
    from dragoman.project.simulation import Simulation

Plot = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw the scores, as .png, .svg or .pdf.")
]

_MEASURES = ("BLEU", "chrF", "TER")


def simulate(
    folder: ProjectFolder,
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A document, one segment a line.")],
    reference: Annotated[Path, typer.Argument(metavar="REFERENCE", help="Its translation, line for line.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DRAFTS", help="Write the drafts here.")
    ] = None,
    chunks: Annotated[
        int | None,
        typer.Option(
            "--chunks", min=1, metavar="N", help="Learn after each of N chunks, not after each segment."
        ),
    ] = None,
    policy: PolicyName = None,
    ratio: Ratio = None,
    plot: Plot = None,
    fast: Fast = False,
    jobs: Jobs = None,
) -> None:
    """Measure how much learning helps, with references as the translator.

    Each draft is made before its reference is learned. The work is done on a copy of PROJECT.
    """
    from dragoman.formats.lines import printable, read_aligned, write_lines
    from dragoman.project import simulation
    from dragoman.project.policies import Policy

    check_output(output, source, reference)
    plots.check(plot)
    sources, references = read_aligned(source, reference)
    with working_on(folder) as (project, progress):
        run = simulation.simulate(
            *(project, list(map(printable, sources)), references),
            chunks=chunks,
            policy=Policy(policy) if policy else None,
            ratio=ratio,
            fast=fast,
            jobs=threads(jobs),
            progress=progress,
        )
        if output:
            write_lines(output, run.drafts)
        rows = run.rows(references, project.target.code, progress)
    print_table(
        ["Chunk", "Lines", *_MEASURES, *(f"Frozen {measure}" for measure in _MEASURES)],
        (
            [label, _span(row.lines), *_figures(row.learning), *_figures(row.frozen)]
            for label, row in zip(_labels(len(rows) - 1), rows, strict=True)
        ),
    )
    _report_costs(run)
    if plot:
        _draw(
            plot,
            f"{project.name}: {source.name}",
            [row.learning for row in rows[:-1]],
            [row.frozen for row in rows[:-1]],
        )


def _report_costs(run: "Simulation") -> None:
    notice("Frozen is the same model with no learning. Lower TER is better.")
    for work, seconds in (("Drafting", run.draft_seconds), ("Learning", run.learn_seconds)):
        if seconds:
            median, mean = 1000 * statistics.median(seconds), 1000 * statistics.fmean(seconds)
            slowest = 1000 * sorted(seconds)[len(seconds) * 99 // 100]
            notice(
                f"{work} a segment: median {median:.1f} ms, mean {mean:.1f}, 99th percentile {slowest:.1f}."
            )
    if run.retrain_seconds:
        notice(f"Retraining: {', '.join(f'{seconds:.1f}' for seconds in run.retrain_seconds)} CPU seconds.")
    if run.held:
        notice(f"Held for review, and so not learned: {count(run.held, 'reference')}.")


def score(
    drafts: Annotated[Path, typer.Argument(metavar="DRAFTS", help="Translations, one segment a line.")],
    references: Annotated[
        list[Path],
        typer.Argument(metavar="REFERENCE", help="One or more human translations, line for line."),
    ],
    chunks: Annotated[
        int | None, typer.Option("--chunks", min=1, metavar="N", help="Also score N chunks.")
    ] = None,
    tokenize: Annotated[
        str, typer.Option("--tokenize", metavar="NAME", help="sacreBLEU's 13a, intl, char, zh or none.")
    ] = "13a",
    lowercase: Annotated[bool, typer.Option("--lowercase", help="Ignore case.")] = False,
    plot: Plot = None,
) -> None:
    """Score drafts by BLEU, chrF and TER."""
    from dragoman.formats.lines import read_aligned
    from dragoman.project.scores import Scorer, chunks_of
    from dragoman.project.simulation import USUAL_CHUNKS

    plots.check(plot)
    lines, *truths = read_aligned(drafts, *references)
    with progress_bars() as progress:
        scorer = Scorer(lines, truths, tokenize=tokenize, lowercase=lowercase, progress=progress)
    stretches = [*chunks_of(len(lines), chunks or USUAL_CHUNKS * bool(plot)), range(len(lines))]
    scores = [scorer.scores(stretch) for stretch in stretches]
    print_table(
        ["Chunk", "Lines", *_MEASURES],
        (
            [label, _span(stretch), *_figures(figures)]
            for label, stretch, figures in zip(_labels(len(scores) - 1), stretches, scores, strict=True)
        ),
    )
    notice("\n".join(scorer.signatures))
    if plot:
        _draw(plot, drafts.name, scores[:-1])


def _labels(chunks: int) -> list[str]:
    return [*map(str, range(1, chunks + 1)), "All"]


def _span(lines: range) -> str:
    return f"{lines.start + 1}-{lines.stop}"


def _figures(scores: "Scores") -> list[str]:
    return [f"{figure:.1f}" for figure in scores]


def _draw(path: Path, title: str, *curves: Sequence["Scores"]) -> None:
    panels = {
        name: [[scores[at] for scores in curve] for curve in curves] for at, name in enumerate(_MEASURES)
    }
    plots.draw(path, title, panels)
