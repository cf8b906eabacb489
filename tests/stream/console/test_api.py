"""The JSON API and its guards, over HTTP."""

import re
from itertools import pairwise
from pathlib import Path

import httpx
import jsonschema
import orjson
import pytest

from stream.cli.main import main
from tests.namedis.clusters.world import NAME
from tests.servers import Servers, throwaway_stack
from tests.stream.console.serving import TOKEN, serve
from tests.stream.deployment import Deployment
from tests.stream.inspection.pages import (
    AWKWARD_NAME,
    DESCRIBED,
    GLACIOLOGIST,
    MARKUP,
    doubtful,
    judgement,
    message,
    namesakes,
)

SAME = {"name": NAME, "verdict": "same", "ids": ["glacier0", "pastry0"]}
POSTED = ("preview", "corrections", "removals", "match", "unwatch", "decisions")


def client(address):
    return httpx.Client(base_url=address, timeout=120, trust_env=False)


@pytest.fixture(scope="module")
def http(address):
    with client(address) as connected:
        yield connected


@pytest.fixture
def ask(http):
    def get(path, status=200, **parameters):
        response = http.get(f"/api/{path}", params=parameters)
        assert response.status_code == status, response.text
        return response.json()

    return get


def test_every_route_answers_as_its_description_says_and_is_in_the_manual(http, ask, live):
    live.send([message("near", "glacier", "cello", name=AWKWARD_NAME)])
    live.send([judgement("same", "two", "web", name=AWKWARD_NAME), b"not json"])
    live.send(
        [{"op": "watch", "id": MARKUP, "names": [DESCRIBED], "description": "cellist, Vienna"}]
    )
    live.settle()
    live.send([judgement("same", "cello0", name=DESCRIBED) | {"watch": MARKUP}])
    live.send([{"op": "different", "names": [NAME, DESCRIBED], "ids": ["cello0", "cello0"]}])
    live.send(doubtful("Arno Keswick", "A. Keswick"))
    live.settle()
    card = ask("name", name=AWKWARD_NAME)["clusters"][0]
    cluster = card["id"]
    name = {"name": AWKWARD_NAME}
    questions = {
        "status": {},
        "names": {"order": "latest"},
        "name": name,
        "cluster": {**name, "id": cluster},
        "holders": {"url": "javascript:alert(1)"},
        "links": name,
        "why": {**name, "id": f"one/{MARKUP}", "other": "two"},
        "review": {},
        "judgements": {},
        "rejected": {},
        "watches": {},
        "watch": {"id": MARKUP},
        "watch-list": {"search": "brandv"},
        "watch-people": {"id": MARKUP},
        "watch-judgements": {},
        "person": {"id": card["person"]},
        "review-joins": {},
        "join-judgements": {},
        "alerts": {},
        "alert": {"watch": MARKUP, "document": "cello0"},
    }
    described = http.get("/openapi.json").json()
    routes = {"/healthz", "/api/alerts.csv", *(f"/api/{path}" for path in (*questions, *POSTED))}
    assert set(described["paths"]) == routes
    manual = Path(__file__).parents[3].joinpath("docs/console.md").read_text()
    assert set(re.findall(r"`(?:GET|POST) (/[\w/.-]+)`", manual)) == routes
    for path, parameters in questions.items():
        response = described["paths"][f"/api/{path}"]["get"]["responses"]["200"]
        schema = response["content"]["application/json"]["schema"]
        answer = ask(path, **parameters)
        assert answer
        whole = {**schema, "components": described["components"]}
        jsonschema.Draft202012Validator(whole).validate(answer)


def test_the_api_and_the_command_give_the_same_answer(ask, live):
    printed = live.run("why", NAME, "glacier0", "cello0", "--json").stdout
    assert ask("why", name="Novak, Maria", id="glacier0", other="cello0") == orjson.loads(printed)


def test_a_judgement_goes_through_kafka_and_the_merged_id_leads_to_its_heir(http, ask, live):
    name = "judy judged"
    live.send(namesakes(name))
    live.settle()
    heir, _, merged = (each["id"] for each in ask("name", name=name)["clusters"])
    assert http.post("/api/judgements", json=SAME | {"name": "Judy JUDGED"}).status_code == 202
    sent = [record for record in live.records("documents") if record.key == name.encode()][-1]
    expected = {"op": "same", "name": "Judy JUDGED", "ids": SAME["ids"], "by": "console"}
    assert orjson.loads(sent.value) == expected
    live.settle()
    found = ask("cluster", name=name, id=merged)
    assert (found["asked"], found["person"]["id"], found["person"]["size"]) == (merged, heir, 4)
    assert found["history"][0]["related"] == [merged]
    assert {"name": name, "id": "pastry0", "cluster": heir} in ask(
        "holders", url="https://pastry0.example/about"
    )


def test_a_match_is_the_commands_and_writes_nothing(http, live):
    before = live.store.head(DESCRIBED)
    answer = http.post("/api/match", json={"name": DESCRIBED, "description": GLACIOLOGIST}).json()
    printed = live.run("match", DESCRIBED, GLACIOLOGIST, "--json").stdout
    assert answer == orjson.loads(printed)
    assert answer[0]["confidence"] >= 0.5
    assert live.store.head(DESCRIBED) == before
    assert http.post("/api/match", json={"name": "no body", "born": 1971}).json() == []
    for bad in ({"born": "last spring"}, {"description": "x" * 2001}):
        assert http.post("/api/match", json={"name": DESCRIBED, **bad}).status_code == 422


def test_a_contradiction_is_refused_with_its_chain(http, live):
    name = "carl contrary"
    pairs = (("glacier0", "cello0"), ("cello0", "pastry0"))
    live.send([*namesakes(name), *(judgement("same", *pair, name=name) for pair in pairs)])
    live.settle()
    response = http.post("/api/judgements", json=SAME | {"name": name, "verdict": "different"})
    assert response.status_code == 409
    assert "'glacier0' is the same as 'cello0'" in response.json()["detail"]


def test_a_forgotten_name_is_gone_at_once(ask, live):
    live.send(namesakes("fay forgotten"))
    live.settle()
    assert ask("name", name="fay forgotten")["document_count"] == 6
    live.send([{"op": "forget", "name": "fay forgotten"}])
    live.settle()
    assert ask("name", 404, name="fay forgotten")["suggestions"] == []


def test_bad_questions_get_a_sentence(ask):
    assert ask("name", 404, name="maria nowak")["suggestions"] == [NAME]
    assert "no document" in ask("why", 404, name=NAME, id="nope")["detail"]
    assert "no document" in ask("why", 404, name=NAME, id="")["detail"]
    assert "no cluster" in ask("links", 404, name=NAME, cluster="nope")["detail"]
    assert "200 characters" in ask("name", 422, name="x" * 201)["detail"]
    assert "query.limit" in ask("name", 422, name=NAME, limit=10**6)["detail"]
    assert ask("names", search='""') == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (orjson.dumps(SAME | {"ids": ["glacier0", "glacier0"]}), 422),
        (orjson.dumps(SAME | {"ids": ["glacier0", "nope"]}), 404),
        (orjson.dumps(SAME | {"verdict": "forget"}), 422),
        (orjson.dumps(SAME | {"by": "x" * 201}), 422),
        (orjson.dumps(SAME | {"by": "x" * 70_000}), 413),
        (orjson.dumps(SAME).replace(b"novak", rb"\ud800"), 404),
        (orjson.dumps(SAME | {"by": "half"}).replace(b"half", rb"\ud800"), 422),
        (b"{", 422),
    ],
    ids=range(8),
)
def test_a_bad_judgement_is_refused(http, body, status):
    headers = {"Content-Type": "application/json"}
    assert http.post("/api/judgements", content=body, headers=headers).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example:8080"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_hosts_and_sites_can_neither_read_nor_judge(http, headers):
    assert http.get("/api/names", headers=headers).status_code == 403
    assert http.post("/api/judgements", json=SAME, headers=headers).status_code == 403


def test_a_form_cannot_judge(http):
    headers = {"Content-Type": "text/plain"}
    response = http.post("/api/judgements", content=orjson.dumps(SAME), headers=headers)
    assert response.status_code == 415


def test_every_answer_has_the_policy_and_no_page_loads_from_a_cdn(http):
    statuses = {"/": 200, "/static/main.js": 200, "/api/name": 422, "/docs": 404, "/redoc": 404}
    for path, status in statuses.items():
        response = http.get(path, headers={"Host": "localhost:9000"})
        assert response.status_code == status
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_with_a_token_it_guards_the_data_and_outlasts_redis(servers, tmp_path):
    with throwaway_stack() as stack:
        stack.redis.start()
        with Deployment(Servers(servers.kafka, stack.redis.url()), tmp_path) as empty:
            process, address = serve(empty, TOKEN)
            right = {"Authorization": f"Bearer {TOKEN}", "Host": "console.example"}
            with client(address) as http:
                assert http.get("/healthz").status_code == 200
                for wrong in ("", TOKEN, f"Bearer {TOKEN}x", "Bearer é".encode()):
                    assert http.get("/api/names", headers={"Authorization": wrong}).is_client_error
                assert http.post("/api/judgements", json=SAME).status_code == 401
                assert "no deployment" in http.get("/api/names", headers=right).json()["detail"]
                stack.redis.kill()
                response = http.get("/api/names", headers=right)
                assert response.status_code == 503
                assert "Cannot reach Redis" in response.json()["detail"]
                assert http.get("/api/status", headers=right).json()["healthy"] is False
                stack.redis.start()
                assert "no deployment" in http.get("/api/names", headers=right).json()["detail"]
            assert (process.stop(), process.log) == (0, f"{address}\n")


def test_it_refuses_to_start_unguarded_or_on_a_taken_port(live, address, monkeypatch, capsys):
    for variable, value in live.settings.environment().items():
        monkeypatch.setenv(variable, value)
    taken = ["console", "--port", str(httpx.URL(address).port)]
    assert main([*taken, "--host", "0.0.0.0"]) == 2
    assert "set NAMEDIS_CONSOLE_TOKEN" in capsys.readouterr().err
    assert main(taken) == 1
    assert "Choose another --port" in capsys.readouterr().err
    monkeypatch.setenv("NAMEDIS_CONSOLE_TOKEN", "short")
    assert main(taken) == 2


def test_a_contradiction_across_names_lists_the_judgements_in_the_way(http, live):
    names = ["una first", "una second", "una third"]
    ends = [(each["name"], each["id"]) for each in doubtful(*names)]
    live.send(doubtful(*names))
    live.settle()

    def judge(verdict, *pair):
        names, ids = zip(*pair, strict=True)
        sent = http.post(
            "/api/join-judgements", json={"names": names, "ids": ids, "verdict": verdict}
        )
        live.settle()
        return sent

    assert [judge("same", *pair).status_code for pair in pairwise(ends)] == [202, 202]
    rows = judge("different", ends[0], ends[2]).json()["judgements"]
    shown = {tuple(sorted(row["judgement"]["names"])) for row in rows}
    assert (len(rows), shown) == (2, set(pairwise(names)))
