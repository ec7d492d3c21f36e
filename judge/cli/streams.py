"""The standard streams, made safe to use when they are closed or full."""

import contextlib
import io
import os
import sys
from typing import Any, TextIO


class _Output(io.FileIO):
    """After a failed write it discards all output, so that the work is still finished and kept."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            while not self.failure:
                if (written := super().write(data)) is not None:
                    return written
                import select  # the caller has left the descriptor non-blocking

                select.select([], [self], [])
        except OSError as error:
            self.failure = error
            if self.fileno() == 1:
                if isinstance(error, BrokenPipeError):
                    raise  # the reader has had enough
                print(f"cannot write to standard output: {error.strerror}", file=sys.stderr)
        return len(data)


class Streams:
    """Takes over `sys.stdout` and `sys.stderr`. Descriptors 0 to 2 must be open by now."""

    def __init__(self) -> None:
        self._output = _Output(1, "w", closefd=False)
        sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
        sys.stdout = _text(self._output, sys.stdout)
        sys.stderr = _text(_Output(2, "w", closefd=False), sys.stderr)

    def exit_status(self, status: int) -> int:
        """Returns the command's status, unless output was lost: it must not pass for a verdict."""
        with contextlib.suppress(BrokenPipeError):
            sys.stdout.flush()
        if isinstance(self._output.failure, BrokenPipeError):
            return 141
        return 3 if self._output.failure and status < 2 else status


def _text(raw: _Output, before: TextIO | None) -> TextIO:
    encoding = before.encoding if before else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "replace", line_buffering=True)
