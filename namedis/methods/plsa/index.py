"""Fold a document into the name's topics, and link it to a document of its likeliest one."""

from bisect import bisect_left, insort
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Features, weightiest_first
from namedis.methods.interface import LINKED, WEAK, Comparison, Context, Decision, Link, Speller
from namedis.methods.spc.index import Rule
from namedis.methods.spc.members import closest
from namedis.topics.model import Topics

Mixture = NDArray[np.float32]
_SUREST = 1000.0
"""Odds are cut off here: a document wholly in one topic would have infinite ones."""


def odds(probability: float) -> float:
    return min(probability / max(1 - probability, 1e-9), _SUREST)


class TopicIndex:
    """The `Index` of `plsa`. A topic is a person, so the clusters play no part."""

    def __init__(
        self,
        context: Context,
        topics: Topics,
        documents: Mapping[int, Features],
        rule: Callable[[Context], Rule],
    ) -> None:
        self._topics, self._rule_under, self.rule = topics, rule, rule(context)
        self._documents: dict[int, Features] = {}
        self._mixtures: dict[int, Mixture] = {}
        self._folded: tuple[Features, Mixture] | None = None
        self._members: list[list[int]] = [[] for _ in range(len(topics))]
        """For each topic, the documents whose odds of it pass the threshold, in rising order."""
        mixtures = topics.fold([one.context(self.rule.level) for one in documents.values()])
        for (number, features), mixture in zip(documents.items(), mixtures, strict=True):
            self._hold(number, features, mixture)

    def match(self, features: Features) -> Decision:
        bag, mixture = features.context(self.rule.level), self._fold(features)
        home, weights = self._home(mixture), bag.counts * self._topics.specificity(bag.terms)
        likeliest = np.argsort(-mixture, kind="stable").tolist()
        missed = [topic for topic in likeliest if 0 < odds(mixture.item(topic)) <= self._threshold]
        links = [
            Link(
                closest(bag, weights, self._members[topic], self._documents, self.rule.level),
                odds(mixture.item(topic)),
                LINKED if topic == home else WEAK,
            )
            for topic in [home, next((topic for topic in missed if self._members[topic]), None)]
            if topic is not None and self._members[topic]
        ]
        return Decision(self._threshold, tuple(links))

    def insert(self, number: int, features: Features) -> None:
        self._hold(number, features, self._fold(features))

    def move(self, number: int, cluster: str) -> None:
        pass

    def remove(self, number: int) -> None:
        del self._documents[number]
        if (home := self._home(self._mixtures.pop(number))) is not None:
            del self._members[home][bisect_left(self._members[home], number)]

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        """The lower of the two documents' odds, for the topic in which that is highest."""
        ours, theirs = self._mixtures[first], self._mixtures[second]
        score = odds(float(np.minimum(ours, theirs).max()))
        bags = [self._documents[number].context(self.rule.level) for number in (first, second)]
        terms = np.intersect1d(bags[0].terms, bags[1].terms)
        shared = weightiest_first(terms, self._topics.specificity(terms))
        apart = score > self._threshold and self._home(ours) != self._home(theirs)
        veto = "their likeliest topics differ" if apart else ""
        return Comparison(score, self._threshold, spell(shared), veto)

    def explain_threshold(self) -> str:
        return f"A document joins a topic at odds above {self._threshold:.3g}."

    def adopt(self, context: Context) -> bool:
        return context.topics == self._topics and self._rule_under(context) == self.rule

    @property
    def nbytes(self) -> int:
        return len(self._documents) * (300 + 4 * len(self._topics))

    @property
    def _threshold(self) -> float:
        return self.rule.threshold

    def _fold(self, features: Features) -> Mixture:
        """The last result is kept, since `insert` usually follows `match`."""
        if self._folded is None or self._folded[0] is not features:
            self._folded = features, self._topics.fold([features.context(self.rule.level)])[0]
        return self._folded[1]

    def _home(self, mixture: Mixture) -> int | None:
        likeliest = int(mixture.argmax())
        return likeliest if odds(mixture.item(likeliest)) > self._threshold else None

    def _hold(self, number: int, features: Features, mixture: Mixture) -> None:
        self._documents[number], self._mixtures[number] = features, mixture
        if (home := self._home(mixture)) is not None:
            insort(self._members[home], number)
