"""Compares an output's lines, or its tokens, with the answer's in any order.

An item is a token, or a line with its white space evened out. Both files must hold each item the
same number of times. To count them in bounded memory, the items are dealt into buckets by their
hash and kept in a scratch file. Equal items land in the same bucket, so the buckets are compared
one at a time. The hash only chooses the bucket: it has no say in the verdict or the message.
"""

from __future__ import annotations

import hashlib
import heapq
import io
import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

_BLOCK = 1 << 17  # bytes split at a time; a longer item is replaced by its start and a digest
_BUCKET = 1 << 19  # bytes of the larger file for each bucket
_MOST_BUCKETS = 128
_WIDTH = 40  # bytes shown of an item
_EXAMPLES = 3
_BLANKS = b" \t\r\v\f"


class _Example(NamedTuple):
    """An item that one file has more often than the other. The shortest sort first."""

    length: int
    item: bytes
    got: int
    expected: int

    def __str__(self) -> str:
        text = self.item[:_WIDTH].decode(errors="backslashreplace") + "…" * (self.length > _WIDTH)
        if self.got and self.expected:
            return f"'{text}' (expected {self.expected:,} of it, got {self.got:,})"
        return f"'{text}'"


class _Surplus:
    """What one file has beyond the other: how many items, and the shortest few."""

    def __init__(self) -> None:
        self.count = self.distinct = 0
        self.examples: list[_Example] = []

    def add(self, more: dict[bytes, int], got: Counter[bytes], expected: Counter[bytes]) -> None:
        self.count += sum(more.values())
        self.distinct += len(more)
        shortest = heapq.nsmallest(_EXAMPLES, zip(map(len, more), more))  # noqa: B905
        found = [_Example(size, item, got[item], expected[item]) for size, item in shortest]
        self.examples = sorted(self.examples + found)[:_EXAMPLES]

    def describe(self, noun: str, state: str) -> str:
        subject = f"1 {noun} is" if self.count == 1 else f"{self.count:,} {noun}s are"
        rest = ", …" * (self.distinct > len(self.examples))
        return f"{subject} {state}: {', '.join(map(str, self.examples))}{rest}"


class _Buckets:
    """The items of one file, dealt into buckets in the scratch file."""

    def __init__(self, batches: Iterable[list[bytes]], count: int, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._pieces: list[list[tuple[int, int]]] = [[] for _ in range(count)]  # offsets and sizes
        for batch in batches:
            dealt: list[list[bytes]] = [[] for _ in range(count)]
            for item in batch:
                dealt[hash(item) % count].append(item)
            for number, items in enumerate(dealt):
                if items:
                    offset = scratch.tell()
                    self._pieces[number].append((offset, scratch.write(b"\n".join(items))))

    def counted(self, number: int) -> Counter[bytes]:
        counts: Counter[bytes] = Counter()
        for offset, size in self._pieces[number]:
            self._scratch.seek(offset)
            counts.update(self._scratch.read(size).split(b"\n"))
        counts.pop(b"", None)  # an empty line is no item
        return counts


def mismatch(
    output: Iterable[bytes], answer: Iterable[bytes], noun: str, size: int, scratch: IO[bytes]
) -> str:
    """Says what is missing from the output and what is extra, or returns "" if it is right.

    Each file comes in chunks. `noun` is "line" or "token", and `size` is that of the larger file.
    """
    count = min(size // _BUCKET + 1, _MOST_BUCKETS)
    ours, theirs = (_Buckets(_batches(file, noun), count, scratch) for file in (output, answer))
    missing, extra = _Surplus(), _Surplus()
    for number in range(count):
        got, expected = ours.counted(number), theirs.counted(number)
        if got.items() != expected.items():
            missing.add(_beyond(expected, got), got, expected)
            extra.add(_beyond(got, expected), got, expected)
    states = ((missing, "missing"), (extra, "extra"))
    message = "; ".join(one.describe(noun, state) for one, state in states if one.count)
    if {one.item.lower() for one in missing.examples} & {e.item.lower() for e in extra.examples}:
        message += "; letter case counts"
    return message


def _beyond(more: Counter[bytes], fewer: Counter[bytes]) -> dict[bytes, int]:
    """The same as `more - fewer`, in a fraction of the time."""
    return {item: n - had for item, n in more.items() if n > (had := fewer.get(item, 0))}


def _batches(chunks: Iterable[bytes], noun: str) -> Iterator[list[bytes]]:
    """Yields a file's items, a block at a time. Some may be empty.

    A block's last item may go on in the next, so it is carried over. If it grows longer than a
    block, its start goes into a digest. That depends only on its length, and not on where the
    blocks happen to end, so equal items are always shortened alike.
    """
    rest, head, digest = b"", b"", hashlib.sha256()
    blocks = (chunk[at : at + _BLOCK] for chunk in chunks for at in range(0, len(chunk), _BLOCK))
    for block in itertools.chain(blocks, [b"\n"]):
        *items, rest = _one_item_a_line(rest + block, noun).split(b"\n")
        if items and (head or len(items[0]) > _BLOCK):
            digest.update(items[0])
            items[0] = (head or items[0][:_WIDTH]) + b"\t" + digest.hexdigest().encode()
            head, digest = b"", hashlib.sha256()
        # The last letter stays, so that a space after it is not taken for a line's indent.
        if (cut := len(rest.rstrip()) - 1) >= _BLOCK:
            digest.update(rest[:cut])
            head, rest = head or rest[:_WIDTH], rest[cut:]
        yield items


def _one_item_a_line(text: bytes, noun: str) -> bytes:
    """Puts each token on a line of its own, or leaves just one space between a line's tokens."""
    if noun == "token":
        return text.translate(bytes.maketrans(_BLANKS, b"\n" * len(_BLANKS)))
    text = text.translate(bytes.maketrans(_BLANKS, b" " * len(_BLANKS)))
    return re.sub(b"  +", b" ", text).replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")


def main(noun: str) -> int:
    """An output validator. It works in memory, since a judge may let it write very little."""
    output, answer = sys.stdin.buffer.read(), Path(sys.argv[2]).read_bytes()
    size = max(len(output), len(answer))
    message = mismatch([output], [answer], noun, size, io.BytesIO())
    if message:
        Path(sys.argv[3], "judgemessage.txt").write_text(message, "utf-8")
    return 43 if message else 42
