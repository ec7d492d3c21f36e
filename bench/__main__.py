import os
import platform
import sys
import tempfile
from pathlib import Path

from bench import (
    accuracy,
    bulk,
    cases,
    grading,
    growth,
    inputs,
    loops,
    mutation,
    overhead,
    packages,
    peers,
    server,
    slow,
    waits,
)

PARTS = {
    "overhead": overhead.run,
    "peers": peers.run,
    "loops": loops.run,
    "bulk": bulk.run,
    "packages": packages.run,
    "waits": waits.run,
    "accuracy": accuracy.run,
    "growth": growth.run,
    "slow": slow.run,
    "cases": cases.run,
    "inputs": inputs.run,
    "mutation": mutation.run,
    "grading": grading.run,
    "server": server.run,
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"no part is called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
for name in sys.argv[1:] or PARTS:
    print(f"\n== {name}", flush=True)
    with tempfile.TemporaryDirectory(prefix="judge-bench-") as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        PARTS[name](Path(folder))
