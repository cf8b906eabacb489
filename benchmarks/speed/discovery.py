"""What each further name of one article costs, in CPU and in the bytes that are stored for it."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.people.corpora import rows
from benchmarks.speed.rows import Material, Row
from namedis import Document
from namedis.evidence.analysis import Analysis
from namedis.in_memory import InMemoryClusterer
from namedis.persons.index import entries
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.routing import Nameless

_ARTICLES = 600


class Cost(NamedTuple):
    seconds: float
    copies: int
    features: int
    index: int


def discovery(material: Material) -> Iterator[Row]:
    """BBC articles go to all of their people, and in turn to the first alone."""
    everybody = list(articles(material.size(_ARTICLES)))
    first = [replace(article, names=article.names[:1]) for article in everybody]
    _race(everybody[:20], first[:20])  # Word lists are loaded once in the life of a process.
    seconds, copies, features, index = (
        a - b for a, b in zip(*_race(everybody, first), strict=True)
    )
    detail = f"{copies / len(first):.1f} further names an article"
    yield Row("CPU for each further name", 1000 * seconds / copies, " ms", detail, at_most=0.8)
    detail = f"features {features / copies:,.0f} bytes, entries of persons {index / copies:,.0f}"
    stored = (features + index) / copies / 1000
    yield Row("Data for each further name", stored, " kB", detail, at_most=2.5)


def articles(count: int) -> Iterator[Document]:
    """Each lists the people whom discovery finds in it."""
    news = list(rows(Path(os.environ["NAMEDIS_CORPORA"]) / "bbc-news.jsonl.xz"))
    for row in news[:: max(len(news) // count, 1)]:
        article = Document(id=row["id"], text=row["text"])
        if names := list(Nameless(Analysis(article), discover=True).names):
            yield replace(article, names=names)


def _race(*sides: list[Document]) -> list[Cost]:
    memories = [InMemoryClusterer(make_method(DEFAULT_METHOD)) for _ in sides]
    seconds = [0.0 for _ in sides]
    for turn in zip(*sides, strict=True):
        for side, article in enumerate(turn):
            started = time.process_time()
            memories[side].apply("", Nameless(Analysis(article)))
            seconds[side] += time.process_time() - started
    return list(map(_cost, seconds, memories))


def _cost(seconds: float, memory: InMemoryClusterer) -> Cost:
    states = [live.state for live in memory.names.values()]
    sizes = [len(page.pack()) for state in states for page in state.documents.values()]
    index = sum(len(entry.encode()) for state in states for entry in entries(state))
    return Cost(seconds, len(sizes), sum(sizes), index)
