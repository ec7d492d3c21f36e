"""A contest under load, on loopback: 200 teams follow the scoreboard and send 1,000 solutions."""

import asyncio
import contextlib
import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path

import httpx

from bench import work
from bench.measure import JUDGE, judge_json, report

TEAMS, SUBMISSIONS, SECONDS, PROBLEMS = 200, 1000, 120, "ABCDEFGH"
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
        (await client.get(path)).raise_for_status()

    async def follow(client, first):
        for look in range(SECONDS // FOLLOW):
            await timed(first + look * FOLLOW, lambda: get(client, "scoreboard"))

    async def submit(number, at, client, problem, name):
        page = await timed(at, lambda: send(client, problem, name, number))
        sent[page.rpartition("/")[2]] = expected[name]
        await timed(time.monotonic() - start, lambda: get(client, page))

    names = dice.choices(list(SOLUTIONS), [n for _, n in SOLUTIONS.values()], k=SUBMISSIONS)
    await asyncio.gather(
        *(follow(client, dice.uniform(0, FOLLOW)) for client in teams),
        *(
            submit(n, dice.uniform(0, SECONDS), teams[n % TEAMS], dice.choice(PROBLEMS), name)
            for n, name in enumerate(names)
        ),
    )
    judged = []
    while len(judged) < len(sent) and time.monotonic() < start + 4 * SECONDS:
        await asyncio.sleep(1)
        judged = (await admin.get("api/contests/cup/judgements")).json()
    got = {one["submission_id"]: one["judgement_type_id"].replace("RTE", "RE") for one in judged}
    report("idle: from Submit to the verdict, Python, 10 cases", alone, "s", most=1)
    report("submissions lost", SUBMISSIONS - len(got), most=0)
    report("verdicts unlike `submit`'s", sum(got[n] != sent[n] for n in got), most=0)
    report(f"{len(waits):,} pages, the median", 1000 * statistics.median(waits), "ms")
    report("  95% come within", 1000 * statistics.quantiles(waits, n=20)[-1], "ms", most=200)
    report("the last verdict, after the last submission", time.monotonic() - start - SECONDS, "s")


def run(top):
    files = {"sets/cup.yaml": f"problems: {list(PROBLEMS)}\nduration: 5h\nscoring: icpc\n"}
    for id in PROBLEMS:
        files |= {f"problems/{id}.yaml": "time_limit: 1\n"}
        files |= work.case_files(work.small(10)[1], f"cases/{id}")
    home = work.write(top, files | {name: source(name, 0) for name in SOLUTIONS})
    expected = {name: judge_json(home, "submit", name, "-p", "A")["verdict"] for name in SOLUTIONS}
    accounts = judge_json(home, "accounts", "cup", *(f"team{n}" for n in range(TEAMS)))["accounts"]
    accounts += judge_json(home, "accounts", "cup", "--admin")["accounts"]
    start = time.perf_counter()
    with serving(home) as (pid, url):
        httpx.get(f"{url}login", verify=False, trust_env=False).raise_for_status()
        report("from the command to the first page", time.perf_counter() - start, "s")
        asyncio.run(load(url, accounts, expected))
        peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    report("the server's memory", int(peak) / 1024, "MiB", most=200)
