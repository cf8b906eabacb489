"""`namedis cluster --report`, opened in Chromium as a file."""

import orjson
import pytest
from playwright.sync_api import expect

from namedis.calibration import Weights
from stream.cli.main import main
from tests.namedis.clusters.world import NAME
from tests.namedis.persons.cast import MESSAGES
from tests.stream.console.steps import THREE_PEOPLE, see_the_glaciologist, sizes
from tests.stream.inspection.pages import AWKWARD_NAME, awkward, doubtful, judgement, namesakes


@pytest.fixture
def page(tab):
    tab.goto("about:blank")
    return tab


@pytest.fixture
def report(tmp_path):
    def write(*options, more=()):
        messages = [*namesakes(), *awkward(), judgement("different", "glacier0", "cello0"), *more]
        given, path = tmp_path / "pages.jsonl", tmp_path / "report.html"
        given.write_bytes(b"\n".join(map(orjson.dumps, messages)))
        assert main(["cluster", str(given), "--jobs", "1", "--report", str(path), *options]) == 0
        return path.as_uri()

    return write


def test_the_report_is_the_console_in_one_file(page, report):
    requested, file = [], report()
    page.on("request", lambda request: requested.append(request.url))
    page.goto(file)
    page.get_by_role("link", name=NAME, exact=True).click()
    expect(sizes(page)).to_have_text(THREE_PEOPLE)
    page.locator(".node[data-key=glacier1]").click()
    expect(page.locator(".why")).to_contain_text("3 documents")
    page.locator(".card h2 a").first.click()
    expect(page.locator(".terms")).to_contain_text("moraine")
    expect(page.locator(".node")).to_have_count(3)
    page.get_by_role("link", name=NAME, exact=True).click()
    page.locator(".tabs").get_by_role("link", name="Judgements").click()
    expect(page.locator(".judgements")).to_contain_text("Different people by ana")
    page.locator(".bar").get_by_role("link", name="Review").click()
    expect(page.locator(".call").first).to_be_visible()
    expect(page.locator(".choices")).to_have_count(0)
    assert {url for url in requested if not url.startswith("data:")} == {file}


def test_the_report_shows_a_person_under_all_their_names_and_doubtful_joins(page, report):
    page.goto(report(more=[*MESSAGES, *doubtful("Robert Hale", "Bob Hale")]))
    page.get_by_role("searchbox").fill("vornet")
    page.locator(".persons li", has_text="i. vorneth").get_by_role("link").click()
    see_the_glaciologist(page)
    page.locator(".bar").get_by_role("link", name="Review").click()
    expect(page.locator(".call", has_text="bob hale and robert hale")).to_be_visible()


def test_page_text_stays_text_in_the_report(page, report):
    page.goto(report())
    page.get_by_role("searchbox").fill("javascript:alert(1)")
    page.get_by_role("link", name="Open the person").click()
    expect(page.locator(".why h3")).to_contain_text("<script>alert(1)</script><img src=x")
    assert page.locator("img, a[href^=javascript]").count() == 0


def test_the_reports_search_takes_names_and_urls_as_people_write_them(page, report):
    page.goto(report())
    for text, heading in (("Novák, Maria", "Names"), ("http://cello1.example/about/#a", "URL")):
        page.get_by_role("searchbox").fill(text)
        expect(page.get_by_role("heading", name="Search")).to_be_visible()
        expect(page.locator(".panel", has_text=heading).last).to_contain_text(NAME)


def test_doubtful_documents_are_marked_and_counted(page, report, tmp_path):
    even_odds = tmp_path / "settings.toml"
    even_odds.write_text(f"[confidence]\nlinked = {[[0.0] * len(Weights._fields)] * 2}")
    page.goto(f"{report('--settings', str(even_odds))}#/name?name={NAME}")
    expect(page.locator(".sureness")).to_have_text(["50% sure 3 doubtful", "50% sure 2 doubtful"])
    expect(page.locator(".document .doubt")).to_have_text(["50%"] * 5)


def test_names_past_the_limit_are_listed_and_say_why_they_are_not_shown(page, report, monkeypatch):
    monkeypatch.setattr("stream.console.report.MOST_DOCUMENTS", 4)
    page.goto(report())
    page.get_by_role("link", name=AWKWARD_NAME).click()
    expect(page.locator(".empty")).to_contain_text("only the largest names")
