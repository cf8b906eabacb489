"""Small inputs that once went wrong. The people are invented, and the answers model-labelled.

An id such as `a-2` is the second page about person `a`; in a WARC it ends the URL. The right
result is one cluster for each letter, and no page with the letter `x`.
"""

import csv
import re
import shlex
from collections import defaultdict
from pathlib import Path

import orjson
import pytest

from stream.cli.main import main

FOLDER = Path(__file__).parent
CASES = list(csv.DictReader((FOLDER / "cases.tsv").read_text("utf-8").splitlines(), delimiter="\t"))


def ids_in(path):
    """Those that the file lists, where it can be read as text."""
    lines = path.read_bytes().splitlines() if path.suffix == ".jsonl" else []
    ids = {orjson.loads(line)["id"] for line in lines}
    return {id for id in ids if not id.startswith("x")}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_person_has_one_cluster(case, capsys):
    path = FOLDER / case["file"]
    main(["cluster", str(path), "--format", "jsonl", *shlex.split(case["flags"])])
    clusters, people = defaultdict(set), defaultdict(set)
    for line in map(orjson.loads, capsys.readouterr().out.splitlines()):
        id = re.search(r"[a-z]-\d+$", line["id"])[0]
        clusters[line["cluster"]].add(id)
        people[id[0]].add(id)
    assert people and "x" not in people
    assert set().union(*people.values()) >= ids_in(path)
    assert sorted(map(sorted, clusters.values())) == sorted(map(sorted, people.values()))
