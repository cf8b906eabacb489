"""Print the tables of docs/names.md.

python -m benchmarks.accuracy.names [finding] [pairs] [chance] [forms]
"""

import lzma
import os
import random
import sys
from collections import Counter, defaultdict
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
from namedis.names.comparison import compatible
from namedis.names.given import other_forms
from namedis.names.normal import normalise_name
from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from namedis.pages.page import Page
from namedis.pages.reading import read_page
from namedis.registry import make_method
from namedis.text.wordlists import bands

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
    """Look for every spelling, and for the customers' names, in all the Slavic news."""
    people = {row["name"]: row["person"] for row in _rows(folder / "slavic-names.jsonl.xz")}
    rows = _rows(folder / "customers-slavic.jsonl.xz")
    customers = {row["names"][0]: row["gold"] for row in rows if not row["gold"]["namesake"]}
    spellings, watched = Watchlist(people), Watchlist(customers)
    found = right = full = recalled = 0
    reached = defaultdict(set)
    for article in _rows(folder / "slavic-news.jsonl.xz"):
        layout = _layout(article["text"])
        mentioned = {people[name] for name in spellings.mentioned(layout)}
        found += len(mentioned)
        right += len(mentioned.intersection(article["people"]))
        full += len(article["full"])
        recalled += len(mentioned.intersection(article["full"]))
        for name in watched.mentioned(layout):
            reached[name].add(article["id"])
    yield f"Precision {right / found:.3f} of {found:,}; recall {recalled / full:.3f} of {full:,}"
    due = [
        len(reached[name] & {*gold["due"]}) / len(gold["due"]) for name, gold in customers.items()
    ]
    strays = sum(
        len(reached[n] - {*gold["due"], *gold["allowed"]}) for n, gold in customers.items()
    )
    total = sum(map(len, reached.values()))
    yield f"Customers reach {sum(due) / len(due):.3f} of their due; {strays} strays in {total:,}"


def pairs(folder: Path) -> Iterator[str]:
    """Watch every first spelling of a set, and send each second one as a text; then turn round."""
    sets = defaultdict(list)
    for row in _rows(folder / "name-pairs.jsonl.xz"):
        sets[row["set"] if row["set"] == "nomenklatura" else row["script"]].append(row)
    yield "| Set | Pairs | Found | Look-alikes | Turned round | `compatible` |"
    yield "|---|---|---|---|---|---|"
    for label, rows in sets.items():
        shares = []
        for watched, sent in ("ab", "ba"):
            watchlist = Watchlist(normalise_name(row[watched]) for row in rows)
            reached = (watchlist.mentioned(_layout(row[sent])) for row in rows)
            found = [
                normalise_name(r[watched]) in names for r, names in zip(rows, reached, strict=True)
            ]
            shares += _shares(rows, found)
        shares += _shares(rows, [compatible(row["a"], row["b"]) for row in rows])
        yield "| {} | {:,} | {} | {} | {}, {} | {}, {} |".format(label, len(rows), *shares)


def chance(folder: Path) -> Iterator[str]:
    """Count the names that are found in words drawn at random, where nobody is named."""
    rows = _rows(folder / "name-pairs.jsonl.xz")
    names = sorted({normalise_name(row["a"]) for row in rows if row["a"].isascii()})
    draw = random.Random(1)
    watchlist = Watchlist(draw.sample(names, 1_000))
    for language in ("he", "ar", "ko"):
        listed = [
            (w, 10 ** (-n / 100)) for n, band in enumerate(bands("small", language)) for w in band
        ]
        words, weights = zip(*(each for each in listed if not each[0].isascii()), strict=True)
        texts = (" ".join(draw.choices(words, weights, k=400)) for _ in range(25))
        found = sum(len(watchlist.mentioned(_layout(text))) for text in texts)
        yield f"{language}: {found} of 1,000 watched names in 10,000 words"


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


def _layout(text: str) -> Layout:
    return Analysis(Document(id="1", text=text)).layout


def _shares(rows: list[dict], found: list[bool]) -> list[str]:
    """The share found of the pairs that are one name, and of the others."""
    counts = Counter((row["same"], each) for row, each in zip(rows, found, strict=True))
    return [
        f"{counts[same, True] / (counts[same, True] + counts[same, False]):.2f}"
        for same in (True, False)
    ]


def _pages(documents: tuple[Document, ...]) -> Iterator[tuple[Document, Page]]:
    for document in documents:
        with suppress(Rejected):
            Analysis(document, page := read_page(document)).describe(document.name)
            yield document, page


def _rows(path: Path) -> Iterator[dict]:
    with lzma.open(path) as lines:
        yield from map(orjson.loads, lines)


def main() -> None:
    for part in (finding, pairs, chance, forms):
        if part.__name__ in (sys.argv[1:] or part.__name__):
            for line in part(Path(os.environ["NAMEDIS_CORPORA"])):
                print(line, flush=True)


if __name__ == "__main__":
    main()
