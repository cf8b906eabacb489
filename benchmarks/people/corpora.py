"""Articles with the places of their people's names: labelled by people, or by the teacher."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from namedis.names.words import TITLES
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import BLOCK, Page
from namedis.text.characters import classify

_POSSESSIVE = re.compile(r"['’]s?$")
_TITLE = re.compile(rf"(?:(?:{'|'.join(sorted(TITLES))})\.? )*", re.IGNORECASE)
_LEAD, _PADDING = 3, 7
"""The characters that a layout puts before a body, and around it in all."""


class Labelled(NamedTuple):
    """A mention, in characters. `person` is empty if the labellers did not say who it is."""

    start: int
    end: int
    person: str


class Article(NamedTuple):
    """`topic` is what is left out together: a story of the Slavic news, or a section of the BBC."""

    topic: str
    language: str
    text: str
    mentions: list[Labelled]

    def layout(self) -> Layout:
        """Paragraphs are blocks, and no character moves."""
        return lay_out(Page("", "", re.sub(r"\n(?=\r?\n)", BLOCK, self.text)))


def slavic(folder: Path) -> list[Article]:
    labels = {row["id"]: row for row in rows(folder / "slavic-mentions.jsonl.xz")}
    articles = []
    for row in rows(folder / "slavic-news.jsonl.xz"):
        listed = labels[row["id"]]["mentions"] + labels[row["id"]]["unlinked"]
        mentions = [Labelled(one["start"], one["end"], one.get("person", "")) for one in listed]
        articles.append(Article(row["id"].partition("/")[0], row["lang"], row["text"], mentions))
    return articles


def english(folder: Path, labels: Path) -> list[Article]:
    """A string is a person wherever it stands, if the teacher mostly says that it is one."""
    texts = {row["id"]: row["text"] for row in rows(folder / "bbc-news.jsonl.xz")}
    votes, spans = defaultdict[str, Counter[bool]](Counter), defaultdict(list)
    for row in rows(labels):
        for start, end, kind in row["entities"]:
            start += len(_TITLE.match(texts[row["id"]], start, end)[0])
            name = _POSSESSIVE.sub("", texts[row["id"]][start:end]).rstrip(" -")
            votes[name][kind == "PERSON"] += 1
            spans[row["id"]].append(Labelled(start, start + len(name), name))
    people = {name for name, said in votes.items() if said[True] >= said[False]}
    return [
        Article(id.split("/")[1], "en", texts[id], [one for one in found if one.person in people])
        for id, found in spans.items()
    ]


def rows(path: Path) -> Iterator[dict]:
    with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as lines:
        yield from map(orjson.loads, lines)


def word_spans(article: Article, layout: Layout) -> list[tuple[int, int, str]]:
    """Each mention's first word, the word after its last, and its person."""
    spans = []
    for start, end, person in article.mentions:
        # Tokenising can drop or add characters, so the words before a mention are counted anew.
        if len(layout.tokens.text) != len(article.text) + _PADDING:
            start, end = (len(classify(article.text[:at])[0]) for at in (start, end))
        first, after = layout.tokens.starts.searchsorted([start + _LEAD, end + _LEAD]).tolist()
        spans.append((first, after, person))
    return spans
