"""Run every check."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from stream.deployment.agreement import describe_losses, lost_updates, survey
from stream.migrations.upgrade import needs_upgrade
from stream.servers.clients import Admin
from stream.settings import ServerSettings
from stream.store.damage import Finding, confirmed
from stream.store.losses import Losses
from stream.store.reader import Store
from stream.store.recovery.checks import leftovers, watches
from stream.store.recovery.checks.names import NameCheck


@dataclass(slots=True)
class AuditReport:
    names: int = 0
    problems: list[Finding] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Sums that could not be compared, because they were being written to."""


def audit(
    store: Store,
    admin: Admin,
    servers: ServerSettings,
    track: Callable[[Iterable[str]], Iterable[str]] = iter,
) -> AuditReport:
    report = AuditReport()
    if command := store.deployment.recovering:
        detail = f"A {command} is under way, or was interrupted."
        return AuditReport(problems=[Finding("recovering", "the deployment", detail)])

    def check(subject: str, look: Callable[[], Iterable[Finding]]) -> None:
        report.problems += confirmed(subject, look)

    def check_sum(subject: str, look: Callable[[], list[Finding] | None]) -> None:
        def tolerant() -> list[Finding]:
            if (found := look()) is None:
                report.skipped.append(subject)
            return found or []

        check(subject, tolerant)

    names: set[str] = set()

    def list_names() -> list[Finding]:
        names.update(store.directory.names())
        return []

    check("the offsets", partial(_check_offsets, store, admin, servers))
    check("the updates", partial(lost_updates, store, admin, servers))
    check("the list of names", list_names)
    for name in track(sorted(names)):
        check(name, partial(NameCheck, store, name))
    check("the keys", partial(leftovers.check_keys, store, names))
    for number in range(store.keys.partitions):
        subject = f"work partition {number}"
        check(subject, partial(leftovers.check_entries, store, number))
        check_sum(subject, partial(leftovers.check_totals, store, number))
    at_rest = partial(_at_rest, store, admin, servers)
    check_sum("the watches", partial(at_rest, watches.check_watches))
    watch_ids: set[str] = set()

    def list_watches() -> Iterable[Finding]:
        watch_ids.update(watch.id for watch in store.watches)
        return watches.check_leftovers(store, watch_ids)

    check("the alerts", list_watches)
    for id in watches.with_an_inbox(store, sorted(watch_ids)):
        check(f"the alerts of {id}", partial(watches.check_inbox, store, id))
        check_sum("the alerts", partial(at_rest, partial(watches.check_sightings, watch=id)))
    check("the model", partial(leftovers.check_shares, store))
    check_sum("the model", partial(leftovers.check_sum, store))
    report.names = len(names)
    # An earlier format has other indexes, which the upgrade builds anew.
    ignored = "index" if needs_upgrade(store.deployment) else None
    report.problems = [each for each in dict.fromkeys(report.problems) if each.invariant != ignored]
    return report


def _check_offsets(store: Store, admin: Admin, servers: ServerSettings) -> Iterable[Finding]:
    found = survey(store, admin, servers)
    yield from found.findings
    if lost := Losses(store.client, servers.prefix).count(found.gaps):
        yield Finding("retention", servers.topic("documents"), describe_losses(lost, servers))


def _at_rest(
    store: Store, admin: Admin, servers: ServerSettings, look: Callable[[Store], Iterable[Finding]]
) -> list[Finding] | None:
    """None while work waits, as news takes some time to pass between a watch and its names."""
    if not (found := list(look(store))):
        return []
    unapplied = survey(store, admin, servers).unapplied or store.directory.totals().outbox
    return None if unapplied else found
