"""Put what the first release wrote back into Redis and the topics, each record at its offset."""

import gzip
from pathlib import Path

import msgspec
import orjson

from stream.store.keys import deployment_key
from tests.stream.recovery.dump import load
from tests.stream.recovery.site import Site

FOLDER = Path(__file__).parent


def released_site(deployment, file):
    site, prefix = Site(deployment, partitions=2), deployment.settings.prefix
    state = msgspec.msgpack.decode(gzip.decompress((FOLDER / file).read_bytes()))
    load(deployment.redis, prefix, state["redis"])
    for kind, records in state["topics"].items():
        for partition, key, value in records:
            deployment.producer.send(f"{prefix}.{kind}", value, key, partition=partition)
    deployment.producer.flush()
    ids = {kind: deployment.topic(kind).id for kind in deployment.store.deployment.topic_ids}
    record = orjson.loads(deployment.redis.get(deployment_key(prefix)))
    deployment.redis.set(deployment_key(prefix), orjson.dumps(record | {"topic_ids": ids}))
    return site
