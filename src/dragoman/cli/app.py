"""Every command, in the order that --help lists them."""

from typing import Annotated

import typer

from dragoman.cli import (
    archives,
    demo,
    evaluating,
    loop,
    omegat,
    serve,
    terms,
    training,
    translating,
    upkeep,
    word_links,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich's help would triple the time to print it
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("dragoman", version("dragoman"))
        raise typer.Exit


@app.callback()
def dragoman(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Machine translation that a team teaches by working: it drafts, you correct, the next draft knows."""


app.command()(demo.demo)
app.command(cls=training.TrainCommand)(training.train)
app.command()(translating.translate)
app.command()(loop.draft)
app.command()(loop.learn)
app.command()(loop.export)
app.command()(upkeep.status)
app.command()(upkeep.glossary)
app.command()(training.retrain)
app.command()(upkeep.forget)
app.command()(upkeep.merge)
app.command()(evaluating.simulate)
app.command()(evaluating.score)
app.command()(archives.align)
app.command()(terms.terms)
app.command()(word_links.word_align)
app.command()(serve.serve)
app.add_typer(serve.token_app, name="token")
app.add_typer(omegat.omegat_app, name="omegat")
