"""Small programs, and marks for the toolchains that they need."""

import shutil
import time

import pytest

_PACKAGES = {"javac": "default-jdk", "node": "nodejs", "go": "golang-go"}
_PACKAGES |= {"kotlinc": "kotlin", "mcs": "mono-mcs", "php": "php-cli", "fpc": "fp-compiler"}


def needs(command):
    reason = f"needs {command}: apt install {_PACKAGES.get(command, command)}"
    return pytest.mark.skipif(not shutil.which(command), reason=reason)


# The shell has no toolbar to draw, so it starts several times as fast as the whole browser.
CHROMIUM = "chromium-headless-shell" if shutil.which("chromium-headless-shell") else "chromium"
ADD = "print(sum(map(int, input().split())))\n"


def c(body, before=""):
    headers = "stdio stdlib string signal time unistd fcntl pthread sys/mman sys/stat sys/wait"
    includes = "".join(f"#include <{name}.h>\n" for name in headers.split())
    return f"{includes}{before}\nint main(void) {{\n{body}\n}}\n"


def burn(seconds):
    """Python that computes until its process has used this much CPU time."""
    return f"import time\nwhile time.process_time() < {seconds}: pass\n"


def nap(seconds):
    """Python that sleeps, for a run that must last but need not cost CPU time."""
    return f"import time\ntime.sleep({seconds})\n"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def verdicts(report):
    return {case["name"]: case["verdict"] for case in report["cases"]}
