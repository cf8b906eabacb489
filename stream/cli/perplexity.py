"""`namedis perplexity`: show a name's class and why, or change how classes are given."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import asdict

from namedis.perplexity.boundaries import CONFIDENCE, INTERVAL_ENDS, Fit, fit_boundaries
from namedis.perplexity.census import Census
from namedis.perplexity.classes import LABELS
from namedis.perplexity.estimate import RULES
from namedis.perplexity.tokens import name_tokens
from stream.cli.listing import counted, json_line
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.perplexity_output import (
    census_facts,
    census_lines,
    fit_lines,
    name_facts,
    name_lines,
)
from stream.cli.reporting import Problems
from stream.errors import Failure, WrongUsage
from stream.inspection.catalog import normal_name
from stream.readers.entries import Problem
from stream.readers.name_lists import Listed, read_name_list
from stream.servers.redis import connect_redis, redis_failures
from stream.store.deployment import read_deployment
from stream.store.model import ModelStore

Amendment = Callable[[Census], Census]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="default: show the counts, boundaries and pins")
    add("--json", action="store_true", help="print one JSON object")
    add("--offline", action="store_true", help="use the cold start, and store no change")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--pin", metavar="CLASS", type=_rank, help="fix NAME's class: very-low ... very-high")
    add("--unpin", action="store_true", help="let NAME's class follow the counts again")
    add("--import", dest="names", metavar="FILE", help="count a list of full names too")
    add("--fit", metavar="FILE", help="fit the boundaries to names and their true bearers")
    add("--rule", choices=RULES, help="how two tokens give a name's class")
    add("--reset", choices=("imports", "boundaries"), help="undo --import or --fit")
    parser.add_argument(
        "--intervals",
        nargs=4,
        type=int,
        default=INTERVAL_ENDS,
        metavar="N",
        help="for --fit: the most bearers of the four lower classes (default: 1 2 5 20)",
    )
    parser.add_argument(
        "--confidence", type=float, default=CONFIDENCE, help="for --fit: γ (default: %(default)s)"
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    name = "" if arguments.name is None else normal_name(arguments.name)
    if not name and (arguments.pin is not None or arguments.unpin):
        raise WrongUsage("--pin and --unpin need a NAME.")
    problems = Problems()
    fits: list[Fit] = []
    census = _applied(arguments, _amendment(arguments, name, problems, fits))
    if arguments.json:
        facts = name_facts(census, name) if name else census_facts(census)
        print(json_line(facts | ({"fit": asdict(fits[-1])} if fits else {})))
    else:
        lines = name_lines(census, name) if name else census_lines(census)
        print(*(fit_lines(fits[-1]) if fits else ()), *lines, sep="\n")
    return problems.status()


def _amendment(
    arguments: argparse.Namespace, name: str, problems: Problems, fits: list[Fit]
) -> Amendment | None:
    """The change asked for. It is made again if another model is published meanwhile."""
    if arguments.pin is not None or arguments.unpin:
        return lambda census: census.with_pin(name, arguments.pin)
    if arguments.rule:
        return lambda census: census.with_rule(arguments.rule)
    if arguments.reset == "imports":
        return Census.without_imports
    if arguments.reset == "boundaries":
        return lambda census: census.with_boundaries(())
    if arguments.names is not None:
        names = _full_names(arguments.names, problems)
        return lambda census: census.with_names(names)
    if arguments.fit is None:
        return None
    bearers = _bearers(arguments.fit, problems)

    def fit(census: Census) -> Census:
        try:
            fits.append(fit_boundaries(census, bearers, arguments.intervals, arguments.confidence))
        except ValueError as error:
            raise WrongUsage(f"Cannot fit the boundaries: {error}.") from None
        return census.with_boundaries(fits[-1].cuts)

    return fit


def _applied(arguments: argparse.Namespace, amendment: Amendment | None) -> Census:
    if arguments.offline:
        return amendment(Census()) if amendment else Census()
    servers = server_settings(arguments)
    client = connect_redis(servers)
    with redis_failures(servers):
        if read_deployment(client, servers.prefix) is None:
            _warn(f"no worker has run with the prefix {servers.prefix} yet.")
        models = ModelStore(client, servers.prefix)
        return (models.amend(amendment) if amendment else models.load()).census


def _full_names(path: str, problems: Problems) -> list[str]:
    listed = [row.name for row in _read(path, problems)]
    names = [name for name in listed if len(name_tokens(name)) > 1]
    if not names:
        raise Failure(f"No name in {path} has both a first and a last name.")
    if len(names) < len(listed):
        _warn(f"left out {counted(len(listed) - len(names), 'name')} of a single token.")
    return names


def _bearers(path: str, problems: Problems) -> dict[str, int]:
    rows = _read(path, problems)
    if not any(row.people for row in rows):
        raise Failure(f"{path} gives no numbers of bearers; add a column called people.")
    bearers: dict[str, int] = {}
    for origin, name, people in rows:
        if people is None:
            problems.report(Problem(origin, "bad_field", "people is missing."))
        elif bearers.setdefault(name, people) != people:
            detail = f"An earlier line gives this name {bearers[name]} people; that one is used."
            problems.report(Problem(origin, "bad_field", detail))
    return bearers


def _read(path: str, problems: Problems) -> list[Listed]:
    rows = []
    for row in read_name_list(path):
        if isinstance(row, Problem):
            problems.report(row)
        else:
            rows.append(row)
    return rows


def _warn(message: str) -> None:
    print(f"namedis: warning: {message}", file=sys.stderr)


def _rank(text: str) -> int:
    label = " ".join(text.casefold().replace("-", " ").replace("_", " ").split())
    if label not in LABELS:
        choices = ", ".join(known.replace(" ", "-") for known in LABELS)
        raise argparse.ArgumentTypeError(f"choose from {choices}")
    return LABELS.index(label)
