"""What a whole page costs, against the least that any reader does: decode, parse, count words."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import orjson
from more_itertools import chunked
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from selectolax.lexbor import LexborHTMLParser

from benchmarks.accuracy.pages import read_pages
from benchmarks.speed.rows import Material, Row
from namedis import Disambiguator, Document, Rejected

WORD = re.compile(r"\w+")
_ROUNDS = 3
_TURN = 100
"""Pages that each side reads at a time, so that both meet the same load on the machine."""


def floor(material: Material) -> Iterator[Row]:
    for corpus, pages in (("WePS", material.pages), ("modern", modern_pages())):
        _race(pages[:_TURN])  # Word lists are loaded once in the life of a process.
        ours, base = map(median, zip(*(_race(pages) for _ in range(_ROUNDS)), strict=True))
        measure = f"CPU per {corpus} page online, against the floor"
        yield Row(measure, ours / base, "×", f"{ours:.2f} ms against {base:.2f} ms", at_most=2)


def modern_pages() -> list[Document]:
    """Each page under the name of its author, or of somebody who is not on it."""
    documents = []
    for id, files in read_pages(Path(os.environ["NAMEDIS_CORPORA"])).items():
        byline = orjson.loads(files["expected-metadata.json"]).get("byline") or ""
        author = re.search(r"(?!By )[A-Z][a-z]+ [A-Z][a-z]+", byline)
        name = author[0] if author else "Maria Novak"
        documents.append(Document(name, url=f"https://{id}.test/", html=files["source.html"]))
    return documents


def plain_text(document: Document) -> str:
    assert isinstance(document.html, bytes)
    tree = LexborHTMLParser(bytes_to_str(document.html, detect_encoding(document.html)))
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ")


def _race(pages: list[Document]) -> tuple[float, float]:
    """Milliseconds of CPU a page: through the public library, and for the floor."""
    people, ours, base = Disambiguator(), 0.0, 0.0
    for turn in chunked(pages, _TURN):
        started = time.process_time()
        for page in turn:
            with suppress(Rejected):
                people.add(page)
        between = time.process_time()
        for page in turn:
            Counter(WORD.findall(plain_text(page).lower()))
        ours, base = ours + between - started, base + time.process_time() - between
    return ours * 1000 / len(pages), base * 1000 / len(pages)
