"""`namedis perplexity`: show a name's class and why, or change how classes are given."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import asdict
from math import exp
from typing import Any

from namedis.perplexity.boundaries import CONFIDENCE, INTERVAL_ENDS, Fit, fit_boundaries
from namedis.perplexity.census import Census
from namedis.perplexity.classes import LABELS
from namedis.perplexity.estimate import RULES
from namedis.perplexity.tokens import name_tokens
from stream.cli.listing import columns, counted, json_line
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.reporting import Problems, warn
from stream.errors import Failure, WrongUsage
from stream.inspection.catalog import normal_name
from stream.readers.entries import Problem
from stream.readers.name_lists import Listed, read_name_list
from stream.servers.redis import connect_redis
from stream.store.deployment import read_deployment
from stream.store.model import ModelStore
from stream.terminal import printable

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
        facts = _name_facts(census, name) if name else _census_facts(census)
        print(json_line(facts | ({"fit": asdict(fits[-1])} if fits else {})))
    else:
        lines = _name_lines(census, name) if name else _census_lines(census)
        print(*(_fit_lines(fits[-1]) if fits else ()), *lines, sep="\n")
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
    if read_deployment(client, servers.prefix) is None:
        warn(f"no worker has run with the prefix {servers.prefix} yet.")
    models = ModelStore(client, servers.prefix)
    return (models.amend(amendment) if amendment else models.load()).census


def _full_names(path: str, problems: Problems) -> list[str]:
    listed = [row.name for row in _read(path, problems)]
    names = [name for name in listed if len(name_tokens(name)) > 1]
    if not names:
        raise Failure(f"No name in {path} has both a first and a last name.")
    if len(names) < len(listed):
        warn(f"left out {counted(len(listed) - len(names), 'name')} of a single token.")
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


def _rank(text: str) -> int:
    label = " ".join(text.casefold().replace("-", " ").replace("_", " ").split())
    if label not in LABELS:
        choices = ", ".join(known.replace(" ", "-") for known in LABELS)
        raise argparse.ArgumentTypeError(f"choose from {choices}")
    return LABELS.index(label)


def _name_facts(census: Census, name: str) -> dict[str, Any]:
    estimate = census.estimate(name)
    tokens = [
        {
            "token": token.text,
            "position": token.position,
            "completions": token.completions,
            "share": token.share,
            "class": LABELS[token.rank],
        }
        for token in estimate.tokens
    ]
    return {
        "name": name,
        "class": estimate.label,
        "rank": estimate.rank,
        "pinned": name in census.pins,
        "bearers": exp(estimate.log_bearers),
        "reason": estimate.reason,
        "tokens": tokens,
        "census": _counts(census),
    }


def _census_facts(census: Census) -> dict[str, Any]:
    pins = {name: LABELS[rank] for name, rank in sorted(census.pins.items())}
    return {"census": _counts(census), "pins": pins}


def _name_lines(census: Census, name: str) -> Iterator[str]:
    estimate = census.estimate(name)
    yield f"{printable(name)}: {estimate.label} perplexity ({estimate.reason})"
    yield f"Counts as {_about(exp(estimate.log_bearers))} bearers among 300 million people."
    if estimate.tokens:
        yield ""
        yield from columns(
            ("token", "as", "completions", "one name in", "class"),
            [
                (text, position, f"{completions:,}", _about(1 / share), LABELS[rank])
                for text, position, completions, share, rank in estimate.tokens
            ],
        )
    yield ""
    yield from _basis(census)


def _census_lines(census: Census) -> Iterator[str]:
    yield from _basis(census)
    yield f"Rule: {census.rule}."
    if census.pins:
        yield ""
        yield from columns(("pinned name", "class"), list(_census_facts(census)["pins"].items()))


def _fit_lines(fit: Fit) -> Iterator[str]:
    rows = [
        (
            label,
            f"{one.fewest} to {one.most}" if one.most else f"{one.fewest} or more",
            f"{one.share:.3f}",
            f"{fit.confidence:.3f}",
            f"{one.names:,}",
            f"{one.share_inside:.3f}",
            f"{one.confidence_inside:.3f}",
        )
        for label, one in zip(LABELS, fit.classes, strict=True)
    ]
    yield from columns(("class", "true bearers", "p", "γ", "names", "p inside", "γ inside"), rows)
    if fit.unused:
        yield f"Not used: {counted(fit.unused, 'name')} not classed by the boundaries."
    yield ""


def _counts(census: Census) -> dict[str, Any]:
    return {
        "names_from_pages": len(census.people),
        "names_imported": len(census.imported),
        "own_weight": census.estimator.own_weight,
        "boundaries": [exp(cut) for cut in census.estimator.cuts],
        "fitted": bool(census.boundaries),
        "rule": census.rule,
    }


def _basis(census: Census) -> Iterator[str]:
    yield (
        f"Counted: {counted(len(census.people), 'name')} from pages and {len(census.imported):,} "
        f"imported. They weigh {census.estimator.own_weight:.0%}, and word frequencies the rest."
    )
    cuts = zip(LABELS, census.estimator.cuts, strict=False)
    ends = ", ".join(f"{label} to {_about(exp(cut))}" for label, cut in cuts)
    yield f"{'Fitted boundaries' if census.boundaries else 'Boundaries'}, in bearers: {ends}."


def _about(number: float) -> str:
    """Two significant digits, without an exponent."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:.10f}".rstrip("0").rstrip(".")
