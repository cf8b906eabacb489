"""`namedis restore`: bring back a backup, in a new epoch."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from stream.cli.listing import counted
from stream.cli.options.servers import server_settings
from stream.cli.options.service import add_recovery_options, refuse_loss
from stream.cli.reporting import track
from stream.errors import WrongUsage
from stream.recovery.archive import read_archive
from stream.recovery.epoch_change import open_epoch_change
from stream.recovery.restore import Contents, losses, restore

_CONSEQUENCE = (
    "Documents, deletions and judgements since the backup would be lost. `namedis rebuild` loses "
    "nothing if the documents topic is whole."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="from `namedis backup`; - for a pipe"
    )
    add_recovery_options(parser)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.file
    if str(path) != "-":
        if path.exists() and not path.is_file():
            raise WrongUsage(f"{path} is not an ordinary file. To read a pipe, give -.")
        return _restore(arguments, path)
    # A backup is read twice: once to see that it is whole.
    with tempfile.NamedTemporaryFile(prefix="namedis-stdin-") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.flush()
        return _restore(arguments, Path(copy.name))


def _restore(arguments: argparse.Namespace, path: Path) -> int:
    servers = server_settings(arguments)
    contents = Contents.of(track(read_archive(path), "Verifying"))
    with open_epoch_change(servers, arguments.epoch) as epoch_change:
        refuse_loss(arguments, losses(epoch_change, contents), _CONSEQUENCE)
        epoch = restore(epoch_change, contents, track(read_archive(path), "Restoring")).epoch
    trailer = contents.trailer
    print(
        f"Restored {counted(trailer.names, 'name')} and {counted(trailer.documents, 'document')} "
        f"in epoch {epoch}. Start the workers: they catch up, and publish every name whole."
    )
    return 0
