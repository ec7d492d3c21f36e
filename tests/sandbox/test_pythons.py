"""What differs between builds of Python, and between releases of the libraries that we allow."""

import os
import signal
import sys

import pytest
from programs import ADD

import judge
from judge.sandbox import process
from judge.sandbox.blob import Blob

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="is about Linux's system calls")

OLD_GLIBC = """import fcntl, os
for module, prefixes in (os, ("memfd_", "MFD_", "pidfd_")), (fcntl, ("F_SEAL", "F_ADD_SEALS")):
    for name in dir(module):
        if name.startswith(prefixes):
            delattr(module, name)
def posix_spawn(*args, real=os.posix_spawn, setsid=False, **options):
    if setsid:
        raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
    return real(*args, **options)
os.posix_spawn = posix_spawn
"""


@pytest.mark.usefixtures("full_sandbox")
def test_a_python_that_was_built_against_an_old_glibc(ws):
    lacking = ws.write("site/sitecustomize.py", OLD_GLIBC).parent
    report = ws.submit(ADD, env={"PYTHONPATH": str(lacking)})
    assert (report["verdict"], report["sandbox"]) == ("AC", "full")


def test_an_input_is_sealed_and_is_not_inherited():
    blob = Blob.of(b"2 3\n")
    with pytest.raises(PermissionError):
        os.pwrite(blob.descriptor, b"9", 0)
    with pytest.raises(PermissionError):
        os.ftruncate(blob.descriptor, 0)
    assert not os.get_inheritable(blob.descriptor)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTSTP])
def test_a_launcher_leaves_the_session_and_drops_signals_that_came_before(ws, monkeypatch, number):
    early = f"import os; os.kill(os.getpid(), {int(number)})"
    monkeypatch.setattr(process, "_START", f"{early}\n{process._START}")
    ws.case()
    source = f"""import os, signal
assert os.getsid(0) != {os.getsid(0)}
assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
print(5)"""
    assert judge.judge_file(ws.solution(source)).verdict == "AC"


@pytest.mark.parametrize(
    ("name", "source"), [("v.ctd", "INT("), ("v.py", "exit(42")], ids=["ctd", "python"]
)
def test_a_packages_validator_that_does_not_compile_fails_verify(ws, name, source):
    files = {"data/secret/1.in": "2 3\n", "data/secret/1.ans": "5\n"}
    files |= {"problem.yaml": "limits: {time_limit: 9}", "submissions/accepted/a.py": ADD}
    package = ws.files(files | {f"input_validators/{name}": source}, "p")
    found = ws.json("verify", package)
    (fault,) = found["faults"]
    assert f"the validator {name} does not compile" in fault
    assert (found["ok"], [result["ok"] for result in found["results"]]) == (False, [True])
    assert ws.run("verify", package).returncode == 1
