"""A name's documents, arranged for online assignment."""

from collections.abc import Mapping

import numpy as np

from namedis.evidence.features import MAX_CUES, Features, weightiest_first
from namedis.methods.interface import COPY, Comparison, Context, Decision, Link, Numbered, Speller
from namedis.methods.linked.membership import Membership
from namedis.methods.linked.online import NEAREST, Placement
from namedis.methods.linked.postings import CANDIDATES
from namedis.methods.linked.prior import PageSample, Prior, id_hash, log_bearers
from namedis.methods.linked.rows import Rows
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import Traits
from namedis.methods.linked.verdicts import (
    CERTAIN,
    FAINT,
    PHRASES,
    refusal,
)

_BYTES_PER_DOCUMENT = 300


class LinkedIndex:
    """The `Index` of `linked`. It holds vectors and traits, and no features."""

    def __init__(
        self,
        settings: LinkedSettings,
        context: Context,
        documents: Numbered,
        clusters: Mapping[int, str],
    ) -> None:
        self._settings = settings
        self._log_bearers = log_bearers(context)
        self._counted = context.model.terms.documents
        self._members = Membership()
        self._id_hashes: dict[int, int] = {}
        self._newcomer: tuple[Features, Traits, int | None] | None = None
        self._rows = Rows(settings, context, len(clusters))
        self._sample = PageSample(self._rows.vectors, context.name)
        self._rows.fill((number, self._hold(number, each)) for number, each in documents)
        for number in self._rows.of:
            self._offer_to_sample(number)
            self._members.move(number, clusters[number])

    def match(self, features: Features) -> Decision:
        if not self._rows.of:
            prior = self._sample.prior(self._log_bearers, newcomers=1)
            return Decision(prior.foreseen().threshold(self._settings))
        row, (page, original) = self._rows.stage(features), self._recognise(features)
        prior = self._sample.prior(self._log_bearers, newcomers=original is None)
        threshold = prior.foreseen().threshold(self._settings)
        if original is not None:
            return Decision(threshold, (Link(original, CERTAIN, COPY),))

        def scores(number: int, others: list[int]) -> list[float]:
            return self._rows.scores(self._rows.of[number], others, prior.depth)

        placement = Placement(self._settings, threshold, self._members, page, scores)
        nearest = self._nearest(row, prior, FAINT * threshold)
        return placement.decide(nearest, len(features.cues) / MAX_CUES)

    def insert(self, number: int, features: Features) -> None:
        self._rows.insert(number, self._hold(number, features))
        self._offer_to_sample(number)

    def move(self, number: int, cluster: str) -> None:
        self._members.move(number, cluster)

    def remove(self, number: int) -> None:
        heir = self._members.lookup.heir(number)
        self._members.remove(number)
        self._sample.remove(self._rows.of[number])
        self._rows.remove(number)
        del self._id_hashes[number]
        self._newcomer = None
        if heir is not None:
            self._offer_to_sample(heir)

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        prior, rows = self._prior(), self._rows
        _, terms, worths = rows.vectors.shared(rows.of[first], np.array([rows.of[second]]))
        shared = weightiest_first(terms, worths)[: np.count_nonzero(worths)]
        (score,) = rows.scores(rows.of[first], [second], prior.depth)
        threshold = prior.threshold(self._settings)
        veto = self._veto(first, second, score >= threshold)
        return Comparison(score, threshold, spell(shared), veto)

    def explain_threshold(self) -> str:
        return self._prior().explained(self._settings)

    def adopt(self, context: Context) -> bool:
        """A small name is weighed again when it is next asked about.

        A large one keeps its weights, which drift slowly, until the background has doubled.
        """
        terms, small = context.model.terms, len(self._rows.of) <= CANDIDATES
        if not small and terms.documents > 2 * self._counted:
            return False
        if stale := small and terms is not self._rows.vectors.background:
            self._counted = terms.documents
            self._sample.reset()
        self._rows.adopt(terms, weigh_again=stale)
        self._log_bearers = log_bearers(context)
        return True

    @property
    def nbytes(self) -> int:
        own = _BYTES_PER_DOCUMENT * (len(self._rows.of) + 8)
        return own + self._rows.nbytes + self._members.nbytes

    def _prior(self) -> Prior:
        self._rows.refresh()
        return self._sample.prior(self._log_bearers)

    def _recognise(self, features: Features) -> tuple[Traits, int | None]:
        """A page's traits and original. They are kept, since `insert` usually follows `match`."""
        if self._newcomer is None or self._newcomer[0] is not features:
            page = Traits.of(features, self._settings)
            self._newcomer = features, page, self._members.lookup.original_of(page)
        return self._newcomer[1:]

    def _hold(self, number: int, features: Features) -> Features:
        self._members.lookup.add(number, *self._recognise(features))
        self._id_hashes[number], self._newcomer = id_hash(features.id), None
        return features

    def _offer_to_sample(self, number: int) -> None:
        if number not in self._members.lookup.originals:
            self._sample.add(self._rows.of[number], self._id_hashes[number])

    def _nearest(self, row: int, prior: Prior, least: float) -> list[tuple[float, int]]:
        """The best scores, each with its document. Of a page's copies only the best counts."""
        candidates = self._rows.candidates(row)
        scored = zip(self._rows.scores(row, candidates, prior.depth), candidates, strict=True)
        originals, clusters = self._members.lookup.originals, self._members.clusters
        distinct: dict[tuple[int, str], tuple[float, int]] = {}
        for score, other in sorted([pair for pair in scored if pair[0] >= least], reverse=True):
            distinct.setdefault((originals.get(other, other), clusters[other]), (score, other))
            if len(distinct) == NEAREST:
                break
        return list(distinct.values())

    def _veto(self, first: int, second: int, strong: bool) -> str:
        members = self._members
        ours, theirs = (members.traits(members.clusters[each]) for each in (first, second))
        if members.clusters[first] == members.clusters[second]:
            return ""
        veto = ours.veto(theirs)
        for one, other in ((first, second), (second, first)) if strong else ():
            veto = veto or members.page_veto(members.lookup.traits[one], other)
        if veto or not strong:
            return veto.phrase if veto else ""
        return PHRASES[refusal(ours.discount(theirs))]
