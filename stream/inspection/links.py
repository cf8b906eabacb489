"""What ties a name's documents together: the graph, the reasons, and the calls to review."""

from dataclasses import replace
from itertools import islice

from more_itertools import unique_everseen

from namedis.clusters.explain import Reason, compare, explain, recorded_links
from namedis.clusters.review import Call, review_queue
from namedis.methods.interface import ACCEPTED
from namedis.methods.meanings import MEANINGS
from stream.inspection import views
from stream.inspection.outline import SAMPLE, Outline
from stream.inspection.people import pages, person

GRAPH_DOCUMENTS = 300
_LEAST_SHARE = 10


def graph(outline: Outline, cluster: str | None = None) -> views.GraphView:
    """The links among one cluster's documents, or among those of the name's largest clusters."""
    state, clusters = outline.state, [cluster] if cluster else outline.ranked
    count = sum(len(state.members[each]) for each in clusters)
    numbers = _drawn(outline, clusters, count)
    documents = pages(outline, numbers)
    ids = {page.id for page in documents}
    links: dict[frozenset[str], Reason] = {}
    for reason in recorded_links(outline.narrowed(numbers)):
        pair = frozenset(reason.ids)
        if pair <= ids and (pair not in links or reason.verdict in ACCEPTED):
            links[pair] = reason
    judgements = tuple(each for pair, each in state.judgements.items() if ids.issuperset(pair))
    return views.GraphView(outline.name, count, documents, tuple(links.values()), judgements)


def why(outline: Outline, id: str, other: str | None = None) -> views.Why:
    """Explain one document that the name holds, or two."""
    state = outline.state
    found = explain(outline.narrowed(_concerned(outline, id, other)), outline.index, id, other)
    pairs = [found.ids, *(r.ids for r in found.reasons), *(j.ids for j in found.judgements)]
    documents = pages(outline, (state.numbers[each] for pair in pairs for each in pair))
    clusters = dict.fromkeys(page.cluster for page in documents)
    return views.Why(
        name=found.name,
        ids=found.ids,
        clusters=found.clusters,
        summary=found.summary,
        confidence=documents[0].confidence,
        threshold_reason=found.threshold_reason,
        links=found.reasons,
        judgements=found.judgements,
        comparison=found.comparison,
        sampled=len(state.clusters) > SAMPLE,
        documents=documents,
        people=tuple(person(outline, cluster) for cluster in clusters),
    )


def calls(outline: Outline, limit: int) -> list[views.CallView]:
    """The decisions where a judgement would change most, first to last.

    Copies of a page count as that page: they are not compared, and not offered one by one.
    """
    state = outline.state

    def originals(call: Call) -> frozenset[int]:
        return frozenset(
            state.original(n) or n for n in map(state.numbers.__getitem__, call.reason.ids)
        )

    queue = review_queue(outline.live, outline.method.calibration, len(state.clusters) + limit)
    distinct = (call for call in unique_everseen(queue, originals) if len(originals(call)) == 2)
    return [_call(outline, call) for call in islice(distinct, limit)]


def _call(outline: Outline, call: Call) -> views.CallView:
    numbers = [outline.state.numbers[id] for id in call.reason.ids]
    evidence = compare(outline.state, outline.index, *numbers).evidence
    link = replace(call.reason, evidence=evidence, meaning=MEANINGS.get(call.reason.verdict, ""))
    documents = pages(outline, numbers)
    people = tuple(person(outline, page.cluster) for page in documents)
    return views.CallView(outline.name, link, documents, people, call.doubt, call.documents)


def _concerned(outline: Outline, id: str, other: str | None) -> set[int]:
    """The documents whose decisions can be part of an explanation."""
    state, number = outline.state, outline.state.numbers[id]
    if other and other != id:
        first, second = state.clusters[number], state.clusters[state.numbers[other]]
        return state.members[first] | state.members[second]
    return {number, *state.decisions.linking_to(number)}


def _drawn(outline: Outline, clusters: list[str], count: int) -> list[int]:
    """Each cluster's first members, in proportion to its size, while there is room."""
    numbers: list[int] = []
    for cluster in clusters:
        size = len(outline.state.members[cluster])
        share = max(_LEAST_SHARE, size * GRAPH_DOCUMENTS // count)
        numbers += outline.earliest(cluster, min(share, GRAPH_DOCUMENTS - len(numbers)))
        if len(numbers) == GRAPH_DOCUMENTS:
            break
    return numbers
