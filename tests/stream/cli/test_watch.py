import json

from tests.namedis.clusters.world import VOCABULARY


def test_a_list_is_watched_matched_and_removed(deployment, tmp_path):
    customers = tmp_path / "customers.csv"
    customers.write_text("id,name,born\ncrm-2,David Okafor,\ncrm-3,,1971\n")
    early = deployment.run("watch", "crm-0", "--name", "Ivo Berg", "--timeout", 1)
    assert (early.returncode, "no worker has applied it" in early.stderr) == (1, True)

    deployment.worker()
    listed = deployment.run("watch", "--file", customers)
    assert (listed.returncode, "customers.csv:3" in listed.stderr) == (1, True)
    orcid = "https://orcid.org/0000-0002-1825-0097"
    one = deployment.run("watch", "crm-1", "--name", "Novák, Maria", "--identifier", orcid)
    assert one.returncode == 0

    deployment.send([{"id": "a", "text": f"Maria Novak ({orcid}). {VOCABULARY['glacier']}"}])
    deployment.settle()
    views = json.loads(deployment.run("watches", "--json").stdout)
    assert [view["watch"]["id"] for view in views] == ["crm-0", "crm-1", "crm-2"]
    (match,) = views[1]["candidates"]
    assert match["confidence"] >= 0.5
    assert match["cluster"] in deployment.run("watches", "crm-1").stdout

    assert deployment.run("unwatch", "crm-1").returncode == 0
    assert deployment.store.watches.copies([("maria novak", "crm-1")]) == [None]
    assert "crm-1" not in deployment.run("watches").stdout
    assert "no watch with the id" in deployment.run("unwatch", "crm-1").stderr
