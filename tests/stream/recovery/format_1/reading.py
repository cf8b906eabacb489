"""All that a store holds, as plain facts that do not depend on how it is encoded."""

from collections.abc import Iterator

from namedis.evidence.features import Bag
from stream.store.model import ModelStore
from stream.store.reader import Store


def describe(store: Store) -> Iterator[list]:
    model = ModelStore(store.client, store.keys.prefix).load()
    yield ["deployment", store.deployment.method, store.deployment.partitions]
    yield ["rejections", store.directory.totals().rejections]
    yield ["pins", dict(model.census.pins)]
    yield ["model", model.version, model.census.people.tolist(), model.census.sightings.tolist()]
    for name in sorted(store.directory.names()):
        stored = store.load(name)
        head = stored.head
        yield ["head", name, head.epoch, head.version, head.arrivals, head.revision, head.minted]
        for number, page in stored.documents.items():
            facts = [page.id, page.url, page.rank, page.title, page.excerpt, page.digest]
            yield ["document", name, *facts, " ".join(page.keywords), _fingerprint(page.bag)]
            links = [list(link) for link in stored.decisions[number].links]
            yield ["decision", name, page.id, stored.clusters[number], links]
        for each in stored.judgements.values():
            yield ["judgement", name, each.verdict, *each.ids, each.by, each.at]
        for cluster, bag in store.language_models(name):
            yield ["language model", name, cluster, _fingerprint(bag)]
        for topic in stored.topics.summary() if stored.topics else ():
            yield ["topic", name, round(topic.weight, 4), *topic.words[:3]]


def _fingerprint(bag: Bag) -> list[int]:
    pairs = list(zip(bag.terms.tolist(), bag.counts.tolist(), strict=True))
    return [len(pairs), sum(term * count for term, count in pairs)]
