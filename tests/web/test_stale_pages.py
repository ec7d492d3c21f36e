"""Old results show what was judged, and open pages follow the contest and its files."""

import base64
import io
import re
import zipfile

from browsing import click, log_in, look
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs
from serving import make_accounts, serving, write_set

LONG = "1111 " * 300 + "\n"  # more than a result keeps
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def test_an_old_result_alone_shows_nothing_of_todays_files(ws):
    ws.case("sample", LONG, "8888\n")
    ws.submit("print(0)")
    with serving(ws) as server:
        owner = server.owner()
        page = owner.get("/history/1").text
        assert LONG in page and "other cases" not in page
        ws.case("sample", "7777 1\n", "7778\n")
        page = owner.get("/history/1").text
    assert "other cases or limits" in page and "as it is now" in page
    for shown in (page, ws.run("history", "--show", 1).stdout):
        assert "8888" in shown and "777" not in shown


def test_nor_does_a_teams_page_or_its_feedback(ws, full_sandbox):
    ws.case("sample", "4444 4444\n", "8888\n")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        assert ann.verdict(ann.submit("print(0)")) == "WA"
        ws.case("sample", "seventy\n", "eighty\n")
        page = ann.get("/submissions/1").text
        pages = zipfile.ZipFile(
            io.BytesIO(server.client("admin").get("/admin/feedback.zip").content)
        )
    feedback = pages.read("ann.html").decode()
    assert "as it was then" in page and "has changed since" in feedback
    for shown in (page, feedback):
        assert "4444 4444" in shown and "8888" in shown
        assert "seventy" not in shown and "eighty" not in shown


def test_only_a_whole_run_of_this_problem_is_its_last_verdict(ws):
    ws.submit(ADD)
    other = ws.files({"1.in": "1 1\n", "1.ans": "3\n"}, "other")
    ws.submit(ADD, "a.py", "--cases", other)
    ws.submit("print(0)", "a.py", "--case", "1")
    files = {"problem.yaml": "name: P", "data/secret/1.in": "1 1\n", "data/secret/1.ans": "3\n"}
    ws.submit(ADD, "a.py", "-p", ws.files(files, "packages/t"), "--time-limit", 5)
    with serving(ws) as server:
        owner = server.owner()
        assert re.findall(r'href="/history/(\d+)"', owner.get("/").text) == ["1"]
        assert owner.get("/history").text.count("with --cases") == 1
        page = owner.get("/history/2").text
    assert "own cases" in page and "Open case" not in page
    assert ws.run("history").stdout.count("with --cases") == 1
    assert "--cases" in ws.run("history", "--show", 2).stderr


def test_an_ac_by_other_limits_or_cases_says_so(ws):
    def marked(number):
        pages = owner.get("/"), owner.get(f"/history/{number}")
        return ["by other cases or limits" in page.text for page in pages]

    ws.submit(ADD, "a.py", "--time-limit", 77)
    with serving(ws) as server:
        owner = server.owner()
        assert marked(1) == [True, True] and "limits were 77 s" in owner.get("/history/1").text
        ws.submit(ADD)
        assert marked(2) == [False, False]
        ws.case("new", "1 1\n", "2\n")
        assert marked(2) == [True, True]
        (ws.path / "problems/t.yaml").rename(ws.path / "problems/u.yaml")
        assert marked(2) == [False, False]


def test_a_picture_that_is_added_late_to_tex_appears(ws):
    ws.case(), ws.spec("statement: t.tex")
    ws.write("problems/t.tex", r"\graphicspath{{art/}} See \includegraphics{map}.")
    with serving(ws) as server:
        owner = server.owner()
        assert "<img" not in owner.get("/problems/t").text
        ws.write("problems/art/map.png", "png")
        (link,) = re.findall(r'<img src="(.*?)"', owner.get("/problems/t").text)
        assert owner.get(link).text == "png"


@needs(CHROMIUM)
def test_pages_that_were_opened_before_the_start(ws, visit, full_sandbox):
    ws.case("sample"), ws.spec("title: Sum\nstatement: t.md")
    ws.write("problems/t.md", "Add them. ![A map](map.gif)")
    write_set(ws, started=-3600)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        start, page = server.timetable.start, visit()
        log_in(page, server, "ann")
        click(page, "Clarifications")
        page.get_by_label("Text").fill("Half a quest")
        server.clock.set(start)
        page.evaluate("hurry()")
        expect(page.get_by_role("option")).to_have_count(2)
        page.keyboard.type("ion")
        expect(page.get_by_label("Text")).to_have_value("Half a question")

        server.clock.set(start - 60)
        page.goto(f"{server.url}/problems/t")
        look(page, "early")
        with page.expect_response("**/problems/t*"):
            page.evaluate("hurry()")
        expect(page.locator("#offline")).to_be_hidden()
        server.clock.set(start)
        page.get_by_label("Your solution").fill("typed")
        ws.write("problems/map.gif", PIXEL)
        page.evaluate("hurry()")
        expect(page.get_by_alt_text("A map")).to_have_js_property("naturalWidth", 1)
        expect(page.get_by_role("button", name="Copy")).to_have_count(1)
        expect(page.get_by_label("Your solution")).to_have_value("typed")
