"""Bring names that an earlier release stored to today's normal form.

The service's upgrade and the loading of a saved file share this. Format 1 took most suffixes for
given names. Format 2 kept library headings, and the spacing of initials, as they were written.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Delete, Input, Watch
from namedis.clusters.records import NameChange, Stored, Watching
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.errors import Rejected
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Decision
from namedis.names.normal import (
    ALWAYS_SUFFIXES,
    ends_name,
    is_plain_suffix,
    is_suffix,
    name_hash,
    normalise_name,
)
from namedis.names.spelling import folded
from namedis.names.watchlist import Watchlist
from namedis.names.words import SUFFIXES_LIKE_NAMES
from namedis.pages.layout import lay_out
from namedis.pages.page import Page
from namedis.perplexity.census import Census
from namedis.routing import Copy, Route, Router

Step = Callable[[LiveName, Input], NameChange]


def current_name(stored: str, format: int = 2) -> str:
    """Today's normal form of a name that the service stored in this format.

    Both formats moved whatever followed a comma to the front, unless they knew it for a suffix.
    Such words go back, unless they are also common as given names.

    >>> current_name("rn ilka brandvold", 1), current_name("ma ying jeou", 1)
    ('ilka brandvold, rn', 'ma ying jeou')
    >>> current_name("author ilka vorneth"), current_name("i.m. (ilka maria) vorneth")
    ('ilka vorneth', 'ilka maria vorneth')
    """
    name = _with_suffix_behind(stored) if format == 1 else stored
    words = name.split()
    for cut in range(1, len(words)):
        front, rest = " ".join(words[:cut]), " ".join(words[cut:])
        if "," not in name and (front.endswith(")") or len(words) - cut > 1):
            written = normalise_name(f"{rest}, {front}")
            if written == normalise_name(rest) or (front.endswith(")") and "(" not in written):
                return written
    return normalise_name(name) or stored


def planned_moves(names: Iterable[str], format: int = 2) -> dict[str, list[str]]:
    """The old names that become each new one."""
    moves = defaultdict(list)
    for name in names:
        if (new := current_name(name, format)) != name:
            moves[new].append(name)
    return moves


def current_watch(watch: Watch) -> Watch:
    return replace(watch, names=tuple(dict.fromkeys(map(current_name, watch.names))))


def current_watches(watches: Mapping[str, Watching]) -> dict[str, Watching]:
    return {id: replace(each, watch=current_watch(each.watch)) for id, each in watches.items()}


def current_pins(census: Census, format: int = 2) -> Census:
    """A name that had the new form already keeps its own pin."""
    pins = sorted(census.pins.items(), key=lambda pin: current_name(pin[0], format) == pin[0])
    return replace(census, pins={current_name(name, format): rank for name, rank in pins})


def current_route(names: Iterable[str]) -> Route:
    """Format 2 noted no mentions, so two names are twins if one is a mention of the other."""
    twins: dict[str, set[str]] = {current_name(name): set() for name in names}
    watchlist = Watchlist(twins if len(twins) > 1 else ())
    for name in twins if watchlist else ():
        for other in set(watchlist.mentioned(lay_out(Page("", "", name.title()), ("", "")))) - {
            name
        }:
            twins[name].add(other)
            twins[other].add(name)
    return Route({name: Copy(twins=tuple(sorted(others))) for name, others in twins.items()})


def merged(name: str, target: Stored, sources: Iterable[Stored], apply: Step) -> LiveName:
    """A name with the documents, cluster ids, judgements, watches and refusals of its old forms.

    A document that two of them hold stays where the first has it, and a judgement that
    contradicts an earlier name's is dropped.
    """
    live = LiveName(NameState(name, target))
    for source in sources:
        old = LiveName(NameState(name, replace(source, watches={})))
        for id in sorted(old.state.numbers.keys() & live.state.numbers.keys()):
            apply(old, Delete(id))
        own = live.state.stored()
        joined = _with_documents(own, old.state.stored()) if old.state.documents else own
        watches = _with_watches(own.watches, source.watches)
        refusals = own.refusals | source.refusals
        live.reset(NameState(name, replace(joined, watches=watches, refusals=refusals)))
        for pair, judgement in source.judgements.items():
            if pair not in live.state.judgements:
                with suppress(Rejected):
                    apply(live, judgement)
    return live


def upgrade_memory(memory: InMemoryClusterer, reached: Mapping[str, Iterable[str]]) -> None:
    """Upgrade the library's loaded state. `reached` has each nameless document's names."""
    apply = partial(step, method=memory.method, model=memory.model)
    for new, olds in planned_moves(list(memory.names)).items():
        sources = [memory.names.pop(old).state.stored() for old in olds]
        memory.names[new] = merged(new, memory.live(new).state.stored(), sources, apply)
        memory.emptied.pop(name_hash(new), None)
    for name, live in memory.names.items():
        if (watches := current_watches(live.state.watches)) != live.state.watches:
            live.reset(NameState(name, replace(live.state.stored(), watches=watches)))
    routes = {}
    for id, names in reached.items():
        route = current_route(names)
        state = memory.live(next(iter(route.copies))).state
        url = state.documents[state.numbers[id]].url if id in state.numbers else ""
        routes[id] = Route(route.copies, "" if url == id else url)
    held = (each.watch for live in memory.names.values() for each in live.state.watches.values())
    memory.inboxes.shelf.watches = by_id = {watch.id: watch for watch in held}
    memory.router = Router(routes, {id: watch.names for id, watch in by_id.items()})
    memory.final_alerts()


def _with_suffix_behind(stored: str) -> str:
    head, *tail = " ".join(folded(stored).split()).split(", ")
    words = head.split()
    for cut in range(len(words) - 1, 0, -1):
        front, rest = " ".join(words[:cut]), " ".join(words[cut:])
        bare = front.replace(".", "").replace(" ", "")
        if bare not in ALWAYS_SUFFIXES | SUFFIXES_LIKE_NAMES and ends_name(front, rest):
            return ", ".join([rest, front, *tail])
    for place, word in enumerate(words[1:-1], 1):
        if is_plain_suffix(word) and not is_suffix(words[-1]):
            return ", ".join([" ".join(words[:place] + words[place + 1 :]), word, *tail])
    return ", ".join([head, *tail])


def _with_watches(
    first: Mapping[str, Watching], second: Mapping[str, Watching]
) -> dict[str, Watching]:
    watches = {**second, **first}
    for id in first.keys() & second.keys():
        both = sorted(first[id].judgements + second[id].judgements, key=lambda each: each.at)
        latest = {each.document: each for each in both}
        watches[id] = replace(first[id], judgements=tuple(latest.values()))
    return current_watches(watches)


def _with_documents(first: Stored, second: Stored) -> Stored:
    """The second's documents are numbered on from the first's."""
    shift = first.head.arrivals

    def shifted(decision: Decision) -> Decision:
        links = (link._replace(other=link.other + shift) for link in decision.links)
        return decision._replace(links=tuple(links))

    head = first.head.replace(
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
