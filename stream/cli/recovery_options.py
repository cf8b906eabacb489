"""What `restore` and `rebuild` have in common on the command line."""

import argparse
import sys
from collections.abc import Iterable

from stream.cli.server_options import add_server_options
from stream.errors import Failure
from stream.recovery.epochs import HIGHEST


def add_recovery_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept-loss",
        action="store_true",
        help="go on although Kafka no longer has every message that is needed",
    )
    parser.add_argument(
        "--epoch",
        type=_epoch,
        metavar="N",
        help="above any that a consumer has seen; needed only if Kafka's data was lost too",
    )
    add_server_options(parser)


def refuse_loss(arguments: argparse.Namespace, losses: Iterable[str], consequence: str) -> None:
    """Stop unless the operator has accepted what is lost."""
    if not (told := "; ".join(losses)):
        return
    if not arguments.accept_loss:
        raise Failure(
            f"Nothing was changed, because {told}. {consequence} To go on, add --accept-loss."
        )
    print(f"namedis: going on although {told}.", file=sys.stderr)


def _epoch(text: str) -> int:
    if not text.isdecimal() or not 1 < int(text) <= HIGHEST:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 2 to {HIGHEST}")
    return int(text)
