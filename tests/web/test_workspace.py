"""The pages of a workspace that is served alone."""

import re

from programs import ADD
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
