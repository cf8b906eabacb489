"""Correcting mistakes in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.stream.console.steps import THREE_PEOPLE, confirm, press, select, sizes
from tests.stream.inspection.pages import judgement, message


def choose(page, size):
    page.locator("dialog .people button", has_text=size).click()


def verdicts(live, name):
    return {pair: (j.verdict, j.by) for pair, j in live.store.load(name).judgements.items()}


def test_a_judgement_that_moves_nothing_is_listed_at_once_across_names(page, visit, name):
    visit("name", name=name, id="glacier0", other="glacier1")
    press(page, "Same")
    expect(page.get_by_role("dialog")).to_contain_text("No document moves")
    confirm(page)
    expect(page.locator("#toast")).to_contain_text("Done")
    page.locator(".bar").get_by_role("link", name="Judgements").click()
    row = page.locator(".judgements li", has_text=name)
    expect(row).to_contain_text("Same person by sid, just now")
    expect(row.locator(".end")).to_have_text(["glacier0", "glacier1"])


def test_a_judgement_shows_what_it_will_move_and_then_what_it_did(page, visit, live, name):
    live.send([judgement("different", "glacier1", "cello1", name=name)])
    live.settle()
    visit("name", name=name)
    page.locator(".document", has_text="glacier0").click()
    page.get_by_role("link", name="Compare with another document").click()
    expect(page.locator(".prompt")).to_be_visible()
    page.locator(".document", has_text="cello0").click()
    press(page, "Same")
    expect(page.locator(".results")).to_contain_text(re.compile("of the [23] from"))
    promised = re.findall(r"with (\d+ documents?)", page.locator(".results").text_content())
    press(page, "Cancel")
    assert len(verdicts(live, name)) == 1
    press(page, "Same")
    confirm(page)
    expect(page.locator("#toast")).to_contain_text("Done. Now:")
    expect(sizes(page)).to_have_text(sorted([*promised, "1 document"], reverse=True))


def test_a_contradiction_lists_the_judgements_in_the_way_to_withdraw(page, visit, live, name):
    pairs = (("glacier0", "glacier1"), ("glacier1", "glacier2"))
    live.send([judgement("same", *pair, name=name) for pair in pairs])
    live.settle()
    visit("name", name=name, id="glacier0", other="glacier2")
    press(page, "Different")
    rows = page.locator("dialog .judgements li")
    expect(rows).to_contain_text(["Same person by ana, just now"] * 2)
    expect(rows.first.locator(".end")).to_have_text(["glacier0", "glacier1"])
    press(rows.first, "Withdraw")
    confirm(page)
    expect(page.locator("#toast")).to_contain_text("Done")
    assert list(verdicts(live, name)) == [pairs[1]]


def test_selected_documents_move_against_older_judgements_and_back(page, visit, live, name):
    live.send([judgement("same", "glacier0", "glacier1", name=name)])
    live.settle()
    before = verdicts(live, name).keys()
    visit("name", name=name)
    select(page, "glacier1", "glacier2")
    press(page, "Move to")
    choose(page, "2 documents")
    expect(page.locator(".overridden")).to_contain_text("Same person by ana")
    confirm(page)
    expect(sizes(page)).to_have_text(["4 documents", "1 document", "1 document"])
    press(page.locator("#toast"), "Undo")
    confirm(page)
    expect(sizes(page)).to_have_text(THREE_PEOPLE)
    assert verdicts(live, name).keys() == before


def test_a_new_person_and_a_merge_can_be_undone_after_a_reload(page, visit, name):
    visit("name", name=name)
    select(page, "cello1")
    press(page, "New person")
    confirm(page)
    expect(sizes(page)).to_have_count(4)
    press(page.locator(".card", has_text="pastry0"), "Merge with")
    choose(page, "3 documents")
    confirm(page)
    expect(page.locator("#toast")).to_contain_text("(4 documents)")
    page.locator(".card h2 a").first.click()
    expect(page.locator(".history li").first).to_contain_text("Gained 1 document from c-")
    expect(page.locator(".history li").first.locator(".end")).to_have_text("pastry0")
    page.locator(".history a").first.click()
    expect(page.locator(".notices")).to_contain_text("was merged into this cluster")
    visit("name", name=name, tab="judgements")
    page.reload()
    for correction in ("Move 1 document", "Merge"):
        row = page.locator(".entries li", has_text=re.compile(f"^{correction}"))
        press(row, "Undo")
        confirm(page)
        expect(row).to_have_count(0)
    visit("name", name=name)
    expect(sizes(page)).to_have_text(THREE_PEOPLE)


def test_a_removal_lists_its_documents_and_takes_no_others(page, visit, live, name):
    visit("name", name=name)
    select(page, "pastry0")
    page.locator(".card h2 a").first.click()
    press(page, "Remove person")
    expect(page.locator(".selection")).to_have_count(0)
    expect(page.locator(".doomed li")).to_have_text(["glacier0", "glacier1", "glacier2"])
    live.send([judgement("same", "glacier0", "cello0", name=name)])
    live.settle()
    press(page.get_by_role("dialog"), "Remove")
    press(page, "Remove…")
    expect(page.locator(".doomed li")).to_have_text(["pastry0"])
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator(".document .title")).to_have_text(["cello0", "cello1"])


def test_a_withdrawn_judgement_keeps_its_row_so_a_second_click_is_harmless(page, visit, live, name):
    live.send([judgement("same", "glacier0", id, name=name) for id in ("cello0", "pastry0")])
    visit("name", name=name, tab="judgements")
    rows = page.locator(".judgements li")
    expect(rows).to_have_count(2)
    page.get_by_role("button", name="Withdraw").first.dblclick()
    confirm(page)
    expect(rows).to_contain_text(["Withdrawn", "Same person"])
    assert len(verdicts(live, name)) == 1


@pytest.fixture
def calls(page, visit, live, name):
    live.send([message(f"oar{n}", "rowing", name=name) for n in range(2)])
    live.settle()
    visit("name", name=name, tab="review")
    expect(page.locator(".call").nth(2)).to_be_visible()
    return page.locator(".call")


def test_skipping_withdraws_nothing_and_a_colleagues_judgement_shows(live, name, calls):
    pair = calls.first.locator("h3").all_inner_texts()
    live.send([judgement("same", *pair, name=name)])
    expect(calls.first.locator(".state")).to_contain_text("Same person by ana")
    for call in (calls.first, calls.nth(1)):
        press(call, "Skip")
    expect(calls.nth(1).locator(".state")).to_have_text("Skipped")
    live.settle()
    assert list(verdicts(live, name).values()) == [("same", "ana")]


def test_keys_judge_a_call_once_and_only_j_and_k_move_the_focus(page, live, name, calls):
    held, keys = [], page.keyboard
    page.route("**/api/corrections", lambda route: held.append(route), times=1)
    pair = tuple(sorted(calls.first.locator("h3").all_inner_texts()))
    keys.type("jd")
    expect(page.get_by_label("Who is judging?")).to_be_focused()
    keys.type("sid\n")
    expect(calls.first.locator(".state")).to_have_text("Sending…")
    keys.type("sj")
    (sending,) = held
    sending.continue_()
    expect(calls.first.locator(".state")).to_contain_text("Different people by sid")
    expect(calls.nth(1)).to_be_focused()
    assert verdicts(live, name) == {pair: ("different", "sid")}


def test_keys_leave_the_old_calls_alone_while_the_next_load(page, calls):
    held, previews = [], []
    page.route("**/api/review*", lambda route: held.append(route), times=1)
    page.route("**/api/preview", lambda route: previews.append(route.abort()))
    press(page, "Load the next calls")
    expect(page.locator("main")).to_have_attribute("aria-busy", "true")
    calls.first.focus()
    page.keyboard.type("d")
    press(calls.first, "Same")
    held[0].continue_()
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    page.unroute("**/api/preview")
    assert not previews
