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
import zstandard

from stream.cli.main import main

FOLDER = Path(__file__).parent
CASES = list(csv.DictReader((FOLDER / "cases.tsv").read_text("utf-8").splitlines(), delimiter="\t"))


def ids_in(path):
    data = zstandard.open(path).read() if path.suffix == ".zst" else path.read_bytes()
    ids = re.findall(rb'(?:"id": "|WARC-Target-URI: \S*?)([a-w]-\d+)["\r>]', data)
    assert ids
    return set(map(bytes.decode, ids))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_person_has_one_cluster(case, capsys):
    path = FOLDER / case["file"]
    main(["cluster", str(path), "--format", "jsonl", *shlex.split(case["flags"])])
    clusters, people = defaultdict(set), defaultdict(set)
    for line in map(orjson.loads, capsys.readouterr().out.splitlines()):
        id = re.search(r"[a-z]-\d+$", line["id"])[0]
        clusters[line["cluster"]].add(id)
        people[id[0]].add(id)
    assert set().union(*people.values()) == ids_in(path)
    assert sorted(map(sorted, clusters.values())) == sorted(map(sorted, people.values()))
