"""The two example programs, run as the manual says: a site in, a table of people out."""

import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from kafka import TopicPartition

from stream.servers.topics import end_offsets
from tests.stream.deployment import Deployment, wait_until

EXAMPLES = Path(__file__).parents[2] / "examples"
INGRID, SAMIR = "ingrid halloway", "samir okonjo"


@pytest.fixture(scope="module")
def site():
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def crawled(servers, site, tmp_path_factory):
    with Deployment(servers, tmp_path_factory.mktemp("crawled")) as deployment:
        deployment.worker("--partitions", 2)
        output = example(deployment, "crawler.py", site, "Ingrid Halloway", "Samir Okonjo")
        assert output == "Sent 12 documents.\n"
        deployment.settle()
        yield deployment


def example(deployment, program, *words):
    command = [sys.executable, EXAMPLES / program, *words]
    result = subprocess.run(command, env=deployment.environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def correct(deployment, op, **fields):
    deployment.send([{"op": op, "name": INGRID, **fields}])
    deployment.settle()


def rows(database, query):
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        return connection.execute(query).fetchall()


def held(database):
    return {(name, id): person for name, id, person in rows(database, "SELECT * FROM documents")}


def assert_in_step(database, deployment):
    exported = deployment.export()
    wait_until(lambda: held(database) == exported, "SQLite to equal the export")
    sizes = rows(
        database,
        "SELECT person, count(*) FROM documents JOIN clusters ON cluster = clusters.id GROUP BY 1",
    )
    assert dict(rows(database, "SELECT id, size FROM people")) == dict(sizes)


def test_the_crawler_sends_each_page_that_mentions_a_name(crawled, site):
    pages = {page.relative_to(EXAMPLES / "site"): page for page in EXAMPLES.rglob("*.html")}
    assert set(crawled.export()) == {
        (name, f"{site}{path}")
        for path, page in pages.items()
        for name in (INGRID, SAMIR)
        if name in " ".join(page.read_text().lower().split())
    }


def test_the_builder_follows_merges_and_splits_and_survives_being_killed(crawled, site, tmp_path):
    database = tmp_path / "people.db"
    pair = [f"{site}arts/cello-masterclass.html", f"{site}sport/goalkeeper-signs.html"]
    builder = crawled.start(database, launcher=(sys.executable, EXAMPLES / "profile_builder.py"))
    builder.wait_for(SAMIR)
    assert_in_step(database, crawled)
    assert all(label for (label,) in rows(database, "SELECT label FROM people"))

    correct(crawled, "different", ids=pair)
    apart = {crawled.export()[INGRID, id] for id in pair}
    correct(crawled, "same", ids=pair)
    assert_in_step(database, crawled)
    assert apart in [set(merge) for merge in rows(database, "SELECT id, became FROM merges")]

    builder.kill()
    builder.wait()
    correct(crawled, "different", ids=pair)
    assert " split " in example(crawled, "profile_builder.py", database, "--once")
    assert_in_step(database, crawled)
    assert example(crawled, "profile_builder.py", database, "--once") == ""


def test_the_builder_starts_afresh_when_it_has_missed_updates(crawled, tmp_path):
    database = tmp_path / "people.db"
    crawled.send([{"name": "Una Brief", "id": "1", "text": "Una Brief mends clocks."}])
    crawled.settle()
    example(crawled, "profile_builder.py", database, "--once")
    assert ("una brief", "1") in held(database)
    correct(crawled, "forget", name="Una Brief")
    topic = crawled.topic("clusters")
    ends = end_offsets(crawled.admin, topic).items()
    crawled.admin.delete_records({TopicPartition(topic.name, p): end for p, end in ends})
    example(crawled, "profile_builder.py", database, "--once")
    assert ("una brief", "1") not in held(database)
    assert_in_step(database, crawled)
