"""One small set of documents in every format, and a short way to read a file."""

import csv
import gzip
import io
import json

from namedis.documents import Document
from stream.readers.entries import Problem, ReadOptions
from stream.readers.messages import read_messages

RECORDS = [
    {"name": "Élodie Marchand", "id": "1", "rank": 1, "text": 'She said "fire"; then {left}, è…'},
    {"name": "Élodie Marchand", "id": "2", "rank": 1200, "text": "Timber library\\"},
    {"name": "Maria Novak", "id": "3", "rank": 3, "text": "Glaciers"},
]
DOCUMENTS = [
    Document(name, id=record["id"], rank=record["rank"], text=record["text"])
    for name, record in zip(["elodie marchand"] * 2 + ["maria novak"], RECORDS, strict=True)
]


def json_lines(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def table(separator=",", records=RECORDS):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


FORMATS = {
    "a.jsonl": json_lines(),
    "array.json": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "compact.json": json.dumps(RECORDS, ensure_ascii=False),
    "lines.json": json_lines(),
    "jq.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "a.csv": table(),
    "semicolons.csv": table(";"),
    "a.tsv": table("\t"),
    "excel.txt": table("\t"),
}


def read(path, content=None, **options):
    """Write the content, if any, and return what is read from it and the problems."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    found = list(read_messages([str(path)], ReadOptions(**options)))
    problems = [each for each in found if isinstance(each, Problem)]
    return [each.incoming for each in found if not isinstance(each, Problem)], problems


def places(problems):
    """Each problem's line and reason."""
    return [(problem.origin.rpartition(":")[2], problem.reason) for problem in problems]


def warc_record(url, body, kind="response", headers="Content-Type: text/html", status=200):
    media = "text/plain"
    if kind == "response":
        media = "application/http; msgtype=response"
        body = f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: {media}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def repeated_gzip(start, block, times):
    """Members one after another are one stream, so a bomb takes no time to make."""
    return gzip.compress(start) + gzip.compress(block) * times
