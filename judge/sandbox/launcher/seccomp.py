"""seccomp: the system calls that would reach past Landlock or past the accounting.

Installing a filter costs as much as a whole trivial run, so the launcher installs it once, on
itself, and every run inherits it.

The filter is a classic BPF program, assembled here from bytes. It loads the call's number, and
compares it with each rule's in turn. A rule is a block that always ends in an action: allow, fail
with an error, or ask the supervisor. A call that has no rule is allowed, unless it is newer than
these tables.
"""

import ctypes
import errno
import os
import struct

from judge.sandbox.launcher.kernel import syscall
from judge.sandbox.launcher.wire import SHORTAGES

# Each table gives a call's number on x86-64 and on AArch64; 0 where it has none.
_MACHINES = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}
_MACHINE = os.uname().machine
# fmt: off
_REFUSED = {
    # sockets
    "socket": (41, 198), "connect": (42, 203), "bind": (49, 200),
    # other processes, and leaving the process group
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "kcmp": (312, 272), "migrate_pages": (256, 238), "move_pages": (279, 239),
    "ioprio_set": (251, 30), "setpriority": (141, 140), "setsid": (112, 157),
    # what Landlock leaves open on files
    "chown": (92, 0), "fchown": (93, 55), "lchown": (94, 0), "fchownat": (260, 54),
    "inotify_add_watch": (254, 27), "fanotify_init": (300, 262),
    # memory that no process would be charged for, or that outlives the run
    "memfd_create": (319, 279), "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "mq_unlink": (241, 181),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    # the kernel's own machinery
    "unshare": (272, 97), "setns": (308, 268), "bpf": (321, 280), "syslog": (103, 116),
    "perf_event_open": (298, 241), "userfaultfd": (323, 282),
}
_ONLY_ON_ITSELF = {
    "prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
}
_UNSUPPORTED = {  # as on some file systems, so programs do without
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "fallocate": (285, 47),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
}
_OLD_UTIMES = {"utime": (132, 0), "utimes": (235, 0), "futimesat": (261, 0)}
# The supervisor decides on these two kinds.
_FILES = {
    "chmod": (90, 0), "fchmod": (91, 52), "fchmodat": (268, 53), "utimensat": (280, 88),
    "truncate": (76, 45), "open": (2, 0), "openat": (257, 56),
}
SIGNALS = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
}
_SETPGID, _CLONE, _MMAP, _IOCTL = (109, 154), (56, 220), (9, 222), (16, 29)
_FCNTL, _PRCTL, _SOCKETPAIR = (72, 25), (157, 167), (53, 199)
# fmt: on

# Calls from 424 up have one number everywhere. All fail with ENOSYS, io_uring and clone3 too,
# except close_range, openat2, faccessat2, epoll_pwait2 and Landlock's own.
_FIRST_NEW = 424
_NEW_ALLOWED = (436, 437, 439, 441, 444, 445, 446)

RECEIVE, SEND, ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103  # ioctls on the listener
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451, RECEIVE, SEND, ADD_DESCRIPTOR)
_SETOWN_AND_LEASE = (8, 15, 1024)
_SET_DUMPABLE = 4  # would hide the run's descriptors from the launcher
_NAMESPACES = 0x7E020000
_SHARED_ANONYMOUS = 0x21
_STREAM, _SEQPACKET = 1, 5
_TMPFILE = 0x400000
# No run can learn it: the launcher's memory and registers are closed to them, and so is the filter.
PASSWORD = int.from_bytes(os.urandom(8), "little", signed=True)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_DENY = _FAIL | errno.EPERM
_PRETEND = _FAIL  # with no error number: the call does nothing, and succeeds
_SPEC_ALLOW, _NEW_LISTENER = 4, 8
_WORD = 0xFFFFFFFF


def _instruction(code: int, value: int, skip_unless: int = 0, skip_if: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if, skip_unless, value & _WORD)


def _if_equal(value: int, body: bytes) -> bytes:
    """Runs `body` if the loaded word equals the value, and otherwise jumps over it."""
    return _instruction(_IF_EQUAL, value, len(body) // 8) + body


def _return(action: int) -> bytes:
    return _instruction(_RETURN, action)


def _by_argument(index: int, values: tuple[int, ...], hit: int, miss: int, mask: int = -1) -> bytes:
    """Returns `hit` if the masked low word of an argument is among the values, or else `miss`."""
    tests = b"".join(_if_equal(value, _return(hit)) for value in values)
    return _instruction(_LOAD, 16 + 8 * index) + _instruction(_AND, mask) + tests + _return(miss)


def _unless_launcher(action: int) -> bytes:
    """Takes the action, unless the sixth argument is the password of the launcher's own calls."""
    low = _instruction(_LOAD, 56) + _if_equal(PASSWORD, _return(_ALLOW))
    return _instruction(_LOAD, 60) + _if_equal(PASSWORD >> 32, low) + _return(action)


def _rules(group: int, landlock: int, listener: bool) -> dict[tuple[int, int], bytes]:
    """Returns the block of instructions for each call, keyed by its numbers on the two machines."""
    on_signal = _ASK if listener else _ALLOW
    on_metadata = _ASK if listener else _PRETEND
    rules = {
        _MMAP: _by_argument(3, (_SHARED_ANONYMOUS,), _DENY, _ALLOW, _SHARED_ANONYMOUS),
        _IOCTL: _by_argument(1, _IOCTLS, _ALLOW, _FAIL | errno.ENOTTY),
        _FCNTL: _by_argument(1, _SETOWN_AND_LEASE, _DENY, _ALLOW),
        _CLONE: _by_argument(0, (0,), _ALLOW, _DENY, _NAMESPACES),
        _PRCTL: _by_argument(0, (_SET_DUMPABLE,), _DENY, _ALLOW),
        _SETPGID: _by_argument(1, (group,), _ALLOW, _DENY),
        _SOCKETPAIR: _by_argument(1, (_STREAM, _SEQPACKET), _ALLOW, _DENY, 0xF),
        **dict.fromkeys(SIGNALS.values(), _return(on_signal)),
        SIGNALS["kill"]: _by_argument(0, (0, -group), _ALLOW, on_signal),
        _FILES["chmod"]: _return(on_metadata),
        _FILES["fchmod"]: _return(on_metadata),
        _FILES["fchmodat"]: _unless_launcher(on_metadata),
        _FILES["utimensat"]: _unless_launcher(on_metadata),
        **dict.fromkeys(_OLD_UTIMES.values(), _return(_PRETEND)),
        **dict.fromkeys(_UNSUPPORTED.values(), _return(_FAIL | errno.EOPNOTSUPP)),
        **dict.fromkeys(_ONLY_ON_ITSELF.values(), _by_argument(0, (0,), _ALLOW, _DENY)),
        **dict.fromkeys(_REFUSED.values(), _return(_DENY)),
    }
    if landlock < 3:  # from then on, Landlock governs it
        rules[_FILES["truncate"]] = _return(_ASK if listener else _DENY if landlock else _ALLOW)
    if listener:
        rules = {  # first, since a run opens many files
            _FILES["openat"]: _by_argument(2, (_TMPFILE,), _ASK, _ALLOW, _TMPFILE),
            _FILES["open"]: _by_argument(1, (_TMPFILE,), _ASK, _ALLOW, _TMPFILE),
            **rules,
        }
    return rules


def _load(rules: dict[tuple[int, int], bytes], flags: int) -> int:
    """Puts a filter on the calling thread, and on all that it starts."""
    column, architecture, seccomp = _MACHINES[_MACHINE]
    absent = _return(_FAIL | errno.ENOSYS)
    steps = [
        _instruction(_LOAD, 4),
        _instruction(_IF_EQUAL, architecture, skip_if=1),
        absent,
        _instruction(_LOAD, 0),
    ]
    steps += [
        _if_equal(numbers[column], rule) for numbers, rule in rules.items() if numbers[column]
    ]
    steps += [_if_equal(number, _return(_ALLOW)) for number in _NEW_ALLOWED]
    steps += [_instruction(_IF_AT_LEAST, _FIRST_NEW, 1), absent, _return(_ALLOW)]
    code = b"".join(steps)
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    return syscall(seccomp, 1, _SPEC_ALLOW | flags, program)


def install(group: int, landlock: int, try_listener: bool) -> tuple[bool, int | None]:
    """Installs the filter. Returns whether that worked, and the supervisor's listener, if any.

    The kernel gives no listener where a filter above ours has one: in some containers, and in WSL
    with mirrored networking.
    """
    if _MACHINE not in _MACHINES or ctypes.sizeof(ctypes.c_void_p) != 8:
        return False, None
    for listener in (True, False) if try_listener else (False,):
        try:
            found = _load(_rules(group, landlock, listener), _NEW_LISTENER if listener else 0)
        except OSError as error:
            if error.errno in SHORTAGES:
                raise
            continue
        return True, found if listener else None
    return False, None


def shield_thread(thread: int) -> None:
    """With no listener, keeps a run's signals from the calling thread, which starts it.

    Landlock keeps them from everything else, but counts this thread as one of the run's own.
    """
    rule = _by_argument(0, (thread, os.getpid()), _DENY, _ALLOW)
    _load(dict.fromkeys(SIGNALS.values(), rule), 0)


def number_of(name: str) -> int:
    return (SIGNALS | _FILES)[name][_MACHINES[_MACHINE][0]]


def name_of(number: int) -> str:
    return next(name for name in SIGNALS | _FILES if number_of(name) == number)
