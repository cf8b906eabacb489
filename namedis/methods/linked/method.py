"""`linked`: join a document to the cluster that its best few links support."""

from collections.abc import Mapping

from namedis.calibration import Calibrations
from namedis.evidence.features import Features
from namedis.methods.interface import Context, Decision, Numbered
from namedis.methods.linked.index import LinkedIndex
from namedis.methods.linked.refit import refit
from namedis.methods.linked.settings import LinkedSettings
from namedis.topics.fit import fit_topics
from namedis.topics.model import Topics
from namedis.topics.settings import TopicSettings


class Linked:
    """The default method. docs/method.md describes it."""

    calibration = Calibrations().linked
    decides_by_topics = False
    keeps_features = False

    def __init__(self, settings: LinkedSettings | None = None) -> None:
        self.settings = settings or LinkedSettings()

    def index(
        self, context: Context, documents: Numbered, clusters: Mapping[int, str]
    ) -> LinkedIndex:
        return LinkedIndex(self.settings, context, documents, clusters)

    def fit_topics(self, context: Context, documents: Mapping[int, Features]) -> Topics:
        return fit_topics(documents, TopicSettings.quick(), context.check_time)

    def refit(self, context: Context, documents: Mapping[int, Features]) -> dict[int, Decision]:
        return refit(self.settings, context, documents)
