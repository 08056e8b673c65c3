"""omegat install, and learning from an OmegaT project."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.console import notice, working_on
from dragoman.errors import InputError

omegat_app = typer.Typer(no_args_is_help=True, help="Set up the OmegaT plugin.")


@omegat_app.command()
def install(
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The server, if not http://127.0.0.1:8765.")
    ] = None,
    token: Annotated[
        bool, typer.Option("--token", help="Ask for your token, or read it from standard input.")
    ] = False,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Trust this certificate, which the team made itself.")
    ] = None,
    config_dir: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="OmegaT's configuration folder, if you moved it.")
    ] = None,
) -> None:
    """Put the plugin where OmegaT finds it."""
    from dragoman.server import plugin

    secret = None
    if token:  # never an argument, which would stay in the shell's history
        secret = (
            typer.prompt("Token", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        )
        if not (secret := secret.strip()):
            raise InputError("No token was given.")
    jar = plugin.install(config_dir or plugin.config_folder(), url=url, token=secret, certificate=certificate)
    notice(f"Installed {jar}.")
    notice("Start 'dragoman serve', then OmegaT, and tick your project under Options > Machine Translate.")


def learn_omegat(
    folder: Path, job: Path, *, author: str | None, reviewed: bool, force: bool, follow: bool
) -> None:
    from dragoman.project.omegat import Follower, describe, sync

    with working_on(folder) as (project, progress):
        counts = sync(project, job, author=author, reviewed=reviewed, force=force, progress=progress)
    notice(f"{job}: {describe(counts)}.")
    if follow:
        notice("Learning from each save, until Ctrl+C.")
        with working_on(folder) as (project, _):
            Follower(project, job, author=author, reviewed=reviewed).run()
