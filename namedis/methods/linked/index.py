"""A name's documents, arranged for online assignment."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from namedis.features.bags import weightiest_first
from namedis.features.record import Features
from namedis.methods.interface import WEAK, Context, Decision, Likeness, Link, Numbered
from namedis.methods.linked.online import Placement
from namedis.methods.linked.postings import CANDIDATES, Postings
from namedis.methods.linked.settings import LinkedSettings, log_bearers
from namedis.methods.linked.vectors import Vectors
from namedis.methods.linked.verdicts import (
    FAINT,
    LIST_PAGE,
    MIDDLE_NAME,
    PHRASES,
    UNSUPPORTED,
    is_list,
)

_NEAREST = 24
_WITNESSES = 2
_CHEAP_TO_WEIGH = 2_000
_BYTES_PER_ENTRY = 150


class LinkedIndex:
    """Vectors for every document and, once the name is too large to scan, postings. No features."""

    def __init__(
        self,
        settings: LinkedSettings,
        context: Context,
        documents: Numbered,
        clusters: Mapping[int, str],
    ) -> None:
        self._settings = settings
        self._log_bearers = log_bearers(context)
        self._rows: dict[int, int] = {}
        self._free: list[int] = []
        self._staged: Features | None = None
        self._stale = False
        self._middles: dict[int, str] = {}
        self._listing: set[int] = set()
        self._vectors = Vectors(settings, context.model.terms, len(clusters))
        self._vectors.put(0, (self._hold(*each, len(self._rows)) for each in documents))
        self._counted = context.model.terms.documents
        self._postings: Postings | None = None
        self._clusters = {number: clusters[number] for number in self._rows}
        self._sizes = Counter(self._clusters.values())
        self._lists = Counter(clusters[number] for number in self._listing)
        self._index_if_large()

    def add(self, number: int, features: Features) -> Decision:
        decision = self.match(features)
        self.insert(number, features)
        return decision

    def match(self, features: Features) -> Decision:
        row = self._stage(features)
        vector = self._vectors.terms[row], self._vectors.weights[row]
        large = self._postings if len(self._rows) > CANDIDATES else None
        candidates = large.latest(*vector) if large else sorted(self._rows)
        threshold = self._settings.threshold_for(self._log_bearers, len(self._rows) + 1)
        listing = is_list(features, self._settings)
        placement = Placement(
            self._settings, threshold, self._clusters, self._sizes, listing, self._pull
        )
        middle = features.middle if self._settings.middle_names else ""
        nearest = self._nearest(row, middle, candidates, FAINT * threshold)
        return Decision(threshold, placement.decide(nearest))

    def insert(self, number: int, features: Features) -> None:
        row, self._staged = self._stage(features), None
        del self._free[-1:]
        self._hold(number, features, row)
        if self._postings:
            self._postings.add(number, self._vectors.terms[row], self._vectors.weights[row])
        self._index_if_large()

    def move(self, number: int, cluster: str) -> None:
        self._leave(number)
        self._clusters[number] = cluster
        self._sizes[cluster] += 1
        if number in self._listing:
            self._lists[cluster] += 1

    def remove(self, number: int) -> None:
        self._leave(number)
        row = self._rows.pop(number)
        if self._postings:
            self._postings.remove(number, self._vectors.terms[row], self._vectors.weights[row])
        self._free.append(row)
        self._staged = None
        self._middles.pop(number, None)
        self._listing.discard(number)

    def compare(self, first: int, second: int) -> Likeness:
        self._refresh()
        _, terms, worths = self._vectors.shared(self._rows[first], np.array([self._rows[second]]))
        score = float(worths.sum(dtype=np.float64))
        shared = weightiest_first(terms, worths)[: np.count_nonzero(worths)]
        veto = ""
        if score >= self._threshold and self._clusters[first] != self._clusters[second]:
            vetoes = {
                self._veto(self._middles.get(a), b) for a, b in ((first, second), (second, first))
            } - {WEAK}
            veto = PHRASES[max(vetoes, default=UNSUPPORTED)]
        return Likeness(score, self._threshold, shared, veto)

    def adopt(self, context: Context) -> bool:
        """A small name is weighed again when it is next asked about.

        A large one keeps its weights, which drift slowly, until the background has doubled.
        """
        if len(self._rows) < _CHEAP_TO_WEIGH:
            self._stale, self._counted = True, context.model.terms.documents
        elif context.model.terms.documents > 2 * self._counted:
            return False
        self._vectors.background, self._staged = context.model.terms, None
        self._log_bearers = log_bearers(context)
        return True

    @property
    def nbytes(self) -> int:
        postings = self._postings.nbytes if self._postings else 0
        return self._vectors.nbytes + postings + _BYTES_PER_ENTRY * (len(self._rows) + 8)

    @property
    def _threshold(self) -> float:
        return self._settings.threshold_for(self._log_bearers, len(self._rows))

    def _hold(self, number: int, features: Features, row: int) -> Features:
        self._rows[number] = row
        if features.middle and self._settings.middle_names:
            self._middles[number] = features.middle
        if is_list(features, self._settings):
            self._listing.add(number)
        return features

    def _stage(self, features: Features) -> int:
        """Weigh a document into the row that it takes if it is inserted, and return that row."""
        self._refresh()
        row = self._free[-1] if self._free else len(self._rows)
        if self._staged is not features:
            self._vectors.put(row, [features])
            self._staged = features
        return row

    def _refresh(self) -> None:
        if self._stale:
            self._vectors.weigh(slice(len(self._rows) + len(self._free)))
            self._stale, self._postings = False, None
            self._index_if_large()

    def _index_if_large(self) -> None:
        if self._postings is None and len(self._rows) > CANDIDATES:
            numbers, rows = np.array(list(self._rows.items())).T
            held = rows if self._free else slice(len(rows))
            numbers = numbers if self._free else numbers[rows.argsort()]
            vectors = self._vectors
            self._postings = Postings(numbers, vectors.terms[held], vectors.weights[held])

    def _cosines(self, row: int, others: list[int]) -> list[float]:
        rows = np.array([self._rows[other] for other in others], np.intp)
        cosines: list[float] = self._vectors.cosines(row, rows).tolist()
        return cosines

    def _nearest(self, row: int, middle: str, candidates: list[int], least: float) -> list[Link]:
        if not candidates:
            return []
        scored = zip(self._cosines(row, candidates), candidates, strict=True)
        best = sorted([pair for pair in scored if pair[0] >= least], reverse=True)[:_NEAREST]
        return [Link(other, score, self._veto(middle, other)) for score, other in best]

    def _veto(self, one: str | None, other: int) -> str:
        """What bars a link to a document, or `WEAK` if only its score can."""
        two = self._middles.get(other)
        if one and two and one != two:
            return MIDDLE_NAME
        if other in self._listing:
            cluster = self._clusters[other]
            if self._lists[cluster] < self._sizes[cluster]:
                return LIST_PAGE
        return WEAK

    def _pull(self, sources: list[Link], targets: list[Link]) -> float:
        others = [link.other for link in targets]
        shares, witnesses = self._settings.link_shares, sources[:_WITNESSES]
        total = 0.0
        for link in witnesses:
            best = sorted(self._cosines(self._rows[link.other], others), reverse=True)
            total += sum(share * score for share, score in zip(shares, best, strict=False))
        return total / len(witnesses)

    def _leave(self, number: int) -> None:
        if (cluster := self._clusters.pop(number, None)) is not None:
            listed = number in self._listing
            for counts in (self._sizes, self._lists) if listed else (self._sizes,):
                counts[cluster] -= 1
                if not counts[cluster]:
                    del counts[cluster]
