import gzip
import io
import json
import sys

import pytest

from stream.readers.entries import ReadOptions
from stream.readers.messages import read_messages
from tests.stream.readers.samples import DOCUMENTS, FORMATS, RECORDS, json_lines, places, read

SAVED = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "gzipped utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("file", FORMATS)
def test_every_format_however_saved_gives_the_same_documents(tmp_path, file, saved):
    path = tmp_path / (f"{file}.GZ" if "gzip" in saved else file)
    assert read(path, SAVED[saved](FORMATS[file])) == (DOCUMENTS, [])


@pytest.mark.parametrize("saved", ["plain", "gzip", "utf-16"])
@pytest.mark.parametrize("file", FORMATS)
def test_standard_input_is_told_by_its_content(monkeypatch, file, saved):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED[saved](FORMATS[file]))))
    assert [message.incoming for message in read_messages(["-"], ReadOptions())] == DOCUMENTS


def test_a_line_from_a_pipe_is_read_without_waiting_for_more(monkeypatch):
    class Pipe(io.RawIOBase):
        lines = iter(json_lines().encode().splitlines(keepends=True)[:1])

        def readable(self):
            return True

        def readinto(self, buffer):
            line = next(self.lines, None)
            assert line, "this would wait for the crawler's next page"
            buffer[: len(line)] = line
            return len(line)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Pipe())))
    assert next(read_messages(["-"], ReadOptions())).incoming == DOCUMENTS[0]


@pytest.mark.parametrize("file", ["a.jsonl", "array.json", "a.csv"])
def test_windows_1252_is_read_with_a_warning(tmp_path, file):
    documents, (problem,) = read(tmp_path / file, FORMATS[file].encode("cp1252"))
    assert documents == DOCUMENTS
    assert problem.warning
    assert "--encoding" in problem.detail


def test_a_line_in_another_encoding_is_named_and_leaves_the_others_alone(tmp_path):
    line = '{"name": "Élodie Marchand", "id": "1", "text": "café"}\n'
    content = line.encode() + line.encode("cp1252") + line.encode()
    documents, (problem,) = read(tmp_path / "a.jsonl", content)
    assert [(one.name, one.text) for one in documents] == [("elodie marchand", "café")] * 3
    assert problem.origin.endswith(":2")


@pytest.mark.parametrize(("name", "encoding"), [("иван петров", "cp1251"), ("田中表", "shift_jis")])
def test_another_encoding_is_read_when_named(tmp_path, name, encoding):
    content = f"name,id,text\n{name},1,x\n".encode(encoding)
    (document,), problems = read(tmp_path / "a.csv", content, encoding=encoding)
    assert (document.name, problems) == (name, [])


def test_files_joined_with_their_byte_order_marks_are_read(tmp_path):
    content = b"".join(json_lines([record]).encode("utf-8-sig") for record in RECORDS)
    assert read(tmp_path / "a.jsonl", content) == (DOCUMENTS, [])


def test_keys_may_be_in_another_case(tmp_path):
    records = [{key.title(): value for key, value in record.items()} for record in RECORDS]
    assert read(tmp_path / "a.jsonl", json_lines(records)) == (DOCUMENTS, [])


def test_a_line_separator_inside_a_string_ends_no_record(tmp_path):
    text = "a\u2028b\x85c"
    (document,), _ = read(tmp_path / "a.jsonl", json_lines([RECORDS[0] | {"text": text}]))
    assert document.text == text


def test_a_bad_line_is_named_and_costs_no_other(tmp_path):
    first, second, third = json_lines().splitlines()
    lines = ["[1, 2]", first, second[:30], "", second, '{"id": "9"}', third]
    documents, problems = read(tmp_path / "a.jsonl", "\n".join(lines))
    assert documents == DOCUMENTS
    assert places(problems) == [
        ("1", "not_an_object"),
        ("3", "invalid_json"),
        ("6", "missing_name"),
    ]
    assert str(problems[2]).startswith(f"{tmp_path / 'a.jsonl'}:6: The name is missing")


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('{\n    "name": oops\n  }', "invalid_json"),
        ('{\n    "name": "open quote\n  }', "invalid_json"),
        ('{\n    "name": "no brace"', "invalid_json"),
        ("null", "not_an_object"),
    ],
)
def test_a_bad_element_of_an_array_costs_no_other(tmp_path, bad, reason):
    content = FORMATS["array.json"].replace("  },\n", f"  }},\n  {bad},\n", 1)
    documents, problems = read(tmp_path / "a.json", content)
    assert (documents, places(problems)) == (DOCUMENTS, [("8", reason)])


@pytest.mark.parametrize("shift", range(4))
def test_an_array_on_one_line_may_be_longer_than_a_message(tmp_path, shift):
    # The line is read in pieces, and the shift moves the cut through an escape.
    texts = ["x" * shift + '\\"{' * 1_000_000, '}"\\' * 1_000_000, "end"]
    records = [{"name": "A", "id": n, "text": text} for n, text in enumerate(texts)]
    documents, problems = read(tmp_path / "a.json", json.dumps(records))
    assert not problems
    assert [document.text for document in documents] == texts


def test_a_gzip_file_cut_short_keeps_what_came_before(tmp_path):
    records = [{"name": "A", "id": n, "text": str(7**n % 10**60)} for n in range(4000)]
    packed = gzip.compress(json_lines(records).encode())
    documents, (problem,) = read(tmp_path / "a.jsonl.gz", packed[: len(packed) // 2])
    assert [document.id for document in documents] == [str(n) for n in range(len(documents))]
    assert len(documents) > 1900
    assert "cut short" in problem.detail
    assert problem.origin.endswith(f"after line {len(documents)}")


def test_a_record_with_no_id_gets_one_from_its_content(tmp_path):
    records = [{"name": "A", "text": text, "rank": n} for n, text in enumerate("xyx")]
    (first, second, third), _ = read(tmp_path / "a.jsonl", json_lines(records))
    assert first.id == third.id != second.id


def test_a_given_name_fills_in_documents_but_never_commands(tmp_path):
    records = [{"id": 1, "text": "x"}, {"name": "B", "id": 2, "text": "x"}, {"op": "forget"}]
    documents, problems = read(tmp_path / "a.jsonl", json_lines(records), names=("A",))
    assert [document.name for document in documents] == ["a", "b"]
    assert places(problems) == [("3", "missing_name")]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("a.xlsx", b"PK\x03\x04" + bytes(40), "save the sheet as CSV"),
        ("a.parquet", b"PAR1\x15\x04", "a Parquet file"),
        ("a.arc", b"filedesc://a.arc 0.0.0.0", "an ARC file"),
        ("a.xml", b"<?xml version=\x271.0\x27?><records/>", "XML"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old or encrypted Office"),
        ("a.dat", b"just words", "no known format"),
        ("a.csv", b"who,what\nA,b\n", "--map name=COLUMN"),
        ("a.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\0\xff\xff\xff", "damaged"),
        ("a.tar.xz", b"not an archive", "archive"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, file, content, cause):
    documents, (problem,) = read(tmp_path / file, content)
    assert (documents, problem.reason, problem.origin) == ([], "unreadable", str(tmp_path / file))
    assert cause in problem.detail
