"""`demo`: the main job, on the bundled sample."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import dragoman
from dragoman import sample
from dragoman.cli.console import count, print_table, progress_bars

if TYPE_CHECKING:
    from dragoman.project.project import Project

_PARTS = 3


def demo() -> None:
    """Train on a small English-Dari sample, post-edit a leaflet, and see the drafts improve."""
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix="dragoman-demo-"), "DariClinic")
    try:
        with _train(folder) as project:
            _compare(*_post_edit(project))
            project.documents.add("Second leaflet.txt", (sample.FOLDER / "next.en").read_bytes())
    except BaseException:
        shutil.rmtree(folder.parent, ignore_errors=True)
        raise
    _offer_editor(folder)


def _train(folder: Path) -> "Project":
    pairs = sample.pairs("baseline")
    print(f"Training on {len(pairs)} English-Dari sentence pairs from a clinic and a court.", flush=True)
    with progress_bars() as progress:
        return dragoman.Project.create(folder, "en", "prs", corpora={"sample": pairs}, progress=progress)


def _post_edit(project: "Project") -> tuple[list[int], list[int]]:
    """Work through the leaflet. Returns the words to correct in each draft, without learning and with it."""
    from dragoman.project.matching import effort

    pairs = sample.pairs("document")
    unlearned = [effort(project.translate(source).text, edit, project.target) for source, edit in pairs]
    learned = []
    print("Now a leaflet on cholera, with terms that the model has never seen.")
    print("It drafts each sentence, a translator corrects the draft, and it learns the correction.\n")
    for number, (source, edit) in enumerate(pairs, 1):
        draft = project.translate(source)
        learned.append(effort(draft.text, edit, project.target))
        verdict = f"{count(learned[-1], 'word')} to correct" if learned[-1] else "accepted"
        print(f"{number:2}. {source}  [{verdict}]\n    draft:     {draft.text}")
        if learned[-1]:
            print(f"    corrected: {edit}")
        project.learn(source, edit, author="sample translator")
    return unlearned, learned


def _compare(unlearned: list[int], learned: list[int]) -> None:
    size = -(-len(learned) // _PARTS)
    parts = [slice(start, min(start + size, len(learned))) for start in range(0, len(learned), size)]
    rows = [(f"Sentences {p.start + 1}-{p.stop}", sum(unlearned[p]), sum(learned[p])) for p in parts]
    print()
    print_table(
        ["Words to correct", "No learning", "Learning"], [*rows, ("All", sum(unlearned), sum(learned))]
    )
    print(f"\nWith learning, the leaflet took {1 - sum(learned) / sum(unlearned):.0%} fewer corrections.")
    print("The sample and its corrections are model-written, and easy. Real documents improve more slowly.")


def _offer_editor(folder: Path) -> None:
    from dragoman.cli.serve import serve

    print("\nThe project is in a temporary folder, with a second leaflet for you to try in the editor:\n")
    print(f"    {_command('serve', str(folder))}\n")
    if sys.stdin.isatty() and sys.stdout.isatty() and typer.confirm("Start the editor now?", default=True):
        serve([folder])


def _command(*arguments: str) -> str:
    """A line for the user's shell, where this installation may not be on the path."""
    import shlex
    import shutil
    import subprocess

    found = shutil.which("dragoman")
    program = (
        ["dragoman"]
        if found and Path(found).parent == Path(sys.executable).parent
        else [sys.executable, "-m", "dragoman"]
    )
    words = [*program, *arguments]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
