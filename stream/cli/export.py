"""`namedis export`: print the clusters in Redis."""

import argparse

from namedis.clusters.caches import LiveName
from namedis.clusters.publishing import snapshot
from namedis.clusters.state import NameState
from stream.cli.listing import json_line
from stream.cli.options.servers import add_server_options, open_store
from stream.cli.result_formats import add_format_option, print_results
from stream.errors import Failure
from stream.inspection.catalog import normal_name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: every name")
    output = parser.add_mutually_exclusive_group()
    add_format_option(output, "jsonl")
    output.add_argument(
        "--snapshot", action="store_true", help="print messages as the clusters topic has them"
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    only = None if arguments.name is None else normal_name(arguments.name)
    store = open_store(arguments)
    calibration = store.method().calibration
    if only and not store.head(only).version:
        raise Failure(f"There is no name {only!r}. `namedis names` lists them.")
    names = [only] if only else store.directory.names()
    loaded = (LiveName(NameState(name, store.load(name))) for name in names)
    if not arguments.snapshot:
        print_results(loaded, calibration, arguments.format, store.resolver)
        return 0
    for live in loaded:
        for update in snapshot(live, calibration):
            print(json_line(update.message()))
    return 0
