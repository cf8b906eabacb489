"""A name's people and documents, as the library and the exports give them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.updates import WatchMatch
from namedis.clusters.watching import watch_matches
from namedis.profiles.profile import Profile


@dataclass(frozen=True, slots=True)
class Cluster:
    """One person: a stable id, the ids of their documents in order of arrival, and a profile."""

    id: str
    documents: tuple[str, ...]
    profile: Profile
    confidence: dict[str, float | None] = field(default_factory=dict, hash=False)
    """For each document, the probability that it belongs here; None if it stands alone."""
    copy_of: dict[str, str] = field(default_factory=dict, hash=False)
    """For each document that repeats another, the other's id."""
    watches: tuple[WatchMatch, ...] = ()
    person: str = ""
    """The id that the clusters of one person share, under whatever names."""


def clusters(live: LiveName, calibration: Calibration) -> Iterator[Cluster]:
    """A name's people, the one with most documents first."""
    state, ids = live.state, live.state.ids
    live.profiles.draw(state.members)
    for cluster in state.largest_first():
        numbers = sorted(state.members[cluster])
        yield Cluster(
            cluster,
            tuple(ids[number] for number in numbers),
            live.profiles.of(cluster),
            {ids[number]: confidence(live, number, calibration) for number in numbers},
            {ids[number]: ids[other] for number in numbers if (other := state.original(number))},
            watch_matches(live, cluster),
            state.person_of(cluster),
        )


def assignments(live: LiveName, calibration: Calibration) -> Iterator[dict[str, Any]]:
    """A record for each document, in order of arrival. What does not apply is left out."""
    state = live.state
    for number, features in state.documents.read(sorted(state.clusters)):
        original = state.original(number)
        optional = {
            "mention": features.mention,
            "copy_of": original and state.ids[original],
            "published": features.published,
            "cut": features.cut,
            "meta": features.meta and orjson.loads(features.meta),
        }
        yield {
            "name": state.name,
            "id": features.id,
            "cluster": state.clusters[number],
            "person": state.person_of(state.clusters[number]),
            "confidence": confidence(live, number, calibration),
            **{key: value for key, value in optional.items() if value},
        }
