"""The page in a browser, against a live deployment."""

import re

from playwright.sync_api import expect

from tests.namedis.clusters.world import NAME
from tests.stream.console.steps import THREE_PEOPLE, sizes
from tests.stream.inspection.pages import AWKWARD_NAME, MARKUP, message


def test_from_the_overview_to_a_reason_with_nothing_loaded_from_outside(own_page, address):
    page, requested = own_page, []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(address)
    expect(page.get_by_text("Healthy", exact=True)).to_be_visible()
    page.get_by_role("link", name="All names").click()
    expect(page.locator("h1")).to_have_text("Names")
    page.get_by_role("row", name=NAME).get_by_role("link").click()
    expect(sizes(page)).to_have_text(THREE_PEOPLE)
    expect(page.locator(".graph .node")).to_have_count(6)
    expect(page.locator(".graph .linked").first).to_be_attached()
    page.locator(".node[data-key=cello1]").click()
    expect(page.locator(".why")).to_contain_text("2 documents")
    expect(page.locator(".why .gauge").first).to_contain_text("against a threshold of")
    assert all(url.startswith(address) for url in requested)


def test_arrivals_are_marked_and_move_neither_the_focus_nor_cards_nor_dots(page, visit, live, name):
    visit("name", name=name)
    page.locator(".document", has_text="pastry0").focus()
    places = "all => all.map(dot => [dot.getAttribute('cx'), dot.getAttribute('cy')].join())"
    before = page.locator(".dot").evaluate_all(places)
    live.send([message("glacier3", "glacier", name=name), message("oar", "rowing", name=name)])
    expect(page.locator(".document:has(.tag.good) .title")).to_have_text(["glacier3", "oar"])
    expect(page.locator(".node.new")).to_have_count(2)
    assert set(before) < set(page.locator(".dot").evaluate_all(places))
    live.send([message(f"pastry{n}", "pastry", name=name) for n in (1, 2)])
    expect(sizes(page)).to_have_text(["4 documents", "2 documents", "3 documents", "1 document"])
    expect(page.locator(".document", has_text="pastry0")).to_be_focused()


def test_a_name_appears_with_its_first_document_whose_cut_title_says_so(page, visit, live):
    visit("name", name="liv lively")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
    live.send([message("first", "cello", name="liv lively", title="A long title " * 20)])
    expect(page.locator(".document .title")).to_have_text(re.compile("^A long.*…$"))


def test_search_and_reasons_work_by_keyboard_and_the_picture_comes_early(page):
    keys = page.keyboard
    keys.press("/")
    keys.type("maria nvoak\n")
    expect(page.locator("td a:focus")).to_have_text(NAME)
    keys.press("Enter")
    page.locator(".tabs a").last.focus()
    keys.press("Tab")
    keys.press("ArrowRight")
    keys.press("Enter")
    expect(page.locator(".why h3")).to_have_text("glacier1")
    keys.press("Escape")
    expect(page.locator(".why")).to_have_count(0)


def test_a_refused_link_is_explained_in_a_sentence_that_names_the_other_person(
    page, visit, live, name
):
    live.send([{"op": "different", "name": name, "ids": ["cello0", "cello1"]}])
    visit("name", name=name, id="cello1")
    expect(page.locator(".meaning").first).to_contain_text("judgement")
    page.locator(".meaning a").first.click()
    expect(page.locator(".full .title")).to_have_text(["cello0"])


def test_no_screen_speaks_in_the_methods_own_terms(page, visit):
    for tab in ("people", "topics"):
        visit("name", name=NAME, tab=tab)
        expect(page.locator(".tabs [aria-current]")).to_contain_text(tab.title())
        expect(page.locator("main")).not_to_contain_text(re.compile("PLSA|erplexity|ersion"))


def test_a_url_in_another_spelling_opens_the_person_at_that_document(page, live):
    name, url = "una located", "http://www.Rowing.example/café/#top"
    crew = [message(f"oar{n}", "rowing", name=name) for n in range(27)]
    page.get_by_role("searchbox").fill("https://rowing.example/caf%c3%a9?fbclid=7#crew")
    expect(page.get_by_role("heading", name="Nothing found")).to_be_visible()
    live.send([*crew, message("wanted", "rowing", name=name, url=url)])
    page.get_by_role("link", name="Open the person").click()
    expect(page.locator(".full [aria-current]")).to_contain_text("wanted")
    expect(page.locator(".full [aria-current]")).to_be_in_viewport()
    label = page.locator("h1").text_content()
    expect(page).to_have_title(f"{label} · {name} · namedis")


def test_back_and_reload_keep_the_scroll_position(page, visit):
    page.set_viewport_size({"width": 400, "height": 400})
    visit("name", name=NAME)
    last = page.locator(".card h2 a").last
    last.click()
    expect(page.locator(".crumb")).to_be_in_viewport()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(last).to_be_in_viewport()
        expect(page.locator("h1")).not_to_be_in_viewport()


def test_a_history_outlasts_the_names_other_updates_and_says_when_it_is_cut(
    page, visit, live, name
):
    live.send([message(f"oar{n}", "rowing", name=name) for n in range(55)])
    live.settle()
    visit("name", name=name)
    expect(sizes(page).first).to_have_text("55 documents")
    page.locator(".card h2 a").last.click()
    expect(page.locator(".history li")).to_have_text([re.compile("Created with 1 document")])
    expect(page.locator(".cut")).to_have_count(0)
    page.go_back()
    page.locator(".card h2 a").first.click()
    expect(page.locator(".cut")).to_contain_text("no longer kept")
    expect(page.locator(".history li").first).to_contain_text(re.compile("oar54.*size 55"))
    onward = page.get_by_role("link", name="Next").last
    onward.press("Enter")
    expect(page.locator(".pager").last).to_contain_text("26–50 of 55")
    expect(onward).to_be_focused()


def test_all_names_are_listed_and_an_address_with_no_name_leads_there(page, visit):
    for screen in ("names", "name", "cluster"):
        visit(screen)
        expect(page.get_by_role("row", name=NAME)).to_be_visible()
    visit("names", after="maria")
    expect(page.locator("td a").first).to_have_text(NAME)


def test_rejections_are_shown_with_their_cause_and_message(page, visit, live):
    visit("")
    page.get_by_role("link", name="Rejected").click()
    expect(page.locator("h1")).to_have_text("Rejected messages")
    live.send([b'{"name": "Rita Rejected", "op": "shred"}'] * 13)
    shown = page.locator(".panel", has_text="unknown_op")
    expect(shown).to_contain_text("is not one of")
    shown.get_by_role("link", name="10 of 13").click()
    page.get_by_role("link", name="Next").click()
    expect(shown.locator(".payload")).to_contain_text(["Rita Rejected"] * 3)


def test_page_text_stays_text_and_only_web_addresses_are_links(page, visit):
    page.get_by_role("searchbox").fill("a/../b")
    expect(page.get_by_role("heading", name="Search")).to_be_visible()
    page.get_by_role("table").get_by_role("link", name=AWKWARD_NAME).click()
    expect(page.locator("h1")).to_have_text(AWKWARD_NAME)
    page.locator(".card h2 a").first.click()
    page.locator(".full .document").first.click()
    expect(page.locator(".why h3")).to_contain_text("<script>alert(1)</script><img src=x")
    expect(page.locator(".why .address")).to_have_text("javascript:alert(1)")
    targets = page.locator("main a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert {url.partition("/")[0] for url in targets} == {"#", "https:"}
    assert page.locator("main img, main script").count() == 0
    visit("name", name=AWKWARD_NAME, id=f"one/{MARKUP}", other="two")
    expect(page.get_by_role("heading", name="Why together")).to_be_visible()


def test_nothing_overflows_a_narrow_screen(page, visit):
    page.set_viewport_size({"width": 320, "height": 640})
    screens = [
        ("", {}, ".tiles"),
        ("review", {}, ".call"),
        ("name", {"name": NAME}, ".graph"),
        ("name", {"name": AWKWARD_NAME, "id": "two", "other": "web"}, ".why .choices"),
    ]
    for screen, parameters, sign in screens:
        visit(screen, **parameters)
        expect(page.locator(sign).first).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.get_by_role("button", name="Different")).to_be_in_viewport()


def test_the_theme_follows_the_system_until_it_is_chosen(own_page, address):
    page = own_page
    dark, light = "rgb(19, 21, 25)", "rgb(246, 245, 242)"
    page.emulate_media(color_scheme="dark")
    page.goto(address)
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)
