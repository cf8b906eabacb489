"""One person as users read them: names, facts, associates and documents, and why they are one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import scipy
from more_itertools import map_reduce

from namedis.claims import ASSOCIATE, unpack_claims
from namedis.clusters.caches import LiveName
from namedis.clusters.explain import Explanation, Join
from namedis.clusters.graph import path_to, reach
from namedis.clusters.inputs import CrossJudgement
from namedis.clusters.judgements import Contradiction
from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.evidence.features import Features
from namedis.persons.index import sound_key
from namedis.persons.joins import pair
from namedis.persons.portraits import Portrait, portraits
from namedis.persons.resolver import Resolver, Ruling, likeliest_first
from namedis.profiles.votes import Fact, Votes

_ASSOCIATES = 20
_LEAST_DOUBT = 0.05


@dataclass(frozen=True, slots=True)
class PersonCluster:
    """One of a person's clusters."""

    name: str
    id: str
    size: int


@dataclass(frozen=True, slots=True)
class PersonDocument:
    """One of a person's documents. One that several of the names hold is listed once."""

    name: str
    id: str
    cluster: str
    title: str
    url: str
    published: str
    mention: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Person:
    """The clusters that share a person id, under whatever names."""

    id: str
    name: str
    """As most documents write it."""
    names: tuple[str, ...]
    """Normalised, the one with most documents first."""
    label: str
    facts: dict[str, tuple[Fact, ...]] = field(hash=False)
    associates: tuple[Fact, ...]
    """The people who are most often named with this one."""
    clusters: tuple[PersonCluster, ...]
    documents: tuple[PersonDocument, ...]
    """By date, and then those without one."""
    joins: tuple[Join, ...] = ()
    """Why the clusters are one person."""


def read_person(resolver: Resolver, id: str) -> Person:
    """Raises `Rejected` if no cluster has this person id."""
    if not (members := members_of(resolver, id)):
        raise Rejected("unknown_person", f"There is no person {id!r}.")
    joins = tuple(_joins(resolver, members)) if members[1:] else ()
    return replace(_summed_up(id, members), joins=joins)


def every_person(names: Iterable[NameState], resolver: Callable[[], Resolver]) -> Iterator[Person]:
    """Each person of these names once, without `joins`. Few names are held at a time."""
    seen: set[str] = set()
    for state in names:
        for each in portraits(state):
            if not each.person:
                yield _summed_up(state.person_of(each.cluster), [each])
            elif each.person not in seen:
                seen.add(each.person)
                yield _summed_up(each.person, members_of(resolver(), each.person) or [each])


def _summed_up(id: str, members: list[Portrait]) -> Person:
    pages: dict[str, tuple[Portrait, Features]] = {}
    votes, sizes = Votes(), Counter[str]()
    for each in members:
        state = each.state
        sizes[each.name] += len(each.pages)
        for page in each.pages:
            # An id is a document's only within a name, so two names may use one for two pages.
            key = f"{page.id} {page.url} {page.title}"
            if key not in pages and not state.decisions.is_copy(state.numbers[page.id]):
                votes.add(page.id, page.packed_facts)
            pages.setdefault(key, (each, page))
    largest = members[0]
    written = Counter(page.mention for _, page in pages.values() if page.mention)
    return Person(
        id,
        min(written, key=lambda each: (-written[each], each), default=largest.name),
        tuple(name for name, _ in sizes.most_common()),
        LiveName(largest.state).profiles.of(largest.cluster).label,
        {kind: values for kind, values in votes.facts().items() if kind != ASSOCIATE},
        _associates([page for _, page in pages.values()]),
        tuple(PersonCluster(each.name, each.cluster, len(each.pages)) for each in members),
        tuple(sorted((_document(*each) for each in pages.values()), key=_by_date)),
    )


def explain_across(resolver: Resolver, names: tuple[str, str], ids: tuple[str, str]) -> Explanation:
    """Why documents of two clusters are about one person, step by step, or why they are not."""
    first, second = _holders(resolver, names, ids)
    joins = _account(resolver, first, second)
    if joins[0].joined:
        summary = f"They are one person{f', through {len(joins)} joins' if joins[1:] else ''}."
    elif joins[0].confidence > 0.5:
        summary = "They are likely to be one person, but a likelier join is in the way, or due."
    else:
        summary = "They are two people."
    summary = " ".join([summary, *joins[0].evidence[:1] * (len(joins) == 1 or not joins[0].joined)])
    clusters = first.cluster, second.cluster
    return Explanation(names[0], ids, clusters, summary, (), (), joins=tuple(joins))


def with_joins(
    found: Explanation, state: NameState, resolver: Callable[[], Resolver]
) -> Explanation:
    """An explanation within a name, which also says if two clusters are one person."""
    if len(set(found.clusters)) < 2 or len(set(map(state.person_of, found.clusters))) > 1:
        return found
    across = explain_across(resolver(), (state.name, state.name), (found.ids[0], found.ids[1]))
    return replace(found, summary=f"{found.summary} {across.summary}", joins=across.joins)


def check_across(resolver: Resolver, new: CrossJudgement) -> None:
    """Raises `Rejected` if a document is not stored, or other judgements say the opposite."""
    if new.verdict == "unsure":
        return
    first, second = _holders(resolver, new.names, new.ids)
    key, rulings = new.halves()[0][1].key, list[Ruling]()

    def same_as(start: Portrait) -> set[Portrait]:
        found = [start]
        for here in found:
            own = [r for r in resolver.rulings(here.name) if r.first is here]
            rulings.extend(own := [each for each in own if each.halves[0].key != key])
            found += {r.second for r in own if r.halves[0].verdict == "same"}.difference(found)
        return set(found)

    near, far = same_as(first), same_as(second)
    same = [each for each in rulings if each.halves[0].verdict == "same"]
    if new.verdict == "different":
        against = list(map(_in_words, same)) if second in near else []
    else:
        between = (each for each in rulings if each.first in near and each.second in far)
        against = [_in_words(each) for each in between if each not in same]
        for name in sorted({each.name for each in near} & {each.name for each in far}):
            for old in resolver.state(name).judgements.in_force():
                ends = {resolver.holder(name, id) for id in old.ids}
                if old.verdict == "different" and ends & near and ends & far:
                    against.append(f"{old.ids[0]!r} is different from {old.ids[1]!r} ({name})")
    if against:
        raise Contradiction(
            f"Judging this {new.verdict} contradicts earlier judgements: "
            f"{'; '.join(dict.fromkeys(against))}. Withdraw one of them first, with unsure."
        )


def _in_words(ruling: Ruling) -> str:
    join = _ruled(ruling)
    first, second = sorted(
        f"{id!r} ({name})" for name, id in zip(join.names, join.ids, strict=True)
    )
    return f"{first} is {'the same as' if join.joined else 'different from'} {second}"


def _holders(resolver: Resolver, names: Sequence[str], ids: Sequence[str]) -> list[Portrait]:
    for name, id in zip(names, ids, strict=True):
        if id not in resolver.state(name).numbers:
            raise Rejected("unknown_document", f"{name!r} has no document {id!r}.")
    return list(map(resolver.holder, names, ids))


def _account(resolver: Resolver, first: Portrait, second: Portrait) -> list[Join]:
    if not (first.person and first.person == second.person):
        ends = _person(first), _person(second)
        against = [
            _ruled(ruling)
            for each in (members_of(resolver, first.person) if first.person else [first])
            for ruling in resolver.rulings(each.name)
            if (_person(ruling.first), _person(ruling.second)) == ends
        ]
        return [*dict.fromkeys(against), pair(first, second).explained(False)]
    steps: dict[str, dict[str, Join]] = {first.cluster: {}}
    for join in _joins(resolver, members_of(resolver, first.person)):
        for one, other in (join.clusters, join.clusters[::-1]):
            steps.setdefault(one, {})[other] = join
    reached = reach(first.cluster, steps.__getitem__)
    if second.cluster not in reached:
        return [pair(first, second).explained(True)]
    return [steps[one][other] for one, other in pairwise(path_to(second.cluster, reached))]


def doubtful_joins(resolver: Resolver, name: str) -> list[Join]:
    """The pairs with a cluster of this name on which a judgement is worth most, best first."""
    settled = {frozenset(map(_person, ruling[:2])) for ruling in resolver.rulings(name)}
    best: dict[frozenset[object], tuple[float, Join]] = {}
    for each in sorted(resolver.pairings(name), key=lambda each: -each.log_odds):
        ends = each.first, each.second
        persons = frozenset(map(_person, ends))
        if each.veto or persons in settled or each.first.name == each.second.name:
            continue
        # One call for two persons that are apart, and one for each cluster that was taken in.
        smaller = min(ends, key=lambda end: (len(end.pages), end.order))
        key = persons if len(persons) == 2 else frozenset([smaller])
        if key not in best:
            join = each.explained(len(persons) == 1)
            doubt = 1 - join.confidence if join.joined else join.confidence
            best[key] = (doubt * len(smaller.pages) if doubt >= _LEAST_DOUBT else 0), join
    ranked = sorted(best.values(), key=lambda each: (-each[0], each[1].names, each[1].ids))
    return [join for worth, join in ranked if worth]


def _person(portrait: Portrait) -> object:
    return portrait.person or portrait


def members_of(resolver: Resolver, person: str) -> list[Portrait]:
    """A person's clusters, the largest first."""
    found = [
        each
        for name in resolver.names_of(person)
        for each in resolver.portraits(name)
        if resolver.state(name).person_of(each.cluster) == person
    ]
    return sorted(found, key=lambda each: (-len(each.pages), each.order))


def _joins(resolver: Resolver, members: Sequence[Portrait]) -> Iterator[Join]:
    """The judgements and the likeliest pairs that suffice to join the clusters."""
    parts, names = (
        scipy.cluster.hierarchy.DisjointSet(members),
        sorted({each.name for each in members}),
    )
    for ruling in (each for name in names for each in resolver.rulings(name)):
        if ruling.halves[0].verdict == "same" and ruling.first in parts and ruling.second in parts:
            yield from [_ruled(ruling)] * parts.merge(ruling.first, ruling.second)
    pairs = [each for name in names for each in resolver.pairings(name) if not each.veto]
    for each in sorted(pairs, key=likeliest_first):
        if each.first in parts and each.second in parts and parts.merge(each.first, each.second):
            yield each.explained(True)


def _ruled(ruling: Ruling) -> Join:
    first, second, (half, other) = ruling
    same = half.verdict == "same"
    return Join(
        (first.name, second.name),
        (first.cluster, second.cluster),
        (half.document, other.document),
        same,
        float(same),
        (f"{half.by or 'Somebody'} judged them {'the same' if same else 'different'}.",),
        half.by,
        half.at,
    )


def _associates(pages: list[Features]) -> tuple[Fact, ...]:
    named = (
        (claim.value, page.id)
        for page in pages
        for claim in unpack_claims(page.packed_facts)
        if claim.kind == ASSOCIATE
    )
    found = []
    for mentions in map_reduce(named, lambda each: sound_key(each[0])).values():
        spellings = Counter(value for value, _ in mentions)
        value, source = min(mentions, key=lambda each: (-spellings[each[0]], each))
        found.append(Fact(value, len({id for _, id in mentions}), source))
    return tuple(sorted(found, key=lambda each: (-each.documents, each.value))[:_ASSOCIATES])


def _document(cluster: Portrait, page: Features) -> PersonDocument:
    told = (page.title, page.url, page.published, page.mention, page.excerpt)
    return PersonDocument(cluster.name, page.id, cluster.cluster, *told)


def _by_date(document: PersonDocument) -> tuple[bool, str, str]:
    return not document.published, document.published, document.id
