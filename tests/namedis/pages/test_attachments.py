import subprocess
import sys

import psutil
import pytest

from namedis import Document, Rejected
from namedis.pages import converter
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


def test_a_file_is_read_to_its_end_or_marked_as_cut():
    whole = read_page(Document(id="1", html=pdf(["Page"], pages=60)))
    assert (whole.body.count("Page"), whole.cut) == (60, False)
    assert read_page(Document(id="1", html=docx(["Ice " * 300_000] * 2))).cut


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (run("Brandvold") + "<w:r><w:ptab/></w:r>" + run("Oslo"), ["Brandvold Oslo"]),
        (
            f"{run('Ilka Brand')}<w:r><w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent></w:r>"
            + run("vold"),
            ["Box", "Ilka Brandvold"],
        ),
        (
            f"<w:r><w:ruby><w:rt>{run('やまだ')}</w:rt><w:rubyBase>{run('山田')}</w:rubyBase></w:ruby>"
            f"</w:r>{run('太郎')}",
            ["山田太郎"],
        ),
        (f"<w:moveFrom>{run('Old')}</w:moveFrom><w:moveTo>{run('New')}</w:moveTo>", ["New"]),
        (run("Hidden", "<w:vanish/>") + run("Shown", '<w:vanish w:val="0"/>'), ["Shown"]),
        (run("Hidden", '<w:rStyle w:val="Note"/>') + run("Shown"), ["Shown"]),
        ("<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run("Shown"), ["Shown"]),
    ],
)
def test_a_word_file_gives_what_its_reader_sees(xml, expected):
    content = docx(
        [],
        f"<w:p>{xml}</w:p>",
        footer1=f"<w:p>{run('Footer')}</w:p>",
        endnotes=f"<w:p>{run('Endnote')}</w:p>",
        styles='<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>',
    )
    assert blocks(content) == [*expected, "Endnote", "Footer"]


def test_the_converter_needs_nothing_that_windows_lacks():
    program = (
        "import runpy, signal, sys, pypdfium2; sys.platform = 'win32'; "
        "sys.modules['resource'] = None; del signal.setitimer, signal.ITIMER_PROF; "
        f"runpy.run_path({converter.__file__!r}, run_name='__main__')"
    )
    files = b"".join(len(one).to_bytes(4) + one for one in (pdf(["First"]), docx(["Second"])))
    answer = subprocess.run(
        [sys.executable, "-c", program], input=files, capture_output=True
    ).stdout
    assert b"First" in answer
    assert b"Second" in answer


def test_a_word_file_gives_its_header_its_runs_joined_and_each_cell_once():
    xml = (
        "<w:p><w:r><w:t>Glaci</w:t></w:r><w:r><w:t>ologist</w:t><w:delText>no</w:delText></w:r></w:p>"
        "<w:tr><w:tc><w:p><w:t>Born</w:t></w:p></w:tc><w:tc><w:p><w:t>1971</w:t></w:p></w:tc></w:tr>"
        "<w:Fallback><w:p><w:t>Born</w:t></w:p></w:Fallback>"
    )
    content = docx([], xml, header1="<w:p><w:t>Ilka Brandvold</w:t></w:p>")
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
    (process,) = (one for one in psutil.Process().children() if "-P" in one.cmdline())
    process.kill()
    process.wait()
    assert blocks(pdf(["After"])) == ["After"]
