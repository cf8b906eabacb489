"""The flags by which `match` and `watch` add facts to a description."""

import argparse


def add_fact_options(parser: argparse.ArgumentParser) -> None:
    """Add `--born` and `--identifier`."""
    parser.add_argument("--born", metavar="DATE", help="1971, 1971-07 or 1971-07-07")
    parser.add_argument(
        "--identifier",
        dest="identifiers",
        metavar="I",
        action="append",
        default=[],
        help="an ORCID, a profile's URL or an e-mail address; may repeat",
    )
