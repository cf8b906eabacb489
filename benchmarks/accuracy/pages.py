"""`python -m benchmarks.accuracy.pages`: how well furniture is told from a page's main text.

The pages are the test pages of Mozilla's Readability, each with the main text that it expects.
Words are counted with their repeats. The rest is all other text outside scripts and styles.
"""

import os
import re
import tarfile
from collections import Counter
from pathlib import Path, PurePath
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from namedis import Document
from namedis.pages.reading import read_page

# A Chinese or Japanese character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Counts(NamedTuple):
    main: int
    main_kept: int
    rest: int
    rest_dropped: int


def read_pages(corpora: Path) -> dict[str, dict[str, bytes]]:
    """The files of each page: `source.html`, `expected.html` and `expected-metadata.json`."""
    pages: dict[str, dict[str, bytes]] = {}
    with tarfile.open(corpora / "modern-pages.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                path = PurePath(member.name)
                pages.setdefault(path.parent.name, {})[path.name] = file.read()
    return pages


def count(source: bytes, expected: bytes) -> Counts:
    main, whole = _words(_all_text(expected)), _words(_all_text(source))
    kept = _words(read_page(Document("", id="page", html=source)).body)
    rest = whole - main
    return Counts(main.total(), (main & kept).total(), rest.total(), (rest - (kept - main)).total())


def _all_text(html: bytes) -> str:
    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "title"])
    return tree.text(separator=" ")


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def main() -> None:
    pages = read_pages(Path(os.environ["NAMEDIS_CORPORA"]))
    counts = {name: count(one["source.html"], one["expected.html"]) for name, one in pages.items()}
    total = Counts(*map(sum, zip(*counts.values(), strict=True)))
    kept = {name: one.main_kept / one.main for name, one in counts.items()}
    worst = min(kept, key=kept.__getitem__)
    print(f"{len(pages)} pages")
    print(f"Words of the main text kept: {total.main_kept / total.main:.1%}")
    print(f"On the worst page, {worst}: {kept[worst]:.1%}")
    print(f"Other words dropped: {total.rest_dropped / total.rest:.1%}")


if __name__ == "__main__":
    main()
