"""The case editor asks before a doubtful change, and keeps what was typed or chosen meanwhile."""

import html
import re

import pytest
from browsing import click, look
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs
from serving import serving

CASE = "/problems/t/cases/1"


@pytest.fixture
def server(ws):
    ws.case()
    with serving(ws) as server:
        yield server


def saved(ws):
    return [(ws.path / f"cases/t/1.{end}").read_text() for end in ("in", "ans")]


def value(page, name):
    """That of the form's last field or button of this name."""
    return html.unescape(re.findall(f'name="{name}" value="(.*?)"', page.text)[-1])


def edit(owner, case=CASE, **fields):
    """Opens the editor, and sends its form."""
    return owner.form(case, seen=value(owner.get(case), "seen"), **fields)


def test_a_script_is_asked_nothing(ws, server):
    owner = server.owner()
    for given in ("7 7\n", ""):
        assert owner.form(CASE, input=given, answer="5").status_code == 303
        assert saved(ws) == [given, "5\n"]
    assert [owner.form(CASE, remove="1").status_code for _ in range(2)] == [303, 404]
    assert not list(ws.path.glob("cases/t/*.in"))


def test_an_old_answer_and_an_empty_input_are_asked_about(ws, server):
    owner = server.owner()
    ws.case("1", "\ufeff2 3\r\n", "5")  # a text box gives neither back as it is
    assert edit(owner, input="2 3", answer="6").status_code == 303
    page = edit(owner, input=" \r\n", answer="6")
    assert "The input is now empty" in page.text and "still that of the old input" in page.text
    assert edit(owner, input="", answer="6", agreed="empty-input").status_code == 409
    assert saved(ws) == ["2 3\n", "6\n"]
    edit(owner, input="", answer="6", agreed=value(page, "agreed"))
    assert saved(ws) == ["", "6\n"]


def test_the_reference_checks_an_old_answer(ws, server):
    owner = server.owner()
    ws.solution(ADD, "brute.py")
    page = owner.get(edit(owner, input="1 4", answer="5").headers["location"])
    assert "The reference gives the same answer" in page.text
    assert "could not be checked" in edit(owner, input="x", answer="5").text
    assert saved(ws) == ["1 4\n", "5\n"]


def test_a_change_on_disk_is_not_overwritten(ws, server):
    owner = server.owner()
    form = {"input": "1 1", "answer": "2", "seen": value(owner.get(CASE), "seen")}
    ws.case("1", "2 3\n", "theirs\n")
    page = owner.form(CASE, **form)
    assert "The answer changed on disk" in page.text and "theirs" in page.text
    assert "\n1 1</textarea>" in page.text and value(page, "seen") == form["seen"]
    ws.case("1", "2 3\n", "again\n")
    page = owner.form(CASE, **form, agreed=value(page, "agreed"))
    assert owner.form(CASE, seen=form["seen"], remove="yes last").status_code == 409
    assert saved(ws) == ["2 3\n", "again\n"]
    assert owner.form(CASE, **form, agreed=value(page, "agreed")).status_code == 303
    assert owner.form(CASE, **form).status_code == 303  # a second click
    assert saved(ws) == ["1 1\n", "2\n"]


def test_typed_text_outlasts_a_broken_spec_and_a_removed_case(ws, server):
    owner = server.owner()
    form = {"input": "7 7", "answer": "14", "seen": value(owner.get(CASE), "seen")}
    ws.spec("nonsense: 1")
    page = owner.form(CASE, **form).text
    assert "nonsense" in page and "\n7 7</textarea>" in page
    ws.spec(""), ws.run("case", "rm", "t", "1")
    page = owner.form(CASE, **form).text
    assert "removed or renamed" in page and "\n7 7</textarea>" in page


def test_an_upload_outlasts_a_question(ws, server):
    owner, big = server.owner(), "1 " * 50_000 + "\n"
    page = edit(owner, files={"input-file": ("big.in", big)}, input="2 3", answer="5")
    form = {"input": "2 3", "answer": "5", "agreed": value(page, "agreed")}
    assert "choose it again" in owner.form(CASE, **form, **{"held-input-file": "stale"}).text
    owner.form(CASE, **form, **{"held-input-file": value(page, "held-input-file")})
    assert saved(ws) == [big, "5\n"]


def test_an_upload_outlasts_the_refusal_of_a_new_case(ws, server):
    owner, cases = server.owner(), "/problems/t/cases"
    page = owner.form(cases, files={"input-file": ("my.in", "8 9\n")}, name="new")
    assert page.status_code == 400 and "my.in" in page.text
    held = {"held-input-file": value(page, "held-input-file")}
    assert owner.form(cases, name="new", answer="17", **held).status_code == 303
    assert (ws.path / "cases/t/new.in").read_text() == "8 9\n"


def test_the_last_case_of_a_group_or_problem_is_asked_about(ws, server):
    owner = server.owner()
    assert "nothing can be judged" in edit(owner, remove="1").text
    ws.case("a/1"), ws.spec("groups: {a: {points: 1}}")
    assert "group a is left with no case" in edit(owner, "/problems/t/cases/a/1", remove="1").text
    assert edit(owner, remove="ask").status_code == 409
    assert len(list(ws.path.glob("cases/t/**/*.in"))) == 2


@needs(CHROMIUM)
def test_in_a_browser(ws, server, visit):
    ws.write("problems/r.py", ADD), ws.spec("reference: r.py")
    page = visit()
    page.goto(server.link), page.goto(server.url + CASE)
    page.get_by_role("textbox", name="Input").fill("20 22")
    page.reload()
    ws.case("1", "3 2\n", "5\n")
    click(page, "Save", "button")
    expect(page.locator("#question")).to_be_focused()
    expect(page.get_by_role("textbox", name="Input")).to_have_value("20 22")
    look(page, "case-question")
    page.get_by_role("button", name="Overwrite with the reference's answer").press("Enter")
    expect(page.get_by_role("textbox", name="Answer")).to_have_value("42\n")
    page.get_by_role("button", name="Remove this case").press("Enter")
    expect(page.locator("#question")).to_contain_text("nothing can be judged")
    look(page, "case-removal")
    with page.expect_navigation():
        page.get_by_role("button", name="Delete its files").press("Control+Enter")
    assert saved(ws) == ["20 22\n", "42\n"]
    click(page, "Remove this case", "button"), click(page, "Delete its files", "button")
    expect(page.get_by_role("status")).to_contain_text("The case is removed")
    assert not list(ws.path.glob("cases/t/*.in"))
