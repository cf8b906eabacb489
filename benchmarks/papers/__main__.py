"""`python -m benchmarks.papers`: print the tables, and write them and the plots to a folder."""

import argparse
import os
import sys
import time
from pathlib import Path

from benchmarks.papers import archive, context, groups, methods, partition
from benchmarks.papers.laboratory import Laboratory
from benchmarks.papers.report import Report
from namedis.names.normal import normalise_name
from namedis.perplexity.census import Census
from tests.register import read_register

_PARTS = ("methods", "sweeps", "context", "classes", "archive")
_FILES = ("weps1-train.tar.xz", "weps1-test.tar.xz", "people-per-name.tsv.xz", "bbc-news.jsonl.xz")


def main() -> None:
    arguments = _arguments()
    parts, report = arguments.only or _PARTS, Report(arguments.output)
    if set(parts) - {"classes", "archive"}:
        lab = Laboratory(arguments.corpora)
    if "methods" in parts:
        runs = methods.compare(lab, report)
        groups.power_law(lab, report)
        groups.numbers_of_people(runs, report)
        groups.by_group(lab, runs, report, arguments.sources)
    if "sweeps" in parts:
        methods.sweep(lab, report)
    if "context" in parts:
        context.ranking(lab, report)
        context.amount_of_context(lab, report)
    if "classes" in parts:
        register = read_register(arguments.corpora / _FILES[2])
        census = Census().with_names(register)
        partition.classes(register, census, report)
        partition.fitted(register, census, report)
        partition.coverage(register, report)
    if "archive" in parts:
        archive.tables(arguments.corpora / _FILES[3], report)
    print(f"Wrote {report.path} in {time.process_time():.0f} s of CPU.", file=sys.stderr)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    add = parser.add_argument
    add("--corpora", type=Path, default=os.environ.get("NAMEDIS_CORPORA"), metavar="FOLDER")
    add("--output", type=Path, default=Path("results/papers"), metavar="FOLDER")
    add("--only", choices=_PARTS, action="append", help="may be repeated")
    add("--sources", type=_sources, default={}, metavar="FILE", help="lines of NAME, a tab, SOURCE")
    arguments = parser.parse_args()
    if not arguments.corpora or not all((arguments.corpora / file).exists() for file in _FILES):
        parser.error(f"NAMEDIS_CORPORA or --corpora must name a folder with {', '.join(_FILES)}")
    return arguments


def _sources(path: str) -> dict[str, str]:
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
        pairs = [line.split("\t") for line in lines if line.strip()]
        return {normalise_name(name): source.strip() for name, source in pairs}
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from None


if __name__ == "__main__":
    main()
