"""Keep a name's watches and the judgements on them, and say which clusters they are."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.edit import Edit
from namedis.clusters.inputs import Rescreen, Unwatch, Verdict, Watch, WatchJudgement
from namedis.clusters.records import Watching
from namedis.clusters.screening import LEAST_CONFIDENCE
from namedis.clusters.state import NameState
from namedis.clusters.updates import WatchMatch
from namedis.dates import differ
from namedis.errors import Rejected
from namedis.names.comparison import closeness
from namedis.watches.comparison import Crowd

MAX_MATCHES = 200
"""A cluster lists no more watches than this, so that its entry fits in a message."""
_TYPO = 0.85
"""Names that are this alike, letter for letter, are one name and its misspelling."""


def verdicts(state: NameState) -> dict[str, dict[str, Verdict]]:
    """By cluster and then by watch, what was judged of one of the cluster's documents."""
    found: dict[str, dict[str, Verdict]] = {}
    for each in state.judgements.on_watches():
        if cluster := state.cluster_of(each.document):
            found.setdefault(cluster, {})[each.watch] = each.verdict
    return found


def watch_matches(live: LiveName, cluster: str) -> tuple[WatchMatch, ...]:
    """The watches that a cluster may be, likeliest first. A judgement overrules the details."""
    judged = verdicts(live.state).get(cluster, {})
    certain = {id: float(verdict == "same") for id, verdict in judged.items()}
    found = live.screening.of_cluster(cluster) | certain
    likeliest = sorted(found.items(), key=lambda each: (-each[1], each[0]))[:MAX_MATCHES]
    return tuple(WatchMatch(id, confidence) for id, confidence in likeliest if confidence)


def watch_confidence(live: LiveName, cluster: str, watching: Watching | None) -> float:
    """The probability that a cluster is one watched person, or 0 if it is too low to list."""
    if watching is None:
        return 0.0
    for judgement in reversed(watching.judgements):
        if live.state.cluster_of(judgement.document) == cluster:
            return float(judgement.verdict == "same")
    confidence = live.screening.cluster_confidence(cluster, watching.watch)
    return confidence if confidence >= LEAST_CONFIDENCE else 0.0


def check(state: NameState, judgement: WatchJudgement) -> None:
    """Raises `Rejected` unless the name has the watch."""
    if judgement.watch not in state.watches:
        raise Rejected("unknown_watch", f"The name has no watch with the id {judgement.watch!r}.")


def changes(
    state: NameState, given: Watch | Unwatch | WatchJudgement | Rescreen
) -> Iterator[Watch | Unwatch | WatchJudgement]:
    """What an input does to a watch. Apply each change before asking for the next."""
    if not isinstance(given, Rescreen):
        yield given
    elif given.action == "leave":
        yield Unwatch(given.watch)
    else:
        if given.person:
            yield given.person
        yield from (each for each in given.judgements if _takes(state, each, given))


def apply(edit: Edit, given: Watch | Unwatch | WatchJudgement) -> None:
    """Set, remove or judge a watch. One that is sent again keeps its judgements."""
    live, state = edit.live, edit.state
    id = given.watch if isinstance(given, WatchJudgement) else given.id
    old = state.watches.get(id)
    new = _changed(old, given)
    if new == old:
        return
    edit.watch(id, new)
    clusters = sorted(state.members)
    if isinstance(given, WatchJudgement):
        clusters = [state.clusters[state.numbers[given.document]]]
    live.screening.dossiers.draw(clusters)
    before, after = ([watch_confidence(live, c, each) for c in clusters] for each in (old, new))
    for cluster, one, other in zip(clusters, before, after, strict=True):
        if one != other:
            edit.mention(min(state.members[cluster]))


def follow_crowd(edit: Edit, before: Crowd | None, model: Model) -> None:
    """Take over the name's pin, and publish every cluster again if the crowd has changed."""
    state, pinned = edit.state, model.census.pinned_bearers(edit.state.name)
    if state.head.born and state.head.pinned_bearers != pinned:
        state.head = state.head.replace(pinned_bearers=pinned)
    if before and state.watches and edit.live.screening.crowd != before:
        for members in state.members.values():
            edit.mention(first := min(members))
            edit.readvised.add(first)


def drop_judgements(edit: Edit, ids: Container[str]) -> None:
    """End the watches' judgements on documents that are being removed, and all trace of them."""
    for id, held in list(edit.state.watches.items()):
        if held.judgements or held.earlier:
            kept = tuple(each for each in held.judgements if each.document not in ids)
            earlier = tuple(each for each in held.earlier if each.document not in ids)
            edit.watch(id, replace(held, judgements=kept, earlier=earlier))


def is_another_person(old: Watch, new: Watch) -> bool:
    """Whether a watch's id has been given to somebody else, rather than its details corrected.

    Under a like name, that takes a contradicting birth date or identifier and nothing else in
    common. A name may change in part, as on marriage, if some detail stays, and wholly if all do.

    >>> ice = Watch("7", ("maria novak",), "glaciologist", "1971")
    >>> is_another_person(ice, Watch("7", ("maria kovac",), "glaciologist"))
    False
    >>> is_another_person(ice, Watch("7", ("maria novak",), "cellist", "1990"))
    True
    """
    if old == new or set(old.identifiers) & set(new.identifiers):
        return False
    before, after = _details(old), _details(new)
    pairs = [(one, other) for one in old.names for other in new.names]
    if any(SequenceMatcher(None, *pair).ratio() >= _TYPO or closeness(*pair) for pair in pairs):
        births = [(one, other) for one in _births(old) for other in _births(new)]
        reborn = bool(births) and all(differ(*pair) for pair in births)
        contradicts = reborn or bool(old.identifiers and new.identifiers)
        return contradicts and bool(_words(old) and _words(new)) and not before & after
    if any(set(one.split()) & set(other.split()) for one, other in pairs):
        return bool(before and after) and 2 * len(before & after) < min(len(before), len(after))
    return len(before) < 2 or before != after


def _changed(old: Watching | None, given: Watch | Unwatch | WatchJudgement) -> Watching | None:
    if isinstance(given, Watch):
        is_edit = old and not is_another_person(old.watch, given)
        return replace(old, watch=given) if old and is_edit else Watching(given)
    if isinstance(given, Unwatch) or old is None:
        return None
    others = tuple(each for each in old.judgements if each.document != given.document)
    ended = tuple(each for each in old.judgements if each.document == given.document)
    if given in ended or (given.verdict == "unsure" and not ended):
        return old
    if given.verdict == "unsure":
        return replace(old, judgements=others, earlier=(*old.earlier, *ended, given))
    return replace(old, judgements=(*others, given), earlier=(*old.earlier, *ended))


def _takes(state: NameState, judgement: WatchJudgement, request: Rescreen) -> bool:
    """Whether a judgement that was made under another of the watch's names can hold here too."""
    held = state.watches.get(judgement.watch)
    if not held or judgement.document not in state.numbers:
        return False
    if request.action == "screen" and held.last_word(judgement.document).at >= judgement.at:
        return False
    return state.judgements.allows(judgement)


def _births(watch: Watch) -> tuple[str, ...]:
    return tuple(filter(None, (watch.born, *watch.facts.get("born", ()))))


def _words(watch: Watch) -> set[str]:
    facts = (each for kind, values in watch.facts.items() if kind != "born" for each in values)
    return set(re.findall(r"\w{3,}", " ".join((watch.description, *facts)).casefold()))


def _details(watch: Watch) -> set[str]:
    return {*_words(watch), *_births(watch)}
