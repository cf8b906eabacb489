"""What `namedis perplexity` prints, as JSON and as lines."""

from collections.abc import Iterator
from math import exp
from typing import Any

from namedis.perplexity.boundaries import Fit
from namedis.perplexity.census import Census
from namedis.perplexity.classes import LABELS
from stream.cli.listing import columns, counted
from stream.terminal import printable


def name_facts(census: Census, name: str) -> dict[str, Any]:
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


def census_facts(census: Census) -> dict[str, Any]:
    pins = {name: LABELS[rank] for name, rank in sorted(census.pins.items())}
    return {"census": _counts(census), "pins": pins}


def name_lines(census: Census, name: str) -> Iterator[str]:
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


def census_lines(census: Census) -> Iterator[str]:
    yield from _basis(census)
    yield f"Rule: {census.rule}."
    if census.pins:
        yield ""
        yield from columns(("pinned name", "class"), list(census_facts(census)["pins"].items()))


def fit_lines(fit: Fit) -> Iterator[str]:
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
