"""`namedis backup`: write the state to a file. Workers may go on running."""

import argparse
import sys
from pathlib import Path

from stream.cli.listing import counted
from stream.cli.options.servers import add_server_options, open_store
from stream.cli.reporting import track
from stream.errors import WrongUsage
from stream.recovery.archive import write_archive, write_records
from stream.recovery.backup import Backup
from stream.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="replaced once the copy is whole; - for a pipe"
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.file
    piped = str(path) == "-"
    if sys.stdout.isatty() if piped else path.exists() and not path.is_file():
        raise WrongUsage("A backup goes to an ordinary file, or with - to a pipe.")
    backup = Backup(open_store(arguments))
    if piped:
        write_records(sys.stdout.buffer, track(backup, "Copying"))
    else:
        write_archive(path.resolve(), track(backup, "Copying"))
    names, documents = counted(backup.names, "name"), counted(backup.documents, "document")
    target = "standard output" if piped else printable(str(path))
    print(f"Wrote {names} and {documents} to {target}.", file=sys.stderr if piped else None)
    return 0
