"""The WePS pages whose attributes were labelled, for measuring facts and matching."""

import lzma
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import orjson

from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.evaluation.scoring import Extracted
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Method
from namedis.names.normal import normalise_name

Attributes = Mapping[str, list[str]]
_EMPTY_WORDS = {"of", "the", "a", "an", "and", "at", "for", "in"}


@dataclass(frozen=True, slots=True)
class AttributedName:
    """A name's people, and the attributes of some of its pages, by document id."""

    name: str
    people: tuple[frozenset[str], ...]
    pages: Mapping[str, Attributes]

    def person(self, ids: Iterable[str]) -> frozenset[str]:
        """The pages of the person whom most of these documents are about, or none."""
        members = set(ids)
        most = max(self.people, key=lambda person: len(person & members))
        return most if most & members else frozenset()


def read_attributes(folder: Path, corpus: Corpus) -> list[AttributedName]:
    with lzma.open(folder / "weps1-attributes.jsonl.xz") as lines:
        rows = {row.pop("id"): row for row in map(orjson.loads, lines)}
    names = (_attributed(labelled, rows) for labelled in corpus.names)
    return [name for name in names if name.pages]


def clustered(features: Extracted, method: Method) -> InMemoryClusterer:
    """Assign online, and refit once."""
    memory = InMemoryClusterer(method)
    for name, documents in features.items():
        for document in documents:
            memory.apply(name, document)
    memory.refit()
    return memory


def words(value: str) -> set[str]:
    return set(re.findall(r"\w+", value.lower())) - _EMPTY_WORDS


def _attributed(labelled: LabelledName, rows: Mapping[str, Attributes]) -> AttributedName:
    prefix = labelled.name.replace(" ", "_") + "/"
    pages = {id.removeprefix(prefix): row for id, row in rows.items() if id.startswith(prefix)}
    return AttributedName(normalise_name(labelled.name), labelled.people, pages)
