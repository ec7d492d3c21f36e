"""A team's test runs: what they show, what they never touch, and how they are rationed."""

import html
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from programs import ADD, CHROMIUM, needs, wait_until
from serving import make_accounts, serving, write_set

from judge.errors import Cancelled, UsageError
from judge.judging.executor import Ticket
from judge.model.contest import Submission
from judge.web import tasks
from judge.workflows.contest.queue import FairQueue

pytestmark = pytest.mark.usefixtures("full_sandbox")
SLEEPER = "import time\ntime.sleep(20)\n"
CHECKER = """\
def check(input, output, answer):
    assert output.split() == answer.split(), f"CHECKER wants {answer}"
"""
INTERACTOR = """\
import sys
secret = open(sys.argv[1]).read().strip()
print("guess", flush=True)
if input() == "4242":
    sys.exit(42)
open(sys.argv[3] + "/judgemessage.txt", "w").write("it was " + secret)
sys.exit(43)
"""


def start(client, code, problem="t", language="python", **fields):
    return client.form(f"/problems/{problem}/run", code=code, language=language, **fields)


def result(client, reply):
    """The run's part of its page, once it has ended."""
    assert reply.status_code == 303, reply.text

    def ended():
        text = client.get(reply.headers["location"]).text.partition('id="run-result"')[2]
        return not text.startswith(" data-live") and text.partition("</section>")[0]

    return html.unescape(wait_until(ended))


def test_it_shows_no_secret_and_counts_nowhere(ws, caplog):
    ws.files({"check.py": CHECKER, "right.py": "print('REFERENCE')"}, "problems")
    ws.spec(
        "time_limit: 10\nreference: right.py\nlanguages: [python]\n"
        "checker: {program: check.py, protocol: function}\n"
        "hints: {hidden: SECRET-HINT, '*': ANY-HINT}\n"
        "input: {format: a b, where: {a: 1..9999, b: 1..9}}\n"
    )
    ws.case("sample-1")
    ws.case("sample-2", "1 1\n", "2\n")
    ws.case("hidden", "7777 1\n", "7778\n")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann", "bo")) as server:
        ann, bo, admin = map(server.client, ("ann", "bo", "admin"))
        before = server.contest.ledger, admin.feed()

        shown = result(ann, sent := start(ann, "print(5)", samples="1"))
        assert "passes 1 of 2 samples" in shown and "CHECKER wants 2" in shown
        assert "ANY-HINT" in shown and "SECRET" not in shown and "hidden" not in shown
        assert "no longer kept" in result(bo, sent)
        task = sent.headers["location"].partition("=")[2].partition("#")[0]
        assert bo.form(f"/tasks/{task}/stop").status_code == 404

        for given in ("7777 1", "not valid"):
            shown = result(ann, start(ann, "print('mine:', input())", input=given))
            assert "Ended" in shown and f"mine: {given}" in shown
            assert not any(word in shown for word in ("7778", "HINT", "CHECKER", "REF", "Save"))
        assert "ZeroDivisionError" in result(ann, start(ann, "1 // 0", input=""))
        assert "does not compile" in result(ann, start(ann, "int main() {}", language="c"))
        assert "jury alone" in start(ann, ADD, debug="1").text
        assert start(ann, ADD, input="1" * (1 << 20)).status_code == 413

        ws.write("problems/check.py", "def check(*_):\n    raise OSError('JURYS-SLIP')\n")
        shown = result(ann, start(ann, ADD, samples="1"))
        assert "not your solution's fault" in shown and "JURYS-SLIP" not in shown
        assert "JURYS-SLIP" in caplog.text
        assert (server.contest.ledger, admin.feed()) == before
    assert ws.json("history")["results"] == []


def test_an_interactors_input_stays_secret(ws):
    files = {
        "problem.yaml": "validation: custom interactive\nlimits: {time_limit: 10}\n",
        "output_validators/v.py": INTERACTOR,
    }
    names = [f"data/{to}/1.{end}" for to in ("sample", "secret") for end in ("in", "ans")]
    ws.files(files | dict.fromkeys(names, "4242\n"), "guess")
    write_set(ws, problems="../guess")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        wrong = result(ann, start(ann, "input(); print(1)", "guess", samples="1"))
        assert "the interactor rejected it" in wrong and "< guess" in wrong
        right = result(ann, start(ann, "input(); print(4242)", "guess", samples="1"))
        assert "passes 1 of 1" in right and "4242" not in wrong + right
        assert "own reply" in result(ann, start(ann, "print(input())", "guess", input="own reply"))


def test_it_has_the_problems_driver_and_limits(ws):
    ws.write("problems/main.py", "import solution\nprint(solution.twice(int(input())))\n")
    ws.spec("time_limit: 10\nmemory_limit: 64 MiB\ndriver: {python: main.py}\n")
    ws.case("hidden")
    write_set(ws)
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        assert "8642" in result(ann, start(ann, "def twice(n): return 2 * n", input="4321"))
        assert "MLE" in result(ann, start(ann, "twice = b'x' * (200 << 20)", input="1"))
        assert "no sample to run" in start(ann, ADD, samples="1").text


def test_a_team_has_one_at_a_time_and_a_rate_of_its_own(ws, logins):
    with serving(ws, "cup", "-j2", passwords=logins) as server:
        ann, bo = server.client("ann"), server.client("bo")
        start(bo, SLEEPER)
        wait_until(lambda: server.contest.queue._testing)
        sent = [start(ann, ADD, input=f"{n} 100") for n in range(11)]
        assert "Waiting for its turn" in ann.get(sent[9].headers["location"]).text
        assert "stopped" in result(ann, sent[8])
        assert sent[10].status_code == 429
        assert "Too many test runs; try again in 10 s" in sent[10].text
        assert ann.verdict(ann.submit(ADD)) == "AC"  # while bo's test run still sleeps
        assert "passes 1 of 1" in result(bo, start(bo, ADD, samples="1"))
        assert "109" in result(ann, sent[9])
        server.clock.advance(10)
        assert start(ann, ADD).status_code == 303


def test_a_test_run_waits_until_no_submission_does():
    order, may_end = [], threading.Event()
    queue = FairQueue(lambda one: (order.append(one.team), may_end.wait(60)))

    def test(ticket):
        with queue.turn_to_test("cy", ticket, at_once=1):
            return list(queue._waiting)

    for number, team in enumerate(("ann", "bo")):
        blank = Submission(*[None] * len(Submission._fields))
        queue.put(blank._replace(id=number, team=team))
    queue.start(1)
    with ThreadPoolExecutor(2) as threads:
        stopped, waiting = threads.submit(test, ticket := Ticket()), threads.submit(test, Ticket())
        wait_until(lambda: order and len(queue._tests_waiting) == 2)
        ticket.revoked = True
        queue.wake_tests()
        assert isinstance(stopped.exception(60), Cancelled) and not waiting.done()
        may_end.set()
        assert waiting.result(60) == []
    queue.close()


def test_the_teams_runs_share_a_fixed_memory(monkeypatch):
    monkeypatch.setattr(tasks, "_TEAMS_BYTES", 3_500_000)
    kept, may_end = tasks.Tasks(), threading.Event()

    def begin(team):
        task = tasks.Task(team, bytes(1_000_000), str, is_teams=True)
        return kept.start(task, lambda _: may_end.wait(60))

    running = list(map(begin, "abc"))
    with pytest.raises(UsageError, match="too many test runs are waiting"):
        begin("d")
    may_end.set()
    for task in running:
        task.wait(60)
    begin("d")
    assert [team for team in "abcd" if kept.of(team)] == ["b", "c", "d"]


@needs(CHROMIUM)
def test_on_a_phone_a_team_tests_and_then_submits(ws, logins, visit):
    with serving(ws, "cup", passwords=logins) as server:
        page = visit()
        page.set_viewport_size({"width": 360, "height": 740})
        for name, value in server.client("ann").cookies.items():
            page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
        page.goto(f"{server.url}/problems/t")
        page.get_by_label("Your solution").fill(ADD)
        page.get_by_label("Language").select_option("python")
        page.get_by_role("button", name="Test on the samples").click()
        expect(page.get_by_role("status")).to_contain_text("passes 1 of 1")
        page.get_by_text("Run it on your own input").click()
        page.get_by_role("textbox", name="Input").fill("40 2")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#outcome pre")).to_have_text("42")
        assert not server.contest.ledger.submissions
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("status")).to_contain_text("Accepted")
