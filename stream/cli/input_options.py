"""The flags that say what to read, and how."""

import argparse
import codecs
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.cli.problems import Problems
from stream.errors import Failure, WrongUsage
from stream.messages.mapping import PRESETS, TARGETS, FieldMapping
from stream.readers.entries import Problem
from stream.readers.name_lists import read_name_list
from stream.readers.options import ReadOptions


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


def positive(text: str) -> int:
    """The type of a flag that takes a whole number above zero."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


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
