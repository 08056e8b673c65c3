import io
import struct
import subprocess
import sys

import openpyxl
import pytest
from small_files import docx, opened, paragraph, tmx, unit, xliff, zipped

from dragoman.errors import InputError, LimitError

FEVER = unit(("en", "fever"), ("prs", "تب"))
OLD_WORD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def declaring(archive, size):
    """An archive whose last member says that it unpacks to a size."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", OLD_WORD, r"old Office file \(.doc\)"),
        ("a.docx", OLD_WORD, r"old Office file \(.doc\), or has a password"),
        ("a.pdf", b"%PDF-1.7\n", "is a PDF"),
        ("a.txt", b"{\\rtf1 fever}", "is an RTF file"),
        ("a.docx", b"", "is empty"),
        ("a.docx", docx(paragraph("fever"))[:-40], "damaged or cut short"),
        ("a.docx", zipped({"a.txt": "fever"}), "not a Word document"),
        ("a.docx", declaring(docx(""), 2**31), "unpacks to 2,049 MB, past the limit of 1,000 MB"),
        ("a.docx", declaring(docx(""), 2**28), "unpacks to 257 MB, past the limit of 100 MB"),
        ("a.docx", declaring(docx(paragraph("fever")), 10), "damaged"),
        ("a.xlf", xliff('<trans-unit id="1"><source>fever</source></trans-unit>')[:-20], "cut short"),
        ("a.xlf", tmx(FEVER), "is not XLIFF: its root element is <tmx>"),
        (
            "a.xlf",
            xliff(
                f"<trans-unit><source>a</source><target>{'<g>' * 1500}b{'</g>' * 1500}</target></trans-unit>"
            ),
            "nested too deeply",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_refusals_name_the_cause(save, read, name, content, message):
    with pytest.raises(InputError, match=message):
        opened(content, name)
    with pytest.raises(InputError, match=message):
        read(save(name, content))


def test_entities_are_refused_and_never_read(save, read):
    secret = save("secret", "hidden words")
    prolog = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match=r"declares an external XML entity \(e\)"):
        read(save("a.tmx", tmx(unit(("en", "&e;"), ("prs", "تب")), prolog=prolog)))
    with pytest.raises(InputError, match="external XML entity"):
        opened(prolog + xliff("<trans-unit><source>&e;</source></trans-unit>"), "a.xlf")


@pytest.mark.parametrize("prolog", ["", '<!DOCTYPE tmx SYSTEM "tmx14.dtd">'])
def test_an_undefined_entity_is_not_dropped(save, read, prolog):
    with pytest.raises(InputError, match=r"line 2: not valid XML: Entity .*eacute"):
        read(save("a.tmx", tmx(unit(("en", "caf&eacute;"), ("prs", "کافه")), prolog=prolog)))


def test_a_memory_cut_anywhere_is_refused(save, read):
    whole = tmx(FEVER, FEVER).encode()
    for length in range(5, len(whole), 7):
        with pytest.raises(InputError, match="cut short"):
            read(save("a.tmx", whole[:length]))


def test_a_cell_in_the_far_corner(save, read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved)
    with pytest.raises(LimitError, match="past the limit of 10,000,000"):
        read(save("a.xlsx", saved.getvalue()))


def test_plain_text_needs_no_heavy_library():
    code = (
        "import sys; from dragoman.formats import chunks, documents, glossaries, pairs;"
        "from dragoman.text.languages import language as l;"
        "documents.open_document(b'Go. Stop.', 'a', l('en'), l('prs')).segments();"
        "print({'lxml', 'openpyxl', 'polib', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
