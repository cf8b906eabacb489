import gzip

import pytest

from namedis.pages.reading import read_page
from stream.errors import WrongUsage
from tests.stream.readers.samples import DOCUMENTS, json_lines, read, warc_record

NAMES = ("Maria Novak", "Élodie Marchand")
PAGE = b"<html><body><p>Maria Novak studies glaciers.</p></body></html>"


def test_a_folder_gives_the_pages_that_mention_a_name_in_natural_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "10.HTML": b"<!-- saved from url=(0022)https://example.org/ten -->" + PAGE,
        "2.html.gz": gzip.compress(PAGE),
        "both.txt": "Élodie Marchand a rencontré Maria Novak à Lyon.".encode("utf-16"),
        "deep/view.php?id=1": PAGE,
        "other.html": b"<p>Nobody <script>Maria Novak</script></p>",
        "10_files/frame.html": PAGE,
        ".git/page.html": PAGE,
        "photo.png": b"\x89PNG\r\n",
    }
    for name, content in files.items():
        (tmp_path / "saved" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "saved" / name).write_bytes(content)
    documents, (warning, nobody) = read(type(tmp_path)("saved"), names=NAMES)
    assert [(document.name, document.id, document.url) for document in documents] == [
        ("maria novak", "saved/2.html.gz", ""),
        ("maria novak", "saved/10.HTML", "https://example.org/ten"),
        ("", "saved/both.txt", ""),
        ("maria novak", "saved/deep/view.php?id=1", ""),
    ]
    assert sorted(documents[2].names) == sorted(NAMES)
    assert warning.warning
    assert "photo.png" in warning.detail
    assert (nobody.origin, nobody.warning) == ("saved/other.html", True)
    assert "mention none of the names: 1," in nobody.detail


def test_a_folder_of_data_files_needs_no_name(tmp_path):
    (tmp_path / "part-1.jsonl").write_text(json_lines(), "utf-8")
    assert read(tmp_path) == (DOCUMENTS, [])


def test_a_folder_of_pages_without_a_name_says_so_once(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.html").write_bytes(PAGE)
    with pytest.raises(WrongUsage, match="--name"):
        read(tmp_path)
    (tmp_path / "data.jsonl").write_text(json_lines(), "utf-8")
    documents, (problem,) = read(tmp_path)
    assert documents == DOCUMENTS
    assert "3 files of pages" in problem.detail


def test_an_empty_folder_is_a_problem(tmp_path):
    _, (problem,) = read(tmp_path, names=NAMES)
    assert not problem.warning


@pytest.mark.parametrize("suffix", ["html", "txt"])
def test_a_page_in_a_legacy_encoding_is_read(tmp_path, suffix):
    text = "Иван Петров работает главным врачом городской больницы и преподаёт в университете."
    (document,), _ = read(tmp_path / f"a.{suffix}", text.encode("cp1251"), names=("Иван Петров",))
    assert read_page(document).body.strip() == text


@pytest.mark.parametrize("packed", [False, True])
def test_a_warc_gives_its_pages_however_they_were_served(tmp_path, packed):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (PAGE[:19], PAGE[19:], b""))
    greek = "Maria Novak, Αθήνα"
    records = [
        warc_record("<http://a/plain>", PAGE),
        warc_record("http://a/chunked", chunks, headers="Transfer-Encoding: chunked"),
        warc_record("http://a/gzip", gzip.compress(PAGE), headers="Content-Encoding: gzip"),
        warc_record("http://a/unpacked", PAGE, headers="Transfer-Encoding: chunked"),
        warc_record("http://a/missing", PAGE, status=404),
        warc_record("http://a/image", PAGE, headers="Content-Type: image/png"),
        warc_record("http://a/request", PAGE, kind="request"),
        warc_record("http://a/nobody", b"<p>Nobody</p>"),
        warc_record("http://a/odd", PAGE, headers="Content-Type: text/html; charset=unheard-of"),
        warc_record(
            "http://a/greek",
            greek.encode("iso8859-7"),
            headers="Content-Type: text/html; charset=ISO-8859-7",
        ),
        warc_record("http://a/wet", greek.encode(), kind="conversion"),
    ]
    content = b"".join(map(gzip.compress if packed else bytes, records))
    documents, problems = read(tmp_path / "crawl", content, names=NAMES)
    assert [problem.reason for problem in problems] == ["no_mention"]
    assert {each.id[9:]: read_page(each).body.strip() for each in documents} == {
        **dict.fromkeys(
            ["plain", "chunked", "gzip", "unpacked", "odd"], "Maria Novak studies glaciers."
        ),
        **dict.fromkeys(["greek", "wet"], greek),
    }


def test_a_damaged_record_of_a_warc_costs_no_other(tmp_path):
    broken = gzip.compress(PAGE)[:10] + b"\xff" * 30
    content = b"".join(
        [
            warc_record("http://a/1", PAGE),
            warc_record("http://a/2", broken, headers="Content-Encoding: gzip"),
            b"stray bytes\r\n",
            warc_record("http://a/3", PAGE),
        ]
    )
    documents, (problem,) = read(tmp_path / "a.warc", content, names=NAMES)
    assert [document.id for document in documents] == ["http://a/1", "http://a/3"]
    assert problem.origin.endswith("a.warc, record 2")


def test_a_warc_whose_line_ends_were_converted_says_so(tmp_path):
    content = warc_record("http://a/1", PAGE).replace(b"\r\n", b"\n")
    _, problems = read(tmp_path / "a.warc", content, names=NAMES)
    assert "CRLF" in problems[0].detail


def test_a_warc_cut_short_says_so(tmp_path):
    content = warc_record("http://a/1", PAGE) + warc_record("http://a/2", PAGE)[:-12]
    documents, (problem,) = read(tmp_path / "a.warc", content, names=NAMES)
    assert [document.id for document in documents] == ["http://a/1"]
    assert problem.origin.endswith("a.warc, record 2")


@pytest.mark.parametrize(
    ("file", "name", "url"),
    [
        ("whirlwind.warc.gz", "Escopete", "https://an.wikipedia.org/wiki/Escopete"),
        ("whirlwind.warc.wet.gz", "Escopete", "https://an.wikipedia.org/wiki/Escopete"),
        ("example-iana.org-chunked.warc", "Numbers Authority", "http://www.iana.org/"),
    ],
)
def test_real_archives_are_read(corpora, file, name, url):
    (document,), problems = read(corpora / "warc" / file, names=(name, "Maria Novak"))
    assert (document.id, problems) == (url, [])
