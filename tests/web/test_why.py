"""A result's page says why: the line in the source, the debug build, `explain` and `stress`."""

import pickle
import re
import signal
from pathlib import Path

import pytest
from programs import ADD, CHROMIUM, needs, wait_until
from serving import serving, serving_process

from judge.judging.executor import Executor
from judge.languages import settings
from judge.model import Fault
from judge.report import chart
from judge.report.source import listings
from judge.workflows.solve.explain.explain import Explanation
from judge.workflows.solve.explain.fit import Fit
from judge.workflows.solve.explain.growth import Growth

SEGV = "#include <stdio.h>\nint *volatile p;\nint main(void) {\n  *p = 1; /* <b> */\n}\n"
DESCRIBED = "input: {format: a b, where: {a: 0..50, b: 0..50}}\nreference: add.py\n"
WRONG_FROM_7 = "a, b = map(int, input().split())\nprint(a + b if a < 7 else 0)"


def submitted(owner, code, language="python"):
    address = owner.form("/problems/t/submit", code=code, language=language).headers["location"]
    return address, settled(owner, address)


def settled(client, address):
    return wait_until(lambda: 'data-live="0' not in (text := client.get(address).text) and text)


def marked(page):
    return re.findall(r'data-line="(\d+)" id=', page)


@pytest.mark.parametrize(
    ("message", "lines"),
    [
        ("a.c: In function 'f':\na.c:1:2: warning: x\na.c:3:5: error: no y\ndata.c:2: error", [3]),
        ("In file included from a.c:1:\nb.h:2:1: error: z\na.c:2:1: note: here", []),
        ("warning: unused\n --> a.c:1:5\nerror[E0425]: no y\n --> a.c:2:5", [2]),
        ('  File "a.c", line 2\nSyntaxError: no', [2]),
        ("a.c(3,1) Error: no\na.c:99: error: past the end", [3]),
    ],
)
def test_only_a_compilers_errors_are_marked(message, lines):
    (listing,) = listings({"a.c": b"x\r\ny\r\nz\r\n"}, None, [], message)
    assert [row.number for row in listing.rows if row.mark is not None] == lines


def test_colours_keep_the_text_and_a_drivers_fault_marks_nothing(tmp_path):
    source = b'if a<1: # <b>\n  s = """<i>\n\x1b"""\n' + b"x\n" * 3000 + b"1 / 0"
    faults = [Fault(1, "in the driver", "a.py", "main()"), Fault(3004, "zero", "a.py", "1 / 0")]
    (listing,) = listings({"a.py": source}, settings.load(tmp_path).languages["python"], faults)
    assert [row.code for row in listing.rows[:3]] == [
        '<i class="keyword">if</i> a&lt;<i class="figure">1</i>: <i class="comment"># &lt;b&gt;</i>',
        '  s = <i class="string">&#34;&#34;&#34;&lt;i&gt;</i>',
        '<i class="string">\\x1b&#34;&#34;&#34;</i>',
    ]
    assert [(row.number, row.mark) for row in listing.rows if row.mark] == [(3004, "zero")]


def test_the_chart_draws_a_power_as_a_line_within_its_box():
    fit = Fit([(10.0**n, 10.0 ** (2 * n - 8)) for n in (3, 3.5, 4)], 0, 2, 1e-8)
    drawn = chart.of(fit, (1e5, 100), 1)
    assert drawn.line == [drawn.points[0], drawn.projection]
    assert drawn.limit == drawn.points[2][1] == dict(map(reversed, drawn.times))["1 s"]
    assert [text for _, text in drawn.sizes] == ["1k", "10k", "100k"]
    assert drawn.box.top < drawn.projection[1] < drawn.points[0][1] < drawn.box.bottom
    assert chart.of(Fit([(5, 0.1), (5, 0.1)], 0), None, 1e6).limit is None
    assert chart.of(Fit([(0, 0.1), (5, 0.1)], 0), None, 1) is None


def test_a_team_gets_the_line_of_a_sample_and_not_of_a_secret_case(ws, logins, full_sandbox):
    ws.case("hidden", "7 0\n", "7\n")
    with serving(ws, "cup", passwords=logins) as server:
        ann, admin = server.client("ann"), server.client("admin")
        for divisor, seen in (("b", []), ("0", ["2"])):
            number = ann.submit(f"a, b = map(int, input().split())\na // {divisor}\nprint(a + b)")
            assert ann.verdict(number) == "RTE"
            assert marked(page := ann.get(f"/submissions/{number}").text) == seen
            assert marked(admin.get(f"/submissions/{number}").text) == ["2"]
            assert "Look further" not in page
        assert admin.form("/history/1/stress").status_code == 404


def test_stress_says_what_is_missing_and_saves_its_find_once(ws):
    ws.spec("time_limit: 10\n")
    ws.case()
    with serving(ws) as server:
        owner = server.owner()
        address, _ = submitted(owner, WRONG_FROM_7)
        owner.form("/history/1/stress")
        assert "no generator is known" in (page := settled(owner, address))
        ws.write("problems/add.py", ADD)
        ws.spec(f"time_limit: 10\n{DESCRIBED}")
        owner.form("/history/1/stress")  # the same form again, from a second click
        assert owner.get(address).text == page
        owner.form("/history/1/stress", after=re.search(r'name="after" value="(\w+)"', page)[1])
        assert "\n7 0\n" in (page := settled(owner, address))
        for _ in range(2):
            owner.form(re.search(r"/tasks/\w+/save", page)[0])
        assert "Saved as cases/t/stress-1.in" in owner.get(address).text
    assert [path.read_text() for path in sorted(ws.path.glob("cases/t/stress*"))] == [
        "7\n",
        "7 0\n",
    ]


def test_explain_shows_its_growth_as_a_chart_and_as_figures(ws, monkeypatch):
    def explain(prepared, solution, budget, progress):
        report, fit = prepared.judge(solution), Fit([(100, 0.01), (200, 0.04)], 0, 2, 1e-6)
        return Explanation(report, report.cases[0], Growth(fit, "n", 2000))

    def call(task, jobs, function, *arguments):
        with Executor(1) as executor:
            return pickle.loads(pickle.dumps(function(executor, task.status, *arguments)))

    monkeypatch.setattr("judge.web.diagnoses.explain", explain)  # real timings vary
    monkeypatch.setattr("judge.web.task_process.call", call)
    ws.case()
    with serving(ws) as server:
        address, _ = submitted(owner := server.owner(), ADD)
        owner.form("/history/1/explain")
        page = settled(owner, address)
    assert page.count("<circle") == 3 and "time limit</text>" in page
    text = " ".join(re.sub("<.*?>", " ", page).split())
    assert "n^2.0 (quadratic)" in text and "100 10 ms 200 40 ms 2,000 ~4.00 s" in text


def descendants(pid):
    files = Path(f"/proc/{pid}/task").glob("*/children")
    try:
        children = [int(word) for file in files for word in file.read_text().split()]
    except OSError:  # one has just ended
        return []
    return [*children, *(one for child in children for one in descendants(child))]


def sleepers(pid):
    return [one for one in descendants(pid) if proc(one, "comm") == "asleep\n"]


def proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def test_stop_and_the_servers_end_leave_no_run(ws):
    ws.write("problems/add.py", ADD)
    ws.spec(f"time_limit: 100\n{DESCRIBED}")
    ws.case()
    code = "import ctypes, time\nif input() != '2 3':\n  ctypes.CDLL(None).prctl(15, b'asleep')\n  time.sleep(100)\nprint(5)"
    with serving_process(ws) as server:
        owner, pid = server.owner(), server.process.pid
        address, _ = submitted(owner, code)
        owner.form("/history/1/stress")
        running = wait_until(lambda: sleepers(pid))
        stop = re.search(r"/tasks/\w+/stop", owner.get(address).text)[0]
        owner.form("/history/1/explain")
        assert stop in owner.get(address).text
        owner.form(stop)
        assert "You stopped it" in (page := settled(owner, address))
        assert "why-explain" not in page and not any(proc(one, "cmdline") for one in running)
        owner.form("/history/1/explain")
        running = wait_until(lambda: sleepers(pid))
        server.process.send_signal(signal.SIGTERM)
        server.process.wait(60)
        assert not any(proc(one, "cmdline") for one in running)


@needs(CHROMIUM)
@needs("gcc")
def test_a_crash_in_c_gets_its_line_and_a_run_becomes_a_case(ws, visit):
    from playwright.sync_api import expect

    ws.spec("time_limit: 10\n")
    ws.case()
    with serving(ws) as server:
        (page := visit()).goto(server.link)
        page.goto(f"{server.url}/problems/t")
        page.get_by_label("Your solution").fill(SEGV)
        page.get_by_label("Language").select_option("c")
        page.get_by_role("button", name="Submit").click()
        expect(page.locator(".source .wrong")).to_have_text("*p = 1; /* <b> */")
        expect(page.get_by_role("button", name="Explain")).to_be_visible()

        page.goto(f"{server.url}/problems/t")
        files = {"main.py": b"import lib", "lib.py": ADD.encode()}
        chosen = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
        page.locator("[name=files]").set_input_files(chosen)
        page.get_by_text("Run it on your own input").click()
        page.get_by_label("Input").fill("40\t2")
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_label("Judge these files")).to_be_checked()
        expect(page.get_by_label("Your solution")).to_be_empty()  # and not the draft in C
        page.get_by_text("Save this run's input as a case").click()
        page.get_by_role("button", name="Save as a case").click()
        expect(page.get_by_label("Answer").first).to_have_value("42\n", timeout=5000)
        wait_until((ws.path / "cases/t/2.ans").exists)
    assert (ws.path / "cases/t/2.in").read_text() == "40\t2\n"
