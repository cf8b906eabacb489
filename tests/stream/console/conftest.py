"""A browser, and a live deployment with its console."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.stream.console.serving import serve
from tests.stream.deployment import wait_until
from tests.stream.inspection.pages import namesakes, populated

_OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# With no graphics card, Chromium would emulate one.
_LEAN = ["--disable-gpu", "--disable-software-rasterizer"]
_PATIENCE_MS = 60_000
_DESKTOP = {"width": 1280, "height": 900}
_RESET = """
    localStorage.clear(), sessionStorage.clear();
    document.querySelector("dialog").close(), document.querySelector("#toast").replaceChildren();
"""


@pytest.fixture(scope="package")
def live(servers, tmp_path_factory):
    with populated(servers, tmp_path_factory.mktemp("logs")) as deployment:
        yield deployment


@pytest.fixture(scope="package")
def address(live):
    return serve(live)[1]


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="package")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    program = next(found, None) or pytest.fail("The console's tests need chromium on the PATH.")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE + _LEAN)


@contextmanager
def _tab(browser, **options):
    """A page, and a list of its script errors, alerts and breaches of its policy."""
    faults = []
    with browser.new_context(viewport=_DESKTOP, **options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        yield page, faults


@pytest.fixture
def own_page(browser):
    """An empty page, for a test that changes the browser's clock or theme."""
    with _tab(browser) as (page, faults):
        yield page
    assert not faults


@pytest.fixture(scope="package")
def shared_tab(browser):
    # Each click would wait for the animations to end. Tests with their own page run them.
    with _tab(browser, reduced_motion="reduce") as opened:
        yield opened


@pytest.fixture
def tab(shared_tab):
    """The page that tests share, since a new one takes a second, as the last test left it."""
    page, faults = shared_tab
    faults.clear()
    page.set_viewport_size(_DESKTOP)
    yield page
    page.context.set_offline(False)
    assert not faults


@pytest.fixture
def page(tab, address):
    """The console, at its list of names. It stays loaded between tests, as loading is slow."""
    tab.goto(f"{address}#/names")
    tab.evaluate(_RESET)
    expect(tab.locator("h1")).to_have_text("Names")
    return tab


@pytest.fixture
def visit(page, address):
    return lambda screen, **parameters: page.goto(f"{address}#/{screen}?{urlencode(parameters)}")


@pytest.fixture
def name(live, request):
    """A name of this test's own, with three people of three, two and one documents."""
    own = f"ada {''.join(request.node.name.split('_')[1:8])}"
    live.send(namesakes(own))
    wait_until(lambda: len(live.store.load_light(own).ids) == 6)
    return own
