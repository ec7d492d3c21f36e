"""Pairs inputs with answers, however an archive or a teacher has named them.

There are two passes. The first pairs paths that are the same but for a word, where one has a word
for input and the other a word for output: test_in_3.txt and test_out_3.txt. The second takes the
files that are left, reads a case's name and a role from each path by the known layouts in `_FILES`,
and pairs those that name the same case: 01 and 01.a. Each case is then named by what its two paths
share.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.formats.casefolder import Pair, files_below
from judge.names import common_prefix, natural

_INPUT = r"inputs?|inp|in|stdin"
_ANSWER = (
    r"(?:expected|correct)(?:[ ._-]?(?:outputs?|out|answers?|results?))?|expect|exp"
    r"|answers?|ans|solutions?|sol|outputs?|outp|out|stdout|results?|res|ok"
)
# A short word must stand apart, as in `test_in` and `testIn`; `min` and `main` hold none.
_STARTS = r"(?<![^\W\d_])|(?<=[a-z])(?=[A-Z])|(?i:(?<=test)|(?<=sample)|(?<=case))"
_ENDS = r"(?![^\W\d_])|(?<=[a-z])(?=[A-Z])"
_WORD = re.compile(rf"((?:{_STARTS})(?i:{_INPUT}|{_ANSWER})(?:{_ENDS})|(?i:inputs?|outputs?))")
_NO_CASE = re.compile(r".*\.(c|cc|cpp|h|hpp|py|java|class|js|rs|go|sh|exe|pdf|png|jpg|zip)", re.I)

_ROLE = rf"(?:(?P<input>{_INPUT})|{_ANSWER}|a)"
_FOLDER = re.compile(rf"(?!a$|ok$|sol$|solutions?$|res$){_ROLE}", re.I)
_FILES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<name>.+)\.{_ROLE}(?:\.txt)?",  # 1.in, 01.a
        r"(?:(?P<input>I)|O)\.(?P<name>\d+)",  # I.1
        rf"(?!a\d){_ROLE}[._-]?(?P<name>\d[\w-]*)(?:\.txt)?",  # input00.txt
        rf"(?P<name>)(?!a\.|ok\.|sol\.){_ROLE}\.txt",  # 1/input.txt
        rf"(?P<task>.+)\.{_ROLE}\.(?P<name>\w+)",  # task.in.1a
    )
]


class _Reading(NamedTuple):
    """The case and the role that a file's path gives, whatever other files there are."""

    case: str
    task: str  # what else it must share with its partner
    is_input: bool
    is_marked: bool  # a file with no mark is an input, as in Polygon


def pair_up(top: Path) -> tuple[list[Pair], list[str]]:
    """Returns the pairs in a folder, and the names of the files that belong to none."""
    files = [prefix + file for _, prefix, file in files_below(top)]
    # Beside 1.ans or 1.expected, 1.out is what somebody's program printed.
    usable = sorted((file for file in files if not _NO_CASE.fullmatch(file)), key=_output_last)
    answers = dict(_by_words(usable))
    paired = {*answers, *answers.values()}
    paired |= {os.path.splitext(given)[0] for given in answers}  # main, the program of main.in
    answers.update(_by_case([file for file in usable if file not in paired]))
    names = _names(answers)
    shared = common_prefix(list(names.values()) or [""]).rpartition("/")[0]
    pairs = [
        Pair(names[given][len(shared) :].lstrip("/") or "case", top / given, top / answer)
        for given, answer in answers.items()
    ]
    left = set(files) - {*answers, *answers.values()}
    return sorted(pairs, key=lambda pair: natural(pair.name)), sorted(left, key=natural)


def lone_inputs(left: list[str], are_all: bool) -> dict[str, str]:
    """Gives a case's name to each input among the files that `pair_up` has `left`.

    A file is an input if its path says so, or if its name is a number, as in Polygon. If these
    files `are_all` that there is, and none says so, each numbered text file is one: test1.txt.
    """
    usable = [file for file in left if not _NO_CASE.fullmatch(file)]
    unmarked = [file for file in usable if not (_read(file).is_marked or _WORD.search(file))]
    names = {file: file for file in unmarked if os.path.basename(file).isdigit()}
    for file in usable:
        reading, words = _read(file), _parts(file)[1::2]
        if reading.is_marked and reading.is_input:
            names[file] = reading.case
        elif not reading.is_marked and words and all(map(_is_input, words)):
            names[file] = _shared_name(file, "")
    if are_all and not names:
        numbered = (file for file in unmarked if re.search(r"\d[^./]*(\.txt)?$", file))
        names = {file: file.removesuffix(".txt") for file in numbered}
    shared = common_prefix(list(names.values()) or [""]).rpartition("/")[0]
    return {file: names[file][len(shared) :].lstrip("/") for file in left if file in names}


def looks_like_case(file: str) -> bool:
    return bool(_WORD.search(file)) and not _NO_CASE.fullmatch(file)


def _output_last(file: str) -> tuple[bool, str]:
    return any(word.lower().startswith("out") for word in _WORD.findall(file)), file


def _parts(file: str) -> list[str]:
    """Splits a path at its words for input or output, which are the items at odd indices."""
    return _WORD.split(re.sub(r"(?i)\.txt$", "", file))


def _is_input(word: str) -> bool:
    return bool(re.fullmatch(_INPUT, word, re.I))


def _by_words(files: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs paths that differ only where one says input and the other says output."""
    alike: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)
    for file in files:
        parts = _parts(file)
        alike[tuple(parts[::2])][file] = [word.lower() for word in parts[1::2]]
    for group in alike.values():
        for given in list(group):
            for answer in list(group):
                if given in group and _is_answer_to(group[given], group[answer]):
                    del group[given], group[answer]
                    yield given, answer
                    break


def _is_answer_to(given: list[str], answer: list[str]) -> bool:
    """Whether the second file's words make it the answer to the first."""
    changes = [(one, other) for one, other in zip(given, answer, strict=True) if one != other]
    return bool(changes) and all(_is_input(one) and not _is_input(other) for one, other in changes)


def _by_case(files: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs paths of two forms that name the same case: 01 and 01.a, or in/1.txt and 1.out."""
    found: dict[tuple[str, str, bool], str] = {}
    readings = {file: _read(file) for file in files}
    for file in sorted(files, key=lambda file: not readings[file].is_marked):
        reading = readings[file]
        found.setdefault((reading.case, reading.task, reading.is_input), file)
    for (case, task, is_input), file in found.items():
        if is_input and (answer := found.get((case, task, False))):
            yield file, answer


def _read(path: str) -> _Reading:
    *folders, file = path.split("/")
    roles = [role for folder in folders if (role := _FOLDER.fullmatch(folder))]
    place = "".join(f"{folder}/" for folder in folders if not _FOLDER.fullmatch(folder))
    for pattern in _FILES:
        if found := pattern.fullmatch(file):
            task = found.groupdict().get("task", "")
            return _Reading((place + found["name"]).rstrip("/"), task, bool(found["input"]), True)
    if roles:
        return _Reading(place + file.removesuffix(".txt"), "", bool(roles[-1]["input"]), True)
    return _Reading(place + file, "", is_input=True, is_marked=False)


def _names(answers: dict[str, str]) -> dict[str, str]:
    """Names each input's case: by the short name of a known layout, unless two would share it."""
    short = {
        given: case if (case := _read(given).case) == _read(answer).case else None
        for given, answer in answers.items()
    }
    uses = Counter(short.values())
    return {
        given: name if name is not None and uses[name] == 1 else _shared_name(given, answers[given])
        for given, name in short.items()
    }


def _shared_name(given: str, answer: str) -> str:
    """The input's path without the words in which the answer's differs: add_0, test3."""
    others = set(_parts(answer)[1::2])
    name = "".join("\0" if _is_input(p) and p not in others else p for p in _parts(given))
    name = re.sub(r"(?<=\d)\0(?=\d)", "-", name)
    name = re.sub(r"([ ._-]?)\0([ ._-]?)", lambda gap: gap[2] or gap[1], name)
    name = re.sub(r"(?i)\.(dat|data|text)$", "", name)
    return "/".join(filter(None, (part.strip(" ._-") for part in name.split("/"))))
