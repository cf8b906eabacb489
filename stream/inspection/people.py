"""A name's clusters as people: their profiles, documents, language models and history."""

import heapq
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import orjson

from namedis.clusters.inputs import Judgement, WatchJudgement
from namedis.clusters.records import Watching
from namedis.clusters.refit import is_due
from namedis.clusters.watching import watch_matches
from namedis.evidence.features import Features
from namedis.names.normal import normalise_name
from namedis.profiles.votes import page_facts
from stream.inspection import views
from stream.inspection.outline import Outline

DOUBTFUL = 0.7
_MOST_DOUBTFUL = 10
_JUDGEMENTS = 200
_SPELLERS = 60
_NOISE = re.compile(r"[\W\d]*(?:[a-z]|st|nd|rd|th)?")


def pages(outline: Outline, numbers: Iterable[int]) -> tuple[views.PageView, ...]:
    """The documents with these arrival numbers."""
    return tuple(_page(outline, *each) for each in outline.features(numbers).items())


def pages_by_id(outline: Outline, ids: Iterable[str]) -> tuple[views.PageView, ...]:
    """Those of these documents that are stored."""
    numbers = outline.state.numbers
    return pages(outline, (numbers[id] for id in ids if id in numbers))


def person(
    outline: Outline, cluster: str, documents: int = 0, offset: int = 0, terms: int = 0
) -> views.PersonCard:
    """A cluster with so many of its documents and of its language model's terms."""
    members, confidences = outline.state.members[cluster], outline.confidences(cluster).values()
    return views.PersonCard(
        id=cluster,
        size=len(members),
        profile=outline.live.profiles.of(cluster),
        terms=_top_terms(outline, cluster, terms) if terms else (),
        documents=pages(outline, outline.earliest(cluster, offset + documents)[offset:]),
        last_arrival=max(members),
        confidence=round(fmean(confidences), 3) if confidences else None,
        doubtful=sum(each < DOUBTFUL for each in confidences),
        watches=watch_matches(outline.live, cluster),
        person=outline.state.person_of(cluster),
        joined=cluster in outline.state.ties.persons,
    )


def name_view(
    outline: Outline, limit: int, offset: int = 0, documents: int = 5, terms: int = 0
) -> views.Name:
    """A name with `limit` of its clusters."""
    state, estimate = outline.state, outline.model.census.estimate(outline.name)
    shown = outline.ranked[offset : offset + limit]
    outline.live.profiles.draw(shown)
    return views.Name(
        name=outline.name,
        epoch=state.head.epoch,
        version=state.head.version,
        document_count=len(state.clusters),
        cluster_count=len(state.members),
        judgement_count=len(state.judgements),
        refit_due=is_due(outline.name, state.head, outline.model),
        perplexity=views.Perplexity(estimate.label, estimate.reason),
        offset=offset,
        clusters=tuple(person(outline, cluster, documents, terms=terms) for cluster in shown),
        topics=tuple(_topics(outline)),
        judgements=tuple(_latest_judgements(outline, _JUDGEMENTS)),
        last_arrival=state.head.arrivals,
    )


def judged(outline: Outline, limit: int) -> list[views.Judged]:
    """A name's latest judgements, newest first."""
    return [with_documents(outline, each) for each in _latest_judgements(outline, limit)]


def with_documents(outline: Outline, judgement: Judgement) -> views.Judged:
    return views.Judged(outline.name, judgement, pages_by_id(outline, judgement.ids))


def in_the_way(
    outline: Outline, judgement: Judgement | WatchJudgement
) -> views.Judged | views.JudgedWatch:
    if isinstance(judgement, Judgement):
        return with_documents(outline, judgement)
    return with_document(outline, judgement)


def judged_watches(outline: Outline, limit: int) -> list[views.JudgedWatch]:
    """The latest judgements on a name's watches, withdrawals included, newest first."""
    held = (
        each
        for watching in outline.state.watches.values()
        for each in (*watching.judgements, *_withdrawals(watching))
    )
    latest = heapq.nlargest(limit, held, key=lambda each: each.at)
    return [with_document(outline, each) for each in latest]


def _withdrawals(watching: Watching) -> Iterator[WatchJudgement]:
    """The `unsure` that is the last word on a document."""
    judged = {each.document for each in watching.judgements}
    last = {each.document: each for each in watching.earlier if each.document not in judged}
    return (each for each in last.values() if each.verdict == "unsure")


def with_document(outline: Outline, judgement: WatchJudgement) -> views.JudgedWatch:
    return views.JudgedWatch(outline.name, judgement, pages_by_id(outline, [judgement.document]))


def cluster_view(
    outline: Outline,
    asked: str,
    shown: views.PersonCard,
    offset: int,
    history: Sequence[Mapping[str, Any]],
    doubts_offset: int,
) -> views.ClusterView:
    """A cluster with its part in these entries of its name's history."""
    steps = tuple(_events(outline, history, shown.id))
    begun = bool(steps) and steps[-1].event in ("created", "split")
    complete = begun and sum(step.added - step.removed for step in steps) == shown.size
    doubts = sorted((p, n) for n, p in outline.confidences(shown.id).items() if p < DOUBTFUL)
    doubtful = pages(outline, (number for _, number in doubts[doubts_offset:][:_MOST_DOUBTFUL]))
    return views.ClusterView(outline.name, asked, offset, shown, steps, complete, doubtful)


def _page(outline: Outline, number: int, features: Features) -> views.PageView:
    state = outline.state
    return views.PageView(
        id=features.id,
        url=features.url,
        site=features.site,
        rank=features.rank,
        title=features.title,
        excerpt=features.excerpt,
        cluster=state.clusters[number],
        also=state.also(number),
        arrival=number,
        confidence=outline.confidence(number),
        copy_of=state.ids.get(state.original(number) or 0),
        published=features.published or None,
        meta=orjson.loads(features.meta or b"null"),
        facts=page_facts(features.packed_facts),
    )


def _events(
    outline: Outline, history: Iterable[Mapping[str, Any]], cluster: str
) -> Iterator[views.HistoryStep]:
    head, stored = outline.state.head, outline.state.ids
    for update in history:
        # The history is read after the outline, and may be ahead of it.
        if (update["epoch"], update["version"]) > (head.epoch, head.version):
            continue
        changes = update["clusters"]
        related = [
            each["id"] for each in changes if cluster in (each.get("into"), each.get("from"))
        ]
        for change in changes:
            if change["id"] == cluster:
                yield views.HistoryStep(
                    **{key: update[key] for key in ("epoch", "version", "at", "cause")},
                    **{key: change[key] for key in ("event", "added", "removed", "size")},
                    related=tuple(filter(None, [change.get("into"), change.get("from"), *related])),
                    documents=pages(outline, (n for n in change.get("numbers", ()) if n in stored)),
                )


def _latest_judgements(outline: Outline, limit: int) -> list[Judgement]:
    return heapq.nlargest(limit, outline.state.judgements.values(), key=lambda each: each.at)


def _topics(outline: Outline) -> Iterator[views.TopicView]:
    """Numbers, initials and the name's own words tell nothing about a topic."""
    own, topics = re.findall(r"\w+", outline.name), outline.state.topics
    for weight, words in topics.summary() if topics else ():
        telling = (w for w in words if not _NOISE.fullmatch(w) and normalise_name(w) not in own)
        yield views.TopicView(float(weight), tuple(telling))


def _top_terms(outline: Outline, cluster: str, count: int) -> tuple[views.Term, ...]:
    """Terms are stored as hashes, and each page can spell only its own most frequent ones."""
    model = outline.language_model(cluster)
    top = np.argsort(-model.counts.astype(np.int64), kind="stable")[: 4 * count]
    counts = dict(zip(model.terms[top].tolist(), model.counts[top].tolist(), strict=True))
    words: dict[int, str] = {}
    for features in outline.features(outline.earliest(cluster, _SPELLERS)).values():
        words |= features.spell(counts)
    return tuple(views.Term(words[term], n) for term, n in counts.items() if term in words)[:count]
