"""`produce`, the corrections, `rejected` and `schema`, against real servers."""

import json
import random
from contextlib import closing

import pytest
from jsonschema import Draft202012Validator

from stream.cli.main import main
from stream.errors import Failure
from stream.messages.sending import Sender
from stream.servers.kafka import connect_producer
from stream.servers.topics import KafkaTopic
from tests.stream.cli.test_cluster import EXAMPLE, PAGES
from tests.stream.deployment import follow
from tests.stream.messages.test_mapping import SCRAPY_CLUSTER
from tests.stream.readers.samples import json_lines


@pytest.fixture
def namedis(deployment, monkeypatch, capsys):
    for variable, value in deployment.settings.environment().items():
        monkeypatch.setenv(variable, value)

    def run(*words):
        return main([str(word) for word in words]), *capsys.readouterr()

    return run


@pytest.fixture
def produce(namedis, tmp_path):
    def run(content, *options):
        (tmp_path / "in.jsonl").write_text(content, "utf-8")
        return namedis("produce", tmp_path / "in.jsonl", *options)

    return run


def test_messages_are_keyed_by_normal_name_and_keep_their_order(deployment, produce, namedis):
    status, _, errors = produce(json_lines(PAGES[:2]) + "oops\n" + json_lines(PAGES[2:]))
    assert status == 1
    assert "in.jsonl:3" in errors
    assert namedis("same", "ANA RUIZ", "a", "b", "--by=li")[0] == 0
    assert namedis("delete", "Ana Ruiz", "--url=u")[0] == 0
    records = deployment.records("documents")
    assert {record.key for record in records} == {b"ana ruiz"}
    assert [json.loads(record.value) for record in records] == [
        *PAGES,
        {"op": "same", "name": "ANA RUIZ", "ids": ["a", "b"], "by": "li"},
        {"op": "delete", "name": "Ana Ruiz", "url": "u"},
    ]


def test_a_message_of_8_mib_can_be_sent_and_needs_no_key(deployment, produce):
    line = '{"name":"A","id":"1","text":"%s"}'
    line %= "x" * ((8 << 20) - len(line) + 2)
    assert produce(line, "--no-key")[0] == 0
    (record,) = deployment.records("documents")
    assert (record.key, len(record.value)) == (None, 8 << 20)


def test_a_message_that_the_topic_will_not_take_costs_no_other(deployment, produce):
    small = {"num_partitions": 1, "configs": {"max.message.bytes": "10000"}}
    deployment.admin.create_topics({deployment.settings.topic("documents"): small})
    records = [PAGES[0] | {"text": "x" * 10_000}, *[PAGES[1]] * 300]
    status, _, errors = produce(json_lines(records))
    assert (status, len(deployment.records("documents"))) == (1, 300)
    assert "in.jsonl:1: The topic" in errors


def test_a_message_that_is_not_confirmed_is_named(deployment):
    # The sender believes in a higher limit than the broker has, as if it had been lowered since.
    topic = deployment.settings.topic("documents")
    small = {"num_partitions": 1, "configs": {"max.message.bytes": "10000"}}
    deployment.admin.create_topics({topic: small})
    with closing(connect_producer(deployment.settings)) as producer:
        sender = Sender(producer, KafkaTopic(topic, "", 1), list, pytest.fail, timeout=30)
        sender.send("line 1", None, b"{}")
        sender.finish()
        with pytest.raises(Failure, match=r"^line 2: .* The 1 before it were delivered"):
            sender.send("line 2", None, random.Random(0).randbytes(20_000))
            sender.finish()


def test_a_document_with_no_name_is_sent_only_if_there_are_watches(deployment, produce):
    nameless = {"id": "n", "text": "Ana Ruiz grows orchids."}
    watch = {"op": "watch", "id": "w", "names": ["Ana Ruiz"]}
    deployment.work()
    status, _, errors = produce(json_lines([nameless, watch]))
    assert (status, "in.jsonl:1" in errors, "--name" in errors) == (1, True, True)
    deployment.work()
    assert produce(json_lines([nameless]))[0] == 0
    sent = {record.key: json.loads(record.value) for record in deployment.records("documents")}
    assert sent == {b"w": watch, b"n": nameless}


def test_a_feed_waits_for_the_watches_that_come_before_it_in_the_input(deployment, produce):
    watch = {"op": "watch", "id": "w", "names": ["Ana Ruiz"]}
    both = json_lines([watch, {"id": "n", "text": "Ana Ruiz grows orchids."}])
    assert produce(both)[0] == 0
    deployment.work()
    assert list(deployment.export()) == [("ana ruiz", "n")]


def test_a_wrong_correction_is_not_sent(deployment, namedis):
    status, _, errors = namedis("same", "Ana Ruiz", "a", "a")
    assert (status, deployment.topic("documents")) == (2, None)
    assert "two different documents" in errors


def test_a_rejected_message_is_listed_and_can_be_sent_again_whole(deployment, namedis):
    crawled = SCRAPY_CLUSTER | {"body": SCRAPY_CLUSTER["body"] * 100}
    deployment.send([json.dumps(crawled).encode(), b"\x1b[2J", b"\x1b[2J"])
    deployment.work()
    listing = json.loads(namedis("rejected", "--json", "--limit=1")[1])
    assert listing["counts"] == {"invalid_json": 2, "missing_name": 1}
    assert [each["reason"] for each in listing["rejections"]] == ["invalid_json", "missing_name"]
    _, table, _ = namedis("rejected", "--reason=invalid_json", "--since=1h")
    assert table.startswith("invalid_json: 2 messages\n")
    assert table.endswith("\\x1b[2J\n")

    deployment.worker("--map=scrapy-cluster")
    assert namedis("rejected", "--resend") == (0, "", "Sent 2 messages again.\n")
    deployment.settle()
    assert list(follow(deployment.updates())) == [("maria novak", "http://example.org/new")]


def test_real_traffic_fits_the_schemas(deployment, namedis, produce):
    assert namedis("produce", EXAMPLE)[0] == produce(json_lines(PAGES))[0] == 0
    for command in ("same a b", "unsure a b", "different a c", "same a x", "delete b", "forget"):
        verb, *ids = command.split()
        assert namedis(verb, "Ana Ruiz", *ids)[0] == 0
    deployment.work()
    checked = {}
    for topic in ("documents", "clusters", "rejected"):
        schema = json.loads(namedis("schema", topic)[1])
        Draft202012Validator.check_schema(schema)
        # Closed, so that a field on the wire that the schema lacks is noticed.
        for part in [schema, *schema.get("$defs", {}).values()] if topic != "documents" else []:
            part["additionalProperties"] = False
        validator = Draft202012Validator(schema)
        checked[topic] = [json.loads(record.value) for record in deployment.records(topic)]
        for message in checked[topic]:
            validator.validate(message)
    events = {change["event"] for update in checked["clusters"] for change in update["clusters"]}
    assert events == {"created", "updated", "merged", "split", "retired"}
    assert checked["rejected"][0]["reason"] == "unknown_document"
