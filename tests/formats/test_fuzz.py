"""Damaged files give a result or a clear error. Set FUZZ_ROUNDS for a longer run."""

import contextlib
import io
import os
import random
import re
import zipfile

import pytest
from small_files import DARI, EN, docx, opened, paragraph, run, table, xliff, zipped

from dragoman.errors import InputError
from dragoman.formats.chunks import ChunkRow, read_chunk, write_chunk
from dragoman.formats.documents import Translation
from dragoman.formats.glossaries import Entry, read_glossary, write_glossary
from dragoman.formats.pairs import Pair, PairReader, write_pairs
from dragoman.text.tags import join_parts, parse_markup

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 120))
ODDITIES = [
    b"\0",
    b"\xff",
    b"<",
    b"&",
    b'"',
    b"\n",
    b"\t",
    b"\r",
    b"-1",
    b"9" * 30,
    b"<b0>",
    b"&#0;",
    b"<![",
    b"\\",
]
PIECE = re.compile(rb'<[^<>]*>|"[^"<>]*"|[^<>"\n\t,]+|.', re.DOTALL)
ELEMENT = re.compile(rb"(?=(<([\w:]+)[^<>]*?(?:/>|>.*?</\2>)))", re.DOTALL)
VALUE = re.compile(rb'(?<==")[^"]*')

DOCUMENTS = {
    "a.docx": docx(
        paragraph(
            "Do ",
            f"<w:ins>{run('not. Ever', '<w:b/>')}</w:ins><w:del>{run('x')}</w:del>",
            f'<w:bookmarkStart w:id="1" w:name="_Ref1"/><w:hyperlink>{run("go. On")}</w:hyperlink>',
            '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>REF a</w:instrText>'
            '<w:fldChar w:fldCharType="separate"/><w:t>b</w:t><w:fldChar w:fldCharType="end"/><w:br/></w:r>',
            '<w:bookmarkEnd w:id="1"/><w:r><w:footnoteReference w:id="1"/></w:r>',
            f"<w:sdt><w:sdtPr/><w:sdtContent>{run('c')}</w:sdtContent></w:sdt>",
            f"<w:r><mc:Choice><w:txbxContent>{paragraph('Box')}</w:txbxContent></mc:Choice></w:r>",
            properties='<w:pStyle w:val="a"/><w:numPr><w:ilvl w:val="1"/></w:numPr><w:rPr><w:del/></w:rPr>',
        )
        + paragraph("Next")
        + table(["fever", "تب"]),
        footnotes=f'<w:footnote w:id="1">{paragraph("Note")}</w:footnote>',
        styles='<w:style w:styleId="a"><w:basedOn w:val="a"/></w:style>',
    ),
    "a.sdlxliff": xliff(
        '<trans-unit id="1"><source>Go</source><seg-source><g id="1"><mrk mtype="seg" mid="1">Go '
        '<bpt id="2">b</bpt>on<ept id="2"/><x id="3" ctype="lb"/>%s</mrk></g></seg-source>'
        '<target><mrk mtype="seg" mid="1">برو<x id="3"/></mrk></target>'
        '<sdl:seg-defs><sdl:seg id="1" conf="Draft"/></sdl:seg-defs></trans-unit>'
        '<unit id="2"><segment><source>A <pc id="1">b</pc>. C<ph id="2"/></source></segment></unit>'
    ).encode(),
    "a.pot": b'#, c-format\nmsgid "%s of <b>%d</b>. Go\\n"\nmsgid_plural "{}"\nmsgstr[0] ""\n#| msgid "a"\n',
    "a.html": b'<!DOCTYPE html><meta charset=utf-8><p title="a">Go <b>on. <i>Up</i></b><br><kbd>x</kbd>&lt;',
    "a.txt": "# Go. On\tبرو\n".encode(),
}
WRITERS = {
    "pairs": (write_pairs, [Pair('Go, "on"', "برو"), Pair("1", "۱")], "tmx xlf po csv tsv xlsx"),
    "terms": (write_glossary, [Entry("court", ("محکمه", "قضا"), "forbidden", "a")], "tbx csv txt"),
    "chunk": (write_chunk, [ChunkRow("1", "<b0>Go</b0>", "<b0>برو</b0>")], "xlf csv docx xlsx"),
}
NAMES = [*DOCUMENTS, *(f"{what}.{suffix}" for what in WRITERS for suffix in WRITERS[what][2].split())]


def damaged(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.9:
        archive = zipfile.ZipFile(io.BytesIO(data))
        files = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice([*files, *[name for name in files if re.search("document.xml$|sheet1", name)] * 9])
        return zipped(files | {name: damaged(files[name], rng)})
    for _ in range(rng.randint(1, 3)):
        # Whole elements and values mostly leave XML well-formed, so the readers themselves are reached.
        spans = [found.span(1) for found in ELEMENT.finditer(data)]
        if not spans or rng.random() < 0.4:
            spans = [found.span() for found in rng.choice([PIECE, VALUE]).finditer(data)] or [(0, 0)]
        (start, end), other = rng.choice(spans), data[slice(*rng.choice(spans))]
        new = rng.choice([b"", other, other + data[start:end], data[start:end] + other, rng.choice(ODDITIES)])
        data = data[:start] + new + data[end:]
    return data[: rng.randint(0, len(data))] if rng.random() < 0.05 else data


def translate_wildly(data, name, rng):
    document = opened(data, name)
    translations = []
    for segment in document.segments():
        parts = [*parse_markup(segment.source).parts(), " تب "]
        markup = join_parts(rng.sample(parts, rng.randint(1, len(parts)))).markup
        translations.append(Translation(*segment[:3], markup, rng.random() < 0.5))
    try:
        opened(document.write(translations), name)
    except InputError as error:
        raise AssertionError("What was read must be written, and open again") from error


@pytest.mark.parametrize("name", NAMES)
def test_damaged_files(tmp_path, name):
    path, rng = tmp_path / name, random.Random(name)
    if name not in DOCUMENTS:
        write, content, _ = WRITERS[path.stem]
        write(path, content, EN, DARI)
    original = DOCUMENTS.get(name) or path.read_bytes()
    readers = [
        lambda: list(PairReader([path], EN, DARI)),
        lambda: read_glossary(path, EN, DARI),
        lambda: read_chunk(path, EN, DARI),
        lambda: translate_wildly(path.read_bytes(), name, rng),
    ]
    outcomes = 0
    for _ in range(ROUNDS):
        path.write_bytes(damaged(original, rng))
        for reader in readers:
            with contextlib.suppress(InputError):
                reader()
                outcomes += 1
    assert outcomes > ROUNDS / 10, "the damage is too heavy to reach the readers"
