"""Landlock: which files a run may open. Newer kernels also fence TCP and signals with it."""

import os
import stat
import struct

from judge.sandbox.launcher.kernel import syscall
from judge.sandbox.launcher.wire import SHORTAGES

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE = 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_TCP_BIND_AND_CONNECT = 1 | 2
_SCOPES = 1 | 2  # abstract sockets and signals must stay within the sandbox
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # how many file rights it knows; later ones know 16


def version() -> int:
    """Returns the version of the kernel's Landlock ABI, or 0 if it has none."""
    try:
        return syscall(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict_thread(abi: int, readable: tuple[str, ...], writable: tuple[str, ...]) -> None:
    """Confines the calling thread, and all that it starts, to these trees. It cannot be undone."""
    handled = (1 << _RIGHTS_BY_ABI.get(abi, 16)) - 1
    network, scopes = _TCP_BIND_AND_CONNECT if abi >= 4 else 0, _SCOPES if abi >= 6 else 0
    attributes = struct.pack("QQQ", handled, network, scopes)
    rules = syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    for paths, rights in ((readable, _READ), (writable, handled & ~_MAKE_DEVICES)):
        for path in paths:
            try:
                tree = os.open(path, os.O_PATH)
            except OSError as error:
                if error.errno in SHORTAGES:
                    raise
                continue  # what is not there, or not ours, needs no rule
            allowed = rights if stat.S_ISDIR(os.fstat(tree).st_mode) else rights & _FOR_FILES
            syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", allowed, tree), 0)
            os.close(tree)
    syscall(_RESTRICT_SELF, rules, 0)
    os.close(rules)
