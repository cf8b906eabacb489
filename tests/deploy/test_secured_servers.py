"""SASL and TLS on Kafka, a password and TLS on Redis, and never a secret in any output."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import pytest
from kafka.admin import ACL, ACLOperation, ACLPermissionType, ResourcePattern, ResourceType
from kafka.admin import ACLResourcePatternType as Patterns

from deploy.local.servers.credentials import USER
from namedis import Document
from stream.client import Follower, Producer
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, wait_until
from tests.stream.recovery.site import Site

EXAMPLE = Path(__file__).parents[2] / "examples" / "people.jsonl"
PAGE = {"name": "Ada Quill", "id": "1", "text": "Ada Quill keeps bees."}
WRONG = "not-the-s3cret"


@pytest.fixture(scope="module")
def stack():
    with throwaway_stack(secure=True) as stack:
        stack.up()
        with Deployment(Servers.of(stack), stack.folder) as root:
            # A right on the cluster would stand in for those on topics.
            allow(root, "CLUSTER", "kafka-cluster", "ALL", user="nobody", pattern=Patterns.LITERAL)
        yield stack


def secured(stack, folder, protocol="SASL_SSL", mechanism="SCRAM-SHA-512", **changes):
    credentials = stack.credentials
    settings = {"redis_ca": str(credentials.certificate)}
    if protocol.endswith("SSL"):
        settings["kafka_ca"] = str(credentials.certificate)
    if protocol == "SSL":
        settings["kafka_cert"] = str(credentials.key_and_certificate)
    else:
        login = {"sasl": mechanism, "username": USER, "password": credentials.password}
        settings |= {f"kafka_{key}": value for key, value in login.items()}
    servers = Servers(stack.kafka.address(protocol), stack.redis.url(tls=True))
    return Deployment(servers, folder, **settings | changes)


def test_every_part_works_over_tls_and_shows_no_secret(stack, tmp_path):
    with secured(stack, tmp_path) as deployment:
        worker = deployment.worker("--log-level", "debug", "--partitions", 2)
        results = [deployment.run("produce", "-", input=EXAMPLE.read_text().split("\n")[0])]
        deployment.settle()
        commands = ["refit --once --log-level debug", "status", "status --json", "check"]
        results += [deployment.run(*command.split()) for command in commands]
        with Follower(**asdict(deployment.settings)) as follower:
            assert len(list(follower.changes(wait=False))) == 1
        assert worker.stop() == 0
        assert [(r.args, r.stdout, r.stderr) for r in results if r.returncode] == []
        said = [worker.log, repr(deployment.settings), *(r.stdout + r.stderr for r in results)]
    assert [text for text in said if stack.credentials.password in text] == []


@pytest.mark.parametrize(
    ("protocol", "mechanism"),
    [("SASL_SSL", "PLAIN"), ("SASL_PLAINTEXT", "SCRAM-SHA-256"), ("SSL", None)],
)
def test_a_worker_logs_in_by_the_other_means(stack, tmp_path, protocol, mechanism):
    redis = {
        "redis": f"redis://127.0.0.1:{stack.redis.port}/0",
        "redis_password": stack.credentials.password,
        "redis_ca": "",
    }
    with secured(stack, tmp_path, protocol, mechanism, **redis) as deployment:
        deployment.send([PAGE])
        worker = deployment.worker("--log-level", "debug", "--partitions", 1)
        deployment.settle()
        assert [update["name"] for update in deployment.updates()] == ["ada quill"]
        assert stack.credentials.password not in worker.log


def test_a_wrong_setting_gives_one_line_that_names_it_and_shows_no_secret(stack, tmp_path):
    password, redis = stack.credentials.password, stack.redis.url(tls=True)
    other_name = stack.kafka.address("SASL_SSL").replace("127.0.0.1", "localhost")
    mistakes = [
        ("refused the login", {"kafka_password": WRONG}),
        ("refused the login", {"kafka_password": WRONG, "mechanism": "PLAIN"}),
        ("certificate", {"kafka_ca": "", "kafka_tls": True}),
        ("certificate", {"kafka": other_name}),
        ("TLS", {"kafka_ca": ""}),
        ("takes no login", {"kafka": stack.kafka.address(), "kafka_ca": ""}),
        ("TLS", {"protocol": "SSL", "kafka_cert": ""}),
        ("refused the login", {"redis": redis.replace(password, WRONG)}),
        ("refused the login", {"redis": redis.replace(f":{password}@", "")}),
        ("certificate", {"redis_ca": ""}),
        ("certificate", {"redis": redis.replace("127.0.0.1", "localhost")}),
    ]

    def attempt(changes):
        return secured(stack, tmp_path, **changes).run("worker")

    # Side by side, since the Kafka client spends most of each attempt waiting.
    with ThreadPoolExecutor(len(mistakes)) as pool:
        results = list(pool.map(attempt, [changes for _, changes in mistakes]))
    unclear = []
    for (cause, changes), result in zip(mistakes, results, strict=True):
        output = result.stdout + result.stderr
        assert password not in output and WRONG not in output
        if result.returncode != 1 or cause not in output or output.count("\n") != 1:
            unclear.append(f"{changes}: {output}")
    assert not unclear, "".join(unclear)


def allow(root, kind, name, *rights, user=USER, pattern=Patterns.PREFIXED):
    """Once a resource has an ACL, all else on it is denied."""
    resource, allowed = ResourcePattern(ResourceType[kind], name, pattern), ACLPermissionType.ALLOW
    acls = [ACL(f"User:{user}", "*", ACLOperation[right], allowed, resource) for right in rights]
    assert not root.admin.create_acls(acls)["failed"]


def test_the_least_rights_in_the_manual_are_enough_for_workers_and_operators(stack, tmp_path):
    with secured(stack, tmp_path) as deployment, Deployment(Servers.of(stack), tmp_path) as root:
        prefix = deployment.settings.prefix
        allow(root, "TOPIC", prefix, "CREATE", "READ", "WRITE")
        allow(root, "GROUP", prefix, "READ")
        site = Site(deployment, partitions=1)
        wait_until(lambda: not deployment.topic("documents").expires, "the config to be withheld")
        with Producer(**asdict(deployment.settings)) as producer:
            producer.send(
                Document("Ada Quill", id="1", text="Ada Quill keeps bees. " + "x" * 2**21)
            )
            producer.delete("Ada Quill", "2")
        worker = deployment.worker()
        deployment.settle()
        assert worker.stop() == 0
        before = site.dump()
        refused = deployment.run("rebuild", "--partitions", 2)
        assert refused.returncode == 1 and "Authorization" in refused.stderr
        assert site.dump() == before
        assert f"{prefix}.moving" not in root.admin.list_topics()
        for command in ("check", "rebuild"):
            assert (result := deployment.run(command)).returncode == 0, result.stderr
        assert site.clusters().keys() == {"ada quill"}


def test_the_least_rights_in_the_manual_are_enough_for_a_crawler_and_a_follower(stack, tmp_path):
    with Deployment(Servers.of(stack), tmp_path) as root:
        worker, prefix = root.loop(partitions=1), root.settings.prefix
        for kind in ("TOPIC", "GROUP"):
            allow(root, kind, prefix, "ALL", user="nobody")
        allow(root, "TOPIC", f"{prefix}.documents", "WRITE", pattern=Patterns.LITERAL)
        allow(root, "TOPIC", f"{prefix}.clusters", "READ", pattern=Patterns.LITERAL)
        allow(root, "TOPIC", f"{prefix}.alerts", "READ", pattern=Patterns.LITERAL)
        limited = secured(stack, tmp_path, prefix=prefix)
        with Producer(**asdict(limited.settings)) as crawler:
            crawler.watch("w", ["Ada Quill"])
            for id in "12":
                crawler.send(Document("", id=id, text=f"Ada Quill keeps {id} hives."))
            crawler.delete("Ada Quill", "1")
        worker.catch_up()
        for start in ({}, {"offsets": {}}):
            with Follower(**start, **asdict(limited.settings)) as follower:
                *_, last = follower.changes(wait=False)
            assert (last.name, last.version) == ("ada quill", 3)
        root.send([{"op": "same", "name": "Ada Quill", "ids": ["2"], "watch": "w"}])
        worker.catch_up()
        with Follower(**asdict(limited.settings)) as follower:
            *_, change = follower.alerts(wait=False, offsets={})
        assert (change.alert.document, change.alert.confidence) == ("2", 1)
        assert "Authorization" in limited.run("check").stderr
