"""Run: a solution on the owner's own input, as a task."""

import re
from concurrent.futures import ThreadPoolExecutor

from browsing import click
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs, wait_until
from serving import serving

SLEEP = "import time\ntime.sleep(60)"
PARTS = [("files", ("main.py", b"import lib\nprint(lib.add())")), ("files", ("lib.py", b"def add(): return sum(map(int, input().split()))"))]  # fmt: skip


def run(owner, **fields):
    """The address of the run's page."""
    form = {"token": "x", "language": "python", "input": "2 3"}
    reply = owner.form("/problems/t/run", **form | fields)
    assert reply.status_code == 303, reply.text
    return reply.headers["location"]


def ended(owner, address):
    return wait_until(lambda: "/stop" not in (text := owner.get(address).text) and text)


def test_a_run_has_the_chosen_groups_limits(ws):
    ws.spec("time_limit: 10\ngroups:\n  small: {points: 1, memory_limit: 64MB}\n")
    ws.case("small/1")
    code = "print(len(b'x' * (200 << 20)))"
    with serving(ws) as server:
        owner = server.owner()
        assert "small: 10 s, 64 MiB" in owner.get("/problems/t").text
        assert "209715200" in ended(owner, run(owner, code=code))
        assert ">MLE<" in ended(owner, run(owner, code=code, group="small"))
        assert "does not compile" in ended(owner, run(owner, code="print("))
        refused = owner.form("/problems/t/run", code=code, language="python", group="gone")
        assert refused.status_code == 400 and "no group gone" in refused.text


def test_a_run_is_started_once_and_can_be_stopped(ws):
    ws.spec("time_limit: 100\n")
    ws.case()
    with serving(ws, "-j", "1") as server:
        owner = server.owner()
        address = run(owner, code=SLEEP)
        assert run(owner, code=SLEEP) == address
        stop = re.search(r'action="(/tasks/\w+/stop)"', owner.get(address).text)[1]
        assert owner.form(stop).headers["location"] == address
        assert "You stopped it" in ended(owner, address)
        address = run(owner, code=SLEEP)
        assert ">Ended<" in ended(owner, run(owner, code=ADD))  # on the one launcher
        assert "You stopped it" in ended(owner, address)


def test_several_files_are_kept_and_never_judged_in_place_of_new_code(ws):
    ws.case()
    with serving(ws) as server:
        owner = server.owner()
        page = ended(owner, run(owner, files=PARTS))
        assert "main.py" in page and "lib.py" in page
        kept = re.search(r'name="kept" value="(\w+)" checked', page)[1]
        assert "\n42\n" in ended(owner, run(owner, kept=kept, input="40 2"))
        both = owner.form("/problems/t/submit", token="x", kept=kept, code="print(0)")
        assert both.status_code == 400 and "print(0)" in both.text and kept in both.text
        assert "choose them again" in owner.form("/problems/t/submit", kept="0").text
        sent = owner.form("/problems/t/submit", kept=kept).headers["location"]
        assert "def" in wait_until(lambda: "Accepted" in (text := owner.get(sent).text) and text)


def test_a_script_gets_its_output_in_the_reply(ws):
    def post(number, code="import time\ntime.sleep(0.6)\nprint(2 * int(input()))"):
        return owner.form("/problems/t/run", code=code, language="python", input=number)

    ws.case()
    with serving(ws) as server, ThreadPoolExecutor(2) as pool:
        owner = server.owner()
        for reply, output in zip(pool.map(post, (21, 50)), (42, 100), strict=True):
            assert reply.status_code == 200 and f"\n{output}\n</pre>" in reply.text
            assert "<b>Ended</b> <span" in reply.text
        broken = post(1, "print(")
        assert broken.status_code == 400 and "does not compile" in broken.text


def test_a_page_with_no_script_may_not_send_both_files_and_other_code(ws):
    ws.case()
    with serving(ws) as server:
        owner, form = server.owner(), {"files": {"files": ("a.py", ADD)}, "language": "python"}
        both = owner.form("/problems/t/submit", token="x", code="print(0)", **form)
        assert both.status_code == 400 and "files too" in both.text and "print(0)" in both.text
        assert owner.form("/problems/t/submit", token="x", code=ADD, **form).status_code == 303
        assert owner.form("/problems/t/submit", code="print(0)", **form).status_code == 303
        store, sent = server.contest.store, server.contest.ledger.submissions.values()
        assert [store.solution(one).main for one in sent] == ["a.py", "a.py"]


@needs(CHROMIUM)
def test_kept_files_drafts_and_the_shortcut_in_a_browser(ws, visit):
    ws.case()
    with serving(ws) as server:
        page = visit()
        page.goto(server.link), page.goto(f"{server.url}/problems/t")
        code, kept = page.locator("[name=code]"), page.locator("[name=kept]")
        code.fill("print(0)")
        page.set_input_files("[name=files]", [ws.write(n, text.decode()) for _, (n, text) in PARTS])
        page.get_by_text("Run it on your own input").click()
        page.get_by_role("textbox", name="Input").fill("40 2")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#run-result")).to_contain_text("Output42")
        assert kept.is_checked() and code.input_value() == ""
        click(page, "Bring it back", "button")
        assert not kept.is_checked() and code.input_value() == "print(0)"

        page.get_by_text("Save this run's input").click()
        answer = page.get_by_role("textbox", name="Answer")
        answer.fill("43")
        page.reload()
        assert answer.input_value() == "43"
        answer.press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("The case is added")
        assert (ws.path / "cases/t/2.ans").read_text() == "43\n"

        click(page, "All cases")
        page.get_by_label("Name").fill("half typed")
        page.reload()
        assert page.get_by_label("Name").input_value() == "half typed"
        page.set_input_files("[name=input-file]", ws.write("my.in", "1 1"))
        click(page, "Add", "button")  # with no answer
        expect(page.get_by_label("from your file my.in")).to_be_checked()
        page.get_by_role("textbox", name="Input").fill("1 2")
        expect(page.get_by_label("from your file my.in")).not_to_be_checked()
