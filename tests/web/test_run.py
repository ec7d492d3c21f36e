"""Run: a solution on the owner's own input, as a task."""

import re

from programs import ADD, wait_until
from serving import serving

SLEEP = "import time\ntime.sleep(60)"
PARTS = [("files", ("main.py", b"import lib\nprint(lib.add())")), ("files", ("lib.py", b"def add(): return sum(map(int, input().split()))"))]  # fmt: skip


def run(owner, **fields):
    """The address of the run's page."""
    reply = owner.form("/problems/t/run", **{"language": "python", "input": "2 3"} | fields)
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
        both = owner.form("/problems/t/submit", kept=kept, code="print(0)", language="python")
        assert both.status_code == 400 and "print(0)" in both.text and kept in both.text
        assert "choose them again" in owner.form("/problems/t/submit", kept="0").text
        sent = owner.form("/problems/t/submit", kept=kept).headers["location"]
        assert "def" in wait_until(lambda: "Accepted" in (text := owner.get(sent).text) and text)
