"""Answers the calls of a run that seccomp hands over: signals, and work on files.

A signal may go ahead if it stays in the run's group. Work on a file is done here, on the run's
behalf: were the call let through, another thread could change its path after the check.
"""

import ctypes
import errno
import os
import struct

from judge.sandbox.launcher import seccomp
from judge.sandbox.launcher.kernel import libc, syscall

_HERE, _NO_FOLLOW = -100, 0x100  # AT_FDCWD, AT_SYMLINK_NOFOLLOW
_PATH_MAX = 4096
_GO_AHEAD = 1


def answer(listener: int, group: int, own: tuple[str, ...]) -> None:
    """Decides on one call. `own` lists the folders that the run may write to, its own first."""
    request = ctypes.create_string_buffer(80)
    if libc.ioctl(listener, ctypes.c_ulong(seccomp.RECEIVE), request) < 0:
        return  # the caller has died
    token, caller, number, *args = struct.unpack_from("=QI4xi12x6q", request)
    value = error = flags = 0
    try:
        name = seccomp.name_of(number)
        if name in seccomp.SIGNALS:
            _check_signal(_int(args[0]), group)
            flags = _GO_AHEAD
        elif name in ("open", "openat"):
            mode = args[1] if name == "open" else args[2]
            value = _give_temporary_file(listener, token, own[0], mode)
            value, flags = (value, 0) if value >= 0 else (0, _GO_AHEAD)
        else:
            _change_file(caller, name, args, own)
    except OSError as refusal:
        error = refusal.errno or errno.EPERM
    except (ValueError, OverflowError, struct.error):
        error = errno.EFAULT
    reply = struct.pack("=QqiI", token, value, -error, flags)
    libc.ioctl(listener, ctypes.c_ulong(seccomp.SEND), reply)


def _int(register: int) -> int:
    return ctypes.c_int(register).value


def _check_signal(target: int, group: int) -> None:
    if target <= 0 or os.getpgid(target) != group:
        raise OSError(errno.EPERM, "")


def _give_temporary_file(listener: int, token: int, folder: str, mode: int) -> int:
    """Answers O_TMPFILE with a nameless file in the run's folder, since tmpfile() asks for /tmp.

    Returns its descriptor in the run, or -1 if the kernel cannot hand one over.
    """
    path = f"{folder}/.{os.urandom(8).hex()}"
    file = os.open(path, os.O_CREAT | os.O_EXCL | mode & (os.O_ACCMODE | os.O_APPEND), 0o600)
    try:
        os.unlink(path)
        gift = struct.pack("=QIIII", token, 0, file, 0, mode & os.O_CLOEXEC)
        return int(libc.ioctl(listener, ctypes.c_ulong(seccomp.ADD_DESCRIPTOR), gift))
    finally:
        os.close(file)


def _change_file(caller: int, name: str, args: list[int], own: tuple[str, ...]) -> None:
    """Does a run's chmod, utimensat or truncate, if the file lies in one of its own folders.

    The file is opened first, and both the check and the change go through that descriptor. So the
    run cannot swap the file between the two.
    """
    if name in ("chmod", "truncate"):
        args = [_HERE, *args]
    elif name == "fchmod":
        args = [args[0], 0, args[1]]
    start, address, value = _int(args[0]), args[1], args[2]
    try:
        memory = os.open(f"/proc/{caller}/mem", os.O_RDONLY)
    except PermissionError:  # Yama can forbid this; then it is as with no listener
        if name == "truncate":
            raise
        return
    try:
        path = os.pread(memory, _PATH_MAX, address).partition(b"\0")[0] if address else b""
        times = os.pread(memory, 32, value).ljust(32) if name == "utimensat" and value else None
    finally:
        os.close(memory)
    follow = not (name == "utimensat" and path and args[3] & _NO_FOLLOW)
    file = os.open(_as_seen_by(caller, start, path), os.O_PATH | (0 if follow else os.O_NOFOLLOW))
    try:
        link = b"/proc/self/fd/%d" % file
        place = os.fsdecode(os.readlink(link))
        if place in own:
            return  # the folder may serve the next run, so it stays as it is
        if not place.startswith(tuple(f"{folder}/" for folder in own)):
            raise OSError(errno.EPERM, "")
        if name == "truncate":
            _truncate(link, value)
        elif name == "utimensat":
            syscall(seccomp.number_of(name), _HERE, link, times, 0, 0, seccomp.PASSWORD)
        else:
            listable = 0o500 if os.path.isdir(link) else 0  # or its size could not be measured
            mode = value & 0o777 | listable
            syscall(seccomp.number_of("fchmodat"), _HERE, link, mode, 0, 0, seccomp.PASSWORD)
    finally:
        os.close(file)


def _as_seen_by(caller: int, start: int, path: bytes) -> bytes:
    """Rewrites a path of the caller's so that it names the same file in this process."""
    if path.startswith(b"/proc/self/"):
        return path.replace(b"self", b"%d" % caller, 1)
    if path.startswith(b"/"):
        return path
    base = b"/proc/%d/cwd" % caller if start == _HERE else b"/proc/%d/fd/%d" % (caller, start)
    return base + b"/" + path if path else base


def _truncate(path: bytes, size: int) -> None:
    file = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    try:
        os.ftruncate(file, size)
    finally:
        os.close(file)
