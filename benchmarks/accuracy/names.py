"""Print the tables of docs/names.md: `python -m benchmarks.accuracy.names [finding] [forms]`."""

import lzma
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import orjson

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evaluation.corpus import Corpus
from namedis.evaluation.scoring import score_corpus
from namedis.evaluation.weps import read_weps
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
from namedis.names.given import other_forms
from namedis.names.normal import normalise_name
from namedis.names.watchlist import Watchlist
from namedis.pages.page import Page
from namedis.pages.reading import read_page
from namedis.registry import make_method

FORMS = (
    "{given} {surname}",
    "{given} {surname}, CPA",
    "Dr. {given} {surname}",
    "{given} {surname} Jr.",
    "{given} Q. {surname}",
    "{nickname} {surname}",
    "{initial}. {surname}",
)


def finding(folder: Path) -> Iterator[str]:
    """Look for every spelling in every article of the Slavic news."""
    people = {row["name"]: row["person"] for row in _rows(folder / "slavic-names.jsonl.xz")}
    watchlist = Watchlist(people)
    found = right = full = recalled = 0
    for article in _rows(folder / "slavic-news.jsonl.xz"):
        layout = Analysis(Document("", id=article["id"], text=article["text"])).layout
        mentioned = {people[name] for name in watchlist.mentioned(layout)}
        found += len(mentioned)
        right += len(mentioned.intersection(article["people"]))
        full += len(article["full"])
        recalled += len(mentioned.intersection(article["full"]))
    yield f"Precision {right / found:.3f} of {found:,}; recall {recalled / full:.3f} of {full:,}"


def forms(folder: Path) -> Iterator[str]:
    """Cluster the same WePS pages under each form of their name."""
    corpus = read_weps(folder / "weps1-train.tar.xz")
    pages = [list(_pages(labelled.documents)) for labelled in corpus.names]
    yield "| Name sent as | B³ precision | B³ recall | B³ F |\n|---|---|---|---|"
    for form in FORMS:
        renamed = tuple(replace(each, name=written(each.name, form)) for each in corpus.names)
        features: dict[str, list[Features]] = {
            normalise_name(each.name): [Analysis(d, p).describe(each.name) for d, p in read]
            for each, read in zip(renamed, pages, strict=True)
        }
        scores = score_corpus(Corpus(renamed), make_method("linked"), features=features).mean
        figures = (scores.bcubed_precision, scores.bcubed_recall, scores.bcubed_f)
        yield f"| {form} | {' | '.join(f'{figure:.3f}' for figure in figures)} |"


def written(name: str, form: str) -> str:
    """A name of two words in one of the `FORMS`. A given name with no nickname stays."""
    given, *_, surname = name.split()
    nickname = min(other_forms(given.lower()), default=given)
    return form.format(given=given, surname=surname, initial=given[0], nickname=nickname)


def _pages(documents: tuple[Document, ...]) -> Iterator[tuple[Document, Page]]:
    for document in documents:
        with suppress(Rejected):
            Analysis(document, page := read_page(document)).describe(document.name)
            yield document, page


def _rows(path: Path) -> Iterator[dict]:
    with lzma.open(path) as lines:
        yield from map(orjson.loads, lines)


def main() -> None:
    for part in (finding, forms):
        if part.__name__ in (sys.argv[1:] or part.__name__):
            for line in part(Path(os.environ["NAMEDIS_CORPORA"])):
                print(line, flush=True)


if __name__ == "__main__":
    main()
