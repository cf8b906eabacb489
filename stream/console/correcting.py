"""The routes that correct a name. They send commands through Kafka, which a worker applies."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from namedis.clusters import inputs
from namedis.clusters.inputs import CrossJudgement, Judgement
from stream.console.backend import Names, Servers, api_router, problems
from stream.errors import WrongUsage
from stream.inspection import plans, views
from stream.inspection.catalog import Catalog, normal_name, require
from stream.inspection.moves import MOST_JUDGEMENTS, plan_merge, plan_move
from stream.inspection.outline import Outline
from stream.inspection.people import person
from stream.inspection.persons import check_judgement
from stream.messages.decoding import Record

_WAIT_SECONDS, _POLL_SECONDS = 10, 0.05

Ids = Annotated[tuple[str, ...], Field(max_length=200)]
Steps = Annotated[tuple[plans.Step, ...], Field(max_length=MOST_JUDGEMENTS)]


@dataclass(frozen=True)
class Verdict(views.View):
    """A judgement on two documents of a name."""

    name: str
    verdict: inputs.Verdict
    ids: tuple[str, str]
    by: str = "console"


@dataclass(frozen=True)
class JoinVerdict(views.View):
    """A judgement on a document of each of two names."""

    names: tuple[str, str]
    verdict: inputs.Verdict
    ids: tuple[str, str]
    by: str = "console"


@dataclass(frozen=True)
class Intent(views.View):
    """What an operator means to do. Give one of `steps`, `ids`, `cluster` and `undo`."""

    name: str
    steps: Steps = ()
    ids: Ids = ()
    """Move these documents."""
    cluster: str = ""
    """Merge this cluster."""
    into: str = ""
    """The cluster to move or merge into. Without it, the documents become a new person."""
    undo: plans.Undo | None = None
    """Reverse the correction whose preview gave this."""


@dataclass(frozen=True)
class Correction(views.View):
    """Judgements to send in order, as a preview gave them."""

    name: str
    steps: Steps
    by: str = "console"


@dataclass(frozen=True)
class Outcome(views.View):
    """What a correction did."""

    applied: bool
    """False if Kafka has it, but no worker applied it within ten seconds."""
    people: tuple[views.PersonCard, ...]
    """The clusters that now hold the judged documents."""


@dataclass(frozen=True)
class Removal(views.View):
    """Documents, or a whole cluster, to delete for good."""

    name: str
    ids: Annotated[tuple[str, ...], Field(max_length=1000)] = ()
    cluster: str = ""
    """Whatever it holds by the time that a worker gets to it."""
    person: bool = False
    """The ids are one person's, who is forgotten under other spellings of the name too."""


router = api_router()
_CONTRADICTION = problems(_409="It contradicts other judgements.")


@router.post("/judgements", status_code=202, responses=_CONTRADICTION)
def judge(servers: Servers, given: Verdict) -> Verdict:
    """Send `same`, `different` or `unsure` to the documents topic. A worker then applies it."""
    _send(servers, Correction(given.name, (plans.Step(given.verdict, given.ids),), given.by))
    return given


@router.post("/join-judgements", status_code=202, responses=_CONTRADICTION)
def judge_join(servers: Servers, catalog: Names, given: JoinVerdict) -> JoinVerdict:
    """Send a judgement with `names`. The periodic worker then joins or parts the persons."""
    first, second = map(normal_name, given.names)
    if first == second:
        _send(servers, Correction(first, (plans.Step(given.verdict, given.ids),), given.by))
    else:
        check_judgement(catalog, CrossJudgement(given.verdict, (first, second), given.ids))
        servers.send(
            [{"op": given.verdict, "names": given.names, "ids": given.ids, "by": given.by}]
        )
    return given


@router.post("/preview", responses=_CONTRADICTION)
def preview(catalog: Names, intent: Intent) -> plans.Plan:
    """The judgements that a correction takes, and what they would move. It sends nothing."""
    if sum(map(bool, (intent.steps, intent.ids, intent.cluster, intent.undo))) != 1:
        raise WrongUsage("Give one of steps, ids, cluster and undo.")
    if intent.cluster and not intent.into:
        raise WrongUsage("To merge a cluster, give into as well.")
    return catalog.read(intent.name, partial(_plan, catalog, intent), exact=True)


@router.post("/corrections", responses=_CONTRADICTION)
def correct(servers: Servers, given: Correction) -> Outcome:
    """Send judgements, and wait for a worker to apply them."""
    _send(servers, given)
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        late = time.monotonic() > deadline
        found = servers.catalog().read(given.name, partial(_outcome, given, late), exact=True)
        if found.applied or late:
            return found
        time.sleep(_POLL_SECONDS)


@router.post("/removals", status_code=202)
def remove(servers: Servers, catalog: Names, given: Removal) -> Removal:
    """Send `delete` for each document, and `forget` for a person or a cluster."""

    def commands(outline: Outline) -> list[Record]:
        if given.person and given.ids:
            found: list[Record] = [{"op": "forget", "ids": list(given.ids)}]
        else:
            require(outline, given.ids)
            found = [{"op": "delete", "id": id} for id in given.ids]
        if not given.cluster:
            return found
        # A merged id would now take another person's documents with it.
        if catalog.heir(outline, given.cluster) != given.cluster:
            raise WrongUsage("That cluster has been merged into another. Look at it again.")
        ids = [outline.state.ids[number] for number in outline.state.members[given.cluster]]
        return [*found, {"op": "forget", "cluster": given.cluster, "ids": ids}]

    found = catalog.read(given.name, commands, exact=True)
    servers.send([{"name": given.name, **command} for command in found])
    return given


def _plan(catalog: Catalog, intent: Intent, outline: Outline) -> plans.Plan:
    if intent.undo:
        return plans.plan(outline, plans.undoing(outline, intent.undo))
    judged = (id for step in intent.steps if step.verdict != "unsure" for id in step.ids)
    require(outline, [*intent.ids, *judged])
    into, found = intent.into and catalog.heir(outline, intent.into), list[Judgement]()
    if intent.ids:
        found = plan_move(outline, intent.ids, into)
    elif intent.cluster:
        found = plan_merge(outline, catalog.heir(outline, intent.cluster), into)
    return plans.plan(outline, intent.steps or [plans.Step(j.verdict, j.ids) for j in found])


def _send(servers: Servers, given: Correction) -> None:
    if any(step.ids[0] == step.ids[1] for step in given.steps):
        raise WrongUsage("The ids must name two different documents.")
    catalog, name = servers.catalog(), given.name
    catalog.read(name, partial(_plan, catalog, Intent(name, given.steps)), exact=True)
    servers.send(
        [
            {"op": s.verdict, "name": name, "ids": list(s.ids), "by": s.by or given.by}
            for s in given.steps
        ]
    )


def _outcome(given: Correction, late: bool, outline: Outline) -> Outcome:
    wanted = plans.final_verdicts(given.steps)
    missing = [
        Judgement(verdict, pair)
        for pair, verdict in wanted.items()
        if plans.verdict_on(outline, pair) != verdict
    ]
    if missing and late:
        # Raises the worker's reason, if something that came between has made it refuse one.
        outline.preview(sorted(missing, key=lambda each: each.verdict != "unsure"))
    clusters = filter(None, (outline.state.cluster_of(id) for pair in wanted for id in pair))
    return Outcome(not missing, tuple(person(outline, each) for each in dict.fromkeys(clusters)))
