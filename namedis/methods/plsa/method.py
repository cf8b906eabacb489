"""`plsa`: each latent topic is taken for a person."""

from collections.abc import Mapping
from dataclasses import dataclass

from namedis.calibration import Calibrations
from namedis.evidence.features import Features
from namedis.methods.interface import Context, Decision, Index, Numbered
from namedis.methods.plsa.index import TopicIndex
from namedis.methods.spc import SpcCosine, SpcSettings
from namedis.methods.spc.index import Rule
from namedis.methods.spc.members import in_rank_order
from namedis.perplexity.classes import MEDIUM, check_context, context_level, scaled
from namedis.topics.fit import fit_topics
from namedis.topics.model import Topics
from namedis.topics.settings import TopicSettings


@dataclass(frozen=True)
class PlsaSettings(TopicSettings):
    """The fit's settings, and those of the assignment."""

    odds_threshold: float = 1.0
    """γ: a document joins its likeliest topic if p / (1 − p) exceeds it."""
    context: str = "whole"
    """The text modelled: sentence, window, whole, or as the name's perplexity says."""
    odds_step: float = 0.0
    """The share by which each perplexity class raises the threshold."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.odds_threshold <= 100:
            raise ValueError("odds_threshold must be from 0 to 100")
        if not 0 <= self.odds_step <= 2:
            raise ValueError("odds_step must be from 0 to 2")
        check_context(self.context)


class _Interim(SpcCosine):
    """Stands in until a name has topics."""

    def _later_rule(self, context: Context) -> Rule | None:
        return None if context.topics else self._rule(context)


class Plsa:
    """Between refits, documents are folded in. Until a name has topics, it runs as `spc-cos`."""

    decides_by_topics = True
    keeps_features = True
    calibration = Calibrations().plsa

    def __init__(self, settings: PlsaSettings | None = None) -> None:
        self.settings = settings or PlsaSettings()
        self._interim = _Interim(SpcSettings(context=self.settings.context))

    def index(self, context: Context, documents: Numbered, clusters: Mapping[int, str]) -> Index:
        if topics := self._usable(context):
            return TopicIndex(context, topics, dict(documents), self._rule)
        return self._interim.index(context, documents, clusters)

    def fit_topics(self, context: Context, documents: Mapping[int, Features]) -> Topics:
        return fit_topics(documents, self.settings, context.check_time, self._rule(context).level)

    def refit(self, context: Context, documents: Mapping[int, Features]) -> dict[int, Decision]:
        if not (topics := self._usable(context)):
            return self._interim.refit(context, documents)
        index, numbers = TopicIndex(context, topics, {}, self._rule), in_rank_order(documents)
        decisions = {}
        for place, number in enumerate(numbers):
            context.check_time()
            threshold, links, *_ = index.match(documents[number])
            index.insert(place, documents[number])
            links = tuple(link._replace(other=numbers[link.other]) for link in links)
            decisions[number] = Decision(threshold, links, refit=True)
        return decisions

    def _usable(self, context: Context) -> Topics | None:
        """The one topic of a name's one document would take in every later page."""
        enough = 1 if self.settings.topics == 1 or self.settings.max_topics == 1 else 2
        return context.topics if context.topics and len(context.topics) >= enough else None

    def _rule(self, context: Context) -> Rule:
        settings = self.settings
        asked = settings.context == "perplexity" or settings.odds_step
        rank = context.model.census.estimate(context.name).rank if asked else MEDIUM
        threshold = scaled(settings.odds_threshold, settings.odds_step, rank)
        return Rule(threshold, context_level(settings.context, rank))
