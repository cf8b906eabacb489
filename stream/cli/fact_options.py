"""The flags by which `match` and `watch` add facts to a description."""

import argparse
from typing import Any

from namedis.claims import PUBLISHED, read_facts


class _AddFact(argparse.Action):
    """Gathers `KEY=VALUE` into a `facts` mapping. What a user types wrong is not just left out."""

    def __call__(self, parser: Any, namespace: Any, given: Any, option: str | None = None) -> None:
        key, _, value = given.partition("=")
        if (key := key.strip().lower()) not in PUBLISHED:
            parser.error(f"--fact takes KEY=VALUE, where KEY is one of {', '.join(PUBLISHED)}")
        read = read_facts({key: value})
        if read.unusable or not read.usable:
            parser.error(f"--fact cannot read {value!r} as {key}")
        facts = namespace.facts
        namespace.facts = facts | {key: (*facts.get(key, ()), *read.usable[key])}


def add_fact_options(parser: argparse.ArgumentParser) -> None:
    """Add `--fact`, `--born` and `--identifier`."""
    parser.add_argument(
        "--fact",
        dest="facts",
        metavar="KEY=VALUE",
        action=_AddFact,
        default={},
        help="such as country=SI, occupation=notary or place=Celje; may repeat",
    )
    parser.add_argument("--born", metavar="DATE", help="1971, 1971-07 or 1971-07-07")
    parser.add_argument(
        "--identifier",
        dest="identifiers",
        metavar="I",
        action="append",
        default=[],
        help="an ORCID, a profile's URL or an e-mail address; may repeat",
    )
