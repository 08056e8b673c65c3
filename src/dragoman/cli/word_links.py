"""`word-align`: tokenised sentence pairs to word links."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.console import count, notice, progress_bars
from dragoman.cli.options import Jobs, check_output, threads


def word_align(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="Sentences, with a space between tokens.")],
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="Their translations, line for line.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="LINKS", help="Gets a line of i-j links for each pair.")
    ],
    jobs: Jobs = None,
) -> None:
    """Link the words of sentence pairs. Tokens count from 0, and the source's comes first."""
    from dragoman.alignment.tokenised import LONGEST, align_tokenised
    from dragoman.formats.lines import read_aligned, write_lines

    check_output(output, source, target)
    with progress_bars() as progress:
        lines, too_long = align_tokenised(
            *read_aligned(source, target), jobs=threads(jobs), progress=progress
        )
    write_lines(output, lines)
    if too_long:
        notice(f"Left without links, being longer than {LONGEST:,} tokens: {count(too_long, 'pair')}.")
