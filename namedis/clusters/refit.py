"""Fit one name afresh, away from its live state."""

from collections.abc import Callable
from dataclasses import replace

from namedis.background.model import Model
from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Proposal
from namedis.clusters.records import Head, Stored
from namedis.methods.interface import Context, Method


def is_due(name: str, head: Head, model: Model) -> bool:
    """Whether documents have come or gone, or the name's class has changed, since its refit."""
    return bool(head.born) and (
        head.revision > head.fitted_revision
        or model.census.estimate(name).rank != head.fitted_perplexity
    )


def propose(
    name: str,
    stored: Stored,
    method: Method,
    model: Model,
    check_time: Callable[[], None] = lambda: None,
) -> Proposal:
    """Fit PLSA, and let the method decide every document under this model."""
    documents = dict(sorted(stored.documents.items()))
    context = Context(name, model, None, check_time)
    topics = method.fit_topics(context, documents)
    decisions = method.refit(replace(context, topics=topics), documents) if documents else {}
    return Proposal(
        born=stored.head.born,
        revision=stored.head.revision,
        model=model.version,
        perplexity=model.census.estimate(name).rank,
        decisions=Decisions.of({n: made._replace(refit=True) for n, made in decisions.items()}),
        topics=topics,
    )
