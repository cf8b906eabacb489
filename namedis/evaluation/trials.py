"""How `linked` would score a labelled name at any threshold, from one pass over its documents."""

import math
from collections.abc import Sequence
from operator import attrgetter

from more_itertools import first, last, map_reduce

from namedis.background.model import Model
from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.evaluation.measures import Scores, score
from namedis.evaluation.scoring import Extracted
from namedis.evidence.features import Features
from namedis.methods.interface import Context
from namedis.methods.linked.graph import neighbour_graph
from namedis.methods.linked.merging import agglomerate
from namedis.methods.linked.settings import LinkedSettings
from namedis.names.normal import normalise_name

STEP = 1.1
"""Thresholds are tried at the powers of this number."""


class Trial:
    """One name, ready to be refitted under settings that differ in their threshold alone."""

    def __init__(
        self,
        labelled: LabelledName,
        documents: Sequence[Features],
        model: Model,
        settings: LinkedSettings,
    ) -> None:
        self.name = normalise_name(labelled.name)
        context = Context(self.name, model, None)
        ordered = sorted({each.id: each for each in documents}.values(), key=attrgetter("id"))
        self._ids = [each.id for each in ordered]
        self.people = labelled.people
        self._settings = settings
        self._graph = neighbour_graph(settings, context, ordered)
        self.prior = self._graph.prior
        self._scores: dict[int, Scores] = {}

    def clusters(self, threshold: float) -> list[list[str]]:
        """The ids in each cluster after a refit at this threshold."""
        partition = agglomerate(self._graph, self._settings, threshold, lambda: None)
        labels = partition.labels.tolist()
        return list(map_reduce(zip(labels, self._ids, strict=True), first, last).values())

    def at(self, threshold: float) -> Scores:
        return score(self.clusters(threshold), self.people)

    def scores(self, settings: LinkedSettings) -> Scores:
        """The refit's scores, at the nearest tried threshold to the one that the settings give."""
        power = round(math.log(self.prior.threshold(settings), STEP))
        if power not in self._scores:
            self._scores[power] = self.at(STEP**power)
        return self._scores[power]


def trials_of(
    corpus: Corpus, features: Extracted, model: Model, settings: LinkedSettings
) -> list[Trial]:
    """A trial for each name that has labels and readable documents."""
    return [
        Trial(labelled, documents, model, settings)
        for labelled in corpus.names
        if labelled.people and (documents := features[normalise_name(labelled.name)])
    ]
