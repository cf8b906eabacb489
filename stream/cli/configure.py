"""`namedis configure`: change a live deployment, or print its settings."""

import argparse
import sys

from stream.cli.options.methods import chosen_settings
from stream.cli.options.servers import add_server_options, open_store
from stream.cli.options.values import age_seconds, age_text
from stream.deployment.configuring import reconfigure


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--settings", metavar="FILE", help="parameters in TOML; those left out take their defaults"
    )
    parser.add_argument(
        "--keep",
        metavar="AGE",
        type=lambda text: 0 if text.lower() in ("forever", "0") else age_seconds(text),
        help="remove documents that have not been sent for 12h, 90d and so on; or forever",
    )
    parser.add_argument(
        "--discover",
        type=str.lower,
        choices=("on", "off"),
        help="send a document that has no name to everybody whom it names",
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = None if arguments.settings is None else chosen_settings(arguments)
    store = open_store(arguments)
    discover = arguments.discover and arguments.discover == "on"
    if settings is None and arguments.keep is None and discover is None:
        held = store.deployment
        keep = age_text(held.keep) if held.keep else "forever"
        found = "on" if held.discover else "off"
        print(
            f"# method {held.method}, {held.partitions} partitions, keep {keep}, discover {found}"
        )
        print(held.settings, end="")
        return 0
    reconfigure(store, settings, arguments.keep, discover)
    due = " Every name is due, and `namedis refit` does the rest." if settings else ""
    print(f"Changed.{due}", file=sys.stderr)
    return 0
