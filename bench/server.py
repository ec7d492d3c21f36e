"""A contest under load, on loopback: 200 teams follow the scoreboard, test and submit."""

import asyncio
import contextlib
import json
import random
import re
import statistics
import subprocess
import time

import httpx

from bench import work
from bench.measure import JUDGE, judge_json, peak_mib_of, report

TEAMS, SUBMISSIONS, TEST_RUNS, SECONDS, PROBLEMS = 200, 1000, 300, 120, "ABCDEFGH"
SAMPLE = "1 1\n", "2\n"
FOLLOW = 5  # seconds between two looks, as on the scoreboard's own page
SOLUTIONS = {  # with how often each is sent
    "right.py": ("print(sum(map(int, input().split())))\n", 30),
    "wrong.py": ("a, b = map(int, input().split())\nprint(a + b + (a > 3))\n", 25),
    "crash.py": ("a, b = map(int, input().split())\nprint(a + b + 0 // (a - 2))\n", 10),
    "slow.py": ("for _ in range(10**9): pass\n", 2),
    "right.c": (work.ADD, 28),
    "broken.c": ("int main(void) { return x; }\n", 5),
}


def source(name, number):
    """Each is a little different, so that none is built from the cache."""
    return f"{SOLUTIONS[name][0]}{'#' if name.endswith('.py') else '//'} {number}\n"


@contextlib.contextmanager
def serving(home):
    command = [JUDGE, "serve", "cup", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE) as server:
        try:
            yield server.pid, json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


async def logged_in(url, account):
    auth = account["name"], account["password"]
    client = httpx.AsyncClient(base_url=url, auth=auth, timeout=60, verify=False, trust_env=False)
    await client.post("login", data={"name": auth[0], "password": auth[1]})
    client.key = re.search(r'name="key" value="(\w+)"', (await client.get("")).text)[1]
    return client


async def send(client, problem, name, number):
    """The submission's page."""
    files = {"files": (name, source(name, number))}
    reply = await client.post(f"problems/{problem}/submit", data={"key": client.key}, files=files)
    return reply.headers["location"]


async def start_test_run(client, problem, name, number):
    """The page that shows it. Every other one is on the sample, and the rest on the same input."""
    files = {"files": (name, source(name, number))}
    fields = {"key": client.key, "input": SAMPLE[0], "samples": "1" * (number % 2)}
    reply = await client.post(f"problems/{problem}/run", data=fields, files=files)
    return reply.headers["location"]


async def idle(client, number):
    """From pressing Submit to the verdict, looking as often as the page does."""
    start = time.perf_counter()
    page = await send(client, "A", "right.py", -number)
    while "Accepted" not in (await client.get(page)).text:
        await asyncio.sleep(0.15)
    return time.perf_counter() - start


async def load(url, accounts, expected):
    *teams, admin = [await logged_in(url, account) for account in accounts]
    alone = statistics.median([await idle(admin, number) for number in range(9)])
    dice, waits, sent, start = random.Random(1), [], {}, time.monotonic()

    async def timed(at, request):
        """The wait counts from when the request was due, so a late one cannot hide."""
        await asyncio.sleep(start + at - time.monotonic())
        result = await request()
        waits.append(time.monotonic() - start - at)
        return result

    async def get(client, path):
        return (await client.get(path)).raise_for_status().text

    async def follow(client, first):
        for look in range(SECONDS // FOLLOW):
            await timed(first + look * FOLLOW, lambda: get(client, "scoreboard"))

    async def submit(number, at, client, problem, name):
        page = await timed(at, lambda: send(client, problem, name, number))
        sent[page.rpartition("/")[2]] = expected[name]
        await timed(time.monotonic() - start, lambda: get(client, page))

    async def test(number, at, client, problem, name):
        """Looks at the page as often as the page itself asks, until the run has ended."""
        page = await timed(at, lambda: start_test_run(client, problem, name, number))
        pause = 0
        while time.monotonic() < start + 4 * SECONDS:
            text = await timed(time.monotonic() - start + pause, lambda: get(client, page))
            if not (live := re.search(r'id="run-result" data-live="([\d.]+)"', text)):
                if re.search('class="verdict|<b>Ended', text.partition("run-result")[2][:300]):
                    tested.append(time.monotonic() - start - at)
                return
            pause = float(live[1])

    async def test_in_turn(client, runs):
        """A team's new test run would stop its last, so it waits for that one's result."""
        for number, at, problem, name in sorted(runs, key=lambda run: run[1]):
            await test(number, max(at, time.monotonic() - start), client, problem, name)

    def some_names(count):
        return dice.choices(list(SOLUTIONS), [n for _, n in SOLUTIONS.values()], k=count)

    names, tested = some_names(SUBMISSIONS), []
    test_runs = [
        (n, dice.uniform(0, SECONDS), dice.choice(PROBLEMS), name)
        for n, name in enumerate(some_names(TEST_RUNS), SUBMISSIONS)
    ]
    await asyncio.gather(
        *(follow(client, dice.uniform(0, FOLLOW)) for client in teams),
        *(
            submit(n, dice.uniform(0, SECONDS), teams[n % TEAMS], dice.choice(PROBLEMS), name)
            for n, name in enumerate(names)
        ),
        *(test_in_turn(client, test_runs[n::TEAMS]) for n, client in enumerate(teams)),
    )
    judged = []
    while len(judged) < len(sent) and time.monotonic() < start + 4 * SECONDS:
        await asyncio.sleep(1)
        judged = (await admin.get("api/contests/cup/judgements")).json()
    got = {one["submission_id"]: one["judgement_type_id"].replace("RTE", "RE") for one in judged}
    report("idle: from Submit to the verdict, Python, 10 cases", alone, "s", most=1)
    report("submissions lost", SUBMISSIONS - len(got), most=0)
    report("verdicts unlike `submit`'s", sum(got[n] != sent[n] for n in got), most=0)
    report("test runs with no result", TEST_RUNS - len(tested), most=0)
    report("from a test run to its result, the median", statistics.median(tested), "s")
    report(f"{len(waits):,} pages, the median", 1000 * statistics.median(waits), "ms")
    report("  95% come within", 1000 * statistics.quantiles(waits, n=20)[-1], "ms", most=200)
    report("the last verdict or test run, after the load", time.monotonic() - start - SECONDS, "s")


def run(top):
    files = {"sets/cup.yaml": f"problems: {list(PROBLEMS)}\nduration: 5h\nscoring: icpc\n"}
    for id in PROBLEMS:
        files |= {f"problems/{id}.yaml": "time_limit: 1\n"}
        files |= work.case_files(work.small(9)[1], f"cases/{id}")
        files |= {f"cases/{id}/sample.in": SAMPLE[0], f"cases/{id}/sample.ans": SAMPLE[1]}
    home = work.write(top, files | {name: source(name, 0) for name in SOLUTIONS})
    expected = {name: judge_json(home, "submit", name, "-p", "A")["verdict"] for name in SOLUTIONS}
    accounts = judge_json(home, "accounts", "cup", *(f"team{n}" for n in range(TEAMS)))["accounts"]
    accounts += judge_json(home, "accounts", "cup", "--admin")["accounts"]
    start = time.perf_counter()
    with serving(home) as (pid, url):
        httpx.get(f"{url}login", verify=False, trust_env=False).raise_for_status()
        report("from the command to the first page", time.perf_counter() - start, "s")
        asyncio.run(load(url, accounts, expected))
        peak = peak_mib_of(pid)
    report("the server's memory", peak, "MiB", most=200)
