"""Linux's files in memory, on any Python.

A Python that was built against an old glibc, as conda's are, has neither `os.memfd_create` nor
names for its constants. The kernel's numbers are the same everywhere, and the C library that
Python runs with has the function. Calling it takes ctypes, whose import adds about 4 ms to every
command, so a Python that has its own function uses that.
"""

import fcntl
import os
import sys

from judge.errors import JudgingError

_FLAGS = 1 | 2  # MFD_CLOEXEC, MFD_ALLOW_SEALING
_ADD_SEALS = 1033  # F_ADD_SEALS
_SEALS = 1 | 2 | 4 | 16  # no more seals, no shrinking, no growing, no writing

if sys.platform == "linux" and not hasattr(os, "memfd_create"):
    from judge.sandbox.launcher import kernel


def create() -> int:
    """Returns the descriptor of a new, empty file."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create("judge", _FLAGS)
    if not hasattr(kernel.libc, "memfd_create"):
        raise JudgingError(
            "this system's C library is too old; the judge needs glibc 2.27 or later"
        )
    return kernel.checked(kernel.libc.memfd_create(b"judge", _FLAGS))


def seal(descriptor: int) -> None:
    """Forbids any further change to the file, by anyone."""
    fcntl.fcntl(descriptor, _ADD_SEALS, _SEALS)
