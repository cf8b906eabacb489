"""Corrections through the real service: they last, and `forget` leaves nothing behind."""

import re
import signal
import struct
import zlib
from contextlib import suppress

import pytest
import zstandard

from namedis.names.normal import name_hash
from namedis.text.tokens import term_hash
from stream.servers.topics import committed_offsets
from stream.store.keys import url_hash
from stream.store.model import ModelStore
from tests.faults import checker
from tests.faults.rig import Rig, Shape
from tests.stream.deployment import Deployment
from tests.stream.recovery.dump import dump
from tests.stream.recovery.site import run

GLACIERS = "measures glacier ice cores and moraine sediment at the Alpine Cryosphere Institute"
VIOLINS = "restores baroque violins with spruce and varnish in her Cremona luthier workshop"
SECRETS = "breeds axolotls and quokkas with Thaddeus Okonkwo at the Zanzibar marsupial sanctuary"


def page(name, id, words):
    text = f"{name} {words}. This is page {id} about what {name} does every day."
    return {"name": name, "id": id, "url": f"https://{id}.example/", "text": text}


@pytest.fixture
def rig(servers, tmp_path):
    with (
        Deployment(servers, tmp_path) as deployment,
        Rig(deployment, Shape(partitions=2, session=3)) as running,
    ):
        running.start(workers=1)
        yield running


def refit(deployment):
    assert (outcome := run(deployment, "refit", "--once")).status == 0, outcome.output


def test_corrections_hold_through_documents_refits_a_crash_and_a_full_replay(rig):
    deployment, name = rig.deployment, "Maria Novak"
    first = [page(name, f"{w[:1]}{n}", w) for w in (GLACIERS, VIOLINS) for n in range(4)]
    deployment.send(first)
    deployment.settle()

    def held():
        deployment.settle()
        consumer = checker.consume(deployment)
        assert not consumer.problems
        return consumer.clusters()["maria novak"]

    def corrections_hold():
        now = held()
        return [now["m0"] != now["m1"], now["m2"] == now["r0"], "r3" not in now]

    assert corrections_hold() == [False] * 3
    for words in (["different", "m0", "m1"], ["same", "m2", "r0"], ["delete", "r3"]):
        assert run(deployment, words[0], name, *words[1:]).status == 0
        deployment.settle()
    assert corrections_hold() == [True] * 3

    later = [page(name, f"later{n}", GLACIERS) for n in range(3)]
    rig.trap("commit.after", signal.SIGKILL, bait=lambda: deployment.send(later))
    refit(deployment)
    assert corrections_hold() == [True] * 3

    before = held()
    rig.fleet.stop("worker")
    forget_group = deployment.admin.delete_groups([deployment.settings.group])
    assert not committed_offsets(deployment.admin, deployment.settings, "documents"), forget_group
    rig.start(workers=1)
    assert held() == before


def test_after_forget_and_a_refit_nothing_of_the_name_is_left_in_redis(rig):
    deployment, name = rig.deployment, "Zephyrine Quillfeather"
    models = ModelStore(deployment.redis, deployment.settings.prefix)
    deployment.send([page("Maria Novak", f"m{n}", GLACIERS) for n in range(3)])
    refit(deployment)
    model_without, keys_without = models.load(), set(deployment.redis_keys())

    pages = [page(name, f"xyzzy{n}", SECRETS) for n in range(20)]
    ties = [["xyzzy0", f"xyzzy{n}"] for n in range(1, 20)]
    deployment.send(pages + [{"name": name, "op": "same", "ids": ids} for ids in ties])
    refit(deployment)
    assert run(deployment, "perplexity", name, "--pin", "high").status == 0
    words = ["zephyrine", "quillfeather", "axolotls", "quokkas", "okonkwo", "zanzibar"]
    traces = {
        *(word.encode() for word in [*words, "xyzzy", url_hash(pages[0]["url"])]),
        *(struct.pack("<I", term_hash(word)) for word in words[2:]),
        *(cluster.encode() for cluster in deployment.store.load(name.lower()).clusters.values()),
    }
    assert found(deployment, traces) == traces

    assert run(deployment, "forget", name).status == 0
    refit(deployment)
    deployment.settle()

    assert found(deployment, traces) == set()
    model = models.load()
    assert (model.terms, model.census) == (model_without.terms, model_without.census)
    hashed = name_hash(name.lower()).encode()
    holders = [key for key, text in contents(deployment).items() if hashed in text]
    assert [key.rpartition(b":")[2] for key in holders] == [b"versions"]
    new_parts = {key.rpartition(b":")[2] for key in set(deployment.redis_keys()) - keys_without}
    assert new_parts <= {b"versions", b"counters"}


def found(deployment, traces):
    everything = b"\n".join(contents(deployment).values())
    return {trace for trace in traces if trace in everything or trace in everything.lower()}


def contents(deployment):
    """Each key with all its values, and with whatever in them can be decompressed."""
    dumped = dump(deployment.redis, deployment.settings.prefix)
    return {
        key: b"\n".join([key, *values, *(plain for each in values for plain in _inflated(each))])
        for key, (_, values) in dumped.items()
    }


def _inflated(value):
    for start in re.finditer(re.escape(zstandard.FRAME_HEADER), value):
        with suppress(zstandard.ZstdError):
            yield zstandard.ZstdDecompressor().decompressobj().decompress(value[start.start() :])
    for start in re.finditer(b"\x78[\x01\x5e\x9c\xda]", value):
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(value[start.start() :])
