"""The flags that say what to read and how: documents, lists of people, and facts about one."""

import argparse
import codecs
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from namedis.claims import PUBLISHED, read_facts
from namedis.clusters.inputs import Watch
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.cli.reporting import Problems
from stream.errors import Failure, WrongUsage
from stream.messages.mapping import PRESETS, TARGETS, FieldMapping
from stream.readers.entries import Problem, ReadOptions
from stream.readers.list_files import MAP_TARGETS
from stream.readers.name_lists import read_name_list
from stream.readers.watch_lists import read_watch_list

LIST_FORMATS = "CSV, Excel, vCard, JSON Lines or FollowTheMoney"


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add `INPUT...`, and the flags that say how to read it."""
    parser.add_argument(
        "inputs",
        metavar="INPUT",
        nargs="+",
        help="JSON Lines, JSON, CSV, TSV, RSS, Atom, WARC, WET, WACZ, a saved page, a PDF or Word "
        "file, plain or packed; a folder of these; a WePS corpus; or - for standard input",
    )
    _add_read_options(parser)


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say how to read a labelled corpus."""
    parser.add_argument(
        "--annotation", metavar="FOLDER", help="whose WePS labels to use; default the official"
    )
    _add_read_options(parser)


def _add_read_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `read_options` reads."""
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        help="the name for input that has none, such as saved pages and WARC; may be repeated",
    )
    parser.add_argument(
        "--names", metavar="FILE", type=Path, help="the same, one name a line, or a table"
    )
    add_mapping_option(parser)
    add_encoding_option(parser)


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, help="of the files, if not Unicode or Windows-1252"
    )


def add_mapping_option(parser: argparse.ArgumentParser) -> None:
    """Add `--map`. `arguments.mapping` is then a `FieldMapping`, or None."""
    parser.add_argument(
        "--map",
        dest="mapping",
        metavar="SPEC",
        type=mapping_type(),
        default=os.environ.get("NAMEDIS_MAP") or None,
        help=f"where messages hold their fields: {', '.join(PRESETS)}, or FIELD=PATH, "
        "joined by commas (NAMEDIS_MAP)",
    )


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    """What the flags of `add_inputs` or `add_corpus_options` ask for."""
    names = {}
    for name in [*arguments.name, *_listed(arguments.names, arguments.encoding)]:
        try:
            names[checked_name(name)] = name
        except Rejected as error:
            raise WrongUsage(f"Cannot look for {name[:40]!r}: {error}") from None
    return ReadOptions(tuple(names.values()), arguments.mapping, arguments.encoding)


def _listed(path: Path | None, encoding: str | None) -> list[str]:
    if path is None:
        return []
    try:
        rows = list(read_name_list(str(path), encoding))
    except Failure as error:
        raise WrongUsage(str(error)) from None
    for problem in (row for row in rows if isinstance(row, Problem)):
        if not problem.warning:
            raise WrongUsage(str(problem))
        Problems().report(problem)
    if not (names := [row.name for row in rows if not isinstance(row, Problem)]):
        raise WrongUsage(f"There are no names in {path}.")
    return names


def mapping_type(targets: Sequence[str] = TARGETS) -> Callable[[str], FieldMapping]:
    """The type of a flag that maps a user's own fields to these."""

    def mapping(text: str) -> FieldMapping:
        try:
            return FieldMapping.parse(text, targets)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return mapping


def _encoding(label: str) -> str:
    try:
        "x".encode(label).decode(label, "replace")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"there is no text encoding called {label!r}") from None
    return codecs.lookup(label).name


def add_list_mapping(parser: argparse.ArgumentParser, flag: str) -> None:
    parser.add_argument(
        flag,
        dest="list_mapping",
        metavar="SPEC",
        type=mapping_type(MAP_TARGETS),
        help="the list's own columns, as in id=Account,name=Holder,facts.place=Branch",
    )


def listed_watches(path: str, arguments: argparse.Namespace, problems: Problems) -> list[Watch]:
    """Reports the rows that cannot be used. Raises `Failure` if there is no other."""
    watches = []
    for item in read_watch_list(path, arguments.encoding, arguments.list_mapping):
        if isinstance(item, Problem):
            problems.report(item)
        else:
            watches.append(item)
    if not watches:
        raise Failure(f"There is no usable watch in {path}.")
    return watches


class _AddFact(argparse.Action):
    """Gathers `KEY=VALUE` into a `facts` mapping. What a user types wrong is not just left out."""

    def __call__(self, parser: Any, namespace: Any, given: Any, option: str | None = None) -> None:
        key, _, value = given.partition("=")
        if (key := key.strip().lower()) not in PUBLISHED:
            parser.error(f"--fact takes KEY=VALUE, where KEY is one of {', '.join(PUBLISHED)}")
        read = read_facts({key: value})
        if read.unusable or not read.usable:
            parser.error(f"--fact cannot read {value!r} as {key}")
        facts = namespace.facts
        namespace.facts = facts | {key: (*facts.get(key, ()), *read.usable[key])}


def add_fact_options(parser: argparse.ArgumentParser) -> None:
    """Add `--fact`, `--born` and `--identifier`."""
    parser.add_argument(
        "--fact",
        dest="facts",
        metavar="KEY=VALUE",
        action=_AddFact,
        default={},
        help="such as country=SI, occupation=notary or place=Celje; may repeat",
    )
    parser.add_argument("--born", metavar="DATE", help="1971, 1971-07 or 1971-07-07")
    parser.add_argument(
        "--identifier",
        dest="identifiers",
        metavar="I",
        action="append",
        default=[],
        help="an ORCID, a profile's URL or an e-mail address; may repeat",
    )
