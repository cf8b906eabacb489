"""Persons in the service: formed by the periodic worker, and kept through every recovery."""

import orjson

from tests.namedis.persons.cast import MESSAGES, PERSONS, grouped
from tests.stream.deployment import Deployment
from tests.stream.recovery.site import Site

LATIN, CYRILLIC = "ilka vorneth", "илка ворнет"


def test_persons_are_formed_published_judged_recovered_and_forgotten(servers, tmp_path):
    with Deployment(servers, tmp_path) as deployment:
        site = Site(deployment)

        def run(*words):
            outcome = site.run(*words)
            assert outcome.status == 0, outcome.output
            return outcome.output

        def exported(field="person"):
            return {row["id"]: row[field] for row in map(orjson.loads, run("export").splitlines())}

        def published():
            entries = (entry for update in deployment.updates() for entry in update["clusters"])
            return {entry["id"]: entry.get("person") for entry in entries}

        deployment.send(MESSAGES)
        site.work()
        site.refit()
        persons = exported()
        assert grouped(persons) == PERSONS
        assert {id: published()[cluster] for id, cluster in exported("cluster").items()} == persons
        person = orjson.loads(run("person", persons["wed"], "--json"))
        assert sorted(each["id"] for each in person["documents"]) == PERSONS[0]
        assert "Named with  Pavo Drenk" in run("person", persons["wed"])
        assert "one person" in run("why", LATIN, "ice1", "ice-ru", "--other-name", CYRILLIC)
        assert run("export", "--format", "ftm").count('"schema":"Person"') == len(PERSONS)

        smiths = {"names": ["John Smith", "Джон Смит"], "ids": ["smith", "smith-ru"]}
        deployment.send([{"op": "same", **smiths}])
        run("different", LATIN, "music1", "music-ru", "--other-name", CYRILLIC)
        site.work()
        site.refit()
        persons = exported()
        assert grouped(persons) == [PERSONS[0], ["music-ru"], ["music1"], smiths["ids"]]

        # As a plain Kafka client would send it: for one name, and with no ids.
        deployment.send(
            [{"op": "forget", "name": CYRILLIC, "cluster": exported("cluster")["ice-ru"]}]
        )
        site.work()
        left = {id: person for id, person in persons.items() if id not in PERSONS[0]}
        run("backup", tmp_path / "backup")
        for recovery in ([], ["restore", tmp_path / "backup"], ["rebuild"]):
            if recovery:
                run(*recovery)
                site.work()
            site.refit()
            assert exported() == left
            run("check")
        assert "brandvold" not in str(site.dump())

        run("forget", "John Smith", "--cluster", exported("cluster")["smith"])
        site.work()
        assert sorted(exported()) == PERSONS[1]

        # Straight after a correction, the person ids are still the old ones.
        music = {"names": [LATIN, CYRILLIC], "ids": ["music1", "music-ru"]}
        deployment.send([{"op": "same", **music}])
        site.work()
        site.refit()
        deployment.send([{"op": "different", **music}])
        site.work()
        assert len(set(exported().values())) == 1
        run("forget", LATIN, "--cluster", exported("cluster")["music1"])
        site.work()
        assert list(exported()) == ["music-ru"]
