"""Compare any two documents of a name without indexing all of a large one."""

from namedis.background.model import Model
from namedis.clusters.state import NameState
from namedis.methods.interface import Comparison, Context, Method, Speller

SAMPLE = 2_000
"""The most documents that are read to weigh evidence, or to sum a language model."""


class SampleIndex:
    """The method's index of an even sample, which takes in any other document that is compared."""

    def __init__(self, state: NameState, method: Method, model: Model) -> None:
        numbers = sorted(state.clusters)
        sample = numbers[:: -(-len(numbers) // SAMPLE)]
        clusters = {number: state.clusters[number] for number in sample}
        context = Context(state.name, model, state.topics)
        self._index = method.index(context, state.documents.read(sample), clusters)
        self._held = set(sample)
        self._state = state

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        for number, features in self._state.documents.read(sorted({first, second} - self._held)):
            self._index.insert(number, features)
            self._index.move(number, self._state.clusters[number])
            self._held.add(number)
        return self._index.compare(first, second, spell)

    def explain_threshold(self) -> str:
        return self._index.explain_threshold()
