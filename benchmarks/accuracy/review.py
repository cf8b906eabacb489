"""`python -m benchmarks.accuracy.review`: B³ F over each name's first ten judgements.

The gold labels play the operator, who answers the first call of the queue that they can decide.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.accuracy.corpora import FILES, Bed, read_bed
from namedis.clusters.caches import LiveName
from namedis.clusters.explain import Reason, recorded_links
from namedis.clusters.inputs import Judgement
from namedis.clusters.review import review_queue
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.errors import Rejected
from namedis.evaluation.corpus import LabelledName
from namedis.evaluation.measures import score
from namedis.evaluation.scoring import assigned_online
from namedis.methods.interface import ACCEPTED
from namedis.names.normal import normalise_name
from namedis.registry import DEFAULT_METHOD, make_method

METHOD = make_method(DEFAULT_METHOD)
SHOWN = [0, 1, 3, 5, 10]
Order = Callable[[LiveName], list[Reason]]


def by_worth(live: LiveName) -> list[Reason]:
    return [call.reason for call in review_queue(live, METHOD.calibration, 1000)]


def by_margin(live: LiveName) -> list[Reason]:
    """Release 1.0's order: nearest the threshold first.

    Its calls are each document's best accepted link, and the best miss between two clusters.
    """
    state = live.state
    settled = {frozenset(map(state.cluster_of, pair)) for pair in state.judgements}
    best: dict[object, Reason] = {}
    for reason in sorted(recorded_links(state), key=lambda reason: -reason.score):
        sides = frozenset(map(state.cluster_of, reason.ids))
        if reason.verdict in ACCEPTED:
            best.setdefault(reason.ids[0], reason)
            best.setdefault(reason.ids[1], reason)
        elif len(sides) == 2 and sides not in settled:
            best.setdefault(sides, reason)
    return sorted(best.values(), key=lambda reason: abs(reason.score - reason.threshold))


def rows(bed: Bed) -> Iterator[tuple[str, np.ndarray]]:
    """For each order, the mean B³ F after each number of judgements."""
    memory = assigned_online(bed.features, METHOD)
    memory.refit()
    for label, order in (("margin", by_margin), ("worth", by_worth)):
        curves = [
            list(_judged(LiveName(NameState(name, live.state.stored())), labelled, order, bed))
            for labelled in bed.corpus.names
            if labelled.people and (live := memory.names.get(name := normalise_name(labelled.name)))
        ]
        yield label, np.mean(curves, axis=0)


def _judged(live: LiveName, labelled: LabelledName, order: Order, bed: Bed) -> Iterator[float]:
    state, known, asked = live.state, labelled.labelled, set()
    for _ in range(SHOWN[-1] + 1):
        clusters = [{state.ids[n] for n in members} for members in state.members.values()]
        yield score(clusters, labelled.people).bcubed_f
        pairs = (frozenset(reason.ids) for reason in order(live))
        if pair := next((pair for pair in pairs if pair <= known and pair not in asked), None):
            asked.add(pair)
            same = any(pair <= person for person in labelled.people)
            # A page about two people can make the labels contradict each other.
            with suppress(Rejected):
                judgement = Judgement("same" if same else "different", tuple(sorted(pair)))
                step(live, judgement, METHOD, bed.model)


def main() -> None:
    print("| Corpus | Order |", " | ".join(map(str, SHOWN)), f"|\n{'|---' * (len(SHOWN) + 2)}|")
    for corpus in FILES:
        for label, curve in rows(read_bed(Path(os.environ["NAMEDIS_CORPORA"]), corpus)):
            cells = " | ".join(f"{value:.3f}" for value in curve[SHOWN])
            print(f"| {corpus} | {label} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
