"""`translate`: lines, or a whole document."""

import json
import os
import queue
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from dragoman.cli.console import brief, notice, working_on
from dragoman.cli.options import Fast, Jobs, ProjectFolder, check_output, threads
from dragoman.errors import InputError
from dragoman.progress import Progress, silent, track

if TYPE_CHECKING:
    from dragoman.engine.drafts import Draft
    from dragoman.formats.speech import Kind
    from dragoman.project.project import Project
    from dragoman.text.languages import Language

T = TypeVar("T")

_MOST_ALTERNATIVES = 10_000
_READ_AHEAD = 5000  # lines of a pipe


def translate(
    folder: ProjectFolder,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE", help="Plain text, Word, XLIFF, PO or HTML. By default, standard input."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write here, not to standard output.")
    ] = None,
    fast: Fast = False,
    jobs: Jobs = None,
    nbest: Annotated[
        int | None,
        typer.Option(
            "--nbest",
            min=1,
            max=_MOST_ALTERNATIVES,
            metavar="N",
            help="Give N drafts a line, each as: line ||| draft ||| features ||| score.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON object a line, with each phrase's origin and confidence.")
    ] = False,
    speech: Annotated[
        Literal["plf", "nbest"] | None,
        typer.Option(
            "--speech",
            help="The input is a recogniser's lattices or n-best lists, as in a .plf or .nbest file.",
        ),
    ] = None,
) -> None:
    """Translate lines or a document.

    Plain text gives one line out for each line in. From a pipe, each is answered as it comes.
    """
    from dragoman.formats.documents import is_plain_text
    from dragoman.formats.output import replacing
    from dragoman.formats.speech import kind_of

    file = None if file == Path("-") else file
    kind = speech or (kind_of(file) if file else None)
    if kind and nbest:
        raise InputError("--nbest is for text, so it cannot go with a recogniser's output.")
    check_output(output, file)
    with working_on(folder) as (project, progress):
        if file and not kind and not is_plain_text(file.name):
            if nbest or as_json:
                raise InputError("--nbest and --json are for plain text.")
            _translate_document(project, file, output, fast, threads(jobs), progress)
            return
        if _is_piped(file) or (not output and sys.stdout.isatty()):
            progress = silent  # the drafts themselves show it
        blocks = _blocks(file, project.source, kind)
        answer = partial(_answer_speech, project) if kind else partial(_answer, project, nbest)
        answers = (
            lines for block in blocks for lines in answer(block, fast, as_json, threads(jobs), progress)
        )
        with replacing(output) if output else nullcontext(sys.stdout.buffer) as sink:
            for number, lines in enumerate(answers):
                prefix = f"{number} ||| " if nbest and not as_json else ""
                sink.write("".join(f"{prefix}{line}\n" for line in lines).encode())
                sink.flush()


def _translate_document(
    project: "Project", file: Path, output: Path | None, fast: bool, jobs: int, progress: Progress
) -> None:
    from dragoman.formats.inputs import read_bytes
    from dragoman.formats.output import replacing
    from dragoman.project.files import translate_file

    data = read_bytes(file)
    if not output and sys.stdout.isatty():
        raise InputError(
            f"Say where the translation goes, as in -o {file.stem}.{project.target}{file.suffix}."
        )
    if output and output.suffix and (output.suffix.lower() == ".docx") != (file.suffix.lower() == ".docx"):
        raise InputError(f"A document keeps its format, so the name {output} must end in {file.suffix}.")
    translated = translate_file(project, data, file.name, fast=fast, jobs=jobs, progress=progress)
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as sink:
        sink.write(translated.data)
    for message in translated.notices:
        notice(message)


def _answer(
    project: "Project",
    nbest: int | None,
    lines: list[str],
    fast: bool,
    as_json: bool,
    jobs: int,
    progress: Progress,
) -> Iterator[list[str]]:
    from dragoman.formats.lines import printable

    lines = [printable(line) for line in lines]
    if nbest:
        found = _each(partial(project.alternatives, n=nbest, fast=fast), lines, jobs, progress)
    else:
        found = ([draft] for draft in project.translate_all(lines, fast=fast, jobs=jobs, progress=progress))
    return (_written(project, drafts, bool(nbest), as_json) for drafts in found)


def _written(project: "Project", drafts: list["Draft"], nbest: bool, as_json: bool) -> list[str]:
    line = drafts[0].source
    if as_json:
        answer = {"source": line, **_described(project, drafts[0])}
        if nbest:
            answer["alternatives"] = [_described(project, draft) for draft in drafts]
        return [json.dumps(answer, ensure_ascii=False)]
    if nbest:
        return [f"{draft.text} ||| {_features(draft)} ||| {draft.score:.4f}" for draft in drafts]
    if any(phrase.origin == "memory" for phrase in drafts[0].phrases):
        for issue in project.check(line, drafts[0].text):
            if issue.kind in ("term", "forbidden"):
                notice(f"The approved translation of {brief(line)} was kept. {issue.message}")
    return [drafts[0].text]


def _answer_speech(
    project: "Project", utterances: list[str], fast: bool, as_json: bool, jobs: int, progress: Progress
) -> Iterator[list[str]]:
    from dragoman.text.transcripts import unpack

    for draft in _each(
        lambda it: project.translate_speech(unpack(it), fast=fast), utterances, jobs, progress
    ):
        yield _written(project, [draft], False, True) if as_json else [draft.text]


def _each(work: Callable[[str], T], texts: list[str], jobs: int, progress: Progress) -> Iterator[T]:
    from dragoman.kernels.threads import Crew

    with Crew(min(jobs, len(texts))) as crew:
        yield from crew.map(work, track(texts, "Translating", progress))


def _described(project: "Project", draft: "Draft") -> dict[str, Any]:
    issues = project.check(draft.source, draft.text) if draft.text else []
    return {
        "text": draft.text,
        "score": draft.score,
        "phrases": [asdict(phrase) for phrase in draft.phrases],
        "issues": [issue._asdict() for issue in issues],
        **({"features": draft.features} if draft.features else {}),
    }


def _features(draft: "Draft") -> str:
    return " ".join(f"{name}= {value:.6g}" for name, value in draft.features.items())


def _is_piped(file: Path | None) -> bool:
    return not file and not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)


def _blocks(file: Path | None, language: "Language", speech: "Kind | None") -> Iterable[list[str]]:
    """The lines, or packed utterances, to answer: a file's all at once, and a pipe's as they come."""
    from dragoman.formats.inputs import read_all
    from dragoman.formats.lines import decode, read_lines, split_lines
    from dragoman.formats.speech import read_utterances
    from dragoman.text.transcripts import pack

    def read(lines: Iterable[str]) -> Iterable[str]:
        return map(pack, read_utterances(lines, speech, str(file or "The input"))) if speech else lines

    if _is_piped(file):
        return _as_they_come(read(_piped_lines()))
    if file:
        return [[*read(read_lines(file, [language]))]]
    data = read_all(sys.stdin.buffer, "The input")
    return [[*read(split_lines(decode(data, "The input", languages=[language])))]]


def _piped_lines() -> Iterator[str]:
    from dragoman.formats.inputs import LARGEST_FILE, check_size
    from dragoman.formats.lines import split_lines

    # Python could not exit while a thread was waiting on sys.stdin itself.
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        for number, line in enumerate(iter(partial(pipe.readline, LARGEST_FILE + 1), b""), 1):
            check_size(len(line), LARGEST_FILE, f"Line {number:,} of the input", "is at least")
            try:
                text = line.decode()
                # As in a file, CR ends lines only where there is no LF at all.
                yield from split_lines(text if number == 1 or text.endswith("\n") else f"{text}\n")
            except UnicodeDecodeError:
                raise InputError(
                    f"Line {number:,} of the input is not UTF-8. Give the file by its name."
                ) from None


def _as_they_come(lines: Iterable[str]) -> Iterator[list[str]]:
    """Whatever lines have arrived, never waiting for a later one before giving an earlier."""
    arrived: queue.Queue[str | Exception | None] = queue.Queue(_READ_AHEAD)

    def read() -> None:
        try:
            for line in lines:
                arrived.put(line)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        items = [arrived.get(), *(arrived.get() for _ in range(arrived.qsize()))]
        yield [item for item in items if isinstance(item, str)]
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return
