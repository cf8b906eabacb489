"""Apply work records to names in memory, and collect the effects in a batch. Nothing is written."""

import logging
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence

import orjson

from namedis.background.model import Model
from namedis.clustering.inputs import Input
from namedis.clustering.step import step
from namedis.errors import Rejected
from stream.messages.rejections import rejection
from stream.messages.work import Work, internal_error
from stream.servers.redis import ERRORS
from stream.servers.topics import Topic
from stream.store.batch import Batch
from stream.store.changes import Summary
from stream.store.refits import unpack_proposal
from stream.worker.gathering import Materials

_BATCH_SECONDS = 0.1
log = logging.getLogger(__name__)


class Applier:
    """Fills one batch."""

    def __init__(
        self,
        batch: Batch,
        materials: Materials,
        model: Model,
        topics: Mapping[str, Topic],
        ahead: Container[int],
    ) -> None:
        """`ahead` holds the offsets of the records that were applied before their turn."""
        self.batch = batch
        self.materials = materials
        self.applied: dict[int, Work] = {}
        self.replayed = 0
        self._model = model
        self._topics = topics
        self._ahead = ahead

    def apply_quick(self, works: Sequence[Work]) -> None:
        """Go on from the batch's offset, until a record may take long or the time is up."""
        self._apply_while(self._is_quick, works)

    def apply_slow(self, works: Sequence[Work]) -> None:
        """The same, however long a record takes."""
        self._apply_while(self.materials.covers, works)

    def apply_ahead(self, works: Sequence[Work]) -> None:
        """Apply the documents that no record of their own name holds back, and keep the offset.

        A name's `applied` offset makes a later owner skip them. Nothing marks a rejection so,
        which is why a record that fails waits for its turn.
        """
        batch = self.batch
        held_back: set[str] = set()
        for work in self._in_time(works):
            done = self.is_replay(work) or batch.offset in self._ahead
            if not done and (work.name in held_back or not self._overtakes(work)):
                held_back.add(work.name)
            self._pass(work)
        batch.rewind(max(self.applied, default=-1) + 1)

    def is_replay(self, work: Work) -> bool:
        """Whether the read agent has forwarded this message before."""
        source = work.source
        return source is not None and source.offset <= self.batch.marks.get(source.partition, -1)

    def apply(self, work: Work) -> None:
        if work.kind == "rejection":
            self.batch.reject(orjson.loads(work.body)["reason"], work.body)
            return
        if work.name in self.materials.unreadable:
            raise self.materials.unreadable[work.name]
        held = self.materials.names[work.name]
        method, epoch = self.materials.method, self.batch.start.epoch
        if work.kind == "features" and self.materials.is_large(work.name):
            # Even for a repeat, which needs none: without its index the name would stay slow.
            held.live.index(method, self._model)
        # A name may hold this record already: it overtook another, or a backup read it late.
        if self.batch.offset >= held.applied and (given := self._input(work)) is not None:
            before = Summary.of(held.state)
            change = step(held.live, given, method, self._model, epoch)
            self.batch.record(held.state, held.segments, change, before)

    def _apply_while(self, ready: Callable[[Work], bool], works: Sequence[Work]) -> None:
        for work in self._in_time(works):
            if self.is_replay(work):
                self.replayed += 1
            elif self.batch.offset not in self._ahead:
                if not ready(work):
                    return
                self._apply_or_reject(work)
                self.applied[self.batch.offset] = work
            self._pass(work)

    def _in_time(self, works: Sequence[Work]) -> Iterator[Work]:
        deadline = time.thread_time() + _BATCH_SECONDS
        for work in works:
            yield work
            if self.applied and time.thread_time() > deadline:
                return

    def _pass(self, work: Work) -> None:
        if work.source and not self.is_replay(work):
            self.batch.marks[work.source.partition] = work.source.offset
        self.batch.offset += 1

    def _is_quick(self, work: Work) -> bool:
        """Whether all is at hand, and a large name has only to take in one document."""
        if not self.materials.is_large(work.name):
            return self.materials.covers(work)
        live = self.materials.names[work.name].live
        current = live.state.head.epoch == self.batch.start.epoch
        return work.kind == "features" and current and live.is_indexed(self._model)

    def _overtakes(self, work: Work) -> bool:
        if work.kind != "features" or not self._is_quick(work):
            return False
        try:
            self.apply(work)
        except ERRORS:
            raise
        except Exception:
            self.materials.names.pop(work.name, None)
            return False
        self.applied[self.batch.offset] = work
        return True

    def _input(self, work: Work) -> Input | None:
        if work.kind != "proposal":
            return work.input()
        if packed := self.materials.proposals[work.name]:
            self.materials.proposals[work.name] = None
            self.batch.consume_proposal(work.name, packed)
            return unpack_proposal(packed)
        return None

    def _apply_or_reject(self, work: Work) -> None:
        try:
            self.apply(work)
            return
        except Rejected as rejected:
            error = rejected
        except ERRORS:
            raise
        except Exception as fault:
            log.exception("Failed on {}/{}/{}.".format(*self._origin(work)))
            # The name may be half changed. Without it, its next record starts a new batch.
            self.materials.names.pop(work.name, None)
            error = internal_error(fault)
        message = rejection(error, *self._origin(work), work.payload.encode())
        self.batch.reject(error.reason, message)

    def _origin(self, work: Work) -> tuple[str, int, int]:
        if work.source:
            return self._topics["documents"].name, work.source.partition, work.source.offset
        return self._topics["work"].name, self.batch.partition, self.batch.offset
