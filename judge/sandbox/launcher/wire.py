"""Messages between the judge and a launcher: a length, a marshalled value, and descriptors."""

from __future__ import annotations

import _socket
import marshal
import os
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ROOM = _socket.CMSG_SPACE(8)


def send(channel: _socket.socket, value: Any, descriptors: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(value)
    data = struct.pack("I", len(body)) + body
    packed = struct.pack(f"{len(descriptors)}i", *descriptors)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)] if descriptors else []
    sent = channel.sendmsg([data], rights)
    if sent < len(data):
        channel.sendall(data[sent:])


def receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    """The next message. Raises EOFError once the other side is gone."""
    header, rights, _, _ = channel.recvmsg(4, _ROOM, _socket.MSG_WAITALL)
    if len(header) < 4:
        raise EOFError
    descriptors = [fd for _, _, data in rights for fd in memoryview(data).cast("i")]
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    (size,) = struct.unpack("I", header)
    body = b""
    while len(body) < size:
        if not (part := channel.recv(size - len(body))):
            raise EOFError
        body += part
    return marshal.loads(body), descriptors
