"""The jury's tools in a browser, by keyboard."""

import pytest
from browsing import log_in
from playwright.sync_api import expect
from programs import ADD
from serving import API, serving

from judge.workflows.contest import accounts

pytestmark = pytest.mark.usefixtures("full_sandbox")
LINES = """element => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getClientRects().length;
}"""
IS_CUT = "all => all.some(one => one.scrollWidth > one.clientWidth)"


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


def test_the_jurys_drafts_are_kept_and_its_tables_fit_a_phone(ws, logins, visit):
    with serving(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        ann.verdict(ann.submit(ADD))
        page = log_in(visit(), server, "admin")
        page.goto(f"{server.url}/clarifications")
        page.select_option("[name=to]", "bo")
        page.fill("[name=text]", "For you alone")
        accounts.remove(server.contest.store, ["bo"])
        server.contest.read_accounts()
        page.reload()
        page.press("[name=text]", "Control+Enter")
        expect(page.get_by_text("You cannot write to bo")).to_be_visible()
        expect(page.locator("[name=to]")).to_have_value("bo")

        page.goto(f"{server.url}/admin/rulings/submissions/1")
        page.select_option("[name=verdict]", "WA")
        page.fill("#override [name=reason]", "It guesses")
        page.reload()
        expect(page.locator("#void [name=reason]")).to_have_value("")
        page.press("#override [name=reason]", "Enter")
        expect(page.get_by_text("Reason: It guesses")).to_be_visible()
        expect(page.locator("#override [name=reason]")).to_have_value("")

        page.goto(f"{server.url}/admin/teams")
        page.fill("[name=names]", "The Extraordinarily Long Null Pointers, second team")
        page.reload()
        page.press("[name=names]", "Control+Enter")
        expect(page.locator("#handout")).to_be_visible()
        assert not page.locator("#teams .name").evaluate_all(IS_CUT)
        page.set_viewport_size({"width": 360, "height": 800})
        for whole in (page.locator("#handout code"), page.locator("#teams th.number")):
            assert whole.evaluate(LINES) == 1

        ann.verdict(ann.submit(ADD))
        ws.case("another")
        page.goto(f"{server.url}/admin")
        expect(page.get_by_text("1 judged by older cases")).to_be_visible()
        assert not page.locator(".scroll").evaluate_all(IS_CUT)
