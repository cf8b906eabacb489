"""Who each person is, and asking for one, in the browser."""

import math
import re

from playwright.sync_api import expect

from stream.refit.persons import settle_persons
from tests.namedis.persons.cast import MESSAGES
from tests.stream.console.steps import confirm, press, see_the_glaciologist
from tests.stream.inspection.pages import (
    DESCRIBED,
    GLACIOLOGIST,
    biography,
    described,
    doubtful,
    judgement,
)


def test_a_card_leads_with_facts_and_each_fact_with_its_source(page, visit):
    visit("name", name=DESCRIBED)
    card = page.locator(".card").first
    expect(card.locator("h2")).to_contain_text("glaciologist, Verna Institute")
    expect(card.locator(".sureness")).to_contain_text(re.compile(r"\d+% sure"))
    card.get_by_role("link", name="1971-07-07").click()
    expect(page.locator(".full li:has([aria-current])")).to_contain_text("7 July 1971")


def test_both_sides_of_a_call_show_the_name_and_their_facts(page, visit):
    visit("name", name=DESCRIBED, tab="review")
    sides = page.locator(".call").first.locator(".subject")
    expect(sides.locator(".excerpt b")).to_have_text(["Ines", "Brandvold"] * 2)
    expect(sides.locator(".known")).to_contain_text(["Occupation"] * 2)


def test_a_description_finds_its_person_or_nobody(page, visit):
    visit("name", name=DESCRIBED, tab="find")
    page.get_by_label("Description").fill(GLACIOLOGIST)
    press(page, "Find")
    expect(page.locator(".candidate").first).to_contain_text(re.compile("Match.*For.*Verna"))
    page.get_by_label("Description").fill("dentist, Ljubljana")
    press(page, "Find")
    expect(page.get_by_role("heading", name="Nobody here matches")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Description")).to_have_value(GLACIOLOGIST)
    expect(page.locator(".candidate").first).to_contain_text("Match")


def test_a_watch_lists_new_documents_by_date_and_takes_a_verdict(page, visit, live):
    name, married = "wanda maiden", "wanda married"
    live.send(described(name))
    visit("name", name=name, tab="find", description=GLACIOLOGIST)
    press(page, "Watch for this person")
    page.get_by_label("Your id").fill("crm-17")
    form = page.get_by_role("dialog")
    for names, born, problem in (
        ("Wanda Maiden, Wanda Married", "", "looks like two names"),
        ("Wanda Maiden; Married, Wanda", "2999", "future"),
    ):
        form.get_by_label("Names, with").fill(names)
        form.get_by_label("Born").fill(born)
        press(form, "Watch")
        expect(form.get_by_role("alert")).to_contain_text(problem)
    form.get_by_label("Born").clear()
    press(form, "Watch")
    found = page.locator(".alert h3")
    expect(found).to_have_text(["glacier1", "glacier0"])
    live.send([biography("between", "glacier", married, published="2020-09-01")])
    press(page, "Show 1 new alert")
    expect(found).to_have_text(["glacier1", "between", "glacier0"])
    expect(page.locator("h1")).to_have_text("Wanda Maiden")
    for whom, verdict, word in (
        (married, "A namesake", "Dismissed"),
        (name, "is them", "Confirmed"),
    ):
        card = page.locator(".candidate", has_text=whom).first
        press(card, verdict)
        confirm(page)
        expect(card.locator(".decided")).to_contain_text(f"{word} by sid")
    expect(page.locator(".alert.withdrawn h3")).to_have_text("between")
    visit("judgements")
    judged = page.locator(".panel", has_text="On watches").locator("li", has_text="crm-17")
    expect(judged).to_contain_text(["Confirmed by sid", "Dismissed by sid"])
    visit("name", name=name)
    page.get_by_role("link", name="Watch crm-17 · 100%").click()
    press(page, "Stop watching")
    press(page.get_by_role("dialog"), "Stop watching")
    expect(page.get_by_role("heading", name="Watches", exact=True)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="This watch is gone")).to_be_visible()


def test_tying_a_person_to_a_watch_warns_of_a_colleagues_judgement(page, visit, live, name):
    live.send([{"op": "watch", "id": "crm-18", "names": [name]}])
    live.settle()
    visit("name", name=name)
    page.locator(".card h2 a").first.click()
    press(page, "Tie to a watch")
    press(page, "crm-18")
    live.send([judgement("different", "glacier0", name=name) | {"watch": "crm-18"}])
    live.settle()
    confirm(page)
    expect(page.get_by_role("alert")).to_contain_text("ana has dismissed this person")
    page.get_by_label("Overrule").check()
    confirm(page)
    expect(page.locator(".watched")).to_have_text("Watch crm-18 · 100%")
    page.get_by_role("searchbox").fill(name.split()[1][:12])
    page.locator("a.watch").click()
    expect(page.locator(".candidate")).to_contain_text(["Confirmed", "2 documents", "1 document"])


def test_a_person_is_found_by_any_spelling_and_a_join_is_reviewed(page, visit, live):
    live.send([*MESSAGES, *doubtful("Robert Hale", "Bob Hale")])
    live.settle()
    settle_persons(live.store, live.producer, math.inf, lambda: True)
    live.settle()
    page.get_by_role("searchbox").fill("Ίλκα Βόρνετ")
    page.locator(".persons li", has_text="i. vorneth").get_by_role("link").click()
    see_the_glaciologist(page)
    press(page.locator(".joins li", has_text="илка ворнет"), "Different")
    confirm(page)
    visit("name", name="bob hale", tab="review")
    call = page.locator(".call", has_text="robert hale")
    press(call, "Same")
    confirm(page)
    expect(call.locator(".state")).to_contain_text("Same person by sid")
    visit("judgements")
    rows = page.locator(".panel", has_text="Across names").locator("li", has_text="by sid")
    expect(rows).to_contain_text([re.compile("Same.*hale"), re.compile("Different.*ворнет")])
    press(rows.first, "Withdraw")
    confirm(page)
    expect(rows).to_have_count(1)
