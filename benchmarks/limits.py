"""Inputs just past each stated limit and far past it, given to commands and a server with 2 GB of memory.

It fails unless each is refused quickly, with a message that names the limit, and the project is unchanged.
A few inputs just under a limit must be read.
"""

import argparse
import contextlib
import io
import itertools
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import docx
import openpyxl

from benchmarks import measure, report
from benchmarks.serving import API, Client, served
from dragoman import Project, sample

MB = 2**20
CAP = 2048 * MB  # of address space
SLOW = 10  # CPU seconds
_SHEET, _WORD = "xl/worksheets/sheet1.xml", "word/document.xml"
_ROWS = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
_TERM = "<row><c t='str'><v>fever</v></c><c t='str'><v>تب</v></c></row>".encode()
_XLIFF = b'<xliff version="1.2"><file source-language="en" target-language="prs"><body>'
_ENDLESS = Path("/dev/zero")

Pieces = Iterable[bytes]
Make = Callable[[Path], object]
Outcome = tuple[str, bool, str, float]  # the input, whether it was as it should be, the message, CPU seconds


def repeated(piece: bytes, times: int, start: bytes = b"", end: bytes = b"") -> Pieces:
    each = max(1, MB // len(piece))
    return itertools.chain([start], [piece * each] * (times // each), [piece * (times % each), end])


def plain(*pieces: Pieces) -> Make:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(itertools.chain(*pieces))

    return make


def sparse(size: int) -> Make:
    return lambda path: (path.touch(), os.truncate(path, size))


def office(parts: dict[str, Pieces], declared: int | None = None) -> Make:
    """A file with some parts replaced, which may declare a false size."""

    def make(path: Path) -> None:
        empty = io.BytesIO()
        (docx.Document() if path.suffix == ".docx" else openpyxl.Workbook()).save(empty)
        with (
            zipfile.ZipFile(empty) as old,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
        ):
            kept = {name: [old.read(name)] for name in old.namelist() if path.suffix != ".ods"}
            for name, pieces in (kept | parts).items():
                with new.open(name, "w", force_zip64=name in parts) as file:
                    file.writelines(pieces)
                if declared and name in parts:
                    new.getinfo(name).file_size = declared

    return make


def sheet(row: bytes, times: int = 1, shared: bytes = b"") -> Make:
    rows = repeated(row, times, _ROWS + _TERM, b"</sheetData></worksheet>")
    return office({_SHEET: rows, "xl/sharedStrings.xml": [b"<sst><si><t>%s</t></si></sst>" % shared]})


def stray(column: bytes, row: int) -> Make:
    return sheet(b'<row r="%d"><c r="%s%d"><v>1</v></c></row>' % (row, column, row))


def ods(rows: int, columns: int) -> Make:
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table")
    )
    content = (
        f'<office:document-content {spaces}><table:table table:name="a">'
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="float" '
        f'office:value="1" table:number-columns-repeated="{columns}"/></table:table-row></table:table>'
        "</office:document-content>"
    )
    kind = b"application/vnd.oasis.opendocument.spreadsheet"
    return office({"mimetype": [kind], "META-INF/manifest.xml": [b"<a/>"], "content.xml": [content.encode()]})


def nested(start: bytes, tag: bytes, depth: int, end: bytes) -> Pieces:
    return [start, b"<%s>" % tag * depth, b"fever", b"</%s>" % tag * depth, end]


def lattice(arcs: int, word: bytes = b"a") -> Make:
    return plain(repeated(b"(('%s',0,1),)," % word, arcs, b"(", b")\n"))


def files() -> Iterator[tuple[str, str, Make, str | None]]:
    """What the input is, the command, how to make its file, and what the refusal must say, if one is due."""
    whole = "translate a.txt", "translate a.docx", "translate a.plf", "learn a.po", "glossary a.xlsx"
    for command in whole:
        for size in 501, 100_000:
            yield f"{size:,} MB", command, sparse(size * MB), "limit of 500 MB"
    yield "endless", "learn a.csv", lambda path: path.symlink_to(_ENDLESS), "limit of 500 MB"
    yield "100,000 MB", "translate <a.txt", sparse(100_000 * MB), "limit of 500 MB"
    for command in "translate <a.txt", "translate --speech plf <a.txt":
        yield "an endless line", command, lambda path: path.symlink_to(_ENDLESS), "limit of"
    for size in 1001, 3000:
        picture = office({"a.png": repeated(b"\0", size * MB)})
        yield f"unpacks to {size:,} MB", "translate a.docx", picture, "limit of 1,000 MB"
    yield (
        "3,000 MB, declaring 1",
        "translate a.docx",
        office({_WORD: repeated(b" ", 3000 * MB)}, MB),
        "damaged",
    )
    for count in 20_001, 500_000:
        yield (
            f"{count:,} files",
            "translate a.docx",
            office(dict.fromkeys(map(str, range(count)), ())),
            "20,000",
        )
    for size in 101, 490:
        spaces = partial(repeated, b" ", size * MB)
        yield f"{size} MB of XML", "translate a.docx", office({_WORD: spaces()}), "limit of 100 MB"
        yield f"{size} MB of XML", "translate a.xlf", plain(spaces(_XLIFF)), "limit of 100 MB"
    yield (
        "99 MB of empty elements",
        "translate a.xlf",
        plain(repeated(b"<a/>", 99 * MB // 4, _XLIFF)),
        "memory",
    )
    for size in 501, 990:
        yield f"{size} MB of XML", "glossary a.xlsx", sheet(b" ", size * MB), "limit of 500 MB"
    copies = sheet(b'<row><c t="s"><v>0</v></c></row>', 10**6, b"a" * 30_000)
    yield "a long text in a million cells", "glossary a.xlsx", copies, "limit of 500 MB"
    for what, make in {
        "a cell at J1000001": stray(b"J", 1_000_001),
        "a cell at XFD1048576": stray(b"XFD", 1_048_576),
        "25 million cells": sheet(b"<row>%s</row>" % (b"<c><v>1</v></c>" * 25), 10**6),
        "a far cell with no address": sheet(b'<row r="1048576">%s<c><v>1</v></c></row>' % (b"<c/>" * 16_000)),
    }.items():
        yield what, "glossary a.xlsx", make, "limit of 10,000,000"
    for rows, columns in (1_000_001, 10), (1_048_576, 16_384):
        yield f"{rows:,} rows of {columns:,}", "glossary a.ods", ods(rows, columns), "limit of 10,000,000"
    unit = _XLIFF + b'<trans-unit id="1"><source>', b"</source></trans-unit></body></file></xliff>"
    variant = b'<tmx><body><tu><tuv lang="en"><seg>', b'</seg></tuv><tuv lang="prs"/></tu></body></tmx>'
    for depth in 251, 1_000_000:
        for command, make in {
            "translate a.docx": office({_WORD: nested(b"<document>", b"p", depth, b"</document>")}),
            "translate a.xlf": plain(nested(unit[0], b"g", depth, unit[1])),
            "translate a.html": plain(nested(b"<p>", b"b", depth, b"</p>")),
            "learn a.tmx": plain(nested(variant[0], b"hi", depth, variant[1])),
        }.items():
            yield f"{depth:,} levels", command, make, "250 levels"
    for size in 100_001, 100_000_000:
        segment = plain(repeated(b"a", size, end="\tتب\n".encode()))
        yield f"a segment of {size:,}", "learn a.tsv", segment, "100,000 characters"
    for size in 2_500_001, 50_000_000:
        yield f"a line of {size:,} words", "translate a.txt", plain(repeated(b"a ", size)), "5,000,000"
    for arcs in 50_001, 350_000:
        yield f"{arcs:,} arcs", "translate a.plf", lattice(arcs), "50,000 arcs"
    for arcs in 5_000, 400_000:
        yield f"{arcs:,} arcs of 1,000 letters", "translate a.plf", lattice(arcs, b"a" * 1000), "5,000,000"

    yield "50,000 arcs", "translate a.plf", lattice(50_000, b"<eps>"), None
    yield "a cell at J1000000", "glossary a.xlsx", stray(b"J", 1_000_000), None
    yield "499 MB of XML", "glossary a.xlsx", sheet(b"<row/>" + b" " * 1018, 499 * 1024), None
    spaced = plain(
        repeated(b" ", 99 * MB, _XLIFF), nested(b'<trans-unit id="1"><source>', b"g", 240, unit[1])
    )
    yield "99 MB of XML, 245 levels", "translate a.xlf", spaced, None


def commands(folder: Path) -> Iterator[Outcome]:
    for what, command, make, refusal in files():
        verb, *options, name = command.split()
        make(path := folder.with_name(name.lstrip("<")))
        given = [] if name.startswith("<") else [path.name]
        before, cpu = _state(folder), measure.children_cpu()
        with (Path(os.devnull) if given else path).open("rb") as stdin:
            done = subprocess.run(
                [sys.executable, "-m", "dragoman", verb, folder, *options, *given],
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=folder.parent,
                preexec_fn=partial(resource.setrlimit, resource.RLIMIT_CPU, (6 * SLOW, 6 * SLOW)),
            )
        cpu = measure.children_cpu() - cpu
        path.unlink()
        said = done.stderr.decode(errors="replace").strip()
        if refusal is None:
            yield f"`{command}`: {what}", done.returncode == 0, said if done.returncode else "Read.", cpu
        else:
            is_clear = done.returncode == 1 and refusal in said and "Traceback" not in said
            yield f"`{command}`: {what}", is_clear and cpu < SLOW and _state(folder) == before, said, cpu


def _state(folder: Path) -> object:
    with Project.open(folder) as project:
        return project.status(curve=False)


def _json(**fields: object) -> Pieces:
    return [json.dumps(fields).encode()]


def _upload(**files: Pieces) -> Pieces:
    for suffix, pieces in files.items():
        name = f"a.{suffix.replace('_', '.')}"
        yield f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'.encode()
        yield from pieces
        yield b"\r\n"
    yield b"--cut--\r\n"


def _post(port: int, route: str, body: Pieces) -> str:
    connection = Client(port).connection
    kind = "multipart/form-data; boundary=cut" if route.endswith("ries") else "application/json"
    with contextlib.closing(connection):
        with contextlib.suppress(ConnectionError):  # the refusal may come before the body has gone
            connection.request("POST", f"{API}/{route}", filter(None, body), {"Content-Type": kind})
        reply = connection.getresponse()
        return f"{reply.status} {json.load(reply).get('detail')}"


def _line(port: int, line: Pieces) -> str:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        with contextlib.suppress(ConnectionError):
            for piece in line:
                connection.sendall(piece)
        return connection.recv(1000).decode().strip()


def requests(folder: Path) -> Iterator[Outcome]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        tcp = free.getsockname()[1]
    gzipped = zlib.compress(bytes(100 * MB), wbits=31)
    book = _upload(ifo=[b"StarDict's dict ifo file"], idx=[], dict_dz=[gzipped] * 100)
    posts = [
        *((f"{n:,} MB", "translate", repeated(b" ", n * MB + 1), "2 MB") for n in (2, 3000)),
        *((f"{n:,} segments", "translate", _json(segments=[""] * n), "5000") for n in (5001, 500_000)),
        *(
            (f"{n:,} characters", "translate", _json(segments=["a" * n]), "50000")
            for n in (50_001, 2_000_000)
        ),
        *((f"{n:,} characters", "speech", _json(utterances=["(" * n]), "50000") for n in (50_001, 2_000_000)),
        *((f"{n:,} drafts", "translate", _json(segments=["a"], alternatives=n), "20") for n in (21, 10**9)),
        *((f"{n:,} MB", "glossaries", _upload(csv=repeated(b" ", n * MB)), "200 MB") for n in (201, 3000)),
        ("unpacks to 10,000 MB", "dictionaries", book, "500 MB"),
    ]
    before = _state(folder)
    with served(folder, "--tcp", str(tcp)) as (port, pid):
        translate = partial(Client(port).call, "POST", f"{API}/translate", {"segments": ["Wash your hands."]})
        drafts = translate()
        sends = [
            (f"`POST {to}`: {what}", partial(_post, port, to, body), say) for what, to, body, say in posts
        ]
        for n in 50_001, 3000 * MB:
            sends += [(f"TCP: a line of {n:,}", partial(_line, tcp, repeated(b"a", n, end=b"\n")), "50,000")]
        for what, send, refusal in sends:
            cpu = measure.running_cpu(pid)
            said = send()
            cpu = measure.running_cpu(pid) - cpu
            yield what, refusal in said and said.startswith(("413", "422", "Error")) and cpu < SLOW, said, cpu
        again = Client(port).call("POST", f"{API}/translate", {"segments": ["Wash your hands."]})
        yield "The server afterwards", again == drafts and _state(folder) == before, "Drafts as before.", 0.0


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))  # which every child inherits
    failed = []

    def rows(outcomes: Iterable[Outcome]) -> Iterator[list[object]]:
        for what, is_right, said, cpu in outcomes:
            failed.extend([] if is_right else [what])
            yield [what, "yes" if is_right else "NO", cpu, said.rpartition("\n")[2][:110]]

    with tempfile.TemporaryDirectory() as work:
        folder = Path(work, "Dari")
        with Project.create(folder, "en", "prs", corpora={"baseline": sample.pairs("baseline")}) as project:
            project.translate("Compile the kernels.")
        outcomes = itertools.chain(commands(folder), requests(folder))
        report.table("Limits", ["Input", "As it should be", "CPU s", "Message"], rows(outcomes))
    if failed:
        sys.exit(f"Not as they should be: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
