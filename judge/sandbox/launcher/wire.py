"""Messages between the judge and a launcher: a length, a marshalled value, and descriptors."""

from __future__ import annotations

import _socket
import errno
import marshal
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_SERIES = 32  # runs in one request
_ANCILLARY_BYTES = _socket.CMSG_SPACE(8 * MAX_SERIES)
_CLOSE_ON_EXEC = getattr(_socket, "MSG_CMSG_CLOEXEC", 0)  # macOS lacks it
STDERR_KEPT = 16 << 10  # of a longer standard error, the start and the end
MAX_TASKS = 256  # the threads and processes that a run may have
MAX_DESCRIPTORS = 1024  # what a run may have open

# Why a run was stopped. The judge has them as an enum, which the launcher cannot afford to import.
CPU, IDLE, MEMORY, OUTPUT, TASKS = "cpu", "idle", "memory", "output", "tasks"
CANCELLED = "cancelled"
# These errors mean that the machine is short of something, so they must never be ignored.
SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)


class Request:
    """The fields of a `RunSpec`, where they are explained, and the folder to run in."""

    argv: tuple[str, ...]
    env: dict[str, str]
    readable: tuple[str, ...]
    writable: tuple[str, ...]
    cpu: float
    idle: float
    memory: int
    output: int
    merge: bool
    partner: int
    relay: str
    stack: int
    look_every: float
    folder: str
    has_files: bool
    runs: int  # each has its own streams

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields


def failure(error: BaseException) -> dict[str, Any]:
    """Makes the reply that says why the launcher could not do its work."""
    number = errno.ENOMEM if isinstance(error, MemoryError) else getattr(error, "errno", None)
    return {"error": str(error) or type(error).__name__, "errno": number}


def send(channel: _socket.socket, value: Any, descriptors: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(value)
    data = struct.pack("I", len(body)) + body
    packed = struct.pack(f"{len(descriptors)}i", *descriptors)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if descriptors else []
    sent = channel.sendmsg([data], rights)
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    """Reads the next message and its descriptors. Raises EOFError once the other side is gone."""
    header, rights, _, _ = channel.recvmsg(
        4, _ANCILLARY_BYTES, _socket.MSG_WAITALL | _CLOSE_ON_EXEC
    )
    if len(header) < 4:
        raise EOFError
    descriptors = [fd for _, _, data in rights for fd in memoryview(data).cast("i")]
    if not _CLOSE_ON_EXEC:
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
    (size,) = struct.unpack("I", header)
    body = b""
    while len(body) < size:
        if not (part := channel.recv(size - len(body))):
            raise EOFError
        body += part
    return marshal.loads(body), descriptors
