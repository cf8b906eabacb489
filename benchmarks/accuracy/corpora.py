"""The test beds: the labelled corpora as they are, and harder or smaller ones made from them."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from benchmarks.accuracy import slavic
from namedis.background.model import Model
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.evaluation.scoring import Extracted, extract_corpus
from namedis.evaluation.trials import Trial, trials_of
from namedis.methods.linked import LinkedSettings
from namedis.names.normal import normalise_name
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page
from stream.readers.labelled import read_corpus

COMMON_NAME, RARE_NAME = "John Smith", "Zorbu Quellamarin"
FILES = {
    "Pages": "weps1-train.tar.xz",
    "Snippets": "weps1-test.tar.xz",
    "Citations": "citations.jsonl.xz",
    "Catalogue": "catalogue.jsonl.xz",
    "Abstracts": "abstracts.jsonl.xz",
    "Russian, famous": "russian-famous.jsonl.xz",
    "Russian, renamed": "russian-renamed.jsonl.xz",
    "English, renamed": "english-renamed.jsonl.xz",
    "Records": "records.jsonl.xz",
}
SLAVIC = "Slavic, renamed"
RUSSIAN = ("Russian, famous", "Russian, renamed")
POOLED = ("Pages, pooled", "Snippets, pooled", "Citations, pooled")
CROWDED = ("Pages, crowded", "Snippets, crowded", "Citations, crowded")
SHALLOW = tuple(f"{bed}, first {n}" for bed in ("Pages", "Snippets") for n in (5, 10, 20))
AMONG_PAGES = "English, among pages"
RECAST = ("Records, pasted", "Citations, fields", "Pages, plain")
BEDS = (*FILES, SLAVIC, AMONG_PAGES, *POOLED, *CROWDED, *RECAST, *SHALLOW)


@dataclass(frozen=True, slots=True)
class Bed:
    """A corpus, its features, and the model that its deployment's documents give."""

    corpus: Corpus
    features: Extracted
    model: Model

    @classmethod
    def of(cls, corpus: Corpus, features: Extracted | None = None) -> "Bed":
        features = features or extract_corpus(corpus)
        return cls(corpus, features, Model.counted(features))

    def trials(self, settings: LinkedSettings) -> list[Trial]:
        return trials_of(self.corpus, self.features, self.model, settings)


@cache
def read_bed(folder: Path, label: str) -> Bed:
    """One of `BEDS`. The two Russian corpora share a deployment, since either alone is easy."""
    if label in RUSSIAN:
        return replace(_russian(folder), corpus=_read(folder, label))
    if label in FILES:
        return Bed.of(_read(folder, label))
    if label == SLAVIC:
        return Bed.of(slavic.renamed(folder))
    if label == AMONG_PAGES:
        news, pages = read_bed(folder, "English, renamed"), read_bed(folder, "Pages")
        return Bed.of(news.corpus, {**pages.features, **news.features})
    source, change = label.split(", ")
    if label in SHALLOW:
        return _first(read_bed(folder, source), int(change.removeprefix("first ")))
    if label in CROWDED:
        return _crowded(read_bed(folder, source))
    corpus = _read(folder, source)
    if label in POOLED:
        return Bed.of(pooled(corpus))
    recast = {"plain": _plain, "pasted": _pasted, "fields": _with_fields}[change]
    names = (replace(each, documents=tuple(map(recast, each.documents))) for each in corpus.names)
    return Bed.of(Corpus(tuple(names)))


@cache
def _read(folder: Path, label: str) -> Corpus:
    return read_corpus(folder / FILES[label])


@cache
def _russian(folder: Path) -> Bed:
    return Bed.of(Corpus(tuple(name for label in RUSSIAN for name in _read(folder, label).names)))


def _first(bed: Bed, count: int) -> Bed:
    """A deployment that holds only the first results of each name."""
    names, features = [], {}
    for labelled in bed.corpus.names:
        documents, name = labelled.documents[:count], normalise_name(labelled.name)
        ids = {document.id for document in documents}
        features[name] = [each for each in bed.features[name] if each.id in ids]
        if people := tuple(person & ids for person in labelled.people if person & ids):
            names.append(LabelledName(labelled.name, documents, people))
    return Bed.of(Corpus(tuple(names)), features)


def _crowded(bed: Bed) -> Bed:
    """Every second name pooled under one that looks rare, in a deployment with the others."""
    crowd = pooled(Corpus(bed.corpus.names[1::2]), RARE_NAME)
    others = (normalise_name(each.name) for each in bed.corpus.names[::2])
    return Bed.of(crowd, {**extract_corpus(crowd), **{name: bed.features[name] for name in others}})


def _plain(document: Document) -> Document:
    """A page as a news archive would hold it: paragraphs, with no URL, title or snippet."""
    try:
        text = read_page(document).body.replace(BLOCK, "\n\n")
    except Rejected:
        text = ""
    return Document(document.name, id=document.id, text=text)


def _pasted(document: Document) -> Document:
    """A record with its fields at the end of its text, as they had to be sent before `facts`."""
    lines = (", ".join(values) for values in (document.facts or {}).values())
    return replace(document, text="\n".join([document.text, *lines]), facts=None)


def _with_fields(document: Document) -> Document:
    """A citation, whose lines are its title, authors, venue and year, as a record."""
    title, authors, venue, year = [*document.text.split("\n"), "", "", ""][:4]
    facts = {"associate": authors.split(", "), "topic": venue}
    return Document(document.name, id=document.id, title=title, published=year, facts=facts)


def pooled(corpus: Corpus, name: str = COMMON_NAME) -> Corpus:
    """Every page under one name, the first results first. An id starts with its former name."""
    placed = [pair for each in corpus.names for pair in enumerate(each.documents)]
    documents = tuple(_renamed(each, name) for _, each in sorted(placed, key=lambda pair: pair[0]))
    people = tuple(
        frozenset(f"{each.documents[0].name}/{id}" for id in person)
        for each in corpus.names
        for person in each.people
    )
    return Corpus((LabelledName(name, documents, people),))


def _renamed(document: Document, name: str) -> Document:
    """Both words of the name are replaced wherever they stand, so that neither gives it away."""
    given, *_, surname = document.name.split()

    def rename(text: str | bytes) -> bytes:
        text = text if isinstance(text, bytes) else text.encode()
        text = text.replace(document.name.encode(), name.encode())
        for old, new in zip((given, surname), name.split(), strict=True):
            word = re.escape(old.encode())
            text = re.sub(rb"(?i)%s(?<![a-z]%s)(?![a-z])" % (word, word), new.encode(), text)
        return text

    return Document(
        name,
        id=f"{document.name}/{document.id}",
        rank=document.rank,
        url=rename(document.url).decode(),
        title=rename(document.title).decode(),
        snippet=rename(document.snippet).decode(),
        text=rename(document.text).decode(),
        html=rename(document.html),
    )
