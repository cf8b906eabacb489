"""What ties a name's documents together: the graph, the reasons, and the closest calls."""

import math
from collections.abc import Iterator
from dataclasses import replace

from namedis.background.model import Model
from namedis.clustering.explain import Reason, closest_calls, compare, explain, recorded_links
from namedis.methods.interface import ACCEPTED, Method
from stream.inspection import views
from stream.inspection.outline import SAMPLE, Outline
from stream.inspection.people import pages, person

GRAPH_DOCUMENTS = 300
_LEAST_SHARE = 10
_REVIEWED = 10_000


def graph(outline: Outline, cluster: str | None = None) -> views.Graph:
    """The links among one cluster's documents, or among those of the name's largest clusters."""
    clusters = [cluster] if cluster else outline.ranked
    count = sum(len(outline.members[each]) for each in clusters)
    numbers = _drawn(outline, clusters, count)
    documents = pages(outline, numbers)
    ids = {page.id for page in documents}
    links: dict[frozenset[str], Reason] = {}
    for reason in recorded_links(outline.narrowed(numbers)):
        pair = frozenset(reason.ids)
        if pair <= ids and (pair not in links or reason.verdict in ACCEPTED):
            links[pair] = reason
    judgements = tuple(each for pair, each in outline.judgements.items() if ids.issuperset(pair))
    return views.Graph(
        outline.name, count, documents, tuple(map(_link, links.values())), judgements
    )


def why(
    outline: Outline, method: Method, model: Model, id: str, other: str | None = None
) -> views.Why:
    """Explain one document that the name holds, or two."""
    found = explain(
        outline.narrowed(_concerned(outline, id, other)), outline.index(method, model), id, other
    )
    pairs = [found.ids, *(r.ids for r in found.reasons), *(j.ids for j in found.judgements)]
    comparison = None
    if now := found.comparison:
        score, threshold = _finite(now.score), _finite(now.threshold)
        comparison = views.Comparison(score, threshold, now.evidence, now.veto)
    return views.Why(
        name=found.name,
        ids=found.ids,
        clusters=found.clusters,
        summary=found.summary,
        links=tuple(map(_link, found.reasons)),
        judgements=found.judgements,
        comparison=comparison,
        sampled=len(outline.clusters) > SAMPLE,
        documents=pages(outline, (outline.numbers[each] for pair in pairs for each in pair)),
    )


def calls(outline: Outline, method: Method, model: Model, limit: int) -> Iterator[views.Call]:
    """Of the latest documents' decisions, those that most deserve a look, closest first."""
    for reason in closest_calls(outline.narrowed(sorted(outline.clusters)[-_REVIEWED:]), limit):
        numbers = [outline.numbers[id] for id in reason.ids]
        evidence = compare(outline, outline.index(method, model), *numbers).evidence
        documents = pages(outline, numbers)
        people = tuple(person(outline, page.cluster) for page in documents)
        yield views.Call(outline.name, _link(replace(reason, evidence=evidence)), documents, people)


def margin(call: views.Call) -> float:
    """How far a call was from going the other way."""
    score, threshold = call.link.score, call.link.threshold
    return math.inf if score is None or threshold is None else abs(score - threshold)


def _concerned(outline: Outline, id: str, other: str | None) -> set[int]:
    """The documents whose decisions can be part of an explanation."""
    number = outline.numbers[id]
    if other and other != id:
        first, second = outline.clusters[number], outline.clusters[outline.numbers[other]]
        return outline.members[first] | outline.members[second]
    return {number, *outline.decisions.linking_to(number)}


def _drawn(outline: Outline, clusters: list[str], count: int) -> list[int]:
    """Each cluster's first members, in proportion to its size, while there is room."""
    numbers: list[int] = []
    for cluster in clusters:
        share = max(_LEAST_SHARE, len(outline.members[cluster]) * GRAPH_DOCUMENTS // count)
        numbers += outline.earliest(cluster, min(share, GRAPH_DOCUMENTS - len(numbers)))
        if len(numbers) == GRAPH_DOCUMENTS:
            break
    return numbers


def _link(reason: Reason) -> views.Link:
    score, threshold = _finite(reason.score), _finite(reason.threshold)
    return views.Link(reason.ids, reason.verdict, score, threshold, reason.stage, reason.evidence)


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
