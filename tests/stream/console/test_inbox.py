"""Reading and deciding alerts in the browser."""

import csv
import io
import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.stream.console.steps import press
from tests.stream.inspection.pages import GLACIOLOGIST, MARKUP, biography


@pytest.fixture
def customer(live, request):
    """A watched glaciologist with three articles. The id of her watch is her name."""
    name = f"Irma {request.node.name.split('_')[1].title()}dal"
    live.send([{"op": "watch", "id": name, "names": [name], "description": GLACIOLOGIST}])
    for n, title in enumerate(("=1+1", "Ångström", "Third")):
        live.send([biography(f"ice{n}", "glacier", name, title=title)])
        live.settle()
    return name


def decisions(live, watch):
    live.settle()
    leads = live.store.alerts.whole(watch).leads
    return {id: [(d.decision, d.by, d.note) for d in lead.history] for id, lead in leads.items()}


def test_keys_decide_annotate_and_undo_while_the_rows_hold_still(page, visit, live, customer):
    visit("alerts", customer="nobody")
    expect(page.get_by_role("heading", name="No such customer")).to_be_visible()
    page.get_by_label("Customer").fill("keysd")
    rows, keys = page.locator(".alert"), page.keyboard
    expect(rows.locator(".story h3")).to_have_text(["Third", "Ångström", "=1+1"])
    expect(rows.first.locator(".record")).to_contain_text(re.compile(f"{customer}.*Verna"))
    expect(rows.first.locator(".excerpt b")).to_have_text(customer.split())
    expect(rows.first.locator(".evidence")).to_contain_text("Verna Institute")
    rows.first.focus()
    keys.type("csid\n")
    expect(rows.nth(1)).to_be_focused()
    keys.type("du")
    expect(rows.nth(1)).to_be_focused()
    keys.type("jn")
    page.get_by_label("Why?").fill(MARKUP[:40])
    press(page.get_by_role("dialog"), "Dismiss")
    expect(rows.last.locator(".decisions")).to_contain_text(
        re.compile("Dismissed by sid.*<script>")
    )
    assert decisions(live, customer) == {
        "ice2": [("confirmed", "sid", "")],
        "ice1": [("dismissed", "sid", ""), ("open", "sid", "")],
        "ice0": [("dismissed", "sid", MARKUP[:40])],
    }
    live.send([biography("ice3", "glacier", customer, title="Fourth")])
    expect(page.locator(".tabs a")).to_have_text(
        ["Open2", "Matches2", "Possible0", "Confirmed1", "Dismissed1", "All4"]
    )
    expect(rows.locator(".story h3")).to_have_text(["Third", "Ångström", "=1+1"])
    rows.first.press("r")
    expect(rows.locator(".story h3")).to_have_text(["Fourth", "Ångström"])


def test_phones_lose_no_decision_and_overwrite_no_colleagues(page, visit, live, customer):
    page.set_viewport_size({"width": 320, "height": 640})
    page.evaluate("localStorage.setItem('by', 'sid')")
    visit("alerts", customer=customer)
    rows = page.locator(".alert")
    expect(rows).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.context.set_offline(True)
    for row in (rows.first, rows.last):
        press(row, "Confirm")
        expect(row.locator(".state")).to_have_text("Not sent")
    first = {"watch": customer, "document": "ice0", "decision": "dismissed", "by": "ana"}
    live.send([{"op": "decide", **first}])
    live.settle()
    page.context.set_offline(False)
    press(page, "2 decisions not sent")
    expect(page.locator("#toast")).to_contain_text("ana dismissed this alert meanwhile")
    expect(rows.locator(".decisions")).to_contain_text(["Confirmed by sid", "Dismissed by ana"])


def test_exports_hold_what_the_filters_show_with_no_formula(page, visit, live, customer):
    live.send([{"op": "decide", "watch": customer, "document": "ice2", "decision": "dismissed"}])
    live.send([{"op": "watch", "id": "clear", "names": ["Nadia Exportsdal"]}])
    visit("watches", search="exportsdal")
    found = page.locator(".findings")
    expect(found).to_have_text(["2 open matches1 dismissed", "Nothing found"])
    page.get_by_role("link", name="With something open").click()
    expect(found).to_have_count(1)
    page.get_by_role("link", name="2 open matches").click()
    page.get_by_label("Raised from").fill(str(date.today() + timedelta(1)))
    expect(page.get_by_role("heading", name="No alerts")).to_be_visible()
    page.get_by_label("Raised from").fill(str(date.today() - timedelta(1)))
    expect(page.locator(".alert")).to_have_count(2)
    with page.expect_download() as download:
        press(page, "Export CSV")
    table = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [row["title"] for row in table] == ["Ångström", "'=1+1"]
