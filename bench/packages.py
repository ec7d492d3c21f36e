"""`judge verify` beside the setters' tools, on the Kattis packages that JUDGE_PACKAGES lists.

Those tools confine nothing, and a package's programs are someone else's. So each tool runs inside
the judge's own sandbox, on a copy.
"""

import os
import re
import shutil
import sys
from pathlib import Path

from bench import peers
from bench.measure import JUDGE, judge_json, once, report
from judge.judging.executor import Executor
from judge.model import MIB
from judge.sandbox import access
from judge.sandbox.blob import Blob
from judge.sandbox.spec import RunSpec

SETTINGS = ("/etc/alternatives", "/etc/java*", "/etc/pypy3*", "/etc/python3*", "/etc/passwd")


def confined(executor, tool, package, command, says, before="true"):
    """The wall times of a command on a new copy of the package, and of the same again."""
    home = peers.HOME / tool
    script = f'cd "$0"; {before}; TIMEFORMAT="took %R"; time {command}; time {command}'
    with executor.pool.slot() as slot:
        copy = shutil.copytree(package, slot.main.next_folder() / package.name)
        spec = RunSpec(
            ("/bin/bash", "-c", script, str(copy)),
            {"PATH": f"{home}/bin:/usr/bin:/bin", "LANG": "C.UTF-8"},
            access.readable((str(home), sys.base_prefix, *SETTINGS), ()),
            cpu=900,
            idle=900,
            memory=8192 * MIB,
            output=4096 * MIB,
            merge=True,
            stack=8 * MIB,
            look_every=0.1,
        )
        said = slot.run(slot.main, spec, Blob.of(), has_files=True)[1].content().decode()
    if len(re.findall(says, said)) < 2:
        raise RuntimeError(f"{command} did not finish:\n{said[-2500:]}")
    return [float(seconds) for seconds in re.findall(r"took ([\d.]+)", said)]


def run(top):
    packages = [Path(path) for path in os.environ.get("JUDGE_PACKAGES", "").split(":") if path]
    if not (packages and peers.install("problemtools") and peers.install("bapctools")):
        print("SKIPPED: set JUDGE_PACKAGES to the paths of legacy packages, with : between them")
        return
    with Executor(1) as executor:
        assert executor.confinement.tier == "full"
        for package in packages:
            os.environ["XDG_CACHE_HOME"] = str(top / package.name)
            ours = [once([JUDGE, "verify", package, "-j2"], top, "as expected") for _ in range(2)]
            limit = judge_json(top, "verify", package)["results"][0]["limits"]["time"]
            bt = f"bt run --no-bar --no-generate -j 2 -t {limit}"
            parts = "verifyproblem . -p config data validators submissions -j 2"
            times = {
                "judge verify": ours,
                "bt run": confined(executor, "bapctools", package, bt, r" AC +\d", "bt upgrade"),
                "verifyproblem": confined(executor, "problemtools", package, parts, "Slowest AC"),
            }
            for index, when in enumerate(("first", "again")):
                for name, pair in times.items():
                    report(f"{package.name}, {when}: {name}", pair[index], "s")
                fastest = min(pair[index] for pair in list(times.values())[1:])
                report("  as fast as the faster of them", fastest / ours[index], "x", least=1)
