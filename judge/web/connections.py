"""Accepts connections, and drops those that only keep others waiting.

uvicorn times out nothing but the pause between two requests, and when it is full it refuses the
newcomer. So a client could hold every place by sending nothing. Here a connection has a deadline
whenever the server is waiting for its client, and a full server drops old connections instead.
"""

import asyncio
import resource
import socket
import time
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from judge.model import MIB

PATIENCE = 15  # seconds for which a client may keep the server waiting
GRACE = 2  # seconds for which a server that is stopping waits for its requests
_SLOWEST = 1000  # bytes a second: a request that comes more slowly runs out of time
_MOST_CONNECTIONS = 2000
_MOST_HELD = 256 * MIB  # in requests that are half sent and replies that are not read
_PIECE = 4096  # bytes that are parsed for one connection before the others get their turn


class Connection(H11Protocol, asyncio.BufferedProtocol):
    """uvicorn's HTTP/1.1 protocol, with a deadline that moves on while the client is active."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.address = ""
        self.drop_at = time.monotonic() + PATIENCE  # uvicorn uses the name `deadline` itself
        self._piece = bytearray(_PIECE)
        self._received = 0  # bytes of the current request
        self._unsent = 0  # bytes of replies, at the last check

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._piece

    def buffer_updated(self, nbytes: int) -> None:
        # Each byte earns a little time. A whole new deadline would let a trickle go on for ever.
        self.drop_at = min(self.drop_at + nbytes / _SLOWEST, time.monotonic() + PATIENCE)
        self._received += nbytes
        self.data_received(bytes(self._piece[:nbytes]))

    def on_response_complete(self) -> None:
        self._received = 0
        self._renew()
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._renew()
        super().resume_writing()

    def send_400_response(self, msg: str) -> None:
        """Hangs up instead if a reply has begun. uvicorn would start a second one, and fail."""
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            super().send_400_response(msg)
        else:
            self.transport.abort()

    def shutdown(self) -> None:
        """Gives a request in hand a moment to finish, and then hangs up.

        Its handler then sees that the client has gone. Otherwise uvicorn would cancel it a little
        later, with a traceback.
        """
        super().shutdown()
        self.loop.call_later(GRACE * 0.75, self.transport.abort)

    @property
    def is_waiting(self) -> bool:
        """Tells whether the server waits for the client, to send a request or read a reply."""
        is_expected = self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        has_unsent = self.transport.get_write_buffer_size() > 0
        return has_unsent or (is_expected and self.transport.is_reading())

    @property
    def held(self) -> int:
        """Estimates the bytes of memory that its request and its reply take up."""
        return self._received + self.transport.get_write_buffer_size()

    def is_overdue(self) -> bool:
        """Tells whether the client has kept the server waiting beyond its deadline.

        Call it every second, because it also renews the deadline: when a reply has begun, when some
        of it has been read, and while the server itself has paused reading.
        """
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        has_begun = self._unsent and not before
        is_held_back = not (self._unsent or self.transport.is_reading())
        if self._unsent < before or has_begun or is_held_back:
            self._renew()
        return self.is_waiting and time.monotonic() > self.drop_at

    def _renew(self) -> None:
        self.drop_at = time.monotonic() + PATIENCE


class Connections:
    """The open connections. `accept` and `expire` run side by side until they are cancelled."""

    def __init__(self, new: Callable[[], Connection], live: set[Any]) -> None:
        """`live` is uvicorn's set, which a connection joins and leaves by itself."""
        self._new = new
        self._live: set[Connection] = live
        self._capacity = _capacity()

    async def accept(self, listener: socket.socket) -> None:
        """Accepts one connection at a time, and makes room for it.

        asyncio's own server would accept all that are waiting, until the descriptors run out.
        """
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                client, address = await loop.sock_accept(listener)
            except OSError:  # the client has gone, or judging has the last descriptors just now
                await asyncio.sleep(0.05)
                continue
            try:
                await self._make_room()
                _, connection = await loop.connect_accepted_socket(self._new, client)
                connection.address = address[0]
            except OSError:
                client.close()

    async def expire(self) -> None:
        """Drops, once a second, the connections that are overdue or hold too much memory."""
        while True:
            await asyncio.sleep(1)
            self._drop([one for one in self._live if one.is_overdue()])
            self._free_memory()

    async def _make_room(self) -> None:
        """When the server is full, drops a tenth of the connections.

        If a good part of them are waiting for their clients, the oldest of those go at once.
        Otherwise the few that wait may have only just come, so the requests in hand get a second
        to finish. After that the oldest of all go, which are usually event feeds.
        """
        give_up = time.monotonic() + 1
        while len(self._live) >= self._capacity:
            waiting = [one for one in self._live if one.is_waiting]
            if len(waiting) >= self._capacity / 4:
                self._drop(_in_dropping_order(waiting)[: self._capacity // 10 + 1])
            elif time.monotonic() > give_up:
                self._drop(_in_dropping_order(self._live)[: self._capacity // 10 + 1])
            else:
                await asyncio.sleep(0.02)

    def _free_memory(self) -> None:
        """Drops waiting connections until those that remain hold little enough.

        The largest is left out of the sum, since one download may be of any size.
        """
        holders = [one for one in self._live if one.is_waiting and one.held > _PIECE]
        excess = sum(sorted(one.held for one in holders)[:-1]) - _MOST_HELD
        for one in _in_dropping_order(holders):
            if excess <= 0:
                break
            excess -= one.held
            self._drop([one])

    def _drop(self, connections: list[Connection]) -> None:
        for one in connections:
            one.transport.abort()  # `close` would wait until the reply has been read
            self._live.discard(one)


def _in_dropping_order(connections: Collection[Connection]) -> list[Connection]:
    """Sorts them: the address with the most comes first, and then the longest silent."""
    counts = Counter(one.address for one in connections)
    return sorted(connections, key=lambda one: (-counts[one.address], one.drop_at))


def _capacity() -> int:
    """Returns how many connections may be open.

    Half of the descriptors are kept for judging, and a connection needs two while it is sent a
    file.
    """
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if descriptors == resource.RLIM_INFINITY:
        return _MOST_CONNECTIONS
    return min(_MOST_CONNECTIONS, descriptors // 4)
