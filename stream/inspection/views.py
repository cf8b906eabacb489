"""The shape of every answer about a name. `--json` and the console's API print these as they are.

Times are milliseconds since 1970. A score or threshold that is not finite is null.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from namedis.clusters.explain import Reason
from namedis.clusters.inputs import CrossJudgement, Judgement, WatchJudgement
from namedis.clusters.updates import WatchMatch
from namedis.methods.interface import Comparison
from namedis.profiles.profile import Profile


class View:
    """Puts the description of each field into the OpenAPI schema."""

    __pydantic_config__: ClassVar = {"use_attribute_docstrings": True}


@dataclass(frozen=True)
class PageView(View):
    """A document. Its body is not stored."""

    id: str
    url: str
    site: str
    rank: int | None
    title: str
    excerpt: str
    cluster: str
    also: tuple[str, ...]
    """The other clusters that a page about several namesakes speaks of."""
    arrival: int
    """Its place in the order in which the name's documents came."""
    confidence: float | None
    """That it is about the person of most others in its cluster. Null if it stands alone."""
    copy_of: str | None
    """The id of the document that this one repeats."""
    published: str | None
    """In ISO 8601."""
    meta: dict[str, Any] | None
    """As the sender gave it."""
    facts: dict[str, tuple[str, ...]]
    """What this page says of the person, by kind."""


@dataclass(frozen=True)
class Term(View):
    """A word of a language model."""

    word: str
    count: int


@dataclass(frozen=True)
class PersonCard(View):
    """A cluster, with some of its documents in order of arrival."""

    id: str
    size: int
    profile: Profile
    terms: tuple[Term, ...]
    """The most frequent words of its stored language model, where they were asked for."""
    documents: tuple[PageView, ...]
    last_arrival: int
    """The `arrival` of its newest document."""
    confidence: float | None
    """The mean of its documents'."""
    doubtful: int
    """How many of its documents have a confidence under 0.7."""
    watches: tuple[WatchMatch, ...]
    """The watches that it may be. From 0.5 it is a match."""
    person: str
    """The id of the person, which clusters of other names may share."""
    joined: bool
    """Whether another cluster has been found to be the same person."""


@dataclass(frozen=True)
class Perplexity(View):
    """How common a name is."""

    label: str
    """`very low`, `low`, `medium`, `high` or `very high`."""
    reason: str


@dataclass(frozen=True)
class TopicView(View):
    """A PLSA topic of the latest refit."""

    weight: float
    words: tuple[str, ...]


@dataclass(frozen=True)
class Name(View):
    """A name, with one page of its clusters, largest first."""

    name: str
    epoch: int
    version: int
    document_count: int
    cluster_count: int
    judgement_count: int
    refit_due: bool
    perplexity: Perplexity
    offset: int
    clusters: tuple[PersonCard, ...]
    topics: tuple[TopicView, ...]
    judgements: tuple[Judgement, ...]
    """The latest 200, newest first."""
    last_arrival: int
    """The `arrival` of the newest document that it has had."""


@dataclass(frozen=True)
class HistoryStep(View):
    """One step in a cluster's history."""

    epoch: int
    version: int
    at: int
    cause: str
    event: str
    added: int
    removed: int
    size: int
    related: tuple[str, ...]
    """The clusters that gave it documents by a merge or split, or took them."""
    documents: tuple[PageView, ...]
    """Up to three of those that it gained, if they are still stored."""


@dataclass(frozen=True)
class ClusterView(View):
    """A cluster, found by its own id or by one that was merged into it."""

    name: str
    asked: str
    """The id in the question. If it is not the person's, it has been merged."""
    offset: int
    person: PersonCard
    history: tuple[HistoryStep, ...]
    """Its part in the name's latest updates, newest first."""
    history_complete: bool
    """False if older steps are no longer kept."""
    doubtful: tuple[PageView, ...]
    """Ten of its doubtful documents, the least sure first."""


@dataclass(frozen=True)
class GraphView(View):
    """Some or all of a name's documents, and what ties them."""

    name: str
    document_count: int
    """How many there are, drawn or not."""
    documents: tuple[PageView, ...]
    links: tuple[Reason, ...]
    judgements: tuple[Judgement, ...]


@dataclass(frozen=True)
class Why(View):
    """Why a document is where it is, or why two are together or apart."""

    name: str
    ids: tuple[str, ...]
    clusters: tuple[str, ...]
    summary: str
    confidence: float | None
    """That of the first document."""
    threshold_reason: str
    """How much evidence a link needs under this name, and why."""
    links: tuple[Reason, ...]
    """For two documents in one cluster, the chain from the first to the second."""
    judgements: tuple[Judgement, ...]
    comparison: Comparison | None
    sampled: bool
    """The name is so large that evidence and comparison were weighed on a sample of it."""
    documents: tuple[PageView, ...]
    """Every document that is mentioned above."""
    people: tuple[PersonCard, ...]
    """The clusters of those documents."""


@dataclass(frozen=True)
class CallView(View):
    """A doubtful decision, which nobody has judged."""

    name: str
    link: Reason
    documents: tuple[PageView, ...]
    people: tuple[PersonCard, ...]
    """The cluster of each of the two documents."""
    doubt: float
    """The chance that a judgement would overturn it."""
    at_stake: int
    """How many documents would then move."""


@dataclass(frozen=True)
class Judged(View):
    """A judgement in force, with its two documents."""

    name: str
    judgement: Judgement
    documents: tuple[PageView, ...]


@dataclass(frozen=True)
class JudgedWatch(View):
    """A judgement on whether a document's person is a watched one."""

    name: str
    judgement: WatchJudgement
    documents: tuple[PageView, ...]
    """The document, if it is still stored."""


@dataclass(frozen=True)
class JudgedAcross(View):
    """A judgement in force on documents of two names."""

    judgement: CrossJudgement
    documents: tuple[PageView, ...]


AnyJudged = Judged | JudgedWatch | JudgedAcross
