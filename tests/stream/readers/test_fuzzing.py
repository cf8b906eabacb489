import gzip
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from stream.messages.incoming import parse
from stream.readers.entries import Problem, ReadOptions
from stream.readers.formats import read_file
from stream.readers.messages import Interpreter
from tests.stream.readers.samples import FORMATS, table, warc_record

OPTIONS = ReadOptions(names=("Maria Novak",))
SEEDS = {file: text.encode() for file, text in FORMATS.items()} | {
    "a.warc": warc_record("http://a/", b"<p>Maria Novak</p>") * 2,
    "a.html": b"<html><title>A</title><p>Maria Novak</p></html>",
    "a.jsonl.gz": gzip.compress(FORMATS["a.jsonl"].encode(), mtime=0),
    "wide.csv": FORMATS["a.csv"].encode("utf-16"),
}
SYNTAX = [*(bytes([byte]) for byte in b'"{}[],\\\r\n\t\0\xff'), b"\\ud800", b"\xef\xbb\xbf"]
EDITS = st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from(SYNTAX) | st.binary())
TEXT = st.text(st.sampled_from('"{}[],;\\\r\n\t é') | st.characters(codec="utf-8"), max_size=20)


def messages(file, content):
    interpreter = Interpreter(OPTIONS)
    entries = read_file(file, io.BytesIO(content), OPTIONS)
    return [message for entry in entries for message in interpreter(entry)]


@settings(max_examples=400)
@given(st.sampled_from(sorted(SEEDS)), st.lists(EDITS, max_size=4), st.booleans())
def test_a_damaged_file_gives_valid_messages_and_named_problems(file, edits, piped):
    content = SEEDS[file]
    for place, length, inserted in edits:
        content = content[:place] + inserted + content[place + length :]
    label = "stdin" if piped else file
    for message in messages(label, content):
        assert message.origin.startswith(label)
        if isinstance(message, Problem):
            assert message.tally or message.detail.endswith((".", "?"))
            assert message.reason != "internal_error"
        else:
            assert parse(message.encoded(), 0) == (message.name, message.incoming)


@given(st.lists(TEXT, min_size=1, max_size=4), st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_any_layout_of_an_array_gives_its_elements(texts, indent, escaped):
    records = [
        {"name": "A", "id": n, "links": [{text: {}}], "text": text} for n, text in enumerate(texts)
    ]
    content = json.dumps(records, indent=indent, ensure_ascii=escaped).encode()
    *found, unused = messages("a.json", content)
    assert ([message.incoming.text for message in found], unused.reason) == (texts, "passed_over")


@given(st.lists(TEXT, min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_cell_survives_a_table(texts, separator):
    # Python's writer quotes a cell for "\r" only if that is part of the line end.
    texts = [f"<{text}>".replace("\r", "\r\n") for text in texts]
    records = [{"name": "A", "text": text, "id": n} for n, text in enumerate(texts)]
    content = table(separator, records).encode()
    assert [message.incoming.text for message in messages("a.csv", content)] == texts
