"""Fixtures for tests of the server. `serving.py` says how to start one and set its clock."""

import contextlib
import functools
import shutil

import pytest
from programs import CHROMIUM
from serving import make_accounts, write_set

# A page waits up to 5 s between two updates. `page.evaluate("hurry()")` ends that wait, and keeps
# the later ones short until the next page is loaded.
HURRY = """{
  const wait = setTimeout;
  let longest = Infinity, wakeLast = () => {};
  window.setTimeout = (wake, milliseconds) => wait((wakeLast = wake), Math.min(milliseconds, longest));
  window.hurry = () => { longest = 300; wakeLast(); };
}"""


@pytest.fixture
def logins(ws):
    """Sets up `cup`, a minute into its two hours. Gives the passwords of ann, bo and admin."""
    ws.spec("time_limit: 10\n")
    ws.case("sample")
    write_set(ws)
    return make_accounts(ws, "ann", "bo")


_browser_stack = contextlib.ExitStack()


@functools.cache
def _shared_browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    chromium = _browser_stack.enter_context(sync_playwright()).chromium
    browser = chromium.launch(executable_path=shutil.which(CHROMIUM), args=["--disable-gpu"])
    return _browser_stack.enter_context(browser)


@pytest.fixture
def browser():
    """One Chromium, for as long as a worker stays in this folder."""
    return _shared_browser()


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    """Playwright keeps an event loop running in the tests' thread, which others do not expect."""
    if nextitem is None or nextitem.path.parent != item.path.parent:
        _shared_browser.cache_clear()
        _browser_stack.close()


@pytest.fixture
def visit(browser):
    """Opens a page with its own cookies. No page may log an error or open a dialog.

    A new window takes Chromium over a second, so the next test gets the same ones, emptied.
    """
    complaints, free, pages = [], browser.contexts, []

    def window():
        context = free.pop() if free else browser.new_context()
        context.clear_cookies()
        if not context.pages:
            context.new_page().add_init_script(HURRY)
        pages.append(page := context.pages[0])
        page.set_viewport_size({"width": 1280, "height": 800})
        for event, listener in listeners.items():
            page.on(event, listener)
        return page

    listeners = {
        "dialog": lambda dialog: complaints.append(dialog.message),
        "pageerror": lambda error: complaints.append(error.message),
        "console": lambda said: "Policy" in said.text and complaints.append(said.text),
    }
    yield window
    for page in pages:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.goto("about:blank")
    assert not complaints
