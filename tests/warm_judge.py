"""Runs the `judge` command in a fork of an interpreter that has already imported it.

Most of a small command's time goes on starting Python and importing the judge. A fork skips that
and is a real process in all else: it has its own folder, environment, streams and launchers, and
it enters where the installed command does. Nothing that it changes reaches the next fork.

As a script, this file is the warm interpreter. As a module, it is the tests' end of it.
"""

import collections
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

PATIENCE = 600  # seconds for one command

# An interpreter reads these when it starts, so a fork would not notice a change in them.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "LD_", "TZ")
# These need an extra, or are programs in their own right. A fork imports them if it wants them.
# `tex` has modules for a child process only, since plasTeX changes the class of every logger.
_NOT_PRELOADED = ("web", "cluster", "mutation", "pytest_plugin", "sampler", "forkserver", "tex")


class WarmJudges:
    """Two warm interpreters that take turns, and one more whenever all are busy.

    Forks of one interpreter share its hash seed. With two, a test that expects the same result
    from two commands in a row still fails if that result depends on the order of a set.
    """

    def __init__(self):
        self._env = dict(os.environ)
        self._idle = collections.deque([None, None])  # each is started when it is first needed

    def suits(self, env):
        """Whether a fork would behave as a new interpreter does in this environment."""
        changed = env.items() ^ self._env.items()
        return not any(name.startswith(_READ_AT_START) for name, _ in changed)

    def run(self, args, cwd, env, stdin, merged=False):
        """The command's exit status, standard output and standard error. `merged` is `2>&1`."""
        interpreter = None
        with suppress(IndexError):
            interpreter = self._idle.popleft()
        interpreter = interpreter or _Interpreter(self._env)
        result = interpreter.run(args, cwd, env, stdin, merged)
        self._idle.append(interpreter)
        return result

    def close(self):
        for interpreter in filter(None, self._idle):
            interpreter.close()


class _Interpreter:
    def __init__(self, env):
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env=env,
                stdin=subprocess.PIPE,  # a fork inherits `sys.stdin`, which must know it is a pipe
                pass_fds=[theirs.fileno()],
            )

    def run(self, args, cwd, env, stdin, merged):
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (os.pipe() for _ in "012")
        streams = [their_in, their_out, their_out if merged else their_err]
        socket.send_fds(self._channel, [b"."], streams)
        for descriptor in (their_in, their_out, their_err):
            os.close(descriptor)
        self._channel.sendall(json.dumps([args, str(cwd), env, _umask()]).encode() + b"\n")
        with ThreadPoolExecutor() as threads:
            fed = threads.submit(_write, our_in, stdin)
            out, err = threads.submit(_read, our_out), threads.submit(_read, our_err)
        fed.result()
        status = self._channel.recv(16)
        assert status, "the warm interpreter has died: see the captured standard error"
        return int(status), out.result(), err.result()

    def close(self):
        self._channel.close()
        self._process.communicate()


def _umask():
    os.umask(mask := os.umask(0o022))
    return mask


def _what_a_launcher_may_notice():
    return _umask(), os.environ | {"PYTEST_CURRENT_TEST": ""}


def _write(descriptor, text):
    with suppress(BrokenPipeError), open(descriptor, "w", encoding="utf-8") as pipe:
        pipe.write(text or "")


def _read(descriptor):
    with open(descriptor, encoding="utf-8") as pipe:
        return pipe.read()


def _preload(package):
    for module in pkgutil.iter_modules(package.__path__):
        if module.name not in _NOT_PRELOADED:
            loaded = importlib.import_module(f"{package.__name__}.{module.name}")
            if module.ispkg:
                _preload(loaded)


def _fork_for_each_request(channel):
    """Returns in each fork, with its arguments. The interpreter ends when the tests hang up."""
    while streams := socket.recv_fds(channel, 1, 3)[1]:
        with channel.makefile("rb") as lines:
            args, cwd, env, umask = json.loads(lines.readline())
        if not (child := os.fork()):
            for number, descriptor in enumerate(streams):
                os.dup2(descriptor, number)
        for descriptor in streams:
            os.close(descriptor)
        if not child:
            channel.close()
            os.chdir(cwd)
            os.umask(umask)
            os.environ.clear()
            os.environ.update(env)
            signal.alarm(PATIENCE)
            return args
        channel.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os._exit(0)


if __name__ == "__main__":
    gc.disable()
    sys.path.append(os.path.dirname(__file__))
    from warm_launcher import WarmLaunchers

    sys.path.pop()
    import judge.__main__
    from judge.judging import executor
    from judge.sandbox import process

    # Launchers are started early to overlap the imports. A fork has none, and may need no launcher.
    process.head_start = lambda wanted: None
    # The tests already fill the cores, so a second job would only add a launcher, and runs that
    # are started ahead and then cancelled. A test of parallel work gives `-j`, or is `cold`.
    executor.cores = lambda: 1
    _preload(judge)
    launchers, usual = WarmLaunchers(), _what_a_launcher_may_notice()
    gc.freeze()
    sys.argv[1:] = _fork_for_each_request(socket.socket(fileno=int(sys.argv[1])))
    if _what_a_launcher_may_notice() == usual:
        launchers.install()
    judge.__main__.run()
