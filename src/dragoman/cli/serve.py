"""serve and token."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.console import notice, print_table, progress_bars
from dragoman.errors import InputError

token_app = typer.Typer(no_args_is_help=True, help="Say who may use a server from other machines.")

TokenFile = Annotated[
    Path | None,
    typer.Option("--tokens", metavar="FILE", help="The tokens' file. By default, in your settings folder."),
]
Holder = Annotated[str, typer.Argument(metavar="NAME", help="The person. Their edits get this name.")]


def serve(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="PROJECT", help="By default, those in the workspace.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in, with tokens.")
    ] = "127.0.0.1",
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Serve the projects in this folder, and make new ones there. "
            "With no PROJECT, it is 'dragoman' in your documents.",
        ),
    ] = None,
    tcp: Annotated[
        list[str] | None,
        typer.Option(metavar="[PROJECT=]PORT", help="Also answer line by line on this port, for nc."),
    ] = None,
    follow: Annotated[
        list[str] | None,
        typer.Option(metavar="[PROJECT=]FOLDER", help="Learn from this OmegaT project whenever it is saved."),
    ] = None,
    require_token: Annotated[
        bool, typer.Option("--require-token", help="Ask for tokens on loopback too: behind a proxy, say.")
    ] = False,
    tokens: TokenFile = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use TLS, with this PEM file.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")] = None,
) -> None:
    """Serve projects to the browser editor, OmegaT and REST clients."""
    import platformdirs

    from dragoman.project.omegat import Follower
    from dragoman.project.project import Project
    from dragoman.server.registry import Registry
    from dragoman.server.serving import Listener
    from dragoman.server.tokens import Tokens

    listener = Listener(
        host,
        port,
        tokens=Tokens(tokens),
        require_token=require_token or tokens is not None,
        certificate=certificate,
        key=key,
    )
    registry = Registry(workspace or (None if folders else platformdirs.user_documents_path() / "dragoman"))

    def named(option: str, value: str) -> tuple[Project, str]:
        name, equals, rest = value.partition("=")
        if equals and not Path(value).exists():
            return registry.get(Path(name).name), rest
        projects = list(registry)
        if len(projects) != 1:
            raise InputError(f"Say which project this is for, as in {option} PROJECT={value}")
        return projects[0], value

    try:
        with progress_bars() as progress:
            for folder in folders or []:
                registry.open(folder, progress)
            registry.open_workspace(progress)
        for project in registry:
            notice(f"{listener.url}/{project.name}  {project.source.name} to {project.target.name}")
        for project, number in (named("--tcp", value) for value in tcp or []):
            if not number.isdecimal() or int(number) > 65535:
                raise InputError(f"--tcp needs a port's number, not {number!r}.")
            notice(f"{project.name} answers lines on port {listener.answer_lines(project, int(number))}.")
        for project, folder_name in (named("--follow", value) for value in follow or []):
            Follower(project, Path(folder_name)).start()
            notice(f"{project.name} learns from {folder_name} whenever OmegaT saves it.")
        if registry.workspace:
            notice(f"New projects go into {registry.workspace}.")
        notice(f"Serving at {listener.url}/ until Ctrl+C. The API is described at /docs.")
        listener.run(registry)
    finally:
        registry.close()


class _Right(StrEnum):
    TRANSLATE = "translate"
    EDIT = "edit"
    REVIEW = "review"


@token_app.command()
def issue(
    name: Holder,
    right: Annotated[_Right, typer.Option(help="Each includes those before it.")] = _Right.EDIT,
    tokens: TokenFile = None,
) -> None:
    """Print a new token for a person. It replaces their old one."""
    from dragoman.server.tokens import Right, Tokens

    print(Tokens(tokens).issue(name, Right(right)))
    notice(f"{name} may {right} with this token. Only its hash is kept, so it cannot be shown again.")


@token_app.command()
def revoke(name: Holder, tokens: TokenFile = None) -> None:
    """End a person's access, at once, on a running server too."""
    from dragoman.server.tokens import Tokens

    Tokens(tokens).revoke(name)
    notice(f"Revoked the token of {name}.")


@token_app.command("list")
def list_holders(tokens: TokenFile = None) -> None:
    """Show who has a token."""
    from dragoman.server.tokens import Tokens

    rows = [(holder["name"], holder["right"], holder["issued"]) for holder in Tokens(tokens).holders()]
    print_table(["Name", "Right", "Issued"], rows, left=3)
