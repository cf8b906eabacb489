"""The periodic worker beside real workers, on real Kafka and Redis."""

import itertools
from pathlib import Path

import pytest

from namedis import Disambiguator, Document, Settings
from namedis.background.model import Model
from stream.refit.recount import recount
from stream.store.heartbeats import live_workers
from stream.store.model import ModelStore
from stream.store.refits import RefitStore
from tests.namedis.clusters.world import NAME, VOCABULARY, page, partition
from tests.stream.deployment import Deployment, follow, memberships, wait_until

EXAMPLE = Path(__file__).parents[3] / "examples" / "people.jsonl"


def message(id, *topics, name=NAME, rank=None):
    return {"name": name, "id": id, "rank": rank, "text": page(id, *topics, name=name).text}


def refit(deployment, *options):
    result = deployment.run("refit", "--once", *options)
    assert result.returncode == 0, result.stderr
    deployment.settle()


def models(deployment):
    return ModelStore(deployment.redis, deployment.settings.prefix)


def history(deployment, name):
    return [update for update in deployment.updates() if update["name"] == name]


@pytest.fixture(scope="module")
def paper(servers, tmp_path_factory):
    """`spc-cos` with the threshold set by perplexity: its decisions are easy to foresee."""
    folder = tmp_path_factory.mktemp("refit")
    (folder / "settings.toml").write_text("[spc]\ncosine_step = 0.5\n")
    with Deployment(servers, folder) as deployment:
        deployment.worker("--method", "spc-cos", "--settings", folder / "settings.toml")
        yield deployment


def test_once_gives_the_clusters_and_model_of_the_command_and_then_rests(deployment):
    deployment.worker()
    assert deployment.run("produce", EXAMPLE).returncode == 0
    refit(deployment)
    offline = deployment.run("cluster", EXAMPLE, "--format", "jsonl").stdout
    assert deployment.export() == memberships(offline) == follow(deployment.updates())
    store = deployment.store
    stored = {name: store.load(name) for name in store.directory.names()}
    assert all(len(name.topics) for name in stored.values())
    counted = Model.counted({name: held.documents.values() for name, held in stored.items()})
    assert models(deployment).load() == counted

    published = deployment.updates()
    refit(deployment)
    assert len(deployment.updates()) == len(published)
    assert models(deployment).version() == 1

    deployment.send({"op": "forget", "name": name} for name in stored)
    refit(deployment)
    assert models(deployment).load() == Model(version=2)


def test_scheduled_cycles_of_two_refit_workers_run_while_documents_flow(deployment):
    worker = deployment.worker()
    refits = [deployment.start("refit", "--interval", "0.5") for _ in range(2)]
    topics, numbers = itertools.cycle(itertools.combinations(VOCABULARY, 1)), itertools.count()

    def feed_until(version):
        def fed():
            number = next(numbers)
            deployment.send([message(f"d{number}", *next(topics), name=f"ada vale{number % 3}")])
            return deployment.store.head("ada vale0").fitted_model >= version

        wait_until(fed, f"a refit under model {version}")

    feed_until(2)
    refits[0].kill()
    feed_until(models(deployment).version() + 2)
    deployment.settle()
    wait_until(lambda: not deployment.store.directory.totals().due, "the last refit")
    assert refits[1].stop() == 0
    deployment.settle()
    exported = deployment.export()
    assert follow(deployment.updates()) == exported
    assert len(exported) == next(numbers)
    assert "Traceback" not in worker.log + refits[1].log


def test_a_refit_publishes_a_merge_under_the_larger_id(paper):
    name = "ida merger"
    pages = [("g", ["glacier"], 2), ("c", ["cello"], 3), ("both", ["glacier", "cello"], 1)]
    paper.send(message(id, *topics, name=name, rank=rank) for id, topics, rank in pages)
    paper.send([message("other", "rowing", name=name)])
    refit(paper)
    *online, last = history(paper, name)
    before = {id: cluster for (_, id), cluster in follow(online).items()}
    (lone,) = {"g", "c"} - {id for id in "gc" if before[id] == before["both"]}
    assert last["cause"] == "refit"
    assert [(c["id"], c["event"], c.get("into"), c["size"]) for c in last["clusters"]] == [
        (before["both"], "updated", None, 3),
        (before[lone], "merged", before["both"], 0),
    ]


def test_a_refit_publishes_a_split_and_the_larger_part_keeps_the_id(paper):
    name = "ida splitter"
    pages = [("other", ["rowing"], 9), ("both", ["glacier", "cello"], 3)]
    pages += [("g", ["glacier"], 1), ("c", ["cello"], 2)]
    paper.send(message(id, *topics, name=name, rank=rank) for id, topics, rank in pages)
    refit(paper)
    *online, last = history(paper, name)
    before = follow(online)
    old = before[name, "both"]
    assert before[name, "g"] == before[name, "c"] == old
    new, kept = last["clusters"]
    assert (last["cause"], new["event"], new["from"], new["size"]) == ("refit", "split", old, 1)
    assert new["id"] not in before.values()
    assert (kept["id"], kept["removed"], kept["size"]) == (old, new["added"], 2)


def test_streamed_pages_change_a_class_and_so_a_later_assignment(paper):
    name = "orsolya brennick"
    shared = "Orsolya Brennick: lighthouse keeper, "
    texts = {
        "other": VOCABULARY["rowing"],
        "first": shared + VOCABULARY["glacier"],
        "later": shared + VOCABULARY["cello"],
    }
    *first, later = ({"name": name, "id": id, "text": text} for id, text in texts.items())
    paper.send(first)
    refit(paper)
    rare = paper.store.head(name).fitted_perplexity
    cold = Disambiguator("spc-cos", Settings.from_toml(paper.store.deployment.settings))
    for id, text in texts.items():
        cold.add(Document(name, id=id, text=text))
    assert ["first", "later"] in partition(cold, name)

    paper.send(bearers_of("Orsolya", "Brennick"))
    refit(paper)
    assert paper.store.head(name).fitted_perplexity > rare
    version = models(paper).version()
    prefix = paper.settings.prefix
    wait_until(lambda: all(w.model == version for w in live_workers(paper.redis, prefix)))
    paper.send([later])
    paper.settle()
    clusters = paper.export()
    assert clusters[name, "first"] != clusters[name, "later"]


def bearers_of(first, last):
    """Pages under other names, in which both tokens complete many full names."""
    syllables = ["bar", "den", "kol", "mir", "tas", "vun", "zel", "rop"]
    words = ["".join(parts).title() for parts in itertools.product(syllables, repeat=4)]
    for number in range(200):
        a, b, *others = words[20 * number : 20 * number + 20]
        strangers = map(" ".join, zip(others[::2], others[1::2], strict=True))
        people = [f"{first} {a}", f"{b} {last}", *strangers]
        text = "The committee thanks " + ", and also ".join(people) + " for the work."
        yield {"name": f"clerk number{number % 4}", "id": str(number), "text": text}


def test_a_name_that_runs_out_of_time_proposes_nothing_and_is_tried_again(paper):
    name = "ida slowcoach"
    paper.send([message("a", "glacier", name=name)])
    result = paper.run("refit", "--once", "--budget", "0.000001")
    assert result.returncode == 1
    assert "ran past" in result.stderr
    assert paper.store.head(name).fitted_revision == 0
    assert name in RefitStore(paper.redis, paper.store.keys).due(postponed=True)
    refit(paper)
    assert paper.store.head(name).fitted_revision == 1


def test_once_gives_up_when_no_worker_applies_its_proposals(deployment):
    deployment.send([message("a", "glacier")])
    deployment.work()
    result = deployment.run("refit", "--once", "--timeout", "1")
    assert result.returncode == 1
    assert "Is a `namedis worker` running?" in result.stderr
    deployment.work()
    assert deployment.store.head(NAME).fitted_revision == 1


def test_the_model_keeps_to_its_bound_when_its_names_grow(deployment, monkeypatch):
    monkeypatch.setattr("stream.refit.recount.DOCUMENTS_IN_ALL", 2)
    worker = deployment.loop()

    def counted_after(id):
        deployment.send(message(id, "cello", name=f"ada vale{number}") for number in range(3))
        worker.catch_up()
        recount(deployment.store, models(deployment), lambda: None)
        return models(deployment).status().documents

    assert [counted_after(id) for id in "abc"] == [2, 4, 3]
