"""Files written by real tools. The counts are those of their own elements, taken independently."""

import io
import re
import zipfile
from collections import Counter

import pytest

from dragoman.formats.documents import Translation, open_document
from dragoman.formats.glossaries import read_glossary
from dragoman.formats.tables import read_tables
from dragoman.text.languages import language

# The languages, then how many were read and used.
BILINGUAL = {
    "tmx/trados-utf16.tmx": ("en", "fr", 11, 11),
    "tmx/trados-utf16-small.tmx": ("en", "fr", 4, 4),
    "tmx/omegat-mytm.tmx": ("en", "fr", 25, 25),
    "tmx/alignfactory.tmx": ("en", "de", 2, 2),
    "tmx/okapi-sample14b.tmx": ("en", "de", 25, 25),
    "tmx/omegat-multilingual.tmx": ("en", "sr", 1, 1),
    "tmx/omegat-tmx11.tmx": ("en", "co", 4, 4),
    "tmx/omegat-project_save.tmx": ("en", "fr", 5, 5),
    "tmx/matecat-export.tmx": ("en", "it", 2, 2),
    "xliff/memoq-12.xlf": ("en", "fr", 119, 0),  # its one target is not started
    "xliff/rainbow-12-cp1252.xlf": ("en", "fr", 7 + 4, 0),  # seven targets that copy their sources
    "xliff/typo3-prefixed-12.xlf": ("en", "de", 6, 4),
    "xliff/okapi-segmented-12.xlf": ("en", "de", 3, 3),
    "xliff/trados2009.sdlxliff": ("en", "de", 26 + 19, 1),  # 26 units hold only structure
    "xliff/trados-docx.sdlxliff": ("en", "fr", 6, 6),
    "xliff/crowdin-en-fa.xliff": ("en", "fa", 2, 2),
    "xliff/inline-20.xlf": ("en", "de", 21, 0),
    "xliff/omegat-ex-9-5-20.xlf": ("en", "fr", 8, 1),
    "xliff/okapi-20.xlf": ("en", "fr", 5, 2),
    "po/nautilus-af.po": ("en", "af", 1322 + 56, 1155),  # a plural message is two pairs
    "po/drupal-ru-cp1251.po": ("en", "ru", 17, 11),
    "po/pootle-af.po": ("en", "af", 288 + 4, 292),
}
GLOSSARIES = {
    "tbx/ibm.tbx": ("en", "fr", 5, 5),
    "tbx/sdl.tbx": ("en", "de", 223, 179),
    "tbx/win1254.tbx": ("en", "tr", 1, 1),
    "tbx/omegat-sample.tbx": ("en", "hu", 1, 1),
    "glossary/tico19-en-ps_AF.csv": ("en", "ps", 306, 306),
    "glossary/tico19-en-fa_IR.csv": ("en", "fa", 306, 306),
    "glossary/matecat-full.csv": ("en", "it", 12, 11),
    "glossary/omegat-utf16le.txt": ("en", "it", 2, 2),
    "../data/en-prs/lexicon.tsv": ("en", "prs", 4241, 4241),
}
# Elements that a rewrite may add or drop: runs and their properties, proofing marks and tracked changes.
FLUID = re.compile("w:(r|t|rPr|proofErr|lastRenderedPageBreak|softHyphen|ins|del|delText)")


@pytest.mark.parametrize("name", BILINGUAL)
def test_bilingual_files(shared, read, name):
    source, target, *counts = BILINGUAL[name]
    pairs, report = read(shared / "samples" / name, source=source, target=target)
    assert [report.read, len(pairs)] == counts


@pytest.mark.parametrize("name", GLOSSARIES)
def test_glossaries(shared, name):
    source, target, *counts = GLOSSARIES[name]
    _, report = read_glossary(shared / "samples" / name, language(source), language(target))
    assert [report.read, report.used] == counts


def test_workbooks(shared):
    for path in (shared / "samples/xlsx").iterdir():
        assert all(table.rows for table in read_tables(path))
    [visible] = read_tables(shared / "samples/xlsx/hidden.xlsx")
    assert visible.rows[0].cells == ["Regular cell", "Hidden col"]


def rewritten(path, source, target):
    """A document, and its bytes once each segment has been translated as itself."""
    document = open_document(path.read_bytes(), path.name, language(source), language(target))
    assert document.segments() and document.write([]) == path.read_bytes()
    return document, document.write(Translation(*segment[:4]) for segment in document.segments())


@pytest.mark.parametrize("name", [name for name in BILINGUAL if not name.startswith("tmx")])
def test_bilingual_documents_take_their_sources_back(shared, name):
    source, target = BILINGUAL[name][:2]
    document, data = rewritten(shared / "samples" / name, source, target)
    again = open_document(data, name, language(source), language(target))
    assert [paragraph.content for paragraph in again.paragraphs] == [p.content for p in document.paragraphs]
    for index in {segment.paragraph for segment in document.segments()}:
        assert again.paragraphs[index].target.text.split() == document.paragraphs[index].text.split()


def test_word_files_keep_their_text_and_structure(shared):
    def parts(data):
        archive = zipfile.ZipFile(io.BytesIO(data))
        for name in sorted(name for name in archive.namelist() if not name.endswith("/")):
            xml = re.sub("(?s)<w:rPr>.*?</w:rPr>", "", archive.read(name).decode("latin-1"))
            elements = Counter(tag for tag in re.findall(r"<(\w+:\w+)", xml) if not FLUID.fullmatch(tag))
            yield name, elements, "".join(re.findall(r"<w:(?:t|instrText)(?: [^>]*)?>([^<]*)", xml))

    paths = list((shared / "samples/docx").iterdir())
    assert len(paths) == 11
    for path in paths:
        document, data = rewritten(path, "en", "fr")
        assert list(parts(data)) == list(parts(path.read_bytes())), path.name
        again = open_document(data, path.name, language("en"), language("fr"))
        assert [s.source for s in again.segments()] == [s.source for s in document.segments()]
