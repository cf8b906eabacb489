"""Files at and past each limit. Each is made by a function, and has a sound record with `id`."""

import gzip
import json

from tests.stream.readers.samples import repeated_gzip, warc_record

MIB = 1 << 20
SMALL = b'{"name": "Ana Ruiz", "id": "after", "text": "Ana Ruiz breeds orchids"}\n'


def _small(id):
    return SMALL.replace(b"after", id.encode())


def _page(id, html):
    record = {"name": "Maria Novak", "id": "extreme", "html": "<p>Maria Novak " + html}
    return json.dumps(record).encode() + b"\n" + _small(id)


def _words():
    return " ".join(f"w{number * 7919 % 1_000_003:07}" for number in range(930_000))


def _field(id, value):
    return (
        b'{"name": "Maria Novak", "id": "extreme", "text": "ice", "x": '
        + value
        + b"}\n"
        + _small(id)
    )


HANDLED = {
    "page-of-8-mib.jsonl": lambda id: _page(id, _words()),
    "nested-tags.jsonl": lambda id: _page(id, "<div><b>" * 50_000 + "glaciers"),
    "many-links.jsonl": lambda id: _page(
        id, "".join(f'<a href="http://example.org/{n}">link {n}</a>' for n in range(20_000))
    ),
    "endless-word.jsonl": lambda id: _page(id, "a" * (8 * MIB - 200)),
    "wide-json.jsonl": lambda id: _field(id, b"[" + b"[]," * 2_700_000 + b"NaN]"),
}

REFUSED = {
    "past-8-mib.jsonl": ("too_large", lambda id: _page(id, "a" * 8 * MIB)),
    "past-8-mib.json": ("too_large", lambda id: _page(id, "a" * 20 * MIB)),
    "past-8-mib.csv": (
        "too_large",
        lambda id: b"name,id,text\nA,1," + b"a" * 20 * MIB + f"\nAna Ruiz,{id},orchids\n".encode(),
    ),
    "deep.jsonl": ("too_deep", lambda id: _field(id, b"[" * 4_000_000 + b"]" * 4_000_000)),
    "deep.json": ("too_deep", lambda id: _field(id, b'{"a":' * 100_000 + b"1" + b"}" * 100_000)),
    "bomb.jsonl.gz": ("unreadable", lambda id: repeated_gzip(_small(id), b"a" * 8 * MIB, 1280)),
    "bomb-of-lines.jsonl.gz": (
        "unreadable",
        lambda id: repeated_gzip(_small(id), b"\n" * 8 * MIB, 1280),
    ),
    "bomb-in-a-page.warc": (
        "too_large",
        lambda id: (
            warc_record("bomb", gzip.compress(bytes(100 * MIB)), headers="Content-Encoding: gzip")
            + warc_record(id, b"Ana Ruiz breeds orchids")
        ),
    ),
}
