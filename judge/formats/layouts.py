"""Pairs inputs with answers in the layouts of other judges' test archives."""

import os
import re
from pathlib import Path

from judge.formats.casefolder import Pair, files_below
from judge.names import natural

_INPUT = r"in|inp|input|inputs"
_ANSWER = r"out|output|outputs|ans|answer|answers|sol|ok|a"
_ROLE = rf"(?:(?P<input>{_INPUT})|{_ANSWER})"
_FOLDER = re.compile(rf"(?!a$|ok$|sol$){_ROLE}", re.I)
_FILES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<name>.+)\.{_ROLE}(?:\.txt)?",  # 1.in, 01.a
        r"(?:(?P<input>I)|O)\.(?P<name>\d+)",  # I.1
        rf"(?!a\d){_ROLE}[._-]?(?P<name>\d[\w-]*)(?:\.txt)?",  # input00.txt
        rf"(?P<name>)(?!a\.|ok\.|sol\.){_ROLE}\.txt",  # 1/input.txt
        rf".+\.{_ROLE}\.(?P<name>\w+)",  # task.in.1a
    )
]


def pair_up(top: Path) -> tuple[list[Pair], list[str]]:
    """The pairs in a folder, and the names of the files that belong to none."""
    found: dict[tuple[str, bool], tuple[str, Path]] = {}
    left: list[str] = []
    for folder, prefix, file in files_below(top):
        if (
            found.setdefault(_classify(prefix, file), (prefix + file, folder / file))[0]
            != prefix + file
        ):
            left.append(prefix + file)
    names = sorted(
        (name for name, is_input in found if is_input and (name, False) in found), key=natural
    )
    shared = os.path.commonprefix(names).rpartition("/")[0]
    pairs = [
        Pair(
            name[len(shared) :].lstrip("/"), found.pop((name, True))[1], found.pop((name, False))[1]
        )
        for name in names
    ]
    return pairs, sorted([*left, *(shown for shown, _ in found.values())], key=natural)


def _classify(prefix: str, file: str) -> tuple[str, bool]:
    """The case that a file belongs to, and whether it is the input."""
    folders = prefix.split("/")[:-1]
    roles = [role for folder in folders if (role := _FOLDER.fullmatch(folder))]
    place = "".join(f"{folder}/" for folder in folders if not _FOLDER.fullmatch(folder))
    for pattern in _FILES:
        if found := pattern.fullmatch(file):
            return (place + found["name"]).rstrip("/"), bool(found["input"])
    if roles:
        return place + file.removesuffix(".txt"), bool(roles[-1]["input"])
    return place + file, True
