import compileall
import fcntl
import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from warm_judge import PATIENCE, WarmJudges

settings.register_profile("judge", derandomize=True, deadline=None, database=None)
settings.load_profile("judge")
pytest.register_assert_rewrite("programs")

JUDGE = [sys.executable, "-m", "judge"]
CHECKOUT = Path(__file__).parents[1]


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        # Under PYTHONDONTWRITEBYTECODE, every new process would compile the judge again.
        compileall.compile_dir(CHECKOUT / "judge", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules and the tests stay to the end, so Python need never search them for garbage."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Workers take turns at each file, so that one rewrites its assertions and the rest load that."""
    if not isinstance(collector, pytest.Module):
        return (yield)
    with collector.path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        return (yield)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two for each core, since a worker often waits: for a run that sleeps, or for a server."""
    from judge.sandbox.pool import cores

    return 2 * cores()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests share one cache, read none of the user's settings, and judge Python with their own.

    The cache is new for each session, and xdist's workers share it too. A test that counts or
    damages its entries sets XDG_CACHE_HOME to a folder of its own.
    """
    session = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        session = session.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(session / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture(scope="session", autouse=True)
def warm_judges(own_cache):
    Workspace.warm = WarmJudges()
    yield Workspace.warm
    Workspace.warm.close()


class Workspace:
    """A folder with one problem, `t`, and the judge as a user calls it from there."""

    warm: WarmJudges

    def __init__(self, path):
        self.path = path
        self.spec("")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def files(self, files, under=""):
        for name, content in files.items():
            self.write(Path(under, name), content)
        return self.path / under

    def spec(self, text):
        self.write("problems/t.yaml", text)

    def case(self, name="1", given="2 3\n", answer="5\n"):
        self.write(f"cases/t/{name}.in", given)
        self.write(f"cases/t/{name}.ans", answer)

    def start(self, *args, env=None, **options):
        """The judge in a new interpreter, for a test that talks to it or signals it."""
        return subprocess.Popen(
            [*JUDGE, *map(str, args)],
            cwd=self.path,
            env=os.environ | (env or {}),
            encoding="utf-8",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options,
        )

    def run(self, *args, stdin="", env=None, cold=False, **options):
        """One command, to its end, in a fork of a warm interpreter.

        It gets a new interpreter if it is `cold`, has options for Popen, or changes a variable
        that Python reads when it starts.
        """
        env = os.environ | {name: os.fspath(value) for name, value in (env or {}).items()}
        if cold or options or not self.warm.suits(env):
            with self.start(*args, env=env, **options) as process:
                try:
                    out, err = process.communicate(stdin, timeout=PATIENCE)
                finally:
                    process.kill()
            status = process.returncode
        else:
            status, out, err = self.warm.run([*map(str, args)], self.path, env, stdin)
        assert "judge/cli/main.py" not in err, err  # a traceback of the judge's own
        return subprocess.CompletedProcess(args, status, out, err)

    def json(self, *args, **options):
        done = self.run(*args, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def refused(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 2, done.stdout + done.stderr
        return done.stderr

    def solution(self, source, name="a.py"):
        return self.write(f"submissions/t/{name}", source)

    def submit(self, source, name="a.py", *args, **options):
        """The report, once the exit status is found to match its verdict."""
        if not (self.path / "cases/t").exists():
            self.case()
        done = self.run("submit", self.solution(source, name), "--json", *args, **options)
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == {"AC": 0, "JE": 3}.get(report["verdict"], 1)
        return report


@pytest.fixture
def ws(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def full_sandbox():
    """Skips the test without the full sandbox. Its value is the machine's `Confinement`."""
    from judge.sandbox.pool import Pool

    pool = Pool(1)
    with pool.slot() as slot:
        confinement = slot.main.confinement
    pool.close()
    if confinement.gaps:
        pytest.skip("needs the full sandbox: Linux 6.2 or later, with Landlock")
    return confinement
