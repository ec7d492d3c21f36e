"""Both modes, from start to end, in Chromium. JUDGE_SCREENSHOTS names a folder for pictures."""

import re
from pathlib import Path

import pytest
from browsing import click, log_in, look
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, nap, needs
from serving import make_accounts, serving, write_set

from judge import web
from judge.formats import statement
from judge.formats.statement import to_html

pytestmark = [needs(CHROMIUM), pytest.mark.usefixtures("full_sandbox")]
STATEMENT = r"""Add two numbers $a$ and $b$, where $0 \le a, b \le 10^{18}$. <script>alert(1)</script>

$$\sum_{i=1}^{2} x_i \quad \text{<img src=x onerror=alert(2)>}$$

## Input

One line with `a` and `b`.
"""


def problem(ws):
    ws.write("problems/t.md", STATEMENT)
    ws.write("right.py", ADD)
    ws.spec("title: Sum\nstatement: t.md\nreference: ../right.py\ntime_limit: 5\n")
    ws.case("sample")
    ws.case("zero", "0 7\n", "7\n")


def paste(page, code):
    page.get_by_label("Your solution").fill(code)
    page.get_by_label("Language").select_option("python")


def test_alone(ws, visit):
    problem(ws)
    with serving(ws) as server:
        page = visit()
        page.goto(server.url)
        expect(page.locator("main")).to_contain_text("link that `judge serve` printed")
        look(page, "alone-no-token")
        page.goto(server.link)
        assert "token" not in page.url
        click(page, "History")
        look(page, "alone-history-empty")
        click(page, "Problems")
        click(page, "Sum")
        expect(page.locator("math msup")).to_have_text("1018")
        expect(page.locator("article")).to_contain_text("<img src=x onerror=alert(2)>")

        paste(page, "a, b = map(int, input().split())\nprint(b // a)")
        page.get_by_text("Run it on your own input").click()
        page.get_by_label("Input").fill("0 1")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#outcome")).to_contain_text("ZeroDivisionError")
        look(page, "alone-run")
        page.get_by_label("Your solution").press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("Wrong answer")
        expect(page.locator("#live")).to_contain_text("expected '5', got '1'")
        look(page, "alone-wrong")

        click(page, "Edit and send again")
        expect(page.get_by_label("Your solution")).to_have_value(
            "a, b = map(int, input().split())\nprint(b // a)"
        )
        look(page, "alone-problem")
        click(page, "2 cases")
        page.get_by_label("Input").fill("40 2")
        look(page, "alone-cases")
        click(page, "Add", "button")
        expect(page.get_by_role("textbox", name="Answer")).to_have_value("42\n")
        look(page, "alone-case")

        click(page, "Sum")
        page.get_by_label("Or send files").set_input_files(ws.write("slow.py", nap(0.7) + ADD))
        click(page, "Submit", "button")
        expect(page.get_by_role("status")).to_contain_text("of 3")
        look(page, "alone-judging")
        expect(page.get_by_role("status")).to_contain_text("Accepted")
        click(page, "History")
        expect(page.get_by_role("row")).to_have_count(3)
        look(page, "alone-history")
        click(page, "slow.py")
        expect(page.get_by_role("status")).to_contain_text("3 cases")
        look(page, "alone-accepted")
        click(page, "Problems")
        look(page, "alone-problems")
    assert [r["verdict"] for r in ws.json("history")["results"]] == ["AC", "WA"]


def test_a_contest(ws, visit):
    problem(ws)
    ws.case("zero", "0 7\n", "70\n")  # the jury's slip
    rules = "title: Winter Cup\nduration: 2h\nfreeze: 2h\nscoring: icpc\n"
    write_set(ws, started=-3600, rules=rules)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann", "<b>Bo</b>")) as server:
        ann = visit()
        ann.goto(server.url)
        look(ann, "login")
        log_in(ann, server, "ann")
        expect(ann.locator("main")).to_contain_text("The problems appear here")
        look(ann, "before")
        server.clock.set(server.timetable.start + 660)
        ann.evaluate("hurry()")
        click(ann, "Sum")  # it appears by itself
        expect(ann.locator("#clock")).to_contain_text("1:4")
        paste(ann, " ")
        click(ann, "Submit", "button")
        expect(ann.get_by_role("alert")).to_contain_text("no code")
        look(ann, "team-problem")
        paste(ann, ADD)
        click(ann, "Submit", "button")
        expect(ann.get_by_role("status")).to_contain_text("Wrong answer")
        expect(ann.locator("#live")).to_contain_text("That case is secret")
        look(ann, "team-wrong")
        click(ann, "Clarifications")
        look(ann, "talk-empty")
        ann.get_by_label("Text").fill("Is <i>zero</i> right?")
        click(ann, "Send", "button")
        click(ann, "Problems")

        admin = log_in(visit(), server, "admin")
        click(admin, "Clarifications 1")
        expect(admin.locator("#live")).to_contain_text("Is <i>zero</i> right?")
        admin.get_by_role("textbox", name="Answer").fill("It was not. We rejudge.")
        look(admin, "talk-admin")
        click(admin, "To everyone", "button")
        click(admin, "Submissions")
        look(admin, "admin-submissions")
        click(admin, "#1")
        click(admin, "Open case zero")
        admin.get_by_role("textbox", name="Answer").fill("7")
        click(admin, "Save", "button")
        click(admin, "rejudge")
        expect(admin.locator("#live")).to_contain_text("1 judged by older cases")
        look(admin, "admin")
        admin.get_by_role("button", name="Rejudge A").dblclick()
        expect(admin.locator(".result")).to_contain_text("Done 1 of 1 submission changed")
        look(admin, "rejudge")
        click(admin, "Admin")

        ann.evaluate("hurry()")
        expect(ann.locator(".verdict").first).to_have_text("AC")
        look(ann, "team-problems")
        click(ann, "Clarifications 1")
        expect(ann.locator("#live")).to_contain_text("We rejudge")
        look(ann, "talk-team")
        bo = log_in(visit(), server, "<b>Bo</b>")
        click(bo, "Scoreboard")
        expect(bo.locator(".own")).to_contain_text("<b>Bo</b>")
        expect(bo.locator(".pending")).to_have_count(1)
        look(bo, "scoreboard-frozen")

        server.clock.set(server.timetable.end)
        admin.evaluate("hurry()")
        click(admin, "Thaw it", "button")
        bo.evaluate("hurry()")
        expect(bo.locator(".solved")).to_have_count(1)
        look(bo, "scoreboard")
        click(admin, "Admin")
        with admin.expect_download() as download:
            click(admin, "Marks")
        assert "ann,,,1,1,,,1,AC" in download.value.path().read_text()
        bo.goto(f"{server.url}/submissions/1")
        look(bo, "not-found")
        click(bo, "Log out", "button")
        expect(bo.get_by_label("Password")).to_be_visible()


def test_a_form_that_is_open_at_the_deadline_warns_of_lateness(ws, visit):
    problem(ws)
    rules = "duration: 7d\nlate: {per_day: 10%, until: 3d}\nstudents: {ann: {extension: 2d}}\n"
    write_set(ws, rules=rules)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = log_in(visit(), server, "ann")
        click(ann, "Sum")
        expect(ann.locator("#deadline b time")).to_have_text(
            re.compile(r"20\d\d.*\d:\d\d.*[A-Z]{3}")
        )
        paste(ann, "print(5)")
        server.clock.set(server.timetable.end + 2 * 86400)
        ann.evaluate("hurry()")
        expect(ann.locator("#deadline")).to_contain_text("1 day late")
        expect(ann.get_by_label("Your solution")).to_have_value("print(5)")
        look(ann, "homework-late")


def test_a_number_in_a_narrow_column_keeps_its_digits(ws, browser):
    source = ws.write("s.md", f"| a | b |\n|-|-|\n| $3200$ | {'many words ' * 60} |")
    html = to_html.render(statement.read(ws.path / source), lambda *_: None).html
    context = browser.contexts[0] if browser.contexts else browser.new_context()
    with context.new_page() as page:
        page.set_content(f"<article>{html}</article><math id=free><mn>3200</mn></math>")
        page.add_style_tag(path=next(Path(web.__file__).parent.glob("static/*.css")))
        narrow, free = (one.bounding_box()["width"] for one in page.locator("mn").all())
    assert narrow == pytest.approx(free, abs=1)
