"""What is kept of a name, and how one step changes it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, structs

from namedis.clusters.documents import DocumentSummary
from namedis.clusters.inputs import ForgetPerson, HalfJudgement, Judgement, Watch, WatchJudgement
from namedis.clusters.updates import Update
from namedis.evidence.features import Features
from namedis.methods.interface import Decision
from namedis.topics.model import Topics
from namedis.watches.alerts import Sighting

Pair = tuple[str, str]
"""Two document ids, in sorted order."""


class Head(Struct, frozen=True):
    """A name's counters. After `forget` all but `epoch` and `version` are at their defaults."""

    epoch: int = 1
    version: int = 0
    born: int = 0
    """Tells this life of the name from those before a `forget`. 0 until a document arrives."""
    arrivals: int = 0
    """The last arrival number given out."""
    minted: int = 0
    """How many cluster ids have been given out."""
    revision: int = 0
    """Rises whenever a document comes or goes."""
    fitted_revision: int = 0
    """The revision that the last refit saw. The name is due while this lags."""
    fitted_model: int = 0
    fitted_perplexity: int = -1
    """The perplexity class that the last refit used."""
    topics_size: int = 0
    """How many documents the topics were fitted to, or 0 if one of those has gone since."""
    pinned_bearers: int = 0
    """What screening takes the name's bearers to be, if an operator has pinned its class."""

    def replace(self, **counters: int) -> "Head":
        return structs.replace(self, **counters)


@dataclass(frozen=True, slots=True)
class Watching:
    """A watch as one of its names holds it."""

    watch: Watch
    judgements: tuple[WatchJudgement, ...] = ()
    """On this name's documents, oldest first."""
    earlier: tuple[WatchJudgement, ...] = ()
    """Those that were replaced or withdrawn, and each `unsure` that withdrew one, oldest first."""

    def last_word(self, document: str) -> WatchJudgement:
        """The judgement in force on a document, or an `unsure`."""
        withdrawals = (each for each in reversed(self.earlier) if each.verdict == "unsure")
        found = (each for each in chain(self.judgements, withdrawals) if each.document == document)
        return next(found, WatchJudgement("unsure", self.watch.id, document))


class Mark(NamedTuple):
    """What a name last reported of one document to one watch. The order of the fields is stored."""

    grade: int
    copy_of: str = ""
    sources: tuple[str, ...] = ()
    """The other documents that the evidence quoted."""


@dataclass(frozen=True, slots=True)
class Report:
    """What a name has to tell the inbox of one of its watches."""

    watch: str
    name: str
    sightings: tuple[Sighting, ...] = ()
    gone: tuple[str, ...] = ()
    """Documents that the name no longer holds for the watch."""
    judgements: tuple[WatchJudgement, ...] = ()


@dataclass(frozen=True, slots=True)
class PersonTies:
    """What ties a name's clusters to those of other names."""

    persons: dict[str, str] = field(default_factory=dict)
    """The person id of each cluster that is, or has been, joined to another."""
    halves: tuple[HalfJudgement, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.persons or self.halves)


@dataclass(frozen=True, slots=True)
class Stored:
    """All that is needed to bring a name back. Documents are keyed by arrival number."""

    head: Head = field(default_factory=Head)
    documents: dict[int, Features] = field(default_factory=dict)
    clusters: dict[int, str] = field(default_factory=dict)
    decisions: Mapping[int, Decision] = field(default_factory=dict)
    judgements: dict[Pair, Judgement] = field(default_factory=dict)
    topics: Topics | None = None
    watches: dict[str, Watching] = field(default_factory=dict)
    """By id. Like `refusals`, they need no documents, and outlast a `forget`."""
    refusals: frozenset[str] = frozenset()
    """Hashes of what is rejected as `refused`: see `clusters.removal`."""
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    """By document id, then by watch."""
    levels: dict[str, dict[str, float]] = field(default_factory=dict)
    """By cluster, then by watch: the cluster's confidence when its members were last screened."""
    ties: PersonTies = field(default_factory=PersonTies)


@dataclass(slots=True)
class NameChange:
    """What one step writes to `Stored` (`None` deletes an entry), and what it publishes."""

    head: Head
    updates: tuple[Update, ...] = ()
    forgotten: bool = False
    """Drop all of the name but its head, watches and refusals: its last document has gone."""
    documents: dict[int, Features | None] = field(default_factory=dict)
    clusters: dict[int, str | None] = field(default_factory=dict)
    decisions: dict[int, bytes | None] = field(default_factory=dict)
    """As `pack_decision` gives them."""
    judgements: dict[Pair, Judgement | None] = field(default_factory=dict)
    topics: Topics | None = None
    """New topics, where a refit was applied."""
    watches: dict[str, Watching | None] = field(default_factory=dict)
    refusals: dict[str, bool] = field(default_factory=dict)
    """True adds a hash, and False removes it."""
    departed: dict[int, DocumentSummary] = field(default_factory=dict)
    """The documents that were deleted or replaced, for a store that indexes them."""
    marks: dict[str, dict[str, Mark] | None] = field(default_factory=dict)
    levels: dict[str, dict[str, float] | None] = field(default_factory=dict)
    reports: tuple[Report, ...] = ()
    ties: tuple[PersonTies, PersonTies] | None = None
    """The old and the new, if they differ."""
    removal_elsewhere: ForgetPerson | None = None
    """For the other names of a person whom the step has forgotten."""

    @property
    def concerns_persons(self) -> bool:
        """Whether the name's persons must be formed again."""
        judged = self.judgements or any(each and each.judgements for each in self.watches.values())
        return bool(self.clusters or self.departed or self.ties or judged)

    def removed_ids(self, former: Iterable[str]) -> list[str]:
        """The documents that left a cluster, given the ids that the name had before the step."""
        entries = (entry for update in self.updates for entry in update.clusters)
        removed = [id for entry in entries for id in entry.removed]
        # A `forget` lists none.
        return [*removed, *former] if self.forgotten else removed
