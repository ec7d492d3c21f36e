"""The pages of a workspace that is served alone."""

import re

from programs import ADD, wait_until
from serving import serving


def test_the_last_verdict_is_the_owners_newest_and_links_to_its_result(ws, full_sandbox):
    ws.write("problems/untried.yaml", "")
    ws.submit(ADD)
    ws.submit("print(0)")
    assert ws.json("grade", "t", ws.files({"ann.py": ADD, "bo.py": ADD}, "class"))["results"]
    with serving(ws) as server:
        owner = server.owner()
        assert re.findall(r'href="/history/(\d+)"', owner.get("/").text) == ["2"]
        assert "Wrong answer" in owner.get("/history/2").text
        pages = [owner.get(f"/history/{number}") for number in (4, 5, 0, "x", "9" * 30)]
        assert [page.status_code for page in pages] == [200, 404, 404, 404, 404]
        assert "There is no such page" in owner.get("/problems/other").text
        assert "only takes a form" in owner.get("/problems/t/submit").text


def test_the_case_editor_names_a_bad_pattern(ws):
    ws.spec("checker: regex")
    ws.case("sample", "1\n", "ok\n")
    with serving(ws) as server:
        owner = server.owner()
        page = owner.form("/problems/t/cases/sample", input="1", answer="ok\r\n(").text
        assert "Patterns that the output must match" in owner.get("/problems/t").text
    assert "cases/t/sample.ans:2: " in page
    assert (ws.path / "cases/t/sample.ans").read_text() == "ok\n"


def test_the_page_shows_only_the_test_that_fails(ws, monkeypatch):
    monkeypatch.setattr("judge.search.failing_test.search.SECONDS", 60)
    ws.case("1", "3\n1 2\n30 40\n555 6\n", "3\n70\n561\n")
    source = "for _ in range(int(input())): print(sum(map(int, input().split())) % 50)"
    with serving(ws) as server:
        owner = server.owner()
        address = owner.form("/problems/t/submit", code=source, language="python").headers[
            "location"
        ]
        wait_until(lambda: "Wrong answer" in owner.get(address).text)
        page = owner.get(address).text
    assert "Test 2 of 3 is the first that fails" in page
    assert "30 40" in page and "555 6" not in page


def test_the_form_offers_only_the_languages_allowed(ws):
    ws.spec("driver: {py: t/main.py}\n")
    ws.write("problems/t/main.py", "from solution import add\nprint(add(2, 3))\n")
    ws.case()
    with serving(ws) as server:
        owner = server.owner()
        offered = re.findall(r'<option value="(\w+)"', owner.get("/problems/t").text)
        assert "python" in offered and set(offered) <= {"python", "pypy"}
        sent = owner.form("/problems/t/submit", code="add = int.__add__", language="python")
        wait_until(lambda: "Accepted" in owner.get(sent.headers["location"]).text)
