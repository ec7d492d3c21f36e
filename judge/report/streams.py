"""A running program's output, on its way to the user."""

import codecs
import os
from typing import TextIO

from judge.names import safe


class Passage:
    """To a file or a pipe the bytes go as they are. On a terminal they stay text."""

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

    def is_in_a_line_of(self, stream: TextIO) -> bool:
        """Whether what is next written there would go on with this one's last line."""
        return self._in_line and os.path.sameopenfile(self._stream.fileno(), stream.fileno())
