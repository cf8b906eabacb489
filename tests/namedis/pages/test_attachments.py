import psutil
import pytest

from namedis import Document, Rejected
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page
from tests.namedis.pages.files import docx, pdf

LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % (b"o" * 32, b"u" * 32)


def blocks(content, **fields):
    return read_page(Document("", id="1", html=content, **fields)).body.split(BLOCK)


def test_a_pdfs_lines_are_joined_into_paragraphs():
    lines = ["Ilka Brandvold", "She has measured the glaciers of the Verna val-", "ley since 1998."]
    assert blocks(pdf(lines)) == [
        "Ilka Brandvold",
        "She has measured the glaciers of the Verna valley since 1998.",
    ]


def test_only_the_first_pages_of_a_pdf_are_read():
    assert len(blocks(pdf(["Page"], pages=60))) == 50


def test_a_word_file_gives_its_header_its_runs_joined_and_each_cell_once():
    xml = (
        "<w:p><w:r><w:t>Glaci</w:t></w:r><w:r><w:t>ologist</w:t><w:delText>no</w:delText></w:r></w:p>"
        "<w:tr><w:tc><w:p><w:t>Born</w:t></w:p></w:tc><w:tc><w:p><w:t>1971</w:t></w:p></w:tc></w:tr>"
        "<w:Fallback><w:p><w:t>Born</w:t></w:p></w:Fallback>"
    )
    content = docx([], xml, header="<w:p><w:t>Ilka Brandvold</w:t></w:p>")
    assert blocks(content) == ["Ilka Brandvold", "Glaciologist", "Born", "1971"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\nnothing", "a damaged PDF file"),
        (pdf(["Secret"], trailer=LOCK), "an encrypted PDF file"),
        (pdf([]), "no text, such as a scan"),
        (docx(["Cut"])[:-30], "a damaged ZIP or Word file"),
        (docx(["Sheet"]).replace(b"word/", b"xl/ws"), "not a Word document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why_or_gives_way_to_the_snippet(content, cause):
    with pytest.raises(Rejected, match=cause) as raised:
        blocks(content)
    assert raised.value.reason == "binary_body"
    assert blocks(content, snippet="Ilka Brandvold") == [""]


def test_a_file_that_takes_too_long_costs_no_other():
    with pytest.raises(Rejected, match="too slow"):
        blocks(pdf([], pages=50, drawing=b"q Q " * 25_000_000))
    assert blocks(pdf(["After"])) == ["After"]


def test_a_converter_that_died_is_started_again():
    blocks(pdf(["Before"]))
    (converter,) = (one for one in psutil.Process().children() if "-P" in one.cmdline())
    converter.kill()
    converter.wait()
    assert blocks(pdf(["After"])) == ["After"]
