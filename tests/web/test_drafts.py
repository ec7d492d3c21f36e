"""In Chromium: nothing typed is lost or shown to another, and what is judged is what is shown."""

import pytest
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs
from serving import serving

pytestmark = [needs(CHROMIUM), pytest.mark.usefixtures("full_sandbox")]


def log_in(page, server, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(server.passwords[name])
    press(page, "Log in")


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def judged(server):
    store, sent = server.contest.store, server.contest.ledger.submissions.values()
    return [text.decode() for one in sent for text in store.solution(one).files.values()]


def test_drafts_last_until_logout_and_stay_with_their_account(ws, logins, visit):
    with serving(ws, "cup", passwords=logins) as server:
        page, problem = visit(), f"{server.url}/problems/t"
        code, language = page.locator("[name=code]"), page.locator("[name=language]")
        files, question = page.locator("[name=files]"), page.get_by_label("Text")
        page.goto(problem)
        log_in(page, server, "ann")
        language.select_option("python")
        code.fill("# mine")
        page.reload()
        assert (code.input_value(), language.input_value()) == ("# mine", "python")

        files.set_input_files(ws.write("notes.xyz", "no code"))
        press(page, "Submit")
        expect(page.locator("#outcome")).to_contain_text("No language is known")
        assert (code.input_value(), page.url) == ("# mine", f"{problem}#outcome")
        page.reload()  # which does not send the form again
        assert (code.input_value(), page.locator("#outcome").count()) == ("# mine", 0)

        files.set_input_files(ws.write("add.py", ADD))
        expect(code).to_be_disabled()
        press(page, "Submit")
        page.go_back()
        assert (code.input_value(), files.input_value()) == ("# mine", "")
        files.set_input_files(ws.path / "add.py")
        page.get_by_role("button", name="Use the box instead").click()
        press(page, "Submit")
        assert judged(server) == [ADD, "# mine"]

        page.goto(f"{problem}?submission=1")
        assert code.input_value() == ADD
        page.get_by_role("button", name="Bring it back").click()
        assert code.input_value() == "# mine"
        page.goto(f"{problem}?submission=2")
        code.fill("# newer")
        page.reload()
        assert code.input_value() == "# newer"

        page.goto(f"{server.url}/clarifications")
        question.fill("Is it")
        page.context.clear_cookies()  # the session ends
        press(page, "Send")
        log_in(page, server, "bo")
        assert question.input_value() == ""
        page.goto(problem)
        assert code.input_value() == ""
        page.goto(f"{server.url}/login?next=/clarifications")
        log_in(page, server, "ann")
        assert question.input_value() == "Is it"
        press(page, "Send")
        assert question.input_value() == ""

        page.goto(problem)
        assert code.input_value() == "# newer"
        page.goto(f"{server.url}/submissions/2")
        press(page, "Log out")
        assert "newer" not in page.evaluate("JSON.stringify(localStorage)")
        page.go_back()
        expect(page.get_by_label("Password")).to_be_visible()
        assert "# mine" not in page.content()


def test_the_editor_and_the_shortcut(ws, logins, visit):
    with serving(ws) as server:
        page = visit()
        page.goto(server.link)
        page.goto(f"{server.url}/problems/t")
        code = page.locator("[name=code]")
        code.focus()
        page.keyboard.type("if a:\n")
        for keys, text in (
            ("Tab b Enter c", "if a:\n    b\n    c"),
            ("Shift+Tab", "if a:\n    b\nc"),
            ("Control+z", "if a:\n    b\n    c"),
            ("Control+a Tab", "    if a:\n        b\n        c"),
            ("Shift+Tab Shift+Tab Shift+Tab", "if a:\nb\nc"),
            ("Escape Tab", "if a:\nb\nc"),
        ):
            for key in keys.split():
                page.keyboard.press(key)
            assert code.input_value() == text, keys
        expect(page.locator("[name=language]")).to_be_focused()
        expect(page.get_by_text("press Esc and then Tab")).to_be_visible()
        assert page.locator(".gutter").get_attribute("data-lines") == "1\n2\n3"

        page.goto(f"{server.url}/problems/t/cases/sample")
        page.evaluate("void (onsubmit = (e) => (e.preventDefault(), (pressed = e.submitter)))")
        page.get_by_text("Remove this case").press("Control+Enter")
        assert page.evaluate("pressed.textContent") == "Save"
