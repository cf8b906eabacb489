"""Apply work records to names in memory, and collect the effects in a batch. Nothing is written."""

import logging
from collections.abc import Callable, Container, Iterable, Mapping

import orjson

from namedis.clusters.inputs import Input
from namedis.clusters.records import NameChange
from namedis.clusters.step import step
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.routing import departure
from stream.messages.expiry import Expire
from stream.messages.rejections import rejection
from stream.messages.work import FOR_AN_INBOX, Work, internal_error
from stream.servers.topics import KafkaTopic
from stream.store.batch import Batch
from stream.store.changes import Summary
from stream.store.refits import unpack_proposal
from stream.worker.alerting import send_reports
from stream.worker.inputs import FATAL, BatchInputs
from stream.worker.position import Position
from stream.worker.relaying import relay, reports, route

log = logging.getLogger(__name__)


class Applier:
    """Fills one batch, with records from `position` on."""

    def __init__(
        self,
        batch: Batch,
        inputs: BatchInputs,
        position: Position,
        ahead: Container[int],
        topics: Mapping[str, KafkaTopic],
    ) -> None:
        """`ahead` holds the offsets of the records that were applied before their turn."""
        self.batch = batch
        self.inputs = inputs
        self.position = position
        self.applied: dict[int, Work] = {}
        self.replayed = 0
        self._ahead = ahead
        self._topics = topics

    def apply_in_turn(self, works: Iterable[Work], is_ready: Callable[[Work], bool]) -> None:
        """Move the partition's offset on, up to the first record that is not ready."""
        for work in works:
            if self.position.is_replay(work):
                self.replayed += 1
            elif self.position.offset not in self._ahead:
                if not is_ready(work):
                    break
                self._apply_or_reject(work)
            self.position.advance(work)
        self.batch.end = self.position.reached(self.batch.end)

    def overtake(self, works: Iterable[Work], held_back: set[str]) -> None:
        """Apply the documents of names that are not held back, and keep the partition's offset.

        A name's `applied` offset makes a later owner skip them. Nothing marks a rejection so,
        which is why a record that fails waits for its turn, as all later ones of its name do.
        """
        first = self.position.offset
        for work in works:
            done = self.position.is_replay(work) or self.position.offset in self._ahead
            if not done and work.name not in held_back:
                if not self.inputs.covers(work) and self.position.offset > first:
                    break  # The next batch loads this name first.
                if not self._overtakes(work):
                    held_back.add(work.name)
            self.position.advance(work)
        if self.applied:
            self.batch.note_overtaking(max(self.applied) + 1)

    def _overtakes(self, work: Work) -> bool:
        if work.kind != "features" or not self.inputs.is_quick(work):
            return False
        try:
            self._apply(work)
        except FATAL:
            raise
        except Exception:
            self.inputs.names.pop(work.name, None)
            return False
        self.applied[self.position.offset] = work
        return True

    def _apply_or_reject(self, work: Work) -> None:
        self.applied[self.position.offset] = work
        try:
            self._apply(work)
            return
        except Rejected as rejected:
            error = rejected
            if work.relay and isinstance(refused := work.input(), Features):
                relay(self._reports(work, refused, [refused.id]), self.position.offset, self.batch)
        except FATAL:
            raise
        except Exception as fault:
            log.exception("Failed on {}/{}/{}.".format(*self._origin(work)))
            # The name may be half changed. Without it, its next record starts a new batch.
            self.inputs.names.pop(work.name, None)
            error = internal_error(fault)
        message = rejection(error, *self._origin(work), work.payload.encode())
        self.batch.reject(error.reason, message)

    def _apply(self, work: Work) -> None:
        if work.kind == "rejection":
            self.batch.reject(orjson.loads(work.body)["reason"], work.body)
        elif work.kind == "relay":
            relay(work.parts(), self.position.offset, self.batch)
        elif work.is_routed:
            route(work, self.position.offset, self.inputs.router, self.inputs.inboxes, self.batch)
        elif work.kind in FOR_AN_INBOX:
            requests = self.inputs.inboxes.apply(work, self.position.offset)
            relay([Work.of(*each) for each in requests], self.position.offset, self.batch)
        elif work.name in self.inputs.unreadable:
            raise self.inputs.unreadable[work.name]
        else:
            self._step(work)
        self.batch.counters.update(f"unusable:{field}" for field in work.unusable)

    def _step(self, work: Work) -> None:
        cached, rules, offset = (
            self.inputs.names[work.name],
            self.inputs.rules,
            self.position.offset,
        )
        if work.kind == "features" and self.inputs.is_large(work.name):
            # Even for a repeat, which needs none: without its index the name would stay slow.
            cached.live.index(rules.method, rules.model)
        # A name may hold this record already: it overtook another, or a backup read it late.
        if offset >= cached.applied and (given := self._input(work)) is not None:
            before, numbers = Summary.of(cached.state), cached.state.numbers
            change = step(cached.live, given, rules.method, rules.model, self.batch.start.epoch)
            self.batch.record(cached.state, cached.segments, change, before, offset)
            send_reports(change.reports, offset, self.batch)
            if isinstance(given, Features):
                self.batch.note_sent(work.name, cached.state.numbers[given.id], work.forwarded)
            elif change.departed:
                reported = self._reports(work, given, change.removed_ids(numbers))
                relay([*reported, *self._removals(work, change)], offset, self.batch)

    def _removals(self, work: Work, change: NameChange) -> list[Work]:
        """Tell the other names of a person who has been forgotten."""
        if not (removal := change.removal_elsewhere):
            return []
        names = (name for name in self.inputs.names_of(removal.person) if name != work.name)
        return [Work.of(name, removal) for name in names]

    def _reports(self, work: Work, given: Input, ids: Iterable[str]) -> list[Work]:
        """Tell the routes of these documents that the record's name does not hold them."""
        held = self.inputs.names[work.name].state.numbers
        routed = self.inputs.routed(work.name, [id for id in ids if id not in held])
        return reports(departure(work.name, given, routed), work, self.position, self.batch)

    def _is_spared(self, name: str, expire: Expire) -> bool:
        if (number := self.inputs.names[name].state.numbers.get(expire.id)) is None:
            return False
        sent = self.batch.sent.get((name, number)) or self.inputs.sent(name, number)
        return sent >= expire.sent_before

    def _input(self, work: Work) -> Input | None:
        if work.kind != "proposal":
            given = work.input()
            spared = isinstance(given, Expire) and self._is_spared(work.name, given)
            return None if spared else given
        if packed := self.inputs.proposal(work.name):
            self.batch.consume_proposal(work.name, packed)
            return unpack_proposal(packed)
        return None

    def _origin(self, work: Work) -> tuple[str, int, int]:
        if work.source:
            return self._topics["documents"].name, work.source.partition, work.source.offset
        return self._topics["work"].name, self.batch.partition, self.position.offset
