import io

import docx as python_docx
import pytest
from small_files import DARI, EN, docx, opened, paragraph, run, xliff

from dragoman import Project, sample
from dragoman.formats.glossaries import Entry
from dragoman.project.files import translate_file


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files") / "project"
    with Project.create(folder, EN, DARI, corpora={"sample": sample.pairs("baseline")}) as project:
        project.glossary.add([Entry("tourniquet", ("تورنیکت",))])
        yield project


def test_formatting_follows_the_decoders_alignment(project):
    body = paragraph("The doctor has the ", run("tourniquet", "<w:b/>"), ". The patient has a fever.")
    data = translate_file(project, docx(body), "a.docx", jobs=2).data
    [written] = python_docx.Document(io.BytesIO(data)).paragraphs
    sentences = ("The doctor has the tourniquet.", "The patient has a fever.")
    assert written.text == " ".join(project.translate(sentence).text for sentence in sentences)
    assert [run.text for run in written.runs if run.bold] == ["تورنیکت"]


def test_a_persons_translation_is_kept_and_drafts_are_marked(project):
    kept = '<trans-unit id="1"><source>tourniquet</source><target state="final">رگبند</target></trans-unit>'
    original = xliff(f'{kept}<trans-unit id="2"><source>tourniquet</source></trans-unit>')
    data, notices = translate_file(project, original.encode(), "a.xlf")
    assert kept in data.decode()
    assert 'state-qualifier="mt-suggestion">تورنیکت</target>' in data.decode()
    assert [segment.target for segment in opened(data, "a.xlf").segments()] == ["رگبند", None]
    assert notices == ["Kept the translations that a.xlf already had (1)."]


def test_a_file_with_no_text_comes_back_as_it_is(project):
    assert translate_file(project, docx(""), "a.docx") == (docx(""), ["a.docx has no text to translate."])
