"""Move names to their new normal form, with their cluster ids and judgements."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Delete, Forget, Input
from namedis.clusters.publishing import snapshot
from namedis.clusters.records import Change, Stored
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.errors import Rejected
from namedis.methods.interface import Decision
from stream.store import changes
from stream.store.model import ModelStore
from stream.store.reader import Store
from stream.store.recovery.records import NameRecord
from stream.store.recovery.writing import Writer

_Step = Callable[[LiveName, Input], Change]


def move(store: Store, target: NameRecord, sources: Sequence[NameRecord]) -> None:
    """Consumers get a reset of each source, and the target whole. It is then due for a refit."""
    keys, epoch, method = store.keys, store.deployment.epoch, store.method()
    model, writer = ModelStore(store.client, keys.prefix).load(), Writer(store.client, keys, epoch)

    def apply(live: LiveName, given: Input) -> Change:
        return step(live, given, method, model, epoch)

    merged = LiveName(NameState(target.name, target.stored()))
    for source in sources:
        _absorb(merged, source, apply)
        live = LiveName(NameState(source.name, source.stored()))
        forgotten = apply(live, Forget())
        writer.change(live.state, forgotten, source.applied)
        writer.publish(keys.partition(source.name), changes.messages(forgotten))
    state, version = merged.state, target.head.version if target.head.epoch == epoch else 0
    # The release kept a name whose last document had been deleted.
    if state.documents:
        state.head = replace(state.head, epoch=epoch)
        updates = snapshot(merged, method.calibration, first_version=version + 1)
        state.head = replace(state.head, version=updates[-1].version)
        kept = {"name": target.name, "applied": target.applied, "sent": target.sent}
        writer.name(NameRecord.of(state.stored(), **kept))
        writer.publish(keys.partition(target.name), changes.messages(Change(state.head, updates)))
    writer.flush()


def _absorb(merged: LiveName, source: NameRecord, apply: _Step) -> None:
    """A document that both names hold stays where the target has it."""
    live = LiveName(NameState(source.name, source.stored()))
    for id in sorted(live.state.numbers.keys() & merged.state.numbers.keys()):
        apply(live, Delete(id))
    if live.state.documents:
        merged.reset(
            NameState(merged.state.name, _joined(merged.state.stored(), live.state.stored()))
        )
    for judgement in source.judgements:
        # One that contradicts the target's own gives way.
        if tuple(sorted(judgement.ids)) not in merged.state.judgements:
            with suppress(Rejected):
                apply(merged, judgement)


def _joined(first: Stored, second: Stored) -> Stored:
    """The second's documents are numbered on from the first's."""
    shift = first.head.arrivals

    def shifted(decision: Decision) -> Decision:
        links = (link._replace(other=link.other + shift) for link in decision.links)
        return decision._replace(links=tuple(links))

    head = replace(
        first.head,
        born=first.head.born or second.head.born,
        arrivals=shift + second.head.arrivals,
        minted=first.head.minted + second.head.minted,
        revision=first.head.revision + second.head.revision,
    )
    return Stored(
        head,
        first.documents | {n + shift: each for n, each in second.documents.items()},
        first.clusters | {n + shift: each for n, each in second.clusters.items()},
        {**first.decisions, **{n + shift: shifted(d) for n, d in second.decisions.items()}},
        first.judgements | second.judgements,
        first.topics or second.topics,
    )
