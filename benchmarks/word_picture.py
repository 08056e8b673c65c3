"""The picture in docs/formats.md: a Word page beside its translation, both rendered by LibreOffice.

The page and its Dari are model-written. The project learns the sentences as plain text, so the formatting
is placed by word alignment alone. It needs `soffice` and `pdftoppm`.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm
from PIL import Image, ImageOps

from dragoman import Project
from dragoman.project.files import translate_file

_DARI = {
    "Caring for a patient at home": "مراقبت از مریض در خانه",
    "Most patients with COVID-19 have mild symptoms.": "اکثر مریضان مبتلا به COVID-19 علایم خفیف دارند.",
    "Measure the fever every day.": "تب را هر روز اندازه کنید.",
    "Do not give aspirin to children.": "به اطفال اسپرین ندهید.",
    "See the national guidelines, page 12.": "رهنمودهای ملی، صفحه ۱۲ را ببینید.",
    "Prevention": "وقایه",
    "Wash your hands with soap and water.": "دست های خود را با آب و صابون بشویید.",
    "Wear a mask in the room.": "در اتاق ماسک بپوشید.",
    "Clean all surfaces.": "تمام سطوح را پاک کنید.",
    "When to go to the hospital": "چه وقت به شفاخانه بروید",
    "Symptom": "علامه",
    "Action": "اقدام",
    "Cough": "سرفه",
    "Rest and drink water": "استراحت کنید و آب بنوشید",
    "Chest pain": "درد سینه",
    "Call a doctor immediately": "فوراً با داکتر تماس بگیرید",
    "Home care manual": "رهنمود مراقبت در خانه",
    "Page": "صفحه",
}
_SUPERSCRIPT = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'


def write_page(path: Path) -> None:
    page = docx.Document()
    section = page.sections[0]
    section.page_width, section.page_height = Cm(14), Cm(15)
    section.left_margin = section.right_margin = Cm(1.3)

    def add(text: str, style: str | None = None) -> docx.text.paragraph.Paragraph:
        paragraph = page.add_paragraph(style=style)
        for index, piece in enumerate(text.split("*")):
            paragraph.add_run(piece).bold = bool(index % 2) or None
        return paragraph

    add("Caring for a patient at home", "Heading 1")
    body = add(
        "Most patients with COVID-19 have *mild symptoms*. Measure the *fever* every day. "
        "Do not give *aspirin* to children."
    )
    body._p.append(parse_xml(f'<w:r {nsdecls("w")}>{_SUPERSCRIPT}<w:footnoteReference w:id="1"/></w:r>'))
    notes = (
        f'<w:footnotes {nsdecls("w")}><w:footnote w:id="1"><w:p><w:r>{_SUPERSCRIPT}<w:footnoteRef/></w:r>'
        '<w:r><w:t xml:space="preserve"> See the national guidelines, page 12.</w:t></w:r></w:p>'
        "</w:footnote></w:footnotes>"
    )
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), page.part.package)
    page.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    add("Prevention", "Heading 2")
    for item in (
        "Wash your hands with *soap* and water.",
        "Wear a *mask* in the room.",
        "Clean all surfaces.",
    ):
        add(item, "List Number")
    add("When to go to the hospital", "Heading 2")
    rows = [
        ("Symptom", "Action"),
        ("Cough", "Rest and drink water"),
        ("Chest pain", "Call a doctor immediately"),
    ]
    table = page.add_table(0, 2, "Light Grid Accent 1")
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    section.header.paragraphs[0].text = "Home care manual"
    footer = section.footer.paragraphs[0]
    footer.text = "Page "
    footer._p.append(
        parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
    )
    page.save(str(path))


def rendered(path: Path) -> Image.Image:
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", path.name], cwd=path.parent, check=True
    )
    subprocess.run(
        ["pdftoppm", "-png", "-r", "110", "-singlefile", path.with_suffix(".pdf"), path], check=True
    )
    return ImageOps.expand(Image.open(f"{path}.png"), 1, "grey")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="an English-Dari project, which is left unchanged")
    parser.add_argument("picture", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        english, dari = Path(folder, "en.docx"), Path(folder, "prs.docx")
        write_page(english)
        with Project.open(shutil.copytree(arguments.project, Path(folder, "project"))) as project:
            for pair in _DARI.items():
                project.learn(*pair)
            dari.write_bytes(translate_file(project, english.read_bytes(), english.name).data)
        left, right = rendered(english), rendered(dari)
    picture = Image.new("RGB", (2 * left.width + 16, left.height), "white")
    picture.paste(left, (0, 0))
    picture.paste(right, (left.width + 16, 0))
    picture.quantize(64).save(arguments.picture, optimize=True)


if __name__ == "__main__":
    main()
