"""The checker notices the damage that no single broken step causes."""

import orjson
import pytest

from namedis.evidence.features import total
from stream.store import encoding
from tests.faults import checker
from tests.faults.consumer import Consumer
from tests.faults.ledger import Ledger
from tests.stream.deployment import Deployment
from tests.stream.recovery.site import Site


def update(version, *clusters, epoch=1, cause="documents"):
    entries = [{"id": id, "added": added, "removed": removed} for id, added, removed in clusters]
    fields = {"epoch": epoch, "version": version, "cause": cause, "clusters": entries}
    return orjson.dumps({"name": "ada", **fields})


FIRST = update(1, ("c1", ["a"], []))


@pytest.mark.parametrize(
    ("second", "kinds"),
    [
        (FIRST, []),
        (update(1, ("c2", ["a"], [])), ["repeat differs"]),
        (update(3, ("c1", ["b"], [])), ["version gap"]),
        (update(1, ("c1", ["b"], []), epoch=2), ["no reset"]),
        (update(2, ("c2", ["a"], [])), ["bad addition"]),
        (update(2, ("c2", [], ["a"])), ["bad removal"]),
    ],
)
def test_the_consumer_names_a_broken_promise(second, kinds):
    consumer = Consumer()
    consumer.take(FIRST)
    consumer.take(second)
    assert [problem.split(":")[0] for problem in consumer.problems] == kinds


def test_a_judgement_that_is_broken_only_for_a_while_is_noticed():
    ledger = Ledger()
    ledger.document("a", "A")
    ledger.document("b", "B")
    assert ledger.judge("different", "a", "b") is None
    ledger.document("c", "C")
    consumer = Consumer({"ada": ledger})
    for version, id in enumerate("abc", start=1):
        consumer.take(update(version, ("c1", [id], [])))
    assert consumer.problems == ["judgement broken: ada at (1, 3), a and b are different"]


def test_a_wrong_language_model_a_lost_rejection_and_a_revived_page_are_noticed(servers, tmp_path):
    with Deployment(servers, tmp_path) as deployment:
        site = Site(deployment, names=1)
        site.crawl(200)
        site.work()
        store, ((name, ledger),) = deployment.store, site.ledgers.items()

        def kinds():
            delivery = checker.delivery_problems(deployment, site.feeder, site.consumer)
            state = checker.state_problems(store, site.ledgers, site.consumer)
            return {problem.split(":")[0] for problem in (*delivery, *state)}

        assert not kinds()
        number, page = store.load(name).documents.popitem()
        doubled = encoding.pack_bag(total([page.bag, page.bag]))
        store.client.hset(store.keys.of_name(name, "models"), str(number), doubled)
        site.expire("rejected")
        ledger.delete(next(iter(ledger.titles)))
        assert kinds() >= {"language model differs", "rejection", "documents differ"}
