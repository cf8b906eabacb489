"""Tell each watch's inbox which of a name's documents may be about its person.

The name keeps a mark for every sighting that it has reported, and reports again only when the
confidence crosses a threshold, or when something that the sighting quotes has changed or gone.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from namedis.calibration import Calibration
from namedis.clusters.confidence import confidence
from namedis.clusters.edit import Edit
from namedis.clusters.inputs import Input, Rescreen, Watch, WatchJudgement
from namedis.clusters.records import Mark, Report, Watching
from namedis.clusters.watching import verdicts
from namedis.watches.alerts import MATCH, Sighting, grade

_STAYS_FROM = (0.05, 0.4)
"""An alert, and a match, last down to these confidences, so that neither flickers."""
_DRIFT = 0.05
"""A cluster's members are screened again when its own confidence has moved by this much."""
_SUREST = 0.999
_CONFIRMED, _RULED_OUT = 2.0, -1.0
"""The levels of a judged cluster, far from any confidence."""
_UNSEEN, _MATCH = Mark(0), grade(MATCH)


@dataclass(slots=True)
class _Draft:
    sightings: list[Sighting] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    judgements: list[WatchJudgement] = field(default_factory=list)


class _Confirmed(NamedTuple):
    """The pages of one cluster that were judged to be about one watched person."""

    originals: set[int]
    belonging: float
    conflicts: float


def reports(edit: Edit, given: Input, calibration: Calibration) -> tuple[Report, ...]:
    """What the watches must hear of a step that has made all its other changes."""
    state = edit.state
    if not (state.watches or state.marks or edit.former_watches or isinstance(given, Rescreen)):
        return ()
    return _Reporter(edit, calibration).run(given if isinstance(given, Rescreen) else None)


def all_gone(edit: Edit) -> tuple[Report, ...]:
    """The reports of a name that is being forgotten."""
    gone = defaultdict(list)
    for id, marks in sorted(edit.state.marks.items()):
        for watch in marks:
            gone[watch].append(id)
    return tuple(Report(w, edit.state.name, gone=tuple(ids)) for w, ids in sorted(gone.items()))


class _Reporter:
    def __init__(self, edit: Edit, calibration: Calibration) -> None:
        self._edit, self._live, self._state = edit, edit.live, edit.state
        self._screening, self._calibration = edit.live.screening, calibration
        self._drafts: dict[str, _Draft] = defaultdict(_Draft)
        self._verdicts = verdicts(edit.state)
        self._confirmations: dict[tuple[str, str], _Confirmed] = {}
        self._due: dict[int, dict[str, bool]] = defaultdict(dict)
        """By document, the watches to screen it for, and whether to report in any case."""

    def run(self, request: Rescreen | None) -> tuple[Report, ...]:
        self._follow_departures()
        for id, former in self._edit.former_watches.items():
            self._follow_watch(id, former, request)
        if request:
            self._answer(request)
        changed = self._changed_documents()
        for number in sorted({*changed, *self._due}):
            self._screen(number, number in changed)
        name = self._state.name
        return tuple(
            Report(id, name, tuple(d.sightings), tuple(d.gone), tuple(d.judgements))
            for id, d in sorted(self._drafts.items())
        )

    def _follow_departures(self) -> None:
        """Report the documents that have gone, and revise what quoted them or their old text."""
        state, edit = self._state, self._edit
        if not edit.change.departed:
            return
        ids = {id for id in edit.origins if state.numbers.get(id, 0) not in state.ids}
        for id in sorted(ids & state.marks.keys()):
            for watch in state.marks[id]:
                self._drafts[watch].gone.append(id)
            edit.mark(id, {})
        ids.update(each.id for each in edit.change.documents.values() if each)
        for id, marks in state.marks.items():
            for watch, mark in marks.items():
                if id in ids or not ids.isdisjoint(mark.sources):
                    self._due[state.numbers[id]][watch] = True

    def _follow_watch(self, id: str, former: Watching | None, request: Rescreen | None) -> None:
        state, now = self._state, self._state.watches.get(id)
        if now is None:
            if request is None:
                self._end(id)
            return
        if former is None or _person(former.watch) != _person(now.watch):
            self._want(id, state.ids, revise=True)
        old, new = ({j.document: j for j in w.judgements} if w else {} for w in (former, now))
        for document in sorted(old.keys() | new.keys()):
            if old.get(document) != new.get(document) and document in state.numbers:
                self._want(id, state.members[state.clusters[state.numbers[document]]])
                self._due[state.numbers[document]][id] = True
                if request is None:
                    self._drafts[id].judgements.append(now.last_word(document))

    def _answer(self, request: Rescreen) -> None:
        state, id = self._state, request.watch
        held = [each for each in request.documents if each in state.numbers]
        if gone := [each for each in request.documents if each not in state.numbers]:
            self._drafts[id].gone += gone
        if request.action == "leave":
            self._end(id, kept=set(held))
        elif watching := state.watches.get(id):
            if request.action == "screen":
                self._want(id, state.ids, revise=True)
                judged = {each.document for each in (*watching.judgements, *request.judgements)}
                words = map(watching.last_word, sorted(judged & state.numbers.keys()))
                self._drafts[id].judgements += (w for w in words if w.at or w.verdict != "unsure")
            for document in (*held, *(j.document for j in self._drafts[id].judgements)):
                self._due[state.numbers[document]][id] = True
            for number in self._with_copies(held) if request.action == "screen" else ():
                self._due[number][id] = True

    def _with_copies(self, ids: Iterable[str]) -> list[int]:
        state = self._state
        originals = {state.original(n) or n for n in map(state.numbers.__getitem__, ids)}
        if not originals:
            return []
        return [n for n in state.ids if (state.original(n) or n) in originals]

    def _end(self, watch: str, kept: Set[str] = frozenset()) -> None:
        """The inbox still shows the `kept` documents, and must hear when they go."""
        marks = self._state.marks
        for id in sorted({id for id, held in marks.items() if watch in held} - kept):
            self._drafts[watch].gone.append(id)
            self._edit.mark(id, {w: mark for w, mark in marks[id].items() if w != watch})
        for id in kept:
            self._edit.mark(id, marks.get(id, {}) | {watch: Mark(0)})
        for cluster, levels in list(self._state.levels.items()):
            self._edit.level(cluster, {w: level for w, level in levels.items() if w != watch})

    def _want(self, watch: str, numbers: Iterable[int], revise: bool = False) -> None:
        marks, ids = self._state.marks, self._state.ids
        for number in numbers:
            due = self._due[number]
            due[watch] = due.get(watch, False) or (revise and watch in marks.get(ids[number], ()))

    def _changed_documents(self) -> set[int]:
        """Those that came or moved, and the members of each cluster that has drifted."""
        state, edit = self._state, self._edit
        moved = (*edit.change.clusters, *edit.change.decisions)
        changed = {number for number in moved if number in state.clusters}
        clusters = {*filter(None, edit.origins.values()), *(state.clusters[n] for n in changed)}
        for cluster in sorted(clusters):
            members = state.members.get(cluster, set())
            known, levels = state.levels.get(cluster, {}), self._levels(cluster) if members else {}
            drifted = {id for id in known.keys() | levels.keys() if _has_drifted(id, known, levels)}
            if len(members).bit_count() == 1:
                # A cluster's evidence, and its members' ties to it, grow on after it seems certain.
                drifted |= {id for id, level in levels.items() if level > 0}
            if drifted:
                kept = {id: level for id, level in known.items() if id not in drifted}
                edit.level(cluster, kept | {id: levels[id] for id in drifted & levels.keys()})
            for id in sorted(drifted - edit.former_watches.keys()):
                changed.update(self._affected(members - changed, id, known, levels))
        return changed

    def _affected(
        self, members: set[int], watch: str, known: Mapping[str, float], levels: Mapping[str, float]
    ) -> Iterable[int]:
        """A cluster that has become no less probable leaves its matches as they are."""
        if levels.get(watch, 0) <= known.get(watch, 0) - _DRIFT:
            return members
        marks, ids = self._state.marks, self._state.ids
        return (n for n in members if marks.get(ids[n], {}).get(watch, _UNSEEN).grade < _MATCH)

    def _levels(self, cluster: str) -> dict[str, float]:
        judged = self._verdicts.get(cluster, {})
        certain = {id: _CONFIRMED if said == "same" else _RULED_OUT for id, said in judged.items()}
        return self._screening.of_cluster(cluster) | certain

    def _screen(self, number: int, for_all: bool) -> None:
        state, id = self._state, self._state.ids[number]
        marks, due = state.marks.get(id, {}), self._due.get(number, {})
        judged = self._verdicts.get(state.clusters[number], {})
        found = self._screening.of_document(number, marks.keys()) if for_all else {}
        watches = {*due, *found, *marks, *judged} if for_all else due.keys()
        copy_of = state.ids.get(state.original(number) or 0, "") if watches else ""
        reported = {}
        for watch in sorted(each for each in watches if each in state.watches):
            mark = marks.get(watch, Mark(0, copy_of))
            sure = self._confidence(number, watch, found.get(watch))
            if due.get(watch) or mark.copy_of != copy_of or _has_crossed(mark.grade, sure):
                sighting = self._sighting(number, watch, sure, copy_of)
                self._drafts[watch].sightings.append(sighting)
                cited = {each.source for each in (*sighting.agreeing, *sighting.conflicting)}
                reported[watch] = Mark(grade(sure), copy_of, tuple(sorted(cited - {"", id})))
        if reported:
            self._edit.mark(id, marks | reported)

    def _confidence(self, number: int, watch: str, own: float | None) -> float:
        state, watching = self._state, self._state.watches[watch]
        verdict = self._verdicts.get(state.clusters[number], {}).get(watch)
        if verdict == "different":
            return 0.0
        if own is None:
            own = self._screening.document_confidence(number, watching.watch)
        if verdict is None:
            return min(own, _SUREST)
        if watching.last_word(state.ids[number]).verdict == "same":
            return 1.0
        return min(max(own, self._by_confirmation(number, watching)), _SUREST)

    def _by_confirmation(self, number: int, watching: Watching) -> float:
        """The probability that a document is about the person of its cluster's confirmed pages.

        Either may be a stray, so both must belong. A conflict with the watch still counts, unless
        a confirmed page has as strong a one.
        """
        state, cluster = self._state, self._state.clusters[number]
        confirmed = self._confirmed(cluster, watching)
        if (state.original(number) or number) in confirmed.originals:
            return 1.0
        sure = self._belonging(number)
        if len(state.members[cluster]) > 2:
            sure *= confirmed.belonging
        conflicts = self._screening.document_conflicts(number, watching.watch)
        kept = sure * math.exp(min(conflicts - confirmed.conflicts, 0))
        return round(kept / (kept + 1 - sure), 3)

    def _confirmed(self, cluster: str, watching: Watching) -> _Confirmed:
        state, watch = self._state, watching.watch
        if (cluster, watch.id) not in self._confirmations:
            ids = (each.document for each in watching.judgements if each.verdict == "same")
            pages = [state.numbers[id] for id in ids if state.cluster_of(id) == cluster]
            self._confirmations[cluster, watch.id] = _Confirmed(
                {state.original(number) or number for number in pages},
                max(map(self._belonging, pages)),
                min(self._screening.document_conflicts(number, watch) for number in pages),
            )
        return self._confirmations[cluster, watch.id]

    def _belonging(self, number: int) -> float:
        return confidence(self._live, number, self._calibration) or 0.0

    def _sighting(self, number: int, watch: str, sure: float, copy_of: str) -> Sighting:
        state, page = self._state, self._state.documents[number]
        agreeing, conflicting = self._screening.evidence(number, state.watches[watch].watch)
        return Sighting(
            name=state.name,
            document=page.id,
            confidence=sure,
            cluster=state.clusters[number],
            url=page.url,
            title=page.title,
            published=page.published,
            meta=page.meta.decode(),
            copy_of=copy_of,
            mention=page.mention,
            passage=page.passage or page.excerpt,
            agreeing=agreeing,
            conflicting=conflicting,
        )


def _person(watch: Watch) -> Watch:
    return replace(watch, names=(), written=())


def _has_crossed(known: int, sure: float) -> bool:
    return not grade(sure) <= known <= grade(sure, *_STAYS_FROM)


def _has_drifted(watch: str, known: Mapping[str, float], levels: Mapping[str, float]) -> bool:
    before, now = known.get(watch, 0), levels.get(watch, 0)
    return abs(now - before) >= _DRIFT or grade(now) > grade(before)
