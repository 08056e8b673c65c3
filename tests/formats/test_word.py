import io
import zipfile

import docx as python_docx
import pytest
from lxml import etree
from small_files import DARI, EN, PASHTO, W, docx, opened, paragraph, run, sources, table, translated

from dragoman.errors import InputError
from dragoman.formats.xmlfiles import local


def find(data, path, part="document"):
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{part}.xml"))
    return root.xpath(path, namespaces={"w": W})


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{edge}"/></w:r>' for edge in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


def test_runs_that_look_alike_are_one():
    body = paragraph(
        run("tour", '<w:lang w:val="en-GB"/>'),
        '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="0" w:name="_GoBack"/>',
        '<w:bookmarkEnd w:id="0"/>',
        run("niquet must ", '<w:noProof/><w:rtl w:val="0"/>'),
        run("n", "<w:b/>") + run("ot", '<w:b w:val="1"/><w:bCs/>'),
        " slip",
    )
    written = translated(
        docx(body), "a.docx", {"tourniquet must <b0>not</b0> slip": "تورنیکت <b0>نباید</b0> بلغزد"}
    )
    runs = python_docx.Document(io.BytesIO(written)).paragraphs[0].runs
    assert [(run.text, run.bold) for run in runs] == [("تورنیکت ", None), ("نباید", True), (" بلغزد", None)]
    assert find(written, "//w:bookmarkStart/@w:name") == ["_GoBack"]


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
    body = (
        paragraph("Do ", f"<w:ins>{run('not ')}</w:ins>", properties="<w:rPr><w:del/></w:rPr>")
        + paragraph("give ", deleted, f"<w:moveTo>{run('5')}</w:moveTo>", " mg.")
        + paragraph(f"<w:moveFrom>{run('5')}</w:moveFrom>")
        + table(["Gone"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>")
    )
    assert sources(docx(body), "a.docx") == ["Do not give 5 mg."]
    assert "pending tracked changes" in opened(docx(body), "a.docx").notices[0]


def test_text_outside_the_body():
    box = f"<w:txbxContent>{paragraph('Warning')}</w:txbxContent>"
    twice = (
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    note = paragraph("<w:r><w:footnoteRef/></w:r>", " See annex")
    original = docx(
        paragraph(twice, "Dose", '<w:r><w:footnoteReference w:id="2"/></w:r>') + paragraph("End"),
        footer=paragraph("Draft ", field(r"PAGE \* Arabic", "1")),
        footnotes=f'<w:footnote w:id="2">{note}</w:footnote>',
        comments="",
    )
    translations = {
        "Dose": "دوز",
        "Warning": "هشدار",
        "See annex": "ضمیمه",
        "End": "ختم",
        "Draft <x0/>": "<x0/> مسوده",
    }
    assert sources(original, "a.docx") == list(translations)
    assert opened(original, "a.docx").notices == ["a.docx: any text in these is not translated: comments."]
    written = translated(original, "a.docx", translations)
    assert find(written, "//w:t/text()") == ["هشدار", "هشدار", "دوز", "ختم"]
    assert find(written, "//w:t/text()", "footnotes") == [" ضمیمه"]
    assert find(written, "//w:instrText/text() | //w:t/text()", "footer") == [
        r"PAGE \* Arabic",
        "1",
        " مسوده",
    ]


def test_links_keep_their_targets():
    link = f'<w:hyperlink w:anchor="top">{run("this", "<w:u/>")}</w:hyperlink>'
    body = paragraph("See ", link, " or ", field('HYPERLINK "mailto:a"', "that"))
    written = translated(
        docx(body), "a.docx", {"See <a0>this</a0> or <a1>that</a1>": "<a1>آن</a1> یا <a0>این</a0>"}
    )
    assert find(written, "//w:hyperlink[@w:anchor='top']/w:r[w:rPr/w:u]/w:t/text()") == ["این"]
    assert find(written, "//w:fldChar/@w:fldCharType | //w:t/text()") == [
        "begin",
        "separate",
        "آن",
        "end",
        " یا ",
        "این",
    ]


def test_a_bookmark_never_ends_before_it_starts():
    body = paragraph(
        "a ", '<w:bookmarkStart w:id="1" w:name="_Ref1"/>', "b", '<w:bookmarkEnd w:id="1"/>', " c"
    )
    written = translated(docx(body), "a.docx", {"a <m0/>b<m1/> c": "C<m1/> B <m0/>A"})
    assert [(local(mark), len(mark.attrib)) for mark in find(written, "//*[@w:id]")] == [
        ("bookmarkStart", 2),
        ("bookmarkEnd", 1),
    ]


def test_tabs_and_breaks():
    body = paragraph(
        "Name",
        "<w:r><w:tab/></w:r>",
        "Wash your",
        "<w:r><w:br/></w:r>",
        "hands",
        '<w:r><w:br w:type="page"/></w:r>',
        "next",
    )
    written = translated(
        docx(body), "a.docx", {"Name": "A", "Wash your<br0/> hands": "B<br0/> C", "next": "D"}
    )
    assert python_docx.Document(io.BytesIO(written)).paragraphs[0].text == "A\tB\nCD"
    assert find(written, "//w:br/@w:type") == ["page"]


@pytest.mark.parametrize(("target", "tag"), [(DARI, "prs-AF"), (PASHTO, "ps-AF")])
def test_right_to_left_runs_keep_weight_and_size(target, tag):
    look = '<w:b/><w:i/><w:sz w:val="32"/>'
    original = docx(paragraph(run("Warning", look)), styles=f"<w:style><w:rPr>{look}</w:rPr></w:style>")
    written = translated(original, "a.docx", {"Warning": "هشدار (COVID-19)."}, target=target)
    assert find(written, "//w:r[w:rPr/w:rtl]/w:t/text()") == ["هشدار (", ")."]
    assert find(written, "//w:r[not(w:rPr/w:rtl)]/w:t/text()") == ["COVID-19"]
    properties = find(written, "//w:r[1]/w:rPr/*")
    assert list(map(local, properties)) == ["rFonts", "b", "bCs", "i", "iCs", "sz", "szCs", "rtl", "lang"]
    assert [value for element in properties for value in element.values()] == ["Arial", "32", "32", tag]
    assert list(map(local, find(written, "//w:rPr/*", "styles"))) == ["b", "bCs", "i", "iCs", "sz", "szCs"]


def test_paragraphs_and_tables_are_mirrored_and_mirrored_back():
    body = paragraph("Stop", properties='<w:keepNext/><w:bidi w:val="0"/><w:jc w:val="left"/>')
    body += table(["Dose", "5"]) + paragraph("Not yet") + "<w:sectPr/>"
    written = translated(docx(body), "a.docx", {"Stop": "بایست", "Dose": "دوز"})
    assert [(local(e), e.values()) for e in find(written, "//w:body/w:p[1]/w:pPr/*")] == [
        ("keepNext", []),
        ("bidi", []),
        ("jc", ["left"]),
    ]
    assert len(find(written, "//w:tblPr/w:bidiVisual | //w:tc//w:bidi | //w:sectPr/w:bidi")) == 4
    assert not find(written, "//w:body/w:p[2]//w:bidi")
    back = translated(written, "a.docx", {"بایست": "Stop", "دوز": "Dose"}, source=DARI, target=EN)
    assert not find(back, "//w:rtl | //w:bidi[not(@w:val='0')] | //w:bidiVisual[not(@w:val='0')]")


def test_structure_comes_from_styles_in_any_language():
    styles = (
        '<w:style w:styleId="Titolo2"><w:name w:val="heading 2"/></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="Titolo2"/></w:style>'
    )
    listed = '<w:numPr><w:ilvl w:val="1"/><w:numId w:val="3"/></w:numPr>'
    body = paragraph("a", properties='<w:pStyle w:val="Mine"/>') + paragraph("b", properties=listed)
    document = opened(docx(body + table(["c"]) + paragraph("d"), styles=styles), "a.docx")
    assert [(p.kind, p.level) for p in document.paragraphs] == [
        ("heading", 2),
        ("item", 2),
        ("cell", 0),
        ("text", 0),
    ]


def test_a_two_column_table_gives_pairs(save, read):
    body = paragraph("Title") + table(["تب", "fever"], ["", ""], ["سرفه", "cough"]) + table(["Page", "1"])
    pairs, report = read(save("a.docx", docx(body)))
    assert pairs == [("fever", "تب"), ("cough", "سرفه")]
    assert "Left out 'table 2'" in str(report)


@pytest.mark.parametrize("whole_paragraph", [True, False])
def test_a_bound_title_keeps_its_translation(whole_paragraph):
    control = "<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
    body = control.format(paragraph("Title")) if whole_paragraph else paragraph(control.format(run("Title")))
    written = translated(docx(body), "a.docx", {"Title": "عنوان"})
    assert find(written, "//w:sdtContent//w:t/text() | //w:dataBinding") == ["عنوان"]


@pytest.mark.parametrize("after", ["", '<w:p xml:space="odd"/>'])  # a later warning hides it from lxml
def test_an_undefined_prefix_is_refused_by_name(after):
    with pytest.raises(InputError, match="prefix odd on p is not defined"):
        opened(docx(f"<odd:p/>{after}"), "a.docx")
