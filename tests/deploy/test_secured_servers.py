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


def test_the_least_rights_in_the_manual_are_enough(stack, tmp_path):
    with secured(stack, tmp_path) as deployment, Deployment(Servers.of(stack), tmp_path) as root:
        prefix = deployment.settings.prefix
        rights = {"TOPIC": ["CREATE", "READ", "WRITE"], "GROUP": ["READ"]}
        allowed = ACLPermissionType.ALLOW
        root.admin.create_acls(
            [
                ACL(f"User:{USER}", "*", ACLOperation[right], allowed, pattern)
                for kind in rights
                for pattern in [ResourcePattern(ResourceType[kind], prefix, Patterns.PREFIXED)]
                for right in rights[kind]
            ]
        )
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
        for command in ("check", "rebuild"):
            assert (result := deployment.run(command)).returncode == 0, result.stderr
        assert site.clusters().keys() == {"ada quill"}
