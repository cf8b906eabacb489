"""A bed of namesakes in five Slavic languages, made by giving labelled people one common name."""

import lzma
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import orjson

from namedis.documents import Document
from namedis.evaluation.corpus import Corpus, LabelledName

_NAMES = {
    "bg": ("Георги Иванов", "Димитър Петров"),
    "cs": ("Jan Novák", "Petr Svoboda"),
    "pl": ("Piotr Nowak", "Tomasz Kowalski"),
    "sl": ("Franc Horvat", "Janez Zupan"),
    "uk": ("Олександр Мельник", "Андрій Шевченко"),
}
_BEARERS = ((1, range(13, 10_000), 50), (3, range(3, 13), 8), (12, range(1, 3), 2))
"""One much-reported person, three lesser and twelve minor: how many of each, in how many articles
of the language such a person is named in full, and how many of those articles are used."""

Article = dict[str, Any]


def renamed(folder: Path) -> Corpus:
    """Each article and each person is used once. The choice is seeded."""
    mentions = {each["id"]: each["mentions"] for each in records(folder / "slavic-mentions")}
    named: dict[str, dict[str, list[Article]]] = defaultdict(lambda: defaultdict(list))
    for article in records(folder / "slavic-news"):
        for person in article["full"]:
            named[article["lang"]][person].append(article | {"mentions": mentions[article["id"]]})
    random, used = Random(0), set[str]()
    return Corpus(
        tuple(
            _labelled(name, _bearers(named[language], used, random), random)
            for language, names in _NAMES.items()
            for name in names
        )
    )


def records(stem: Path) -> Iterator[Article]:
    with lzma.open(f"{stem}.jsonl.xz") as lines:
        yield from map(orjson.loads, lines)


def _bearers(
    named: dict[str, list[Article]], used: set[str], random: Random
) -> dict[str, list[Article]]:
    """The minor people choose their articles first, since they have no others."""
    bearers = {}
    for count, reported, most in reversed(_BEARERS):
        people = sorted(p for p in named if len(named[p]) in reported and p not in used)
        if count == 1:
            people = sorted(people, key=lambda person: -len(named[person]))[:3]
        for person in random.sample(people, min(count, len(people))):
            free = [article for article in named[person] if article["id"] not in used]
            bearers[person] = random.sample(free, min(most, len(free)))
            used.update([person], (article["id"] for article in bearers[person]))
    return bearers


def _labelled(name: str, bearers: dict[str, list[Article]], random: Random) -> LabelledName:
    documents = [
        Document(name, id=article["id"], text=_with_name(article, person, name))
        for person, articles in bearers.items()
        for article in articles
    ]
    random.shuffle(documents)
    people = (frozenset(each["id"] for each in articles) for articles in bearers.values())
    return LabelledName(name, tuple(documents), tuple(filter(None, people)))


def _with_name(article: Article, person: str, name: str) -> str:
    """A mention of several words becomes the name, and one of a single word the surname."""
    text: str = article["text"]
    for mention in sorted(article["mentions"], key=lambda each: -each["start"]):
        if mention["person"] == person:
            start, end = mention["start"], mention["end"]
            text = text[:start] + (name if " " in text[start:end] else name.split()[1]) + text[end:]
    return text
