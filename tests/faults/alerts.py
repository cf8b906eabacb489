"""Hold a settled deployment's alerts against the contract, and against what was sent."""

from collections.abc import Iterator

import orjson

from stream.store.alerts import AlertQuery
from tests.faults.workload import Workload
from tests.stream.deployment import Deployment, follow_alerts


def alert_problems(deployment: Deployment, workload: Workload) -> Iterator[str]:
    alerts = deployment.store.alerts
    listed = [orjson.loads(orjson.dumps(each.message())) for each in alerts.every(AlertQuery())]
    stored = {(each["watch"], each["document"]): each for each in listed}
    try:
        if len(stored) != len(listed) or follow_alerts(deployment.alerts()) != stored:
            yield "alerts do not rebuild Redis: a consumer holds others"
    except AssertionError as error:
        yield f"alert version gap: {error}"
    for (watch, id), alert in stored.items():
        ledger = workload.ledgers[alert["name"]]
        quoted = {each["source"] for each in alert["agreeing"] + alert["conflicting"]} - {""}
        if ledger.titles.get(id) != alert["title"] or quoted - ledger.titles.keys():
            yield f"stale alert: {watch} shows {id} as it no longer is"
    for name, ledger in workload.ledgers.items():
        for watch in (each for each in ledger.watches if each.startswith("standing")):
            if missed := [id for id in ledger.titles if (watch, id) not in stored]:
                yield f"missed alert: {watch} on {missed[:3]} of {name}"
    for watch, notes in workload.decisions.items():
        row = alerts.row(watch, "anchor")
        if not row or [each.note for each in row.history] != notes:
            yield f"not once: the decisions of {watch}"
