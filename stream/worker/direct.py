"""A broker for a loop that runs alone: it owns every partition, with no group and no Faust."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from stream.servers import clients
from stream.servers.clients import Admin, Consumer, Publisher
from stream.servers.topics import (
    Commit,
    KafkaTopic,
    commits,
    end_offsets,
    first_offsets,
    set_commits,
)
from stream.settings import ServerSettings
from stream.worker.ports import Outgoing, Polled, TopicPartition

_KINDS = ("documents", "work")


class DirectBroker:
    """Starts from the group's committed offsets. No worker may be running."""

    def __init__(
        self,
        servers: ServerSettings,
        topics: Mapping[str, KafkaTopic],
        admin: Admin,
        consumer: Consumer,
        producer: Publisher,
    ) -> None:
        self.topics = topics
        self.acked: dict[TopicPartition, Commit] = {}
        self.generation = 0
        self._servers, self._admin = servers, admin
        self._consumer, self._producer = consumer, producer
        self.rebalance()

    def rebalance(self) -> None:
        """Lose the acks that were not committed, and get the same partitions again."""
        for kind in _KINDS:
            topic, committed = self.topics[kind], commits(self._admin, self._servers, kind)
            for number in range(topic.partitions):
                self.acked[TopicPartition(topic.name, number)] = committed.get(number, Commit())
        self._consumer.assign([clients.TopicPartition(*place) for place in self.acked])
        for place, commit in self.acked.items():
            self._consumer.seek(clients.TopicPartition(*place), commit.offset)
        self.generation += 1

    def offsets(self, kind: str) -> dict[int, int]:
        """The next offset to read in each partition of a topic."""
        topic = self.topics[kind]
        first = first_offsets(self._admin, topic)
        places = (TopicPartition(topic.name, number) for number in range(topic.partitions))
        return {n: max(self.acked[place].offset, first[n]) for n, place in enumerate(places)}

    def has_read_all(self, kind: str) -> bool:
        ends = end_offsets(self._admin, self.topics[kind])
        return all(offset >= ends[number] for number, offset in self.offsets(kind).items())

    def read_documents(self, wanted: bool) -> None:
        """Pause the documents topic, or resume it."""
        topic = self.topics["documents"]
        places = (clients.TopicPartition(topic.name, n) for n in range(topic.partitions))
        (self._consumer.resume if wanted else self._consumer.pause)(*places)

    def poll(self) -> Polled:
        fetched = self._consumer.poll(5)
        records = {place: fetched.get(clients.TopicPartition(*place), []) for place in self.acked}
        return Polled(self.generation, records)

    def publish(self, messages: Sequence[Outgoing]) -> None:
        # A work record's timestamp is when its document counts as sent.
        send = partial(self._producer.send, timestamp_ms=int(time.time() * 1000))
        for sent in [send(to.topic, v, key, partition=to.partition) for to, key, v in messages]:
            sent.get(120)

    def ack(self, generation: int, offsets: Mapping[TopicPartition, Commit]) -> None:
        self.acked.update(offsets)

    def commit(self, generation: int) -> bool:
        made = {place: commit for place, commit in self.acked.items() if commit != Commit()}
        set_commits(self._admin, self._servers, made.items())
        return True

    def wake(self) -> None:
        """The caller ticks again anyway."""
