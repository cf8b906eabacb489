"""How input is to be read, and the flags that say so."""

import argparse
import codecs
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.errors import WrongUsage
from stream.messages.mapping import FieldMapping, add_mapping_option
from stream.readers.compression import unpacked
from stream.readers.entries import DAMAGE, cause
from stream.readers.lines import Lines


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`names` are for documents that carry none."""

    names: tuple[str, ...] = ()
    mapping: FieldMapping | None = None
    encoding: str | None = None
    has_watches: Callable[[], bool] = bool
    """Asked about a document with no name, which can be used only if watches will route it."""

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        """Read the flags of `add_read_options`."""
        names = {}
        for name in [*arguments.name, *_listed(arguments.names, arguments.encoding)]:
            try:
                names[checked_name(name)] = name
            except Rejected as error:
                raise WrongUsage(f"Cannot look for {name[:40]!r}: {error}") from None
        return cls(tuple(names.values()), arguments.mapping, arguments.encoding)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """Add `INPUT...`, and the flags that say how to read it."""
    parser.add_argument(
        "inputs",
        metavar="INPUT",
        nargs="+",
        help="JSON Lines, JSON, CSV, TSV, WARC or WET, plain or gzipped; a folder of these or of "
        "saved pages; a WePS corpus; or - for standard input",
    )
    add_read_options(parser)


def add_read_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `ReadOptions.from_arguments` reads."""
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        help="the name for input that has none, such as saved pages and WARC; may be repeated",
    )
    parser.add_argument("--names", metavar="FILE", type=Path, help="the same, one name a line")
    add_mapping_option(parser)
    parser.add_argument(
        "--encoding", type=_encoding, help="of the files, if not Unicode or Windows-1252"
    )


def _encoding(label: str) -> str:
    try:
        "x".encode(label).decode(label, "replace")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"there is no text encoding called {label!r}") from None
    return codecs.lookup(label).name


def _listed(path: Path | None, encoding: str | None) -> list[str]:
    if path is None:
        return []
    try:
        with path.open("rb") as file:
            lines = Lines(*unpacked(file), encoding)
            names = [name for _, line in lines if (name := (line or "").strip())]
    except DAMAGE as error:
        raise WrongUsage(f"Cannot read the names in {path}: {cause(error)}.") from None
    if not names:
        raise WrongUsage(f"There are no names in {path}.")
    return names


def positive(text: str) -> int:
    """The type of a flag that takes a whole number above zero."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)
