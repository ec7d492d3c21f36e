"""Passes a running program's output on to the user."""

import codecs
import os
from typing import TextIO

from judge.names import safe


class LiveOutput:
    """Copies bytes to a file or a pipe unchanged. For a terminal it disarms escape codes."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        self._in_line = False

    def __call__(self, data: bytes) -> None:
        if self._stream.isatty():
            self._stream.write(safe(self._decoder.decode(data).replace("\r\n", "\n")))
        else:
            self._stream.buffer.write(data)
        self._stream.flush()
        self._in_line = not data.endswith(b"\n")

    def left_line_open_on(self, stream: TextIO) -> bool:
        """Whether this output ended without a line break, on the same file as `stream`."""
        return self._in_line and os.path.sameopenfile(self._stream.fileno(), stream.fileno())
