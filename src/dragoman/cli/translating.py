"""`translate`: lines, or a whole document."""

import json
import os
import queue
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from dragoman.cli.console import brief, notice, working_on
from dragoman.cli.options import Fast, Jobs, ProjectFolder, check_output, threads
from dragoman.errors import InputError
from dragoman.progress import Progress, silent

if TYPE_CHECKING:
    from dragoman.engine.drafts import Draft
    from dragoman.project.project import Project
    from dragoman.text.languages import Language

_MOST_ALTERNATIVES = 10_000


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
    from dragoman.formats.speech import kind_of, read_utterances
    from dragoman.text.transcripts import pack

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
        if not output and sys.stdout.isatty():
            progress = silent  # the drafts themselves show it
        if kind:
            answer, name = partial(_answer_speech, project, fast, as_json), str(file or "The input")
            answers = _answers(
                answer,
                file,
                project.source,
                jobs,
                progress,
                lambda lines: map(pack, read_utterances(lines, kind, name)),
            )
        else:
            answers = _answers(
                partial(_answer, project, fast, nbest, as_json), file, project.source, jobs, progress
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


def _answer(project: "Project", fast: bool, nbest: int | None, as_json: bool, line: str) -> list[str]:
    from dragoman.formats.lines import printable

    line = printable(line)
    drafts = project.alternatives(line, nbest, fast=fast) if nbest else [project.translate(line, fast=fast)]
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


def _answer_speech(project: "Project", fast: bool, as_json: bool, utterance: str) -> list[str]:
    from dragoman.text.transcripts import unpack

    draft = project.translate_speech(unpack(utterance), fast=fast)
    described = {"source": draft.source, **_described(project, draft)} if as_json else None
    return [json.dumps(described, ensure_ascii=False) if as_json else draft.text]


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


def _answers(
    answer: Callable[[str], list[str]],
    file: Path | None,
    language: "Language",
    jobs: int | None,
    progress: Progress,
    read: Callable[[Iterable[str]], Iterator[str]] = iter,
) -> Iterator[list[str]]:
    """`read` turns the lines into the things to answer."""
    from dragoman.formats.lines import decode, read_lines, split_lines
    from dragoman.project.project import in_order

    if file:
        return in_order(answer, [*read(read_lines(file, [language]))], threads(jobs), progress)
    if stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode):
        lines = split_lines(decode(sys.stdin.buffer.read(), "The input", languages=[language]))
        return in_order(answer, [*read(lines)], threads(jobs), progress)
    piped = read(_piped_lines())
    return map(answer, piped) if threads(jobs) == 1 else _as_they_come(answer, piped, threads(jobs))


def _piped_lines() -> Iterator[str]:
    from dragoman.formats.lines import split_lines

    # Python could not exit while a thread was waiting on sys.stdin itself.
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        for number, line in enumerate(pipe, 1):
            try:
                text = line.decode()
                # As in a file, CR ends lines only where there is no LF at all.
                yield from split_lines(text if number == 1 or text.endswith("\n") else f"{text}\n")
            except UnicodeDecodeError:
                raise InputError(
                    f"Line {number:,} of the input is not UTF-8. Give the file by its name."
                ) from None


def _as_they_come(answer: Callable[[str], list[str]], lines: Iterable[str], jobs: int) -> Iterator[list[str]]:
    """Answer in order from several threads, never waiting for a later line before giving an earlier."""
    pending: queue.Queue[Future[list[str]] | Exception | None] = queue.Queue(8 * jobs)

    def read(pool: ThreadPoolExecutor) -> None:
        try:
            for line in lines:
                pending.put(pool.submit(answer, line))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    with ThreadPoolExecutor(jobs) as pool:
        threading.Thread(target=read, args=(pool,), daemon=True).start()
        while item := pending.get():
            if isinstance(item, Exception):
                raise item
            yield item.result()
