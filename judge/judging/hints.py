"""Names the key of the spec that would have prevented a failure."""

import os
import re
from pathlib import Path

from judge.judging import tolerance
from judge.judging.compare import first_difference
from judge.judging.executable import Executable
from judge.languages import quirks
from judge.model import Comparison
from judge.sandbox.blob import Blob
from judge.text import decode

_TOLERANCES = ("1e-9", "1e-6", "1e-4", "1e-2")
_DATA_FILE = rb"[\w-]{1,60}\.(?:in|inp|txt|dat)"
_OUTPUT_FILES = (".out", ".txt", ".ans", ".dat", ".sol")
_NOT_FOUND = r"No such file|FileNotFound|NoSuchFile|ENOENT"
_SEARCHED = 1 << 20  # bytes of a program


def for_comparison(output: Blob, answer: Blob, how: Comparison, got: bytes, expected: bytes) -> str:
    """Suggests a laxer checker, if one accepts the whole output. `got` is the first wrong token."""
    laxer: dict[str, Comparison] = {}
    if got.lower() == expected.lower():
        laxer["{ignore_case: true}"] = how._replace(ignore_case=True)
    elif tolerance.gap(got, expected) is not None:
        if how.absolute is None and how.relative is None:
            for size in _TOLERANCES:
                near = how._replace(absolute=float(size), relative=float(size))
                laxer[f"{{tolerance: {size}}}"] = near
    elif how.mode != "tokens":
        laxer["tokens"] = how._replace(mode="tokens")
    for checker, other in laxer.items():
        if not first_difference(output, answer, other):
            return f"If the statement allows this output, put `checker: {checker}` in the spec."
    return ""


def for_data(data: list[str], stderr: bytes) -> str:
    """Says where a data file is, if the program has complained that it could not find it."""
    complaints = [line for line in decode(stderr).splitlines() if re.search(_NOT_FOUND, line)]
    for name in data:
        named = rf"(?<![\w.-]){re.escape(Path(name).name)}(?![\w.-])"
        if name != "." and any(re.search(named, line, re.IGNORECASE) for line in complaints):
            return f'The data is in the working folder: open it as "{name}", with no other path.'
    return ""


def for_files(
    program: Executable,
    file_io: tuple[str, str],
    data: list[str],
    folder: Path,
    read: bool,
    printed: bool,
) -> str:
    """Suggests a `files` key, or points to the one that the program does not follow.

    `data` names the files that the run was given, and `folder` is what it left. `read` and
    `printed` say whether it used the standard streams.
    """
    input_file, output_file = file_io
    given = {input_file, *data}
    made = sorted(n for n in os.listdir(folder) if n.endswith(_OUTPUT_FILES) and n not in given)
    if input_file and not read and os.fsencode(Path(input_file).stem) not in _text(program):
        return f"It does not seem to open {input_file}, where the problem's `files` puts the input."
    if output_file and not (folder / output_file).exists():
        if made or printed:
            place = made[0] if made else "standard output"
            return f"It wrote to {place}, but the problem's `files` takes {output_file}."
        return f"It wrote no {output_file}, which the problem's `files` takes as its output."
    wanted = {}
    if not (input_file or read) and (name := _input_name(program)) and name not in data:
        wanted["input"] = name
    if not (output_file or printed) and made:
        wanted["output"] = made[0]
    if not wanted:
        return ""
    key = ", ".join(f"{stream}: {name}" for stream, name in wanted.items())
    return (
        f"It seems to use {' and '.join(wanted.values())}, not the standard streams. "
        f"If the statement asks for that, put `files: {{{key}}}` in the spec."
    )


def _input_name(program: Executable) -> str:
    """The first string in the program that looks like the name of an input file."""
    _, quote = quirks.of(program.language).string_constants(program.main)
    found = re.search(rb"%s(%s)%s" % (quote, _DATA_FILE, quote), _text(program))
    return found[1].decode() if found else ""


def _text(program: Executable) -> bytes:
    """The start of the file that holds the program's strings."""
    name, _ = quirks.of(program.language).string_constants(program.main)
    file = Blob.left_by_run(program.folder / name)
    return file.read(0, _SEARCHED) if file else b""
