"""Alerts in the service: the topic, the inbox's listings, and the commands."""

import csv
import io
import re
from dataclasses import asdict, replace

import jsonschema
import orjson
import pytest

from namedis import Document
from stream.client import Follower, Producer
from stream.messages.schemas import schema
from stream.messages.work import Work
from stream.store.alerts import RULED_OUT, AlertQuery
from tests.namedis.watches.test_alerts import ARREST, CELLO, DESCRIPTION, FILLER, GLACIER
from tests.stream.deployment import follow_alerts
from tests.stream.recovery.site import run
from tests.stream.store.test_batch import contents

NAME, MAIDEN = "Maria Novak", "Maria Kovac"


def watch(id, *names, description=DESCRIPTION):
    return {"op": "watch", "id": id, "names": names or [NAME], "description": description}


def article(id, template=GLACIER, who=NAME, more="", **fields):
    return {"id": id, "text": f"{template.format(who)} {more or id}", **fields}


def decide(document, decision, watch="w", **fields):
    return {"op": "decide", "watch": watch, "document": document, "decision": decision, **fields}


def in_force(deployment):
    """What Redis lists, once it is seen to be what a consumer of the topic holds."""
    listed = (alert.message() for alert in deployment.store.alerts.every(AlertQuery()))
    held = {(each["watch"], each["document"]): orjson.loads(orjson.dumps(each)) for each in listed}
    assert held == follow_alerts(deployment.alerts())
    return held


@pytest.fixture
def apply(deployment):
    worker = deployment.loop()

    def apply(*messages):
        deployment.send(messages)
        worker.catch_up()

    return apply


def test_an_alert_is_raised_once_decided_and_withdrawn_with_no_trace(deployment, apply):
    apply(watch("crm-17", NAME, MAIDEN))
    apply(article("arrest-story", ARREST), article("music", CELLO))
    apply(article("both", more=f"The glaciologist {MAIDEN}, of the Verna Institute, agrees."))
    matches = {id for (_, id), each in in_force(deployment).items() if each["confidence"] >= 0.5}
    assert matches == {"arrest-story", "both"}

    seen = in_force(deployment)["crm-17", "both"]["version"]
    apply(decide("both", "confirmed", "crm-17", by="ada", version=seen))
    apply(decide("both", "dismissed", "crm-17", by="bo", version=seen), decide("x", "open"))
    assert {each["reason"] for each in deployment.rejections()} == {"conflict", "unknown_alert"}
    apply({"op": "forget", "name": NAME})
    assert [each["by"] for each in in_force(deployment).values()] == ["ada"]
    assert "arrest-story" not in repr(contents(deployment))

    published = deployment.alerts()
    reports = [r for r in deployment.records("work") if Work.unpack(r.value).kind == "report"]
    for each in reports:
        deployment.producer.send(each.topic, each.value, partition=each.partition).get(60)
    apply()
    assert deployment.alerts() == published
    assert [each["event"] for each in published if each["document"] == "both"].count("raised") == 1

    apply({"op": "unwatch", "id": "crm-17"})
    assert in_force(deployment) == {}
    assert "crm-17" not in repr(contents(deployment))
    for record in deployment.records("alerts"):
        assert record.key == b"crm-17"
        jsonschema.validate(orjson.loads(record.value), schema("alerts"))


def test_judgements_outlast_a_mistyped_name_but_not_a_change_of_person(deployment, apply):
    apply(watch("w"))
    apply(article("ice"), article("ice2"), article("music", CELLO))
    judged = {"name": NAME, "watch": "w"}
    apply({"op": "same", "ids": ["music"], **judged}, {"op": "different", "ids": ["ice"], **judged})
    apply(watch("w", "Maria Nvoak"), watch("w"))
    assert in_force(deployment).keys() == {("w", "music")}
    assert deployment.store.alerts.counts_of(["w"])[0][RULED_OUT] == 1
    apply(watch("w", "Ivo Brezar", description="dentist"), watch("w"))
    assert in_force(deployment).keys() >= {("w", "ice"), ("w", "ice2")}
    assert not deployment.store.load("maria novak").watches["w"].judgements


def test_the_inbox_is_paged_counted_and_filtered_with_copies_grouped(deployment, apply):
    apply(*map(watch, "uvw"), watch("clear", "Ivo Brezar"))
    apply(*(article(f"d{n}", published=f"2026-0{9 - n}-01") for n in range(4)))
    apply(article("wire", more=FILLER, published="2026-01-01"))
    apply(article("reprint", more=FILLER))
    apply(decide("reprint", "dismissed"), decide("d1", "confirmed", by="ada", note="=1+1"))
    alerts = deployment.store.alerts

    def paged(query):
        rows, after = [], ""
        while True:
            page = alerts.page(query, after, 2)
            rows, after = rows + page.rows, page.next
            if not after:
                return rows

    rows = paged(AlertQuery())
    assert [row.alert.decision for row in rows] == [*["open"] * 13, "confirmed", "dismissed"]
    assert [copy.document for copy in rows[-1].copies] == ["reprint"]
    everything = [row.alert for row in paged(AlertQuery(order="raised", grouped=False))]
    assert [each.raised for each in everything] == sorted(a.raised for a in everything)[::-1]
    assert len({(each.watch, each.document) for each in everything}) == 18
    by_date = paged(AlertQuery("w", order="published"))
    assert [row.alert.document for row in by_date] == ["d0", "d1", "d2", "d3", "wire"]
    assert +alerts.counts(AlertQuery("w", decisions=["dismissed"])) == {("dismissed", "match"): 2}
    (lead,) = alerts.leads([("w", "reprint")])
    recent = AlertQuery("w", since=lead.raised, grouped=False)
    assert [row.alert.document for row in paged(recent)] == ["reprint"]
    assert alerts.counts(replace(recent, since=0, until=lead.raised)).total() == 5
    assert (alerts.open_watches("u", 5), alerts.open_watch_count()) == (["v", "w"], 3)
    assert not any(alerts.counts_of(["clear"])[0].values())

    words = ["alerts", "--watch", "w", "--since", "1h", "--least", "50%", "--decision", "confirmed"]
    (row,) = csv.DictReader(io.StringIO(run(deployment, *words, "--format", "csv").output))
    assert (row["document"], row["by"], row["note"]) == ("d1", "ada", "'=1+1")
    line = run(deployment, *words, "--format", "jsonl").output
    assert orjson.loads(line) == in_force(deployment)["w", "d1"]
    assert "confirmed by ada" in run(deployment, *words).output
    assert run(deployment, "alerts", "--watch", "nobody").status == 1


def test_the_clients_and_the_commands_decide_and_follow(deployment):
    servers = asdict(deployment.settings)
    deployment.worker()
    with Producer(**servers) as producer:
        producer.watch("w", [NAME], DESCRIPTION)
        producer.send(Document("", **article("ice")))
        producer.decide("w", "ice", "dismissed", by="ada")
    deployment.settle()
    following = deployment.start("alerts", "--follow", "--decision", "dismissed")
    following.wait_for("dismissed by ada")
    with Follower(watch="w", **servers) as follower:
        (first,) = follower.alerts(wait=False)
        status, output = run(deployment, "decide", "w", "ice", "confirmed", "--by", "bo")
        assert (status, "It was dismissed by ada" in output) == (0, True)
        deployment.settle()
        (second,) = follower.alerts(wait=False)
        assert (first.alert.by, second.alert.by, second.alert.event) == ("ada", "bo", "changed")
        assert list(follower.alerts(wait=False, offsets=first.offsets)) == [second]
    following.wait_for("confirmed by bo")
    assert run(deployment, "decide", "w", "nothing", "open").status == 1

    judge = [NAME, "ice", "--watch", "w", "--by"]
    for verdict, by in (("same", "ada"), ("unsure", "bo")):
        told = run(deployment, verdict, *judge, by).output
        deployment.settle()
    assert "overrules `same`, which ada judged" in told
    assert re.search(r"same +ada .*\nunsure +bo ", run(deployment, "watches", "w").output)
    edit = ["watch", "w", "--description", "dentist", "--name"]
    assert "w keeps what was judged or decided of 1" in run(deployment, *edit, NAME).output
    assert "w now stands for another person" in run(deployment, *edit, "Ivo Brezar").output
