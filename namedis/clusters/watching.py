"""Keep a name's watches, and say which clusters they are. None of this changes a cluster."""

from collections.abc import Container, Iterable
from dataclasses import replace

from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.inputs import Unwatch, Watch, WatchJudgement
from namedis.clusters.records import Watching
from namedis.clusters.state import NameState
from namedis.clusters.updates import WatchMatch
from namedis.errors import Rejected
from namedis.watches import Description, assess, prepare

LEAST_CONFIDENCE = 0.1
MAX_MATCHES = 200
"""A cluster lists no more watches than this, so that its entry fits in a message."""


def watch_matches(live: LiveName, cluster: str) -> tuple[WatchMatch, ...]:
    """The watches that a cluster may be, likeliest first."""
    found = [
        WatchMatch(id, confidence)
        for id, watching in live.state.watches.items()
        if (confidence := watch_confidence(live, cluster, watching))
    ]
    return tuple(sorted(found, key=lambda each: (-each.confidence, each.id))[:MAX_MATCHES])


def watch_confidence(live: LiveName, cluster: str, watching: Watching | None) -> float:
    """The probability that a cluster is the watched person, or 0 if it is too low to list.

    The latest judgement on one of the cluster's documents overrules the description.
    """
    if watching is None:
        return 0.0
    for judgement in reversed(watching.judgements):
        if live.state.cluster_of(judgement.document) == cluster:
            return float(judgement.verdict == "same")
    watch = watching.watch
    query = prepare(Description(watch.description, watch.born, watch.identifiers), live.state.name)
    confidence = assess(live, cluster, query).confidence if query else 0.0
    return confidence if confidence >= LEAST_CONFIDENCE else 0.0


def check(state: NameState, judgement: WatchJudgement) -> None:
    """Raises `Rejected` unless the name has the watch."""
    if judgement.watch not in state.watches:
        raise Rejected("unknown_watch", f"The name has no watch with the id {judgement.watch!r}.")


def apply(edit: Edit, given: Watch | Unwatch | WatchJudgement) -> None:
    """Set, remove or judge a watch. One that is sent again keeps its judgements."""
    live, state = edit.live, edit.state
    id = given.watch if isinstance(given, WatchJudgement) else given.id
    old = state.watches.get(id)
    new = _changed(old, given)
    if new == old:
        return
    edit.watch(id, new)
    clusters: Iterable[str] = state.members
    if isinstance(given, WatchJudgement):
        clusters = [state.clusters[state.numbers[given.document]]]
    live.profiles.draw_wordings(clusters)
    for cluster in sorted(clusters):
        if watch_confidence(live, cluster, old) != watch_confidence(live, cluster, new):
            edit.mention(min(state.members[cluster]))


def drop_judgements(edit: Edit, ids: Container[str]) -> None:
    """End the watches' judgements on documents that are being removed."""
    for id, watching in list(edit.state.watches.items()):
        kept = tuple(each for each in watching.judgements if each.document not in ids)
        edit.watch(id, replace(watching, judgements=kept))


def _changed(old: Watching | None, given: Watch | Unwatch | WatchJudgement) -> Watching | None:
    if isinstance(given, Watch):
        return Watching(given, old.judgements if old else ())
    if isinstance(given, Unwatch) or old is None:
        return None
    others = tuple(each for each in old.judgements if each.document != given.document)
    return replace(old, judgements=others if given.verdict == "unsure" else (*others, given))
