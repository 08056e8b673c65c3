"""Damaged files give a result or a clear error. Set FUZZ_ROUNDS for a longer run."""

import contextlib
import io
import os
import random
import re
import zipfile
from pathlib import Path

import pytest
from small_files import (
    DARI,
    EN,
    docx,
    opened,
    paragraph,
    run,
    stardict_files,
    table,
    tmx,
    unit,
    xliff,
    zipped,
)

from dragoman.engine.recipe import Recipe
from dragoman.errors import InputError
from dragoman.formats.chunks import ChunkRow, read_chunk, write_chunk
from dragoman.formats.documents import Translation
from dragoman.formats.glossaries import Entry, read_glossary, write_glossary
from dragoman.formats.hunspell import Hunspell
from dragoman.formats.lines import read_lines
from dragoman.formats.omegat import saved_units
from dragoman.formats.pairs import Pair, PairReader, write_pairs
from dragoman.formats.records import Report
from dragoman.formats.sides import Sides
from dragoman.formats.speech import read_tuning_set
from dragoman.formats.stardict import StarDict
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
        name = rng.choice(
            [*files, *[name for name in files if re.search("document.xml$|sheet1|content", name)] * 9]
        )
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


def spell(folder):
    dictionary = Hunspell(folder / "a.aff")
    return [dictionary.knows(word) for word in ("tries", "RETRY", "trycat", "cat-try", "12", "ﬁ", "تب", "/")]


def look_up(folder):
    book = StarDict(folder / "a.ifo")
    return [book.article(number) for _, number in book.headwords]


def read_omegat(folder):
    units = list(saved_units(folder, Sides(EN, DARI, Report("a"))))
    return units, list(PairReader([folder], EN, DARI)), read_glossary(folder, EN, DARI)


def read_table(folder):
    return list(PairReader(list(folder.iterdir()), EN, DARI))


MEMORY = tmx(unit(("en", "fever"), ("fa-AF", "تب"))).replace("<tuv", '<prop type="file">a</prop><tuv')
NUMBERS = Path(__file__).with_name("numbers")
# The other readers, each with the files that it reads together.
FOLDERS = {
    "hunspell": (
        spell,
        {
            "a.aff": "SET UTF-8\nFLAG long\nIGNORE ~\nAF 2\nAF AaBbCc\nAF Cc\nICONV 1\nICONV ﬁ fi\n"
            "BREAK 1\nBREAK -\nCOMPOUNDFLAG Cc\nCOMPOUNDMIN 2\nCOMPOUNDRULE 1\nCOMPOUNDRULE (Cc)*(Aa)\n"
            "PFX Aa Y 1\nPFX Aa 0 re .\nSFX Bb Y 1\nSFX Bb y ies/2 [^aeiou]y\nAM 1\nAM po:noun\n",
            "a.dic": "3\ntry/1\t1\ncat/2 ph:kat\nتب\n",
        },
    ),
    "stardict": (
        look_up,
        stardict_files("a", {"go": b"hA<br>b\0W\0\0\0\1x", "up": b"mc\0"}, "", synonyms={"on": "up"}),
    ),
    "lattices": (
        lambda folder: read_tuning_set(folder / "a.plf", "plf", [folder / "a.en"]),
        {"a.plf": """((('a', -0.7, 1), ("b'", 1e-3, 0, 2),), (('*EPS*', 0, 1),),)\n()\n""", "a.en": "a\n\n"},
    ),
    "n-best lists": (
        lambda folder: read_tuning_set(folder / "a.nbest", "nbest", [folder / "a.en"]),
        {"a.nbest": "1 ||| a, b |||\t0.5\n1 ||| <s> ||| x |||\t1e-9\n2 ||| c |||\t1\n", "a.en": "a\nb\n"},
    ),
    "omegat": (
        read_omegat,
        {
            "omegat.project": "<omegat><project><source_lang>en</source_lang><target_lang>fa-AF</target_lang>"
            "<tm_dir>tm</tm_dir><glossary_dir>__DEFAULT__</glossary_dir></project></omegat>",
            "omegat/project_save.tmx": MEMORY.replace("<tuv", '<tuv changedate="20240305T140709Z"'),
            "tm/a.tmx": MEMORY,
            "glossary/a.txt": "# terms\nfever\tتب\tnote\n",
        },
    ),
    "recipe": (
        lambda folder: Recipe.from_toml("\n".join(read_lines(folder / "a.toml"))),
        {"a.toml": 'beam =\t50\naligners = ["agreement","agreement"]\nadapt =\tfalse\ntuner = "risk"\n#,\n'},
    ),
    "aligned lines": (
        lambda folder: list(PairReader([folder / "a.en", folder / "a.prs"], EN, DARI)),
        {"a.en": 'Go, "on"\r\n\r\nfever\r\n'.encode("utf-16"), "a.prs": "برو, برو\n\nتب\n"},
    ),
    **{
        f"numbers in {suffix}": (read_table, {f"a.{suffix}": NUMBERS.with_suffix(f".{suffix}").read_bytes()})
        for suffix in ("xlsx", "ods")
    },
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_folders_with_a_damaged_file(tmp_path, save, kind):
    (reader, files), rng = FOLDERS[kind], random.Random(kind)
    originals = {name: save(name, content).read_bytes() for name, content in files.items()}
    assert reader(tmp_path)
    outcomes = 0
    for _ in range(ROUNDS):
        name = rng.choice(list(originals))
        data = bytearray(damaged(originals[name], rng) if rng.random() < 0.6 else originals[name])
        if data and data == originals[name]:  # these files have few elements, and some are binary
            data[rng.randrange(len(data))] = rng.choice([*b"\0\xff019 -.*([/\\", rng.randrange(256)])
        save(name, bytes(data))
        with contextlib.suppress(InputError):
            reader(tmp_path)
            outcomes += 1
        save(name, originals[name])
    assert outcomes > ROUNDS / 20, "the damage is too heavy to reach the reader"
