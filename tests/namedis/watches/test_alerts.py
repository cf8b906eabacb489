"""Alerts and decisions on them, in the library."""

import random

import pytest
import zstandard

from namedis import Disambiguator, Document, Rejected
from namedis.clusters import sightings
from namedis.clusters.screening import Screening

NAME, MAIDEN, WATCH = "maria novak", "maria kovac", "crm-17"
DESCRIPTION = "glaciologist, Verna Institute"
ICE = "She surveys moraines, crevasses, seracs, firn and meltwater on the Triglav icefall."
GLACIER = "{} is a glaciologist at the Verna Institute. " + ICE
ARREST = "{} was arrested on Monday for fraud. " + ICE
CELLO = "{} is a cellist in the Aurora Quartet. She plays sonatas, rondos and scherzos."
FILLER = " ".join(f"Station {n} logged reading {n * 37} in week {n + 3}." for n in range(30))


def article(id, template=GLACIER, who="Maria Novak", more="", **fields):
    return Document("", id=id, text=f"{template.format(who)} {more or id}", **fields)


class Desk:
    """A library with one watch, and a consumer that checks what the topic promises."""

    def __init__(self, names=("Maria Novak", "Maria Kovac")):
        self.events, self.held, self._versions = [], {}, {}
        self.people = Disambiguator(on_alert=self.consume)
        self.people.watch(WATCH, names, DESCRIPTION)

    def consume(self, alert):
        assert alert.version == self._versions.get(alert.watch, 0) + 1
        self._versions[alert.watch] = alert.version
        key = alert.watch, alert.document
        assert (alert.event == "raised") == (self.held.pop(key, None) is None)
        if alert.event != "withdrawn":
            self.held[key] = alert
        self.events.append((alert.event, alert.document))

    def add(self, *documents):
        for each in documents:
            self.people.add(each)

    def alerts(self, least=0.0):
        listed = self.people.alerts()
        assert {(each.watch, each.document): each for each in listed} == self.held
        return {each.document: each for each in listed if each.confidence >= least}

    def decisions(self):
        return {id: alert.decision for id, alert in self.alerts().items()}


@pytest.fixture
def desk():
    return Desk()


def test_an_alert_tells_of_its_document_and_cites_its_evidence(desk):
    told = {"title": "Ice", "url": "https://a.example/1", "published": "2026-09-02"}
    desk.add(article("ice", meta={"feed": 7}, **told), article("music", CELLO))
    assert list(desk.alerts(0.5)) == ["ice"]
    message = desk.alerts()["ice"].message()
    assert message.items() >= {**told, "meta": {"feed": 7}, "decision": "open"}.items()
    assert (message["name"], message["mention"]) == (NAME, "Maria Novak")
    assert "glaciologist" in message["passage"]
    assert ("occupation", "ice") in {(each["kind"], each["source"]) for each in message["agreeing"]}
    assert not {"by", "copy_of", "decided"} & message.keys()


def test_two_names_of_a_watch_raise_one_alert_and_a_repeat_raises_none(desk):
    both = article("both", more="The glaciologist Maria Kovac, of the Verna Institute, agrees.")
    desk.add(both, both)
    assert (desk.people.names(), desk.events) == ([MAIDEN, NAME], [("raised", "both")])


def test_a_story_is_reported_once_a_later_page_identifies_its_person(desk):
    desk.add(article("arrest", ARREST))
    assert not desk.alerts(0.5)
    desk.add(article("ice"))
    assert "arrested" in desk.alerts(0.5)["arrest"].passage


def test_a_watch_that_comes_or_is_edited_screens_what_is_stored(desk):
    desk.add(article("ice"), article("music", CELLO))
    desk.people.watch(WATCH, "Maria Novak", "cellist, Aurora Quartet")
    assert list(desk.alerts(0.5)) == ["music"]
    desk.people.watch("crm-18", "Maria Novak", DESCRIPTION)
    assert [each.document for each in desk.people.alerts("crm-18", least=0.5)] == ["ice"]


def test_an_alert_does_not_flicker_around_a_threshold(desk, monkeypatch):
    score = 0.0
    monkeypatch.setattr(Screening, "document_confidence", lambda *_: score)
    for listing in ("of_document", "of_cluster"):
        monkeypatch.setattr(Screening, listing, lambda *_: {WATCH: score} if score >= 0.1 else {})
    for n, score in enumerate((0.11, 0.08, 0.12, 0.07, 0.52, 0.45, 0.55, 0.44, 0.3, 0.01)):  # noqa: B007
        desk.add(article(f"ice{n}"))
    events = [event for event, id in desk.events if id == "ice0"]
    assert events == ["raised", "changed", "changed", "withdrawn"]


def test_a_decision_reaches_the_copies_of_an_article_and_nothing_else(desk):
    desk.add(article("wire", more=FILLER), article("reprint", more=FILLER), article("other"))
    assert desk.alerts()["reprint"].copy_of == "wire"
    desk.people.decide(WATCH, "reprint", "dismissed", by="ada", note="old news")
    desk.add(article("late", more=FILLER))
    decided = dict.fromkeys(("wire", "reprint", "late"), "dismissed")
    assert desk.decisions() == decided | {"other": "open"}
    desk.people.delete("", "wire")
    assert (desk.alerts()["reprint"].copy_of, desk.alerts()["late"].copy_of) == ("", "reprint")


def test_a_decision_outlasts_scores_recrawls_edits_and_saving(desk, tmp_path):
    desk.add(article("ice"), article("ice2"))
    desk.people.decide(WATCH, "ice", "dismissed", by="ada")
    desk.people.decide(WATCH, "ice", "confirmed", by="bo", note="same passport")
    desk.add(article("ice", more="Corrected on Tuesday.", title="Corrected"))
    desk.people.refit()
    desk.people.watch(WATCH, "Maria Novak", "dentist, Norwich", born="1850")
    desk.people.watch(WATCH, "Maria Nowak", "dentist, Norwich", born="1850")
    desk.people.save(tmp_path / "state")
    desk.people = Disambiguator.load(tmp_path / "state", on_alert=desk.consume)
    (alert,) = desk.alerts().values()
    assert (alert.decision, alert.note, alert.title) == ("confirmed", "same passport", "Corrected")
    history = [(each.decision, each.by) for each in desk.people.decisions(WATCH, "ice")]
    assert history == [("dismissed", "ada"), ("confirmed", "bo")]
    desk.people.delete(NAME, "ice")
    assert desk.alerts() == {}


def test_a_decision_made_meanwhile_is_not_overwritten_unseen(desk):
    desk.add(article("ice"))
    seen = desk.alerts()["ice"].version
    (theirs,) = desk.people.decide(WATCH, "ice", "confirmed", by="ada", version=seen)
    with pytest.raises(Rejected, match="ada confirmed this alert meanwhile"):
        desk.people.decide(WATCH, "ice", "dismissed", by="bo", version=seen)
    desk.people.decide(WATCH, "ice", "dismissed", by="bo", version=theirs.version)
    assert desk.decisions() == {"ice": "dismissed"}


@pytest.mark.parametrize(
    ("given", "reason"),
    [(("nothing", "confirmed"), "unknown_alert"), (("ice", "maybe"), "invalid_field")],
)
def test_a_decision_needs_an_alert_and_a_known_word(desk, given, reason):
    desk.add(article("ice"))
    with pytest.raises(Rejected) as raised:
        desk.people.decide(WATCH, *given)
    assert raised.value.reason == reason


@pytest.mark.parametrize(
    "remove",
    [
        lambda people: people.forget(NAME),
        lambda people: people.forget(NAME, cluster=people.clusters(NAME)[0].id),
        lambda people: people.delete("", "glacier-page"),
    ],
)
def test_a_removal_withdraws_even_a_decided_alert_and_leaves_nothing(desk, tmp_path, remove):
    desk.add(article("glacier-page"), article("arrest", ARREST))
    for id in ("glacier-page", "arrest"):
        desk.people.decide(WATCH, id, "confirmed")
    remove(desk.people)
    assert "glacier-page" not in desk.alerts()
    desk.people.save(tmp_path / "state")
    _, _, packed = (tmp_path / "state").read_bytes().partition(b"\n")
    assert b"glacier-page" not in zstandard.decompress(packed)


def test_unwatch_withdraws_all_and_leaves_no_id_under_a_former_name(desk, tmp_path):
    desk.add(article("ice"), article("thesis", who="Maria Kovac"))
    desk.people.decide(WATCH, "thesis", "confirmed")
    desk.people.watch(WATCH, "Maria Novak", DESCRIPTION)
    desk.people.unwatch(WATCH)
    assert desk.alerts() == {}
    desk.people.save(tmp_path / "state")
    _, _, packed = (tmp_path / "state").read_bytes().partition(b"\n")
    assert WATCH.encode() not in zstandard.decompress(packed)


def test_a_judgement_speaks_for_a_whole_person_under_every_name(desk):
    both = article("both", more="The glaciologist Maria Kovac, of the Verna Institute, agrees.")
    desk.add(both, article("ice"), article("music", CELLO))
    desk.people.different(NAME, "both", watch=WATCH)
    desk.people.same(NAME, "music", watch=WATCH)
    assert {id: each.confidence for id, each in desk.alerts().items()} == {"music": 1}
    desk.people.unsure(NAME, "both", watch=WATCH)
    assert set(desk.alerts(0.5)) == {"both", "ice", "music"}


def test_a_confirmed_page_lifts_its_cluster_but_for_a_page_that_contradicts_the_watch():
    people = Disambiguator()
    people.watch(WATCH, "John Smith", born="1971")
    for id, born in {"confirmed": "", "plain": "", "elder": ", born in 1934,"}.items():
        people.add(Document("John Smith", id=id, text=f"John Smith{born} is here. {ICE} {id}"))
    assert len(people.clusters("John Smith")) == 1 and not people.alerts(least=0.5)
    people.same("John Smith", "confirmed", watch=WATCH)
    assert {each.document for each in people.alerts(least=0.5)} == {"confirmed", "plain"}


def test_confirming_a_stray_page_says_less_of_its_cluster(monkeypatch):
    def belonging(live, number, _):
        return 0.3 if live.state.ids[number] == "stray" else 0.9

    monkeypatch.setattr(sightings, "confidence", belonging)
    people = Disambiguator()
    people.watch(WATCH, "John Smith")
    for id in ("stray", "one", "two"):
        people.add(article(id, ARREST, "John Smith"))
    people.same("John Smith", "stray", watch=WATCH)
    assert [each.document for each in people.alerts(least=0.5)] == ["stray"]
    people.same("John Smith", "one", watch=WATCH)
    assert len(people.alerts(least=0.5)) == 3


def test_judgements_survive_a_mistyped_name_and_its_correction():
    desk = Desk("Maria Novak")
    desk.add(article("ice"), article("ice2"), article("music", CELLO))
    desk.people.different(NAME, "ice", watch=WATCH)
    desk.people.same(NAME, "music", watch=WATCH)
    desk.events.clear()
    desk.people.watch(WATCH, "Maria Nvoak", DESCRIPTION)
    desk.people.watch(WATCH, "Maria Novak", DESCRIPTION)
    assert (list(desk.alerts()), desk.events) == (["music"], [])
    assert [[w.confidence for w in c.watches] for c in desk.people.clusters(NAME)] == [[], [1]]


def test_a_judgement_follows_its_document_to_a_corrected_name():
    desk = Desk("Maria Novack")
    desk.people.add(Document("Maria Novack", id="ice", text=GLACIER.format("Maria Novack")))
    desk.people.different("Maria Novack", "ice", watch=WATCH)
    desk.people.watch(WATCH, "Maria Novak", DESCRIPTION)
    desk.add(article("ice"), article("ice2"))
    assert desk.alerts() == {}


@pytest.mark.parametrize(
    ("name", "described"), [("Ivo Brezar", "dentist"), ("Maria Novak", "cellist, Aurora Quartet")]
)
def test_an_id_that_is_given_to_another_person_inherits_nothing(desk, name, described):
    desk.people.watch(WATCH, "Maria Novak", DESCRIPTION, born="1971")
    desk.add(article("ice"), article("music", CELLO))
    desk.people.same(NAME, "ice", watch=WATCH)
    desk.people.different(NAME, "music", watch=WATCH)
    desk.people.decide(WATCH, "ice", "confirmed")
    desk.people.watch(WATCH, name, described, born="1990")
    assert list(desk.alerts(0.5)) == (["music"] if name == "Maria Novak" else [])
    assert set(desk.decisions().values()) <= {"open"}


@pytest.mark.parametrize("seed", range(6))
def test_a_consumer_holds_the_alerts_in_force_whatever_happens(seed):
    desk, rng = Desk(), random.Random(seed)
    people, ids = desk.people, [f"d{n}" for n in range(8)]
    for _ in range(70):
        id, who = rng.choice(ids), rng.choice(["Maria Novak", "Maria Kovac"])
        page = article(id, rng.choice([GLACIER, ARREST, CELLO]), who, rng.choice(["", FILLER]))
        names = rng.sample(["Maria Novak", "Maria Kovac"], rng.randint(1, 2))
        judge = rng.choice([people.same, people.different, people.unsure])
        acts = [
            *[(people.add, (page,), {})] * 6,
            (people.delete, ("", id), {}),
            (people.watch, (WATCH, names, DESCRIPTION), {}),
            (people.decide, (WATCH, id, rng.choice(["confirmed", "open"])), {}),
            (judge, (who, id), {"watch": WATCH}),
            (people.refit, (), {}),
        ]
        act, given, options = rng.choice(acts)
        try:
            act(*given, **options)
        except Rejected:
            continue
        stored = {id for n in people.names() for c in people.clusters(n) for id in c.documents}
        for alert in desk.alerts().values():
            cited = {each.source for each in (*alert.agreeing, *alert.conflicting)} - {""}
            assert {alert.document, *cited} <= stored
    people.forget(NAME), people.forget(MAIDEN)
    assert desk.alerts() == {}
