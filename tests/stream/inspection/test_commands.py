"""`names`, `show`, `why` and `tail` on a live deployment."""

import re

import orjson
import pytest

from namedis.evidence.features import total
from stream.cli.main import main
from stream.migrations.indexes import reindex
from stream.store.encoding import pack_bag, unpack_bag, unpack_members
from tests.namedis.clusters.world import NAME, VOCABULARY
from tests.stream.inspection.pages import (
    AWKWARD_NAME,
    DESCRIBED,
    GLACIOLOGIST,
    MARKUP,
    biography,
    described,
    judgement,
    message,
    namesakes,
    populated,
)
from tests.stream.recovery.dump import dump


@pytest.fixture(scope="module")
def live(servers, tmp_path_factory):
    with populated(servers, tmp_path_factory.mktemp("logs")) as deployment:
        deployment.send([judgement("different", "glacier0", "cello0"), b"not json"])
        deployment.settle()
        assert deployment.run("refit", "--once").returncode == 0
        yield deployment


@pytest.fixture
def namedis(live, capsys, monkeypatch):
    """Runs a command, and gives its output: parsed if it is JSON, the errors if it fails."""
    for variable, value in live.settings.environment().items():
        monkeypatch.setenv(variable, value)

    def run(*words, status=0):
        assert main(words) == status
        printed = capsys.readouterr()
        if "--json" in words:
            return orjson.loads(printed.out)
        return printed.err if status else printed.out

    return run


def test_status_tells_of_a_healthy_deployment(namedis):
    found = namedis("status", "--json")
    assert (found["healthy"], found["problems"]) == (True, [])
    assert found["lag"] == {"read": 0, "assign": 0, "publish": 0}
    assert found["totals"]["rejections"] == {"invalid_json": 1}
    assert [each["partitions"] for each in found["workers"]] == [[0, 1]]
    assert found["model"]["version"] == 1
    assert found["last_refit"] >= found["model"]["published"] > 0
    assert re.search(r"invalid_json +1\n", namedis("status"))


def test_names_are_listed_by_size_or_by_change(namedis, live):
    live.send([message("new", "cello", name="Lena Late")])
    live.settle()
    assert namedis("names", "--latest", "--json")[0]["name"] == "lena late"
    (largest,) = namedis("names", "--limit", "1", "--json")
    assert (largest["documents"], largest["clusters"]) == (6, 3)
    assert re.search(r"maria novak +6 +3 ", namedis("names"))


@pytest.mark.parametrize("typed", ["Maria Nowak", "Novak Maria", "naria novak", "novak", "mar"])
def test_a_mistyped_name_suggests_the_right_one(namedis, typed):
    assert "Did you mean 'maria novak'" in namedis("show", typed, status=1)
    assert namedis("names", typed, "--json")[0]["name"] == NAME


def test_a_slip_in_the_first_letter_is_found_beyond_the_alphabetical_neighbours(
    namedis, live, monkeypatch
):
    monkeypatch.setattr("stream.inspection.search._NEIGHBOURS", 0)
    assert "Did you mean 'maria novak'" in namedis("show", "zaria novak", status=1)
    assert "Did you mean" not in namedis("show", "quentin quux", status=1)


def test_every_name_is_found_by_any_of_its_words_also_after_reindexing(namedis, live, monkeypatch):
    monkeypatch.setattr("stream.inspection.search._NEIGHBOURS", 0)
    monkeypatch.setattr("stream.store.lookup._PAGE", 2)
    crowd = [f"x{n:02} al-quarry" for n in range(12)]
    live.send([message("x", "cello", name=name) for name in (*crowd, "王小明")])
    live.settle()
    before = dump(live.redis, live.settings.prefix)
    live.redis.unlink(live.store.keys.of_partition(0, "terms"))
    reindex(live.store)
    after = dump(live.redis, live.settings.prefix)
    indexes = [key for key in before if key.endswith((b":terms", b":urls"))]
    assert [after[key] for key in indexes] == [before[key] for key in indexes]
    for text, names in (("Quarry", crowd), ("quar x07", crowd[7:8]), ("小明", ["王小明"])):
        assert [each["name"] for each in namedis("names", text, "--json")] == names


def test_show_gives_the_class_people_models_topics_and_judgements(namedis, live):
    shown = namedis("show", "Novák, Maria", "--json")
    held = {(NAME, p["id"]): c["id"] for c in shown["clusters"] for p in c["documents"]}
    assert held == {key: cluster for key, cluster in live.export().items() if key[0] == NAME}
    assert shown["clusters"][0]["terms"][0]["count"] >= 3
    assert not shown["refit_due"]
    text = namedis("show", NAME)
    assert f"Perplexity  {shown['perplexity']['label']}" in text
    assert " ".join(shown["topics"][0]["words"]) in text
    assert re.search(r"different +glacier0 +cello0 +ana", text)
    assert "2 more follow: --offset 1" in namedis("show", NAME, "--limit", "1")


def test_the_terms_come_from_the_stored_language_model(namedis, live):
    name = "sealed model"
    live.send([message(f"p{n}", "rowing", name=name, title="") for n in range(20)])
    live.settle()

    def count():
        (person,) = namedis("show", name, "--json")["clusters"]
        return max(
            term["count"] for term in person["terms"] if term["word"] in VOCABULARY["rowing"]
        )

    assert count() == 20
    key = live.store.keys.of_name(name, "models")
    ((members, packed),) = live.redis.hgetall(key).items()
    live.redis.hset(key, members, pack_bag(total([unpack_bag(packed)] * 2)))
    assert count() == 20 + len(unpack_members(members))
    live.send([{"op": "forget", "name": name}])
    live.settle()


def test_show_follows_a_merged_cluster_to_its_heir(namedis, live):
    name = "mira merged"
    live.send(namesakes(name)[2:])
    live.settle()
    heir, merged, _ = (each["id"] for each in namedis("show", name, "--json")["clusters"])
    live.send([judgement("same", "cello0", "glacier2", name=name)])
    live.settle()
    text = namedis("show", name, merged)
    assert text.startswith(f"{merged} was merged into {heir}.")
    assert re.search(rf"correction +updated +1 +0 +3 +{merged}", text)
    assert "has no cluster 'c-0'" in namedis("show", name, "c-0", status=1)


def test_why_gives_scores_evidence_and_judgements(namedis):
    (link, *_) = namedis("why", NAME, "glacier1", "--json")["links"]
    assert link["verdict"] == "linked"
    assert link["score"] >= link["threshold"]
    text = namedis("why", NAME, "glacier1")
    assert f"Linked: score {link['score']:.3g}, threshold {link['threshold']:.3g}" in text
    assert link["evidence"][0] in text
    assert re.search(r"Confidence +\d+%", text)
    assert "a judgement holds" in namedis("why", NAME, "glacier1", "cello1")
    assert "no document with the id 'nope'" in namedis("why", NAME, "glacier1", "nope", status=1)


def test_show_says_who_each_person_is_and_passes_on_what_the_sender_gave(namedis):
    assert re.search(r"Occupation +glaciologist \(2\)", namedis("show", DESCRIBED))
    page = namedis("show", DESCRIBED, "--json")["clusters"][0]["documents"][1]
    assert (page["published"], page["meta"]) == ("2021-03-01", {"batch": 1})


def test_match_gives_the_evidence_for_and_against(namedis):
    text = namedis("match", DESCRIBED, GLACIOLOGIST)
    assert re.match(r"1 match.\n\n\d+% .*\n +Agrees +occupation glaciologist", text)
    text = namedis("match", DESCRIBED, "glaciologist", "--born", "1940")
    assert re.match(r"Nobody here matches.*Conflicts +born 1971", text, re.DOTALL)
    assert "must be written" in namedis("match", DESCRIBED, "--born", "soon", status=2)


def test_tail_prints_one_names_updates_as_they_come(live):
    tail = live.start("tail", "Tess Tailed", "--limit", 1)
    tail.wait_for("Following")
    live.send([message("a", "cello", name="Not Her"), message("b", "cello", name="Tess Tailed")])
    assert tail.wait(120) == 0
    assert re.fullmatch(r".*\n.* tess tailed  v1 documents  c-\w+ created \+1 = 1 .*\n", tail.log)


def test_a_new_page_about_a_watched_person_is_an_alert(live, namedis):
    name = "willa watched"
    live.send(
        [
            *described(name),
            {"op": "watch", "id": "crm-1", "names": [name], "description": GLACIOLOGIST},
        ]
    )
    live.settle()
    assert re.search(r"Watches +crm-1 \d+%", namedis("show", name))
    assert re.search(r"Watches +crm-1 \d+%", namedis("why", name, "glacier0"))
    tail = live.start("tail", "--watch", "crm-1", "--limit", 1)
    tail.wait_for("Following")
    live.send([biography("expedition", "glacier", name)])
    assert tail.wait(120) == 0
    assert re.match(r".*\ncrm-1  \d+%  match .*\n  .*glaciologist", tail.log)
    assert "  Document: expedition\n" in tail.log


def test_tail_from_the_start_prints_the_topics_own_messages(namedis, live):
    first = namedis("tail", NAME, "--from-start", "--limit", "1", "--json")
    assert first == next(update for update in live.updates() if update["name"] == NAME)


def test_text_from_pages_cannot_act_on_the_terminal(live, namedis, capsys):
    id = f"one/{MARKUP}"
    commands = [
        ["names"],
        ["names", "\udcff"],
        ["show", NAME, "\udcff"],
        ["show", AWKWARD_NAME],
        ["why", AWKWARD_NAME, id, "two"],
        ["why", AWKWARD_NAME, f"unknown {MARKUP}"],
        ["tail", AWKWARD_NAME, "--from-start", "--limit", "3"],
    ]
    for words in commands:
        main(words), main([*words, "--json"])
    printed = "".join(capsys.readouterr())
    assert r"[bold]x[/oops] \x1b[2J\x9b\u202e" in printed
    assert not set(printed) & set("\x1b\x9b\u202e")
    assert namedis("why", AWKWARD_NAME, id, "--json")["ids"] == [id]


@pytest.mark.parametrize("name", ["", " ", "x" * 201])
def test_what_is_no_name_is_wrong_usage(namedis, name):
    assert "The name is" in namedis("show", name, status=2)
