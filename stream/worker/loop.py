"""The worker's loop. One tick serves every partition that the worker owns."""

from collections.abc import Sequence

from stream.worker.assign import Assigner
from stream.worker.ports import Broker, Outgoing
from stream.worker.read import Reader


class Loop:
    """Blocks on Redis and Kafka, so it needs a thread of its own beside an event loop."""

    def __init__(self, broker: Broker, reader: Reader, assigner: Assigner) -> None:
        self._broker = broker
        self._reader = reader
        self.assigner = assigner
        self._generation = 0

    def tick(self) -> bool:
        """Do a bounded amount of work. Returns whether more is ready.

        The process may die between any two lines: see the order of a commit in the guarantees.
        """
        if not self.poll():
            return False
        forwards = self._reader.read()
        batches = self.assigner.step()
        outbox = self.assigner.commit(batches)
        if outbox and self.assigner.may_lose_writes and not self._record_offsets():
            return True
        self.publish([*forwards, *outbox])
        self.ack()
        has_backlog = self._reader.is_ready() or self.assigner.is_ready()
        self.assigner.note_backlog(has_backlog)
        return has_backlog

    def poll(self) -> bool:
        """Hand new records to the stages. False during a rebalance."""
        if (polled := self._broker.poll()) is None:
            return False
        for stage in (self._reader, self.assigner):
            mine = {
                p: found for (topic, p), found in polled.records.items() if topic == stage.topic
            }
            if polled.generation != self._generation:
                stage.own(mine.keys())
            stage.accept(mine)
        self._generation = polled.generation
        return True

    def publish(self, messages: Sequence[Outgoing]) -> None:
        if messages:
            self._broker.publish(messages)
        self.assigner.note_delivery()

    def ack(self) -> None:
        self._broker.ack(self._generation, self._reader.offsets() | self.assigner.offsets())

    def close(self) -> None:
        """Trim the outboxes, so that the next owner repeats nothing."""
        self.assigner.commit([], trim=True)

    def _record_offsets(self) -> bool:
        """Tell Kafka how far Redis has come before any consumer can see it.

        Should a failover then lose the write, the next owner finds Redis behind Kafka.
        """
        self._broker.ack(self._generation, self.assigner.offsets())
        return self._broker.commit(self._generation)
