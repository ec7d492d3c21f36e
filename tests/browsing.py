"""Steps that the tests in a browser share. JUDGE_SCREENSHOTS names a folder for pictures."""

import os

from playwright.sync_api import expect


def look(page, name):
    """A page must fit a phone."""
    for look, width, scheme in (("phone", 360, "dark"), ("desk", 1280, "light")):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("JUDGE_SCREENSHOTS"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=f"{folder}/{name}-{look}.png")


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def log_in(page, server, name):
    """By keyboard alone."""
    page.goto(server.url)
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type(name)
    page.keyboard.press("Tab")
    page.keyboard.type(f"{server.passwords[name]}\n")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    return page
