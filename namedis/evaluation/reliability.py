"""Whether confidences can be trusted: which assignments were right, and two measures of that."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from namedis.clusters.state import NameState

_BINS = 10


@dataclass(frozen=True, slots=True)
class Reliability:
    """Over the labelled documents that share a cluster with another labelled one."""

    documents: int
    calibration_error: float | None
    """The mean gap between confidence and the share that is right, over ten equal bins."""
    auc: float | None
    """The area under the ROC curve. None unless some documents are right and some wrong."""


def outcomes(state: NameState, people: Iterable[Collection[str]]) -> Iterator[tuple[int, bool]]:
    """Each such document's number, and whether it is about the person of most of the others."""
    about = defaultdict(list)
    for person, ids in enumerate(people):
        for id in ids:
            about[state.numbers.get(id)].append(person)
    for members in state.members.values():
        labelled = sorted(members & about.keys())
        votes = Counter(person for number in labelled for person in about[number])
        leaders = votes.most_common()
        for number in labelled if len(labelled) > 1 else ():
            own = about[number]
            others = next((count for person, count in leaders if person not in own), 0)
            yield number, max(votes[person] for person in own) - 1 >= max(others, 1)


def reliability(confidences: Sequence[float], right: Sequence[bool]) -> Reliability:
    """Measure confidences against what was right.

    >>> reliability([1.0, 0.75, 0.75, 0.25], [True, True, False, False])
    Reliability(documents=4, calibration_error=0.1875, auc=0.875)
    """
    given, truth = np.array(confidences), np.array(right, bool)
    if not len(given):
        return Reliability(0, None, None)
    bins = np.minimum((given * _BINS).astype(np.intp), _BINS - 1)
    error = float(np.abs(np.bincount(bins, given - truth)).sum() / len(given))
    good, bad = given[truth], np.sort(given[~truth])
    if not len(good) or not len(bad):
        return Reliability(len(given), error, None)
    # Each wrong document below a right one counts whole, and each level with it half.
    below = bad.searchsorted(good) + bad.searchsorted(good, "right")
    return Reliability(len(given), error, float(below.mean() / 2 / len(bad)))
