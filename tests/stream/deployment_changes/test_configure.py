"""`namedis configure`, on a deployment whose workers go on running."""

from namedis.settings import Settings
from tests.stream.deployment import wait_until

TEXTS = {
    "a": "keeps bees on the moor and sells heather honey",
    "b": "keeps bees on the moor and sells beeswax candles",
    "c": "fires porcelain in a kiln",
}


def test_running_workers_take_up_new_settings_and_ids_follow_their_people(site, tmp_path):
    deployment, file = site.deployment, tmp_path / "settings.toml"

    def send(name):
        deployment.send({"name": name, "id": id, "text": f"{name} {TEXTS[id]}."} for id in TEXTS)

    def people(name):
        return len(set(site.clusters()[name].values()))

    send("Ada Quill")
    worker = deployment.worker("--method", "spc-cos")
    refit = deployment.start("refit", "--interval", 0.1)
    deployment.settle()
    wait_until(lambda: not deployment.store.directory.totals().due, "the first refit")
    before = site.clusters()["ada quill"]
    assert people("ada quill") == 2

    file.write_text("[spc]\ncosine_threshold = 0.99\n")
    assert site.run("configure", "--settings", file).status == 0
    wait_until(lambda: people("ada quill") == 3, "the refit under the new settings")
    after = site.clusters()["ada quill"]
    assert after["c"] == before["c"] and before["a"] in (after["a"], after["b"])
    assert Settings.from_toml(site.run("configure").output) == Settings.read(file)

    assert refit.stop() == 0
    worker.wait_for("settings")
    send("Bo Tern")
    deployment.settle()
    assert people("bo tern") == 3
    site.follow()
    site.assert_consumer_is_right(epoch=1)


def test_settings_that_cannot_be_used_change_nothing(site, tmp_path):
    site.work()
    before = site.dump()
    (file := tmp_path / "settings.toml").write_text("[linked]\nthreshhold = 1\n")
    refused = site.run("configure", "--settings", file)
    assert refused.status == 2 and "linked.threshhold" in refused.output
    assert site.dump() == before
