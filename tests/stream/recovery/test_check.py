"""`namedis check` finds each kind of damage, and nothing in a sound deployment that is busy."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import orjson
import pytest

from namedis.evidence.features import Bag
from namedis.names.normal import name_hash
from stream.store import encoding
from stream.store.deployment import write_deployment
from stream.store.keys import model_key
from tests.stream.deployment import Deployment
from tests.stream.recovery.dump import load
from tests.stream.recovery.site import Site

NAME = "ines {0}:[31m tavares"


class Target:
    """The keys of one name that has a judgement, a sealed segment and a refit behind it."""

    def __init__(self, site):
        self.store, self.redis = site.deployment.store, site.deployment.redis
        self.keys = self.store.keys

    def key(self, part):
        return self.keys.of_name(NAME, part)

    def shared(self, part):
        return self.keys.of_partition(self.keys.partition(NAME), part)

    def change_deployment(self, **changes):
        write_deployment(self.redis, self.keys.prefix, replace(self.store.deployment, **changes))

    def miscount_segment(self):
        ((members, packed),) = self.redis.hgetall(self.key("models")).items()
        bag = encoding.unpack_bag(packed)
        bag.counts[0] += 1
        self.redis.hset(self.key("models"), members, encoding.pack_bag(Bag(bag.terms, bag.counts)))

    def swap_features(self):
        self.redis.hset(self.key("documents"), "19", self.redis.hget(self.key("documents"), "18"))

    def judge(self, verdict, *ids):
        judgement = {"verdict": verdict, "ids": ids, "by": "", "at": 0}
        self.redis.hset(self.key("judgements"), orjson.dumps(ids), orjson.dumps(judgement))

    def model(self, part):
        return model_key(self.keys.prefix, part)


DAMAGE = {
    "documents: no features": lambda t: t.redis.hdel(t.key("documents"), "19"),
    "documents: features of 21": lambda t: t.redis.hset(t.key("documents"), "99", "stray"),
    "documents: another id": Target.swap_features,
    "documents: its decisions": lambda t: t.redis.hdel(t.key("decisions"), "3"),
    "documents: its ids": lambda t: t.redis.hdel(t.key("ids"), "3"),
    "documents: 2 times": lambda t: t.redis.hset(t.key("ids"), "3", "4"),
    "language_model: not the sum": Target.miscount_segment,
    "language_model: not a part of one": lambda t: t.redis.hset(t.key("clusters"), "5", "c-other"),
    "judgement: go against": lambda t: t.judge("different", "1", "2"),
    "judgement: not stored": lambda t: t.judge("same", "1", "absent"),
    "head: arrival number": lambda t: t.redis.hset(t.key("head"), "arrivals", 3),
    "head: cluster id": lambda t: t.redis.hset(t.key("head"), "minted", 0),
    "head: epoch 9": lambda t: t.redis.hset(t.key("head"), "epoch", 9),
    "head: refit is ahead": lambda t: t.redis.hset(t.key("head"), "fitted_revision", 99),
    "counts: does not count": lambda t: t.redis.hincrby(t.key("head"), "clusters"),
    "counts: documents, not": lambda t: t.redis.hincrby(t.shared("counters"), "documents"),
    "index: has no head": lambda t: t.redis.unlink(t.key("head")),
    "index: largest": lambda t: t.redis.zincrby(t.shared("largest"), 1, NAME),
    "index: latest": lambda t: t.redis.zrem(t.shared("latest"), NAME),
    "index: not listed as due": lambda t: t.redis.hincrby(t.key("head"), "revision"),
    "index: by its URL": lambda t: t.redis.unlink(t.shared("urls")),
    "index: forgotten": lambda t: t.redis.hset(t.shared("versions"), name_hash(NAME), "1 1 1"),
    "leftover: no listed name": lambda t: t.redis.set(t.keys.of_name("gone", "topics"), "x"),
    "leftover: 'gone' leads nowhere": lambda t: t.redis.zadd(t.shared("due"), {"gone": 1}),
    "leftover: 7 gone' leads": lambda t: t.redis.zadd(t.shared("urls"), {"ab 7 gone": 0}),
    "leftover: belongs to no name": lambda t: t.redis.hset(t.model("counted"), "ab", "1 1"),
    "leftover: '8 gone' leads": lambda t: t.redis.zadd(t.shared("sent"), {"8 gone": 0}),
    "watch: lacks it": lambda t: t.redis.unlink(t.key("watches")),
    "watch: no such watch": lambda t: t.redis.unlink(*t.keys.of_all("watch_list")),
    "model: not the sum": lambda t: t.redis.hdel(t.model("shares"), name_hash(NAME)),
    "unreadable: DecodeError": lambda t: t.redis.hset(t.key("decisions"), "3", "{"),
    "unreadable: cannot be read": lambda t: t.redis.set(t.key("topics"), "noise"),
    "unreadable: WRONGTYPE": lambda t: t.redis.set(t.key("clusters"), "noise"),
    "progress: no record": lambda t: t.redis.unlink(t.shared("progress")),
    "redis_behind: up to offset 1": lambda t: t.redis.hset(t.shared("progress"), "offset", 1),
    "kafka_behind: work": lambda t: t.redis.hincrby(t.shared("progress"), "offset"),
    "kafka_behind: documents": lambda t: t.redis.hset(t.shared("progress"), "source:0", 10**6),
    "topic: recreated": lambda t: t.change_deployment(topic_ids={"documents": "another"}),
    "topic: not 4": lambda t: t.change_deployment(partitions=4),
    "recovering: restore": lambda t: t.change_deployment(recovering="restore"),
}


@pytest.fixture(scope="module")
def sound(servers, tmp_path_factory):
    """A settled deployment, its dump, and what `check` said while it was being written."""
    with Deployment(servers, tmp_path_factory.mktemp("check")) as deployment:
        site = Site(deployment, names=4)
        worker = deployment.worker()
        refit = deployment.start("refit", "--interval", 0.2)
        refit.wait_for("Cycle done")
        with ThreadPoolExecutor(1) as beside:
            site.crawl(30)
            checks = beside.submit(lambda: [site.run("check") for _ in range(8)])
            while not wait([checks], timeout=0.05).done:
                site.crawl(3)
        for name in site.ledgers:  # The crawl may have ended just after it forgot one.
            site.page(name, "last")
        assert refit.stop() == 0
        page = {"name": NAME, "text": "Ines Tavares tunes harpsichords in Coimbra."}
        pages = [{**page, "id": str(n), "url": f"https://example.org/{n}"} for n in range(1, 21)]
        ties = [{"name": NAME, "op": "same", "ids": ["1", str(n)]} for n in range(2, 21)]
        deployment.send(pages + ties + [{"op": "watch", "id": "w", "names": [NAME]}])
        assert site.run("refit", "--once").status == 0
        assert worker.stop() == 0
        yield site, site.dump(), checks.result()


@pytest.fixture
def site(sound):
    site, dumped, _ = sound
    yield site
    site.deployment.empty_redis()
    load(site.deployment.redis, site.deployment.settings.prefix, dumped)


def test_writes_under_way_are_not_taken_for_damage(sound):
    assert [outcome.output for outcome in sound[2] if outcome.status] == []


def test_a_sound_deployment_passes_and_is_only_read(site):
    before = site.dump()
    outcome = site.run("check", "--json")
    assert outcome.status == 0
    assert orjson.loads(outcome.output) == {
        "sound": True,
        "names": 5,
        "problems": [],
        "skipped": [],
    }
    assert site.dump() == before


@pytest.mark.parametrize("expected", DAMAGE)
def test_damage_is_named(site, expected):
    invariant, words = expected.split(": ")
    DAMAGE[expected](Target(site))
    outcome = site.run("check", "--json")
    problems = orjson.loads(outcome.output)["problems"]
    assert outcome.status == 1
    assert any(p["invariant"] == invariant and words in p["detail"] for p in problems), problems


def test_a_name_in_the_report_stays_text(site):
    target = Target(site)
    target.redis.set(target.keys.of_name("gone\x1b[31m", "topics"), "x")
    first, last = site.run("check").output.splitlines()
    assert first.endswith("topics:gone\\x1b[31m: It belongs to no listed name.")
    assert last == "Checked 5 names: 1 problem."


def test_messages_that_expired_unread_are_named(deployment):
    site = Site(deployment, partitions=1)
    site.page("Ada Early", "1")
    site.work()
    site.page("Ada Early", "2")
    deployment.producer.send(deployment.settings.topic("work"), b"unapplied").get(60)
    for kind in ("documents", "work"):
        site.expire(kind)
    output = site.run("check").output
    assert "1 unread messages" in output and "removed unapplied work" in output


def test_messages_that_expired_before_any_commit_are_counted_until_that_is_accepted(deployment):
    site = Site(deployment, partitions=1)
    for id in "123":
        site.page("Ada Early", id)
    site.expire("documents")
    site.page("Ada Early", "4")
    site.work()
    for command in ("check", "status"):
        assert "3 unread messages" in site.run(command).output
    assert site.run("check", "--accept-loss").status == site.run("check").status == 0
