"""The flags that name a list of people to watch, for `watch` and `cluster`."""

import argparse

from namedis.clusters.inputs import Watch
from stream.cli.input_options import mapping_type
from stream.cli.problems import Problems
from stream.errors import Failure
from stream.readers.entries import Problem
from stream.readers.list_files import MAP_TARGETS
from stream.readers.watch_lists import read_watch_list

LIST_FORMATS = "CSV, Excel, vCard, JSON Lines or FollowTheMoney"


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
