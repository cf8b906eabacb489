"""A customer list and a news feed go in, and alerts with their evidence come out.

    python examples/alerts.py examples/customers.csv examples/feed.jsonl

An alert is a lead for a person to check, never a finding.
"""

import csv
import json
import sys
from pathlib import Path

from namedis import Disambiguator, Document

customer_list, feed = (Path(path).read_text("utf-8-sig").splitlines() for path in sys.argv[1:])
customers = {row["id"]: row for row in csv.DictReader(customer_list)}
people = Disambiguator()
for id, row in customers.items():
    people.watch(id, row["name"], row["description"], born=row["born"])


def evidence(customer: dict[str, str], cluster: str) -> str:
    matches = people.match(customer["name"], customer["description"], born=customer["born"])
    agreeing = [each for match in matches if match.cluster == cluster for each in match.agreeing]
    return "; ".join(f"{each.kind}: {each.found}" for each in agreeing)


for line in feed:
    article = Document(**json.loads(line))
    changes = [change for update in people.add(article) for change in update.clusters]
    for change in changes:
        for watch in change.watches or ():
            if article.id in change.added and watch.confidence >= 0.5:
                print(f"{watch.id} ({watch.confidence:.0%}) {article.url}")
                print(f"  {evidence(customers[watch.id], change.id)}")
