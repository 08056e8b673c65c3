"""Writing a new Word file that holds one table."""

import zipfile
from collections.abc import Container, Iterable, Sequence
from typing import BinaryIO

from dragoman.formats.records import Cell, Column
from dragoman.formats.word.direction import FONT, by_direction, word_tag
from dragoman.formats.xmlfiles import escaped

_SCHEMAS = "http://schemas.openxmlformats.org"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>",
}
# A4 on its side, in twentieths of a point.
_PAGE = (
    '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="720" w:right="720" '
    'w:bottom="720" w:left="720" w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
)
_WIDTH = 16838 - 2 * 720
_BORDERS = "".join(
    f'<w:{edge} w:val="single" w:sz="4" w:color="A6A6A6"/>'
    for edge in ("top", "left", "bottom", "right", "insideH", "insideV")
)
_MARGINS = "".join(f'<w:{edge} w:w="70" w:type="dxa"/>' for edge in ("top", "left", "bottom", "right"))


def write_sheet(
    file: BinaryIO, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], marked: Container[int]
) -> None:
    total = sum(column.characters for column in columns)
    widths = [_WIDTH * column.characters // total for column in columns]

    def row_of(cells: Sequence[Cell], fill: str = "auto", header: bool = False) -> str:
        padded = [*cells, *[None] * (len(columns) - len(cells))]
        written = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>'
            f'<w:shd w:val="clear" w:fill="{fill}"/></w:tcPr>'
            f"{_paragraph('' if cell is None else str(cell), column, header)}</w:tc>"
            for cell, column, width in zip(padded, columns, widths, strict=True)
        )
        return f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' * header}{written}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    start = (
        f'{_DECLARATION}<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body><w:tbl><w:tblPr>'
        f'<w:tblW w:w="{_WIDTH}" w:type="dxa"/><w:tblBorders>{_BORDERS}</w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{_MARGINS}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{row_of([column.title for column in columns], 'D9E2F3', header=True)}"
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in _FIXED_PARTS.items():
            archive.writestr(path, _DECLARATION + text)
        with archive.open("word/document.xml", "w") as document:
            document.write(start.encode())
            for index, row in enumerate(rows):
                document.write(row_of(row, "FFF2CC" if index in marked else "auto").encode())
            document.write(f"</w:tbl><w:p/>{_PAGE}</w:body></w:document>".encode())


def _paragraph(text: str, column: Column, bold: bool) -> str:
    size = 22 if column.language or bold else 16
    look = f'<w:rFonts w:ascii="{FONT}" w:hAnsi="{FONT}" w:cs="{FONT}"/>{"<w:b/><w:bCs/>" * bold}'
    look += f'<w:sz w:val="{size}"/><w:szCs w:val="{size}"/>'
    language = ""
    if column.language:
        language = f'<w:lang w:{"bidi" if column.right_to_left else "val"}="{word_tag(column.language)}"/>'
    runs = "".join(
        f"<w:r><w:rPr>{look}{'<w:rtl/>' * right}{language}</w:rPr>"
        f'<w:t xml:space="preserve">{escaped(stretch)}</w:t></w:r>'
        for stretch, right in (by_direction(text) if column.right_to_left else [(text, False)])
    )
    return (
        f"<w:p><w:pPr>{'<w:bidi/>' * column.right_to_left}<w:rPr>{look}{language}</w:rPr></w:pPr>{runs}</w:p>"
    )
