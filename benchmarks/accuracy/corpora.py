"""The test beds, all made from the two WePS-1 corpora."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from namedis.background.model import Model
from namedis.documents import Document
from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.evaluation.scoring import Extracted, extract_corpus
from namedis.evaluation.weps import read_weps
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page

COMMON_NAME = "John Smith"


@dataclass(frozen=True, slots=True)
class Bed:
    """A corpus, its features, and the model that its own documents give."""

    corpus: Corpus
    features: Extracted
    model: Model

    @classmethod
    def of(cls, corpus: Corpus, features: Extracted | None = None) -> "Bed":
        features = features or extract_corpus(corpus)
        return cls(corpus, features, Model.counted(features))


def read_beds(folder: Path) -> dict[str, Bed]:
    train = read_weps(folder / "weps1-train.tar.xz")
    return {
        "Pages": Bed.of(train),
        "Snippets": Bed.of(read_weps(folder / "weps1-test.tar.xz")),
        "Pooled": Bed.of(pooled(train)),
        "Plain text": Bed.of(plain(train)),
    }


def plain(corpus: Corpus) -> Corpus:
    """Each page as a news archive would hold it: paragraphs, with no URL, title or snippet."""

    def stripped(document: Document) -> Document:
        text = read_page(document).body.replace(BLOCK, "\n\n")
        return Document(document.name, id=document.id, text=text)

    names = (replace(each, documents=tuple(map(stripped, each.documents))) for each in corpus.names)
    return Corpus(tuple(names))


def pooled(corpus: Corpus) -> Corpus:
    """Every page under one name, in order of rank. An id starts with the name that it came from."""
    documents = [_renamed(document) for each in corpus.names for document in each.documents]
    documents.sort(key=lambda document: document.rank or 0)
    people = tuple(
        frozenset(f"{each.documents[0].name}/{id}" for id in person)
        for each in corpus.names
        for person in each.people
    )
    return Corpus((LabelledName(COMMON_NAME, tuple(documents), people),))


def _renamed(document: Document) -> Document:
    """Both words of the name are replaced wherever they stand, so that neither gives it away."""

    def rename(text: bytes) -> bytes:
        for old, new in zip(document.name.split(), COMMON_NAME.split(), strict=True):
            word = re.escape(old.encode())
            text = re.sub(rb"(?i)%s(?<![a-z]%s)(?![a-z])" % (word, word), new.encode(), text)
        return text

    html = document.html if isinstance(document.html, bytes) else document.html.encode()
    return Document(
        COMMON_NAME,
        id=f"{document.name}/{document.id}",
        rank=document.rank,
        url=rename(document.url.encode()).decode(),
        title=rename(document.title.encode()).decode(),
        snippet=rename(document.snippet.encode()).decode(),
        html=rename(html),
    )
