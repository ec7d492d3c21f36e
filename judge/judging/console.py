"""A run that someone watches: its output is shown as it comes, and its input may be typed."""

import contextlib
import math
import os
import select
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.errors import Cancelled
from judge.sandbox.blob import CHUNK, Blob
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec, Stop

_LOOK_EVERY = 10  # milliseconds


class Console(NamedTuple):
    """Where a watched run's output goes, and where its typed input comes from."""

    output: Callable[[bytes], None]
    errors: Callable[[bytes], None]
    typed: Iterator[bytes] | None = None  # input that is still being typed; it replaces the case's

    def run(
        self, slot: Slot, spec: RunSpec, given: Blob, has_files: bool
    ) -> tuple[RunResult, Blob]:
        """Like `Slot.run`. The run writes to files, so a slow terminal cannot make it wait."""
        output, errors = _Tail(self.output), _Tail(self.errors)
        given.rewind()
        if self.typed:
            given, spec = _pipe_of(self.typed), spec._replace(idle=math.inf)
        with slot.main.running():
            streams = given.descriptor, output.file.descriptor
            slot.main.start(spec, *streams, has_files, errors.file.descriptor)
            slot.stop_if_cancelled()
            events, ended = select.poll(), False
            events.register(slot.main, select.POLLIN)
            while not ended:
                ended = bool(events.poll(_LOOK_EVERY))
                errors.show_new()
                output.show_new()
            run = slot.main.finish()
        if run.stopped is Stop.CANCELLED:
            raise Cancelled
        return run._replace(idle=0) if self.typed else run, output.file


class _Tail:
    """A file for a run to write to, whose new bytes are shown on request."""

    def __init__(self, show: Callable[[bytes], None]) -> None:
        self.file, self._show, self._shown = Blob.empty(), show, 0

    def show_new(self) -> None:
        end = self.file.size
        while self._shown < end and (chunk := self.file.read(self._shown, CHUNK)):
            self._shown += len(chunk)
            self._show(chunk)


def _pipe_of(chunks: Iterator[bytes]) -> Blob:
    """Returns the reading end of a pipe, which a thread fills as the chunks arrive."""
    reader, writer = os.pipe()

    def feed() -> None:
        with contextlib.suppress(OSError), open(writer, "wb") as pipe:  # the run may end first
            for chunk in chunks:
                pipe.write(chunk)
                pipe.flush()

    threading.Thread(target=feed, daemon=True).start()
    return Blob(reader)
