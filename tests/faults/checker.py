"""Hold a settled deployment against what was sent to it. Each problem begins with its kind."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

import orjson

from namedis.clusters.records import Stored
from namedis.evidence.features import Bag
from stream.store.reader import Store
from tests.faults.consumer import CachedName, Consumer, broken
from tests.faults.feeder import Feeder
from tests.faults.ledger import Ledger
from tests.stream.deployment import Deployment


def consume(deployment: Deployment, ledgers: dict[str, Ledger] | None = None) -> Consumer:
    consumer = Consumer(ledgers)
    for record in deployment.records("clusters"):
        consumer.take(record.value)
    return consumer


def delivery_problems(deployment: Deployment, feeder: Feeder, consumer: Consumer) -> Iterator[str]:
    """Every message has shown once, in its order, as an update or as a rejection."""
    for name, ledger in feeder.workload.ledgers.items():
        due = [effect[:3] for effect in ledger.effects]
        seen = consumer.names.get(name, CachedName()).effects
        if seen != due if ledger.ordered else Counter(seen) != Counter(due):
            first = next(pair for pair in zip_longest(seen, due) if pair[0] != pair[1])
            yield f"not once: {name} has {len(seen)} effects of {len(due)}; seen, due: {first}"
    reports: dict[tuple[int, int], bytes] = {}
    for record in deployment.records("rejected"):
        report = orjson.loads(record.value)
        place = report["partition"], report["offset"]
        if reports.setdefault(place, record.value) != record.value:
            yield f"repeat differs: the rejection of {place}"
    reasons = {place: orjson.loads(report)["reason"] for place, report in reports.items()}
    for place in reasons.keys() | feeder.rejections.keys():
        if reasons.get(place) != feeder.rejections.get(place):
            yield f"rejection: {place} is {reasons.get(place)}, not {feeder.rejections.get(place)}"
    counted = deployment.store.directory.totals().rejections
    if counted != Counter(feeder.rejections.values()):
        yield f"not once: the rejections counted are {counted}"
    if (unmatched := deployment.store.directory.totals().unmatched) != feeder.workload.unmatched:
        yield f"not once: {unmatched} articles are counted as unmatched"


def state_problems(store: Store, ledgers: dict[str, Ledger], consumer: Consumer) -> Iterator[str]:
    """Redis holds what the messages come to, and the consumer holds the same."""
    yield from consumer.problems
    for name in {*store.directory.names(), *consumer.clusters()} - ledgers.keys():
        yield f"unknown name: {name}"
    for name, ledger in ledgers.items():
        stored, held = store.load(name), consumer.names.get(name, CachedName())
        clusters = {stored.documents[n].id: cluster for n, cluster in stored.clusters.items()}
        titles = {features.id: features.title for features in stored.documents.values()}
        if titles != ledger.titles:
            wrong = sorted({id for id, _ in titles.items() ^ ledger.titles.items()})
            yield f"documents differ: {name} at {wrong[:3]}"
        if stored.head.arrivals != ledger.arrivals:
            yield f"not once: {name} has had {stored.head.arrivals} arrivals of {ledger.arrivals}"
        verdicts = {pair: each.verdict for pair, each in stored.judgements.items()}
        made = {pair: v for pair, v in verdicts.items() if not stored.judgements[pair].origin}
        if (
            ledger.judgements.items() - made.items()
            or made.keys() - ledger.judgements.keys() - ledger.passed
        ):
            yield f"judgements differ: {name}"
        if stored.watches.keys() != ledger.watches:
            yield f"watches differ: {name}"
        yield from broken(verdicts | ledger.bonds, clusters, f"{name} in Redis")
        if clusters != held.clusters:
            yield f"updates do not rebuild Redis: {name}"
        elif clusters and held.position != (stored.head.epoch, stored.head.version):
            yield f"updates do not rebuild Redis: {name} stops at {held.position}"
        models = {cluster: _counts(bag) for cluster, bag in store.language_models(name)}
        if models != _summed(stored):
            yield f"language model differs: {name}"


def _summed(stored: Stored) -> dict[str, Counter[int]]:
    sums: dict[str, Counter[int]] = {}
    for number, cluster in stored.clusters.items():
        sums.setdefault(cluster, Counter()).update(_counts(stored.documents[number].bag))
    return sums


def _counts(bag: Bag) -> Counter[int]:
    return Counter(dict(zip(bag.terms.tolist(), bag.counts.tolist(), strict=True)))
