"""The jury's tools in a browser, by keyboard."""

import pytest
from playwright.sync_api import expect
from serving import API, serving

pytestmark = pytest.mark.usefixtures("full_sandbox")


def test_a_reload_resets_no_password_and_sends_no_private_draft_to_all(ws, logins, visit):
    with serving(ws, "cup", passwords=logins) as server:
        page = visit()
        page.goto(f"{server.url}/admin/teams")
        page.fill("[name=name]", "admin")
        page.fill("[name=password]", logins["admin"])
        page.keyboard.press("Enter")
        page.get_by_text("Reset password").first.press("Enter")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#handout")).to_be_focused()
        password = page.inner_text("#handout code")
        page.reload()
        expect(page.get_by_text("It still holds")).to_be_visible()
        page.goto(f"{server.url}/clarifications")
        page.select_option("[name=to]", "ann")
        page.fill("[name=text]", "For you alone")
        page.go_back()
        assert password not in page.content()
        assert server.client().get(API, auth=("ann", password)).status_code == 200

        page.goto(f"{server.url}/clarifications")
        expect(page.locator("[name=to]")).to_have_value("ann")
        page.press("[name=text]", "Control+Enter")
        expect(page.get_by_text("Jury, to ann")).to_be_visible()
        assert server.client("bo").api("/clarifications") == []
