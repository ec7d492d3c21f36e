"""The start, the freeze and the end come by the contest's clock, and on the dot."""

import time

import pytest
from programs import ADD
from serving import iso, serving, write_set

from judge.workflows.contest.clock import Clock

pytestmark = pytest.mark.usefixtures("full_sandbox")


def test_a_contest_from_before_its_start_to_after_its_end(ws, logins):
    write_set(ws, started=-86400, rules="duration: 2h\nfreeze: 1h\nscoring: icpc\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        start, freeze, end, _ = server.timetable
        server.clock.set(start - 0.001)
        assert ann.offer(ADD).status_code == 403
        for moment in (start, freeze - 0.001, freeze, end - 0.001, end):
            server.clock.set(moment)
            assert ann.verdict(ann.submit("print(0)")) == "WA"
        assert [one["submission_id"] for one in bo.api("/judgements")] == ["1", "2"]
        for client, counts in ((bo, (2, 2)), (admin, (4, 0))):
            cell = client.api("/scoreboard")["rows"][0]["problems"][0]
            assert (cell["num_judged"], cell["num_pending"]) == counts
        last = admin.api("/judgements")[-1]
        assert last["start_contest_time"] == last["end_contest_time"] == "2:00:00.000"
        assert admin.api("/state")["ended"] == iso(end).replace("+", ".000+")


def test_a_real_contest_has_the_machines_time():
    assert time.time() <= Clock().now() <= time.time()
    assert time.monotonic() <= Clock().monotonic() <= time.monotonic()
