"""A labelled corpus: WePS, or any other input whose documents have a `person`."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from namedis import fields
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evaluation.corpus import Corpus, CorpusError, LabelledName
from namedis.evaluation.weps import is_weps, read_weps
from namedis.names.normal import checked_name
from stream.errors import Failure, WrongUsage
from stream.readers.entries import Problem, ReadOptions
from stream.readers.messages import Message, read_messages
from stream.readers.sources import check_inputs

_Labelled = dict[str, tuple[Document, set[str]]]


def _refuse(problem: Problem) -> None:
    if not problem.warning:
        raise Failure(str(problem))


def read_corpus(
    path: str | Path,
    annotation: str | None = None,
    options: ReadOptions | None = None,
    report: Callable[[Problem], None] = _refuse,
) -> Corpus:
    """Read a corpus. A bad record goes to `report`, which by default raises `Failure`."""
    check_inputs([str(path)])
    if is_weps(Path(path)):
        try:
            corpus = read_weps(
                path, annotation, skip=lambda e: report(Problem.in_corpus(Path(path), e))
            )
        except CorpusError as error:
            raise Failure(str(error)) from None
        hint = "truth_files or gold_standard is missing"
    elif annotation:
        raise WrongUsage("Only a WePS corpus has annotations to choose from.")
    else:
        corpus = _from_messages(str(path), options or ReadOptions(), report)
        hint = "give documents the field person, or name yours with --map person=FIELD"
    if not any(name.people for name in corpus.names):
        raise Failure(f"No document in {path} is labelled: {hint}.")
    return corpus


def _from_messages(path: str, options: ReadOptions, report: Callable[[Problem], None]) -> Corpus:
    names: dict[str, _Labelled] = defaultdict(dict)
    for message in read_messages([path], options):
        if isinstance(message, Problem):
            report(message)
            continue
        try:
            _note(names, message)
        except Rejected as error:
            report(Problem.of(message.origin, error))
    return Corpus(tuple(_labelled(name, documents) for name, documents in names.items()))


def _note(names: dict[str, _Labelled], message: Message) -> None:
    document = message.incoming
    if not isinstance(document, Document):
        raise fields.invalid("op", "has no place in a labelled corpus, which holds documents only")
    given = message.record.get("person")
    labels = [given] if type(given) is not list else given
    people = {fields.identifier("person", label).strip() for label in labels} - {""}
    # A table has no lists, so there a page about two people is given twice.
    for name in map(checked_name, document.names or [message.name]):
        _, earlier = names[name].get(document.id, (document, set()))
        names[name][document.id] = replace(document, name=name), people | earlier


def _labelled(name: str, documents: _Labelled) -> LabelledName:
    people = defaultdict(set)
    for id, (_, labels) in documents.items():
        for label in sorted(labels):
            people[label].add(id)
    ordered = tuple(document for document, _ in documents.values())
    return LabelledName(name, ordered, tuple(map(frozenset, people.values())))
