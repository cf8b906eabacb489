import bz2
import gzip
import io
import lzma
import zipfile
import zlib

import brotli
import pytest
import zstandard

from namedis.pages.reading import read_page
from tests.namedis.pages.files import docx, pdf
from tests.stream.readers.samples import DOCUMENTS, json_lines, read, warc_record

NAMES = ("Jörg Brückwald",)
TEXT = "Jörg Brückwald studies glaciers."
PAGE = f"<html><body><p>{TEXT}</p></body></html>".encode()
RECORDS = [warc_record(f"http://a/{number}", PAGE) for number in range(3)]
HTML = "Content-Type: text/html\r\n"


def bodies(path, content):
    documents, problems = read(path, content, names=NAMES)
    return [read_page(document).body for document in documents], problems


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress, lzma.compress, bz2.compress])
def test_a_packed_file_is_read_and_says_if_it_was_cut_short(tmp_path, pack):
    packed = b"".join(pack(line.encode()) for line in json_lines().splitlines(keepends=True))
    assert read(tmp_path / "a.jsonl.z", packed) == (DOCUMENTS, [])
    documents, (problem,) = read(tmp_path / "a.jsonl.z", packed[:-40])
    assert documents == DOCUMENTS[:2]
    assert "cut short" in problem.detail


@pytest.mark.parametrize("pack_dictionary", [bytes, zstandard.compress])
def test_a_zstd_warc_may_begin_with_its_dictionary(tmp_path, pack_dictionary):
    samples = [warc_record(f"http://a/{number}", PAGE * (number % 3)) for number in range(200)]
    dictionary = zstandard.train_dictionary(1024, samples)
    written = pack_dictionary(dictionary.as_bytes())
    frames = map(zstandard.ZstdCompressor(dict_data=dictionary).compress, RECORDS)
    content = b"\x5d\x2a\x4d\x18" + len(written).to_bytes(4, "little") + written + b"".join(frames)
    assert bodies(tmp_path / "a.warc.zst", content) == ([TEXT] * 3, [])


@pytest.mark.parametrize("file", ["crawl.wacz", "download"])
def test_a_wacz_gives_the_pages_of_its_warcs_and_a_damaged_one_costs_no_other(tmp_path, file):
    members = {
        "archive/a.warc.gz": gzip.compress(RECORDS[0]),
        "archive/b.warc.gz": b"junk",
        "archive/c.warc": RECORDS[1],
        "pages/pages.jsonl": '{"url": "http://a/0", "text": "Jörg Brückwald"}',
    }
    found, (problem,) = bodies(tmp_path / file, zipped(members))
    assert found == [TEXT] * 2
    assert problem.origin.endswith("archive/b.warc.gz")


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Content-Encoding: x-gzip", gzip.compress(PAGE)),
        ("Content-Encoding: deflate", zlib.compress(PAGE)),
        ("Content-Encoding: deflate", zlib.compress(PAGE, wbits=-15)),
        ("Content-Encoding: br", brotli.compress(PAGE)),
        ("Content-Encoding: zstd", zstandard.compress(PAGE)),
        ("content-encoding: GZIP, br", brotli.compress(gzip.compress(PAGE))),
        *((f"Content-Encoding: {left}", PAGE) for left in ("none", "deflate", "br", "zstd")),
        ("Transfer-Encoding: chunked", PAGE),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", gzip.compress(PAGE)),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", chunked(gzip.compress(PAGE))),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", chunked(PAGE)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_is_read_whether_or_not_its_codings_were_undone(tmp_path, headers, body):
    record = warc_record("http://a/", body, headers=HTML + headers)
    assert bodies(tmp_path / "a.warc", record) == ([TEXT], [])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_the_header(tmp_path, encoding):
    headers = "Content-Type: text/html; charset=ISO-8859-1"
    record = warc_record("http://a/", PAGE.decode().encode(encoding), headers=headers)
    assert bodies(tmp_path / "a.warc", record) == ([TEXT], [])


def test_an_archivers_own_records_are_no_pages_and_repeats_and_parts_are_counted(tmp_path):
    records = [
        warc_record("urn:text:http://a/", TEXT.encode(), "resource"),
        warc_record("metadata://gnu.org/software/wget/warc/wget.log", TEXT.encode(), "resource"),
        *[warc_record("http://a/0", b"", "revisit")] * 2,
        warc_record("http://a/1", PAGE, headers=HTML + "Content-Range: bytes 0-9/99", status=206),
        warc_record("http://a/2", PAGE, headers=HTML + "Content-Range: bytes 0-9/10", status=206),
    ]
    documents, (revisits, parts) = read(tmp_path / "a.warc", b"".join(records), names=NAMES)
    assert [document.id for document in documents] == ["http://a/2"]
    assert revisits.warning and parts.warning
    assert revisits.detail.startswith("Revisit records, which hold no page: 2,")
    assert "(206): 1," in parts.detail


@pytest.mark.parametrize(("file", "make"), [("cv.pdf", pdf), ("cv.docx", docx)])
def test_pdf_and_word_are_read_as_files_and_in_a_warc(tmp_path, file, make):
    content = make([TEXT])
    assert bodies(tmp_path / file, content) == ([TEXT], [])
    assert bodies(tmp_path, None) == ([TEXT], [])
    record = warc_record("http://a/", content, headers="Content-Type: application/octet-stream")
    assert bodies(tmp_path / "a.warc", record) == ([TEXT], [])
