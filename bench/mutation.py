"""Times `mutate` on a C++ contest solution, with none of its builds in the cache."""

import heapq
import json
import random
import shutil
import subprocess
import time

from bench import work
from bench.measure import judges, once, report

# The cheapest trip from town 1 to town n, if one road may be taken at half its price, and the
# number of towns that can be reached for no more than that.
SOURCE = """#include <bits/stdc++.h>
using namespace std;
#define rep(i, a, b) for (int i = a; i < (b); ++i)
typedef long long ll;
const ll INF = 1e18;

struct Road { int to, price; };

vector<ll> cheapest(const vector<vector<Road>> &roads, int from) {
    vector<ll> cost(roads.size(), INF);
    priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> waiting;
    cost[from] = 0;
    waiting.push({0, from});
    while (!waiting.empty()) {
        auto [paid, town] = waiting.top();
        waiting.pop();
        if (paid > cost[town]) continue;
        for (auto [to, price] : roads[town]) {
            if (paid + price < cost[to]) {
                cost[to] = paid + price;
                waiting.push({cost[to], to});
            }
        }
    }
    return cost;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<vector<Road>> out(n), in(n);
    rep(i, 0, m) {
        int a, b, price;
        cin >> a >> b >> price;
        out[a - 1].push_back({b - 1, price});
        in[b - 1].push_back({a - 1, price});
    }
    vector<ll> there = cheapest(out, 0), back = cheapest(in, n - 1);
    if (there[n - 1] == INF) {
        cout << "none\\n";
        return 0;
    }
    ll best = there[n - 1];
    for (int town = 0; town < n; town++) {
        for (auto [to, price] : out[town]) {
            if (there[town] != INF && back[to] != INF) {
                best = min(best, there[town] + price / 2 + back[to]);
            }
        }
    }
    sort(there.begin(), there.end());
    int low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (there[middle] <= best) low = middle + 1;
        else high = middle;
    }
    cout << best << " " << low << "\\n";
}
"""
OTHER = "#include <bits/stdc++.h>\nint main() {}\n"


def answer(n, roads):
    """By a search of the pairs of a town and whether the discount is spent."""
    out = [[] for _ in range(n + 1)]
    for a, b, price in roads:
        out[a].append((b, price))
    cost, waiting = {}, [(0, 1, False)]
    while waiting:
        paid, town, spent = heapq.heappop(waiting)
        if (town, spent) not in cost:
            cost[town, spent] = paid
            for to, price in out[town]:
                heapq.heappush(waiting, (paid + price, to, spent))
                if not spent:
                    heapq.heappush(waiting, (paid + price // 2, to, True))
    if (n, True) not in cost:
        return "none\n"
    best = cost[n, True]
    return f"{best} {sum(paid <= best and not spent for (_, spent), paid in cost.items())}\n"


def cases():
    chance = random.Random(1)
    for n in (2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 1000, 10_000):
        dearest = 10 if n < 50 else 10**9
        ends = [chance.sample(range(1, n + 1), 2) for _ in range(chance.randint(n, 4 * n))]
        roads = [(a, b, chance.randint(1, dearest)) for a, b in ends]
        lines = [f"{n} {len(roads)}", *(" ".join(map(str, road)) for road in roads), ""]
        yield "\n".join(lines), answer(n, roads)


def workspace(top):
    files = {"problems/t.yaml": "time_limit: 1\n", "a.cpp": SOURCE, "other.cpp": OTHER}
    return work.write(top, files | work.case_files(list(cases()), "cases/t"))


def mutate(top, judge, has_header):
    """The wall time, and the survivors with the number that were killed."""
    shutil.rmtree(top / "fresh", ignore_errors=True)
    command = ["env", f"XDG_CACHE_HOME={top / 'fresh'}", judge[-1]]
    if has_header:
        once([*command, "submit", "other.cpp", "-p", "t"], top, "WA", statuses=(1,))
    start = time.perf_counter()
    arguments = ["mutate", "t", "a.cpp", "--budget", "600", "--json"]
    done = json.loads(subprocess.run([*command, *arguments], cwd=top, capture_output=True).stdout)
    seconds = time.perf_counter() - start
    if done["unjudged"]:
        raise RuntimeError(f"{judge[-1]} left {done['unjudged']} mutants unjudged")
    return seconds, (done["killed"], [(one["line"], one["change"]) for one in done["survivors"]])


def run(top):
    workspace(top)
    for title, has_header in (("an empty cache", False), ("the header precompiled", True)):
        found = {name: mutate(top, judge, has_header) for name, judge in judges().items()}
        seconds, (killed, survivors) = found["judge"]
        for name, (taken, fates) in found.items():
            if fates != (killed, survivors):
                raise RuntimeError(f"the {name} killed other mutants: {fates}, not {survivors}")
            report(f"{killed + len(survivors)} mutants, {title}: {name}", taken, "s")
        if "baseline" in found:
            report("  as fast as the baseline", found["baseline"][0] / seconds, "x", least=3)
