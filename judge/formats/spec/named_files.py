"""The spec's `files`, which a solution reads and writes in place of the standard streams."""

import re

from judge.files.document import Value
from judge.formats.keys import Key, Kind, Schema, Section


def is_plain_name(name: str) -> bool:
    """Whether a solution's file may have this name, which must hold no folder."""
    return bool(re.fullmatch(r"\w[\w .+-]{0,99}", name))


class FileName(Kind[str]):
    """A plain file name. It reads as "" if it names the standard stream, as statements may."""

    def __init__(self, stream: str) -> None:
        self._stream = stream

    def read(self, value: Value) -> str:
        name = value.text()
        if name.lower() in ("", self._stream, f"standard {value.key}"):
            return ""
        if not is_plain_name(name):
            raise value.error(f"{value.key} takes a plain file name with no folder, not {name!r}")
        return name

    def schema(self) -> Schema:
        return {"type": ["string", "number", "null"], "pattern": r"^([^./\\][^/\\]*)?$"}


class FileKeys(Section):
    not_a_mapping = "write files: {input: add.in, output: add.out}"

    input = Key(
        FileName("stdin"), "The file that a solution reads.", default="", otherwise="standard input"
    )
    output = Key(
        FileName("stdout"),
        "The file that a solution writes.",
        default="",
        otherwise="standard output",
    )

    def names(self, interactive: bool) -> tuple[str, str]:
        """The input's and the output's, as `Problem.file_io` holds them."""
        if self.input and self.input == self.output:
            text = f"{self.input} is both the input and the output; give them two names"
            raise self.whole.error(text)
        if (self.input or self.output) and interactive:
            text = "an interactor talks by the standard streams; remove files or interactor"
            raise self.whole.error(text)
        return self.input, self.output
