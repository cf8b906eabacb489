"""What the page says when a server hangs or the console goes, and how it recovers."""

import re
import signal
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.faults.proxy import HOST, Proxy
from tests.namedis.clusters.world import NAME
from tests.stream.console.serving import TOKEN, serve
from tests.stream.console.steps import confirm, press, select, sizes
from tests.stream.inspection.pages import namesakes


@pytest.fixture(scope="module")
def guarded(live, servers):
    """A console with a token, and the proxy that leads to each server."""
    redis = Proxy(urlsplit(servers.redis).port)
    kafka = Proxy(urlsplit(f"//{servers.kafka}").port)
    options = ("--redis", f"redis://{HOST}:{redis.port}", "--kafka", f"{HOST}:{kafka.port}")
    with closing(redis), closing(kafka):
        process, address = serve(live, TOKEN, *options)
        yield address, {"redis": redis, "kafka": kafka}
        process.kill()


def sign_in(page, token=TOKEN):
    page.get_by_label("token").fill(token)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("server", ["redis", "kafka"])
def test_a_hanging_server_is_not_called_healthy(own_page, guarded, server):
    page, (address, proxies) = own_page, guarded
    page.clock.install()
    page.goto(address)
    sign_in(page)
    expect(page.locator(".tag.big")).to_have_text("Healthy")
    proxies[server].hold()
    try:
        # Only the page's own watch on the time can notice so soon.
        while page.locator(".tag.big").text_content() == "Healthy":
            page.clock.run_for(500)
        expect(page.locator("#pulse")).to_have_text("Waiting")
        expect(page.locator("#outage")).to_contain_text("may be hanging")
        page.set_viewport_size({"width": 400, "height": 400})
        page.locator(".panel").last.scroll_into_view_if_needed()
        expect(page.locator("#outage")).to_be_in_viewport()
    finally:
        proxies[server].release(deliver=True)
    expect(page.locator(".tag.big")).to_have_text("Healthy")
    expect(page.locator("#pulse")).to_have_text("Live")


@pytest.mark.parametrize(("screen", "sign"), [("review", ".call"), ("search?text=nov", "td a")])
def test_a_screen_that_holds_still_notices_an_outage_and_recovers(page, address, screen, sign):
    page.goto(f"{address}#/{screen}")
    expect(page.locator(sign).first).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("#pulse")).to_have_text("Offline")
    expect(page.locator(sign).first).to_be_visible()
    page.evaluate("location.hash += location.hash.includes('?') ? 'ak' : '?batch=1'")
    expect(page.get_by_text("The console does not answer")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#pulse")).to_have_text("Live")
    expect(page.locator(sign).first).to_be_visible()


def test_it_asks_for_the_token_and_again_when_that_has_changed(tab, guarded):
    page = tab
    page.goto(f"{guarded[0]}#/name?name={NAME}")
    for token, outcome in (("wrong", page.get_by_role("alert")), (TOKEN, sizes(page).first)):
        sign_in(page, token)
        expect(outcome).to_be_visible()
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator(".call").first).to_be_visible()
    page.evaluate("sessionStorage.setItem('token', 'the-token-of-yesterday')")
    sign_in(page)
    expect(page.locator(".call").first).to_be_visible()


@contextmanager
def down(part, live, proxies):
    if part == "worker":
        live.processes[0].send_signal(signal.SIGSTOP)
    else:
        proxies[part].hold()
    try:
        yield
    finally:
        live.processes[0].send_signal(signal.SIGCONT)
        if part != "worker":
            proxies[part].release(deliver=False)


@pytest.mark.parametrize("part", ["worker", "kafka", "redis"])
def test_nothing_typed_or_ticked_is_lost(tab, live, guarded, part):
    page, (address, proxies), name = tab, guarded, f"olga {part}less"
    live.send(namesakes(name))
    page.goto(f"{address}#/name?name={name}")
    page.evaluate(f"sessionStorage.setItem('token', '{TOKEN}'), location.reload()")
    select(page, "cello1")
    press(page, "New person")
    form = page.get_by_role("dialog")
    expect(form).to_be_visible()
    page.evaluate("location.hash = '#/watches'")
    expect(page.locator("h1")).to_have_text("Watches")
    with down(part, live, proxies):
        confirm(page)
        press(page, "Watch a person")
        form.get_by_label("Your id").fill(part)
        form.get_by_label("Names, with").fill(name.title())
        form.get_by_label("Description").fill("cellist")
        press(form, "Watch")
        if part == "worker":
            expect(page.locator("main")).to_contain_text(re.compile("Waiting for a work.*cellist"))
        else:
            expect(form.get_by_role("alert")).to_contain_text("Not sent")
            expect(page.locator("#toast")).to_contain_text("Not confirmed")
            press(form, "Cancel")
    if part != "worker":
        press(page, "Watch a person")
        press(form, "Watch")
    expect(page.locator("h1")).to_have_text(name.title())
    expect(page.locator("main .facts").first).to_contain_text("cellist")
    page.goto(f"{address}#/name?name={name}")
    if part != "worker":
        press(page.locator(".selection"), "New person")
        confirm(page)
    expect(sizes(page)).to_have_count(4)
