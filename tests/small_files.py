"""Small TMX, XLIFF and Word files for tests, and a way to translate one by table."""

import io
import zipfile

from dragoman.formats.documents import Translation, open_document
from dragoman.text.languages import language

EN, DARI, PASHTO = language("en"), language("prs"), language("ps")
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{RELATION}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
ROOTS = {"footer": "ftr", "header": "hdr"}


def unit(*variants, attribute="xml:lang"):
    return "<tu>{}</tu>".format(
        "".join(f'<tuv {attribute}="{tag}"><seg>{text}</seg></tuv>' for tag, text in variants)
    )


def tmx(*units, prolog="", tool="test"):
    body = "\n".join(units)
    return f'{prolog}<tmx version="1.4"><header creationtool="{tool}"/><body>\n{body}\n</body></tmx>'


def xliff(units, source="en", target="fa-AF"):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" '
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
        f'<file source-language="{source}" target-language="{target}"><body>{units}</body></file></xliff>'
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl><w:tblPr/><w:tblGrid/>{}</w:tbl>".format("".join(f"<w:tr>{row}</w:tr>" for row in cells))


def docx(body, **parts):
    """A Word file. Each keyword is a part's relation to the document, such as footer or styles."""

    def relations(targets):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{RELATION}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f"{listed}</Relationships>"
        )

    types = "".join(
        f'<Override PartName="/word/{name.split(".")[0]}.xml" '
        f'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{name}+xml"/>'
        for name in ("document.main", *parts)
    )
    files = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": relations({kind: f"{kind}.xml" for kind in parts}),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
    }
    for kind, content in parts.items():
        root = ROOTS.get(kind, kind)
        files[f"word/{kind}.xml"] = f"<w:{root} {NAMESPACES}>{content}</w:{root}>"
    return zipped(files)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def opened(content, name, source=EN, target=DARI):
    return open_document(content if isinstance(content, bytes) else content.encode(), name, source, target)


def sources(content, name, **languages):
    return [segment.source for segment in opened(content, name, **languages).segments()]


def translated(content, name, translations, confirmed=True, **languages):
    """The file with the given segments translated. Each of them must be in it."""
    document = opened(content, name, **languages)
    segments = [segment for segment in document.segments() if segment.source in translations]
    assert {segment.source for segment in segments} == set(translations), document.segments()
    return document.write(
        Translation(*segment[:3], translations[segment.source], confirmed) for segment in segments
    )


def stardict_files(name, articles, kinds="m", synonyms=None, width=4):
    """The files of a StarDict dictionary, by their names. Articles are texts, or bytes with their fields."""
    index, body = b"", b""
    for word, article in articles.items():
        data = article.encode() if isinstance(article, str) else article
        index += word.encode() + b"\0" + len(body).to_bytes(width) + len(data).to_bytes(4)
        body += data
    settings = f"version=3.0.0\nbookname={name}\nwordcount={len(articles)}\nidxfilesize={len(index)}\n"
    settings += f"idxoffsetbits={8 * width}\n" + f"sametypesequence={kinds}\n" * bool(kinds)
    files = {".idx": index, ".dict": body}
    if synonyms is not None:
        settings += f"synwordcount={len(synonyms)}\n"
        numbers = {word: list(articles).index(head).to_bytes(4) for word, head in synonyms.items()}
        files[".syn"] = b"".join(word.encode() + b"\0" + number for word, number in numbers.items())
    files[".ifo"] = f"StarDict's dict ifo file\n{settings}".encode()
    return {name + suffix: data for suffix, data in files.items()}
