"""Decides whether a run failed because of the machine, which is JE, or by its own fault.

The machine is blamed only on two pieces of evidence together. The run must show a sign of the
shortage, such as an error message or a signal. And the judge must find that the disk really is
full, or the `ulimit` really is low, since a program can print anything.
"""

import errno
import math
import os
import re
import resource
import signal
import sys
import tempfile
from pathlib import Path

from judge.errors import JudgeError, JudgingError
from judge.files import cache
from judge.names import size_text
from judge.sandbox import rlimits
from judge.sandbox.client import Sandbox
from judge.sandbox.launcher.wire import MAX_DESCRIPTORS, MAX_TASKS
from judge.sandbox.spec import RunResult, RunSpec, Stop

_BLOCK = 4096
_FEW_INODES = 1000
_FEW_DESCRIPTORS = 32  # with fewer, a runtime may crash as it starts, without a word
_RUNTIME_SPACE = 1 << 30  # address space that an ordinary program maps without touching it

_NO_SPACE = rb"(?i)no space left|ENOSPC|Bus error|quota exceeded|EDQUOT"
_NO_DESCRIPTORS = rb"(?i)too many open files|EMFILE|Error 24"
_TOO_LARGE = rb"(?i)file too large|file size limit exceeded|EFBIG"
_NO_TASKS = (
    rb"(?i)resource temporarily unavailable|EAGAIN|can(no|')t (fork|start new thread)"
    rb"|(failed|unable) to (create|spawn|start).* thread|pthread_create|uv_thread_create"
)
_NO_HEAP = (
    rb"(?i)MemoryError|bad_alloc|out of memory|memory exhausted|cannot allocate memory|ENOMEM"
    rb"|allocation (of \d+ bytes )?failed|Segmentation fault"
)
_NO_RESERVE = (  # runtimes and sanitizers reserve far more than they use
    rb"(?i)(could not|failed to|unable to) (reserve|map|mmap|allocate)|insufficient memory"
    rb"|Fatal (process )?(OOM|out of memory)|Error occurred during initialization of VM"
    rb"|runtime: cannot (allocate|map)|out of memory allocating heap arena"
)


def check(sandbox: Sandbox, spec: RunSpec, run: RunResult, said: bytes = b"") -> None:
    """Raises JudgingError if the machine is to blame for a failed run. `said` is its output."""
    if run.written > spec.output or run.stopped in (Stop.OUTPUT, Stop.MEMORY, Stop.TASKS):
        return  # it passed a limit of its own
    said += run.stderr
    if cause := _full_disk(sandbox, spec, run, said) or _low_limit(spec, run, said):
        raise JudgingError(cause)
    if spec.merge and run.status < 0 and not run.stopped and (cause := rlimits.unusual()):
        raise JudgingError(f"the compiler crashed; {cause}")


def is_low_on_disk(sandbox: Sandbox, allowance: int) -> bool:
    """Whether runs that may write this much in all could have left the last one short of room."""
    disk = os.statvfs(sandbox.folder)
    small = disk.f_bavail * disk.f_frsize < allowance
    return (small and sandbox.touched) or _has_few_inodes(sandbox.folder, _FEW_INODES)


def caveat(sandbox: Sandbox, spec: RunSpec) -> str:
    """Names what on this machine may have caused a crash, when `check` found no proof."""
    confinement = sandbox.confinement
    if confinement.landlock and not confinement.signal_listener and _calls_tmpfile(spec.argv[0]):
        return (
            "it calls tmpfile(), which returns NULL in a sandbox with no seccomp listener; "
            "open a file in the current folder instead"
        )
    return rlimits.unusual()


def _calls_tmpfile(program: str) -> bool:
    with open(program, "rb") as file:
        return b"\0tmpfile" in file.read(1 << 16)  # a program's imports are near its start


def is_bug(error: Exception) -> bool:
    """Whether it is neither one of the judge's own errors, nor one that the machine can cause."""
    return not isinstance(error, JudgeError | OSError | MemoryError)


def describe(error: Exception) -> str:
    """Describes an error in the judge's own work, with advice if the machine is its cause."""
    if is_bug(error):
        return f"the judge failed: {error!r}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        for place, variable in ((cache.root(), "XDG_CACHE_HOME"), (_temporary(), "TMPDIR")):
            if Path(error.filename).is_relative_to(place) if error.filename else _is_full(place):
                return _disk_text(place, variable)
        return f"{error}; free some room, or set TMPDIR and XDG_CACHE_HOME to a disk that has it"
    return "; ".join(filter(None, (str(error), rlimits.shortage(error))))


def _temporary() -> Path:
    return Path(tempfile.gettempdir()).resolve()


def _disk_text(place: Path, variable: str) -> str:
    return f"the disk of {place} is full, or your quota on it; free some room, or set {variable}"


def _full_disk(sandbox: Sandbox, spec: RunSpec, run: RunResult, said: bytes) -> str:
    """Returns a message if the run failed for lack of disk space, or else "".

    A run's files may be gone by now, which frees their space. So the test is whether the disk can
    take what the run was still allowed to write, or what it wrote to files that it has removed.
    """
    top = sandbox.folder.parent
    complains = re.search(_NO_SPACE, said)
    if spec.writable:  # a compiler's own cache
        named = complains and os.fsencode(spec.writable[0]) in said
        if _is_full(cache.root(), spec.output if named else 0):
            return _disk_text(cache.root(), "XDG_CACHE_HOME")
    if complains and sandbox.touched:
        full = _is_full(top, spec.output - run.written) or _has_few_inodes(top, spec.output // 512)
    elif complains:
        full = _is_full(top)
    elif spec.merge:
        full = False  # a compiler always uses its folder, and says so if it cannot
    elif sandbox.touched:
        full = _is_full(top, min(run.discarded, spec.output))
    else:
        full = _has_few_inodes(top, 1)  # a file that could not be made leaves no trace
    return _disk_text(top.parent, "TMPDIR") if full else ""


def _has_few_inodes(place: Path, wanted: int) -> bool:
    disk = os.statvfs(place)
    return disk.f_files > 0 and disk.f_favail < wanted  # some file systems do not count them


def _is_full(place: Path, wanted: int = 0) -> bool:
    """Whether a new file cannot take that many bytes. Only trying it shows a quota."""
    disk, wanted = os.statvfs(place), wanted + _BLOCK
    if disk.f_blocks and (disk.f_bavail if os.geteuid() else disk.f_bfree) * disk.f_frsize < wanted:
        return True
    try:
        with tempfile.TemporaryFile(dir=place) as file:
            if sys.platform == "linux":
                os.posix_fallocate(file.fileno(), 0, wanted)
            else:
                file.write(bytes(_BLOCK))
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return False


def _low_limit(spec: RunSpec, run: RunResult, said: bytes) -> str:
    """Returns a message if the run met a hard `ulimit` that is too low for it, or else ""."""
    hard = rlimits.hard
    crashed = run.status != 0 and not run.stopped
    faulted = crashed and run.status in (-signal.SIGSEGV, -signal.SIGBUS)

    def says(pattern: bytes) -> bool:
        return bool(re.search(pattern, said))

    most_time, largest = hard(resource.RLIMIT_CPU), hard(resource.RLIMIT_FSIZE)
    if crashed and most_time < spec.cpu and run.cpu_time > 0.8 * most_time:
        return rlimits.too_low(resource.RLIMIT_CPU)
    if largest <= spec.output and (run.written >= largest or says(_TOO_LARGE)):
        return rlimits.too_low(resource.RLIMIT_FSIZE)
    files = hard(resource.RLIMIT_NOFILE)
    starved = files < _FEW_DESCRIPTORS and crashed and run.status < 0
    if starved or (files < MAX_DESCRIPTORS and says(_NO_DESCRIPTORS)):
        return rlimits.too_low(resource.RLIMIT_NOFILE)
    if says(_NO_TASKS) and hard(resource.RLIMIT_NPROC) < _tasks() + MAX_TASKS:
        return rlimits.too_low(resource.RLIMIT_NPROC)
    if run.memory > spec.memory:
        return ""
    space = min(resource.RLIMIT_AS, resource.RLIMIT_DATA, key=hard)
    if hard(space) < math.inf and (says(_NO_RESERVE) or says(_NO_TASKS)):
        return rlimits.too_low(space)
    if hard(space) < 2 * spec.memory + _RUNTIME_SPACE and (faulted or says(_NO_HEAP)):
        return rlimits.too_low(space)
    stack = hard(resource.RLIMIT_STACK)
    if stack < spec.memory and (faulted or says(rb"overflowed its stack|Segmentation fault")):
        if sys.platform != "darwin":  # one large array overflows it with little memory touched
            return rlimits.too_low(resource.RLIMIT_STACK)
        if run.memory > 0.9 * stack:  # here the limit is always low, so a bad pointer is likelier
            return f"it needs more than the {size_text(int(stack))} of stack that macOS allows"
    return ""


def _tasks() -> int:
    """Counts the threads on this machine, which is an upper bound for the user's own."""
    try:
        return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    except OSError:
        return 0
