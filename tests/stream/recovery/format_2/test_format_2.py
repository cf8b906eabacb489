"""All that format 2 stored opens whole, with its names in their new normal form."""

import orjson
import pytest

from namedis import Disambiguator, Document, Rejected
from namedis.settings import Settings
from stream.errors import Failure
from stream.store.model import ModelStore
from tests.stream.recovery.format_1.loading import released_site
from tests.stream.recovery.format_2.making import FOLDER, ICE, REFUSED, page, story
from tests.stream.recovery.site import Site
from tests.stream.worker.test_alerts import in_force

OLD = orjson.loads((FOLDER / "clusters.json").read_bytes())
ILKA, DRENK, ADA, MARSH = "ilka vorneth", "p. j. drenk", "ada quill", "t. w. marsh"
TERNS = {"robert tern", "bob tern"}


def assert_whole(now, old, later=frozenset()):
    """Each document is there, in the cluster that it had. `later` ones were still on their way."""
    now = {name: {id: now[name][id] for id in now[name].keys() - later} for name in now}
    heading = old["vorneth, ilka, 1921-1990"]
    assert now == {name: old[name] for name in (ADA, *TERNS)} | {
        DRENK: old["p.j. drenk"],
        ILKA: heading | old["author ilka vorneth"] | old[ILKA],
    }


def assert_judgements_and_watches(load):
    assert {(*each.ids, each.by) for each in load(ILKA).judgements.values()} == {
        ("ice-2", "ice-3", "ana")
    }
    for name in (DRENK, ADA):
        assert load(name).watches["crm-1"].watch.names == (DRENK, ADA)
    assert [(j.document, j.by) for j in load(DRENK).watches["crm-1"].judgements] == [
        ("cello-3", "ben")
    ]


def test_a_saved_file_opens_whole_and_goes_on():
    people = Disambiguator.load(FOLDER / "library.state")

    def clusters():
        found = {name: people.clusters(name) for name in people.names()}
        return {name: {id: c.id for c in own for id in c.documents} for name, own in found.items()}

    assert_whole(clusters(), OLD["library"])
    assert_judgements_and_watches(lambda name: people._memory.live(name).state)
    assert [each.document for each in people.alerts("crm-1", least=1)] == ["cello-3"]
    with pytest.raises(Rejected, match="refused"):
        people.add(Document(**page("T.W. Marsh", "back", ICE.format("T.W. Marsh", "snow"))))
    people.refit()
    people.add(Document(**story("third")))
    people.delete("Bob Tern", "first")
    people.delete("", "third")
    assert {name for name, ids in clusters().items() if "first" in ids} == {ADA, DRENK}
    assert clusters().keys() == {ILKA, DRENK, ADA}


@pytest.mark.parametrize("way", ["upgrade", "restore", "rebuild", "partitions"])
def test_the_servers_state_opens_whole_and_goes_on(deployment, way):
    later, refusing = {"second", "ice-6"}, ["T.W. Marsh", REFUSED]
    if way == "restore":
        site, later, refusing = Site(deployment, partitions=2), set(), refusing[:1]
        words = ["restore", FOLDER / "state.backup", "--accept-loss"]
    else:
        site = released_site(deployment, FOLDER / "servers.msgpack.gz")
        with pytest.raises(Failure, match="must move"):
            site.work()
        words = ["rebuild", "--partitions", 3] if way == "partitions" else [way]
    assert (outcome := site.run(*words)).status == 0, outcome.output
    vars(deployment).pop("producer", None)  # It knows the work topic as it was.
    site.work()

    store, now = deployment.store, site.clusters()
    if way == "rebuild":
        assert now[ILKA].keys() == {"ice-1", "ice-2", "ice-3", "cello-1", "cello-2"}
        assert now[DRENK]["cello-3"] == OLD["servers"]["p.j. drenk"]["cello-3"]
    else:
        assert_whole(now, OLD["servers"], later)
    assert now[DRENK].keys() >= later
    assert_judgements_and_watches(store.load)
    assert Settings.from_toml(store.deployment.settings) == Settings()
    assert in_force(deployment)["crm-1", "cello-3"]["confidence"] == 1
    watched = {watch.id: watch.names for watch in store.watches}
    assert (watched["crm-3"], watched.get("crm-4")) == (
        (MARSH,),
        (later and ("i. m. vorneth",)) or None,
    )
    assert ModelStore(store.client, store.keys.prefix).load().census.pins == {DRENK: 3}
    assert [each.name for each in store.directory.holders("https://example.org/ice-2")] == [ILKA]
    assert list(store.terms.having("drenk")) == [DRENK]

    deployment.send([page(name, "back", f"{name} is back.") for name in refusing])
    deployment.send([{"op": "delete", "name": "Bob Tern", "id": "first"}])
    deployment.send([{"op": "delete", "url": story("second")["url"]}])
    site.work()
    now = site.clusters()
    assert now.keys() == {ILKA, DRENK, ADA}, now
    assert [ids.keys() & {"first", "second"} for ids in (now[ADA], now[DRENK])] == [{"first"}] * 2
    assert store.directory.totals().rejections == {"invalid_json": 1, "refused": len(refusing)}
    assert not [key for key in site.dump() if b"p.j." in key or key.endswith(b":routes")]
    site.assert_consumer_is_right(epoch=store.deployment.epoch)
