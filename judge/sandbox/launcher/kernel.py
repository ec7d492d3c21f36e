"""System calls that Python has no function for."""

import ctypes
import os
import struct

libc = ctypes.CDLL(None, use_errno=True)

_SET_DUMPABLE, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 4, 36, 38
_CAPABILITY_VERSION = 0x20080522
_DAC_OVERRIDE = 1 << 1


def checked(result: int) -> int:
    """Returns the result of a C call, or raises its errno as an OSError."""
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def syscall(number: int, *args: int | bytes | None) -> int:
    longs = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    return checked(libc.syscall(ctypes.c_long(number), *longs))


def _switch(option: int, on: bool) -> None:
    checked(libc.prctl(option, *map(ctypes.c_ulong, (on, 0, 0, 0))))


def adopt_orphans() -> None:
    """Makes this process the parent of any descendant whose own parent ends."""
    _switch(_SET_CHILD_SUBREAPER, True)


def hide() -> None:
    """Closes this process's memory and descriptors in /proc to its children."""
    _switch(_SET_DUMPABLE, False)


def drop_privileges() -> None:
    """Drops every capability for good, except that of opening any file, which Landlock limits."""
    _switch(_SET_NO_NEW_PRIVS, True)
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    sets = ctypes.create_string_buffer(24)
    checked(libc.capget(header, sets))
    kept = struct.unpack_from("I", sets)[0] & _DAC_OVERRIDE
    checked(libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))
