"""`spc-cos` and `spc-nb`.

Online, a document is weighed with the statistics so far. The refit is the paper's procedure: the
statistics of all the name's documents, and one pass in the order of their ranks.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from functools import partial

from namedis.calibration import Calibrations
from namedis.evidence.features import Bag, Features
from namedis.methods.interface import LINKED, Context, Decision, Numbered
from namedis.methods.spc.bayes import Bayes
from namedis.methods.spc.cosine import Cosine
from namedis.methods.spc.index import Rule, SinglePass
from namedis.methods.spc.members import in_rank_order
from namedis.methods.spc.settings import SpcSettings
from namedis.methods.spc.similarity import Similarity
from namedis.perplexity.classes import MEDIUM, context_level, scaled
from namedis.topics.fit import fit_topics
from namedis.topics.model import Topics
from namedis.topics.settings import TopicSettings


class _Spc(ABC):
    decides_by_topics = False
    keeps_features = True

    def __init__(self, settings: SpcSettings | None = None) -> None:
        self.settings = settings or SpcSettings()

    def index(
        self, context: Context, documents: Numbered, clusters: Mapping[int, str]
    ) -> SinglePass:
        similarity = partial(self._similarity, True)
        rule = self._rule(context)
        return SinglePass(dict(documents), clusters, rule, self._later_rule, similarity)

    def fit_topics(self, context: Context, documents: Mapping[int, Features]) -> Topics:
        return fit_topics(documents, TopicSettings.quick(), context.check_time)

    def refit(self, context: Context, documents: Mapping[int, Features]) -> dict[int, Decision]:
        numbers = in_rank_order(documents)
        by_place = {place: documents[number] for place, number in enumerate(numbers)}
        similarity = partial(self._similarity, False)
        index = SinglePass(by_place, {}, self._rule(context), self._later_rule, similarity)
        clusters: list[str] = []
        decisions = {}
        for place, number in enumerate(numbers):
            context.check_time()
            threshold, links, *_ = index.decide(documents[number])
            joined = (clusters[link.other] for link in links if link.verdict == LINKED)
            clusters.append(next(joined, str(place)))
            index.move(place, clusters[place])
            links = tuple(link._replace(other=numbers[link.other]) for link in links)
            decisions[number] = Decision(threshold, links, refit=True)
        return decisions

    def _rule(self, context: Context) -> Rule:
        settings = self.settings
        asked = settings.context == "perplexity" or settings.cosine_step or settings.log_odds_step
        rank = context.model.census.estimate(context.name).rank if asked else MEDIUM
        level = context_level(settings.context, rank)
        return Rule(self._threshold(rank), level, settings.max_clusters)

    def _later_rule(self, context: Context) -> Rule | None:
        """The rule under a newer context, or None if the index is to be dropped."""
        return self._rule(context)

    @abstractmethod
    def _threshold(self, rank: int) -> float: ...

    @abstractmethod
    def _similarity(
        self, online: bool, documents: Collection[Bag], clusters: Mapping[int, Bag]
    ) -> Similarity: ...


class SpcCosine(_Spc):
    """A document joins the cluster with the highest TF.IDF cosine, if that exceeds γ."""

    calibration = Calibrations().spc_cos

    def _threshold(self, rank: int) -> float:
        return scaled(self.settings.cosine_threshold, self.settings.cosine_step, rank)

    def _similarity(
        self, online: bool, documents: Collection[Bag], clusters: Mapping[int, Bag]
    ) -> Similarity:
        # With ln(N/df), a name's first two documents could never be linked.
        return Cosine(documents, clusters, unseen=int(online))


class SpcBayes(_Spc):
    """A document joins the cluster with the highest Naive Bayes log-odds, if they exceed γ."""

    calibration = Calibrations().spc_nb

    def _threshold(self, rank: int) -> float:
        return self.settings.log_odds_threshold + self.settings.log_odds_step * (rank - MEDIUM)

    def _similarity(
        self, online: bool, documents: Collection[Bag], clusters: Mapping[int, Bag]
    ) -> Similarity:
        return Bayes(documents, clusters, self.settings.smoothing)
