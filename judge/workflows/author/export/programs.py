"""The package's validators, in its protocol whatever theirs is."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge import names
from judge.errors import Unsupported
from judge.judging.function_checker import CALLER
from judge.judging.prepared import PreparedProblem
from judge.judging.protocols import ASKS_FOR_GROUP
from judge.judging.standalone import patterns, unordered
from judge.languages import quirks
from judge.model import CheckerPoints, Program, Tool
from judge.model.problem import UNORDERED
from judge.solutions import one_file
from judge.text import without_mark
from judge.workflows.author.export.data import Files, Subtask, plain_name

TEMPLATES = Path(__file__).with_name("templates")
_GIVES_POINTS = rb"""\bquitp\s*\(|score(_multiplier)?\.txt|["']points[ "']|exit\(7\)"""
_LINES = """import sys


def lines(data):
    return [line.split() for line in data.rstrip().split(b"\\n")]


with open(sys.argv[2], "rb") as answer:
    sys.exit(42 if lines(sys.stdin.buffer.read()) == lines(answer.read()) else 43)
"""


class Wrapper(NamedTuple):
    """The lines of a validator's `run` script that depend on the format."""

    start: str  # sets the checker's arguments, and `most`: the points that the case can earn
    ending: str  # acts on the points of an accepted output


class Programs:
    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared, self._problem = prepared, prepared.problem
        # A function can neither give points nor ask for the group, whatever its text holds.
        programs = (tool.program for tool in self._problem.referees if tool.protocol != "function")
        self._texts = [self._main_text(program) for program in programs]
        self.give_points = any(re.search(_GIVES_POINTS, text) for text in self._texts)
        self.give_points |= any(tool.protocol == "cms" for tool in self._problem.checkers)
        self.scores = self.give_points and self._problem.scored
        self.ask_for_group = any(re.search(ASKS_FOR_GROUP, text) for text in self._texts)

    def sources(self, program: Program) -> tuple[str, dict[str, bytes]]:
        """The main file's name, and the files: just one, if its language can be bundled."""
        solution = self._prepared.gather(program)
        if solution.fault:
            raise Unsupported(solution.fault, program.path)
        language, main = self._prepared.languages.named(solution.language), Path(solution.main)
        if (suffix := quirks.of(language).bundle_suffix()) and not solution.data:
            name = plain_name(main.stem) + suffix
            return name, {name: _as_unix(one_file.join(solution, language).source)}
        files = {key.removeprefix(solution.folder): text for key, text in solution.files.items()}
        if any(part != plain_name(part) for key in files for part in key.split("/")):
            raise Unsupported("uses a file that a package cannot hold by its name", program.path)
        return solution.main.removeprefix(solution.folder), {
            k: _as_unix(t) if k not in solution.data else t for k, t in files.items()
        }

    def input_validators(self, subtasks: list[Subtask]) -> Files:
        files = Files()
        if self._problem.authoring.input:
            files["input_validators/description.py"] = self._description(subtasks)
        for number, tool in enumerate(self._problem.authoring.validators):
            folder = f"input_validators/validator{number or ''}"
            if tool.program.is_checktestdata:
                files[f"{folder}.ctd"] = tool.program.path.read_bytes()
                continue
            args = {one.folder: dict(one.cases[0].validator_args).get("", ()) for one in subtasks}
            script = template("validator.sh", arguments=by_group(args))
            files |= self._wrapped(folder, {"validator": tool}, script)
        return files

    def comparer(self, folder: str) -> Files:
        """A validator for a built-in checker that the format's default validator cannot match."""
        mode = self._problem.comparison.mode
        if mode == "regex":
            script = f"#!/usr/bin/env python3\n{Path(patterns.__file__).read_text('utf-8')}"
            return {f"{folder}/patterns.py": script.encode()}
        if mode in UNORDERED:
            source = Path(unordered.__file__).read_text("utf-8")
            script = f"#!/usr/bin/env python3\n{source}\n\nsys.exit(main({UNORDERED[mode]!r}))\n"
            return {f"{folder}/unordered.py": script.encode()}
        return {f"{folder}/lines.py": _LINES.encode()} if mode == "lines" else {}

    def translator(self, folder: str, wrapper: Wrapper) -> Files:
        """The checker and the interactor, behind scripts that speak the package's protocol."""
        problem = self._problem
        tools = {"interactor": problem.interactor} if problem.interactor else {}
        # Only a testlib interactor leaves a record for a checker to read.
        if problem.checkers and (
            not problem.interactor or problem.interactor.protocol == "testlib"
        ):
            tools["checker"] = problem.checkers[0]
        steps = [_step(role, tool, bool(problem.interactor)) for role, tool in tools.items()]
        percent = any(case.checker_points is CheckerPoints.PERCENT for case in problem.cases)
        script = template(
            "checker.sh", **wrapper._asdict(), steps="\n".join(steps), percent=f"{percent:d}"
        )
        return self._wrapped(folder, tools, script)

    def _wrapped(self, folder: str, tools: dict[str, Tool], script: str) -> Files:
        """Behind `build` and `run` scripts. In `run`, each is a function named as its role."""
        files, build, functions = Files(), ["#!/bin/sh", "set -e"], []
        for role, tool in tools.items():
            main, sources = self.sources(tool.program)
            name = role + Path(main).suffix
            language = self._prepared.languages.named(self._prepared.gather(tool.program).language)
            commands = quirks.of(language).portable_commands(name)
            if len(sources) > 1 or not commands:
                text = "cannot be put in the package's protocol; that takes C, C++ or Python"
                raise Unsupported(f"{text}, with no data files", tool.program.path)
            files[f"{folder}/{name}"] = sources[main]
            build_command, command = commands
            if tool.protocol == "function":
                files[f"{folder}/{CALLER.name}"] = CALLER.read_bytes()
                command = f'python3 "$here/{CALLER.name}" "$here/{name}"'
            build += [build_command] if build_command else []
            functions.append(f'{role}() {{ {command} "$@"; }}')
        run = ["#!/bin/sh", 'here=$(dirname "$0")', *functions, script]
        return files | {
            f"{folder}/build": "\n".join([*build, ""]).encode(),
            f"{folder}/run": "\n".join(run).encode(),
        }

    def _description(self, subtasks: list[Subtask]) -> bytes:
        """The judge's own validator, bundled with the rules. It runs on Python 3.9 and PyPy."""
        text = self._problem.authoring.input
        assert text
        groups = {
            one.folder: text.groups[one.group] for one in subtasks if one.group in text.groups
        }
        rules = repr(
            {"format": text.format, "where": text.where, "groups": groups, "strict": text.strict}
        )
        with self._prepared.executor.temporary_folder() as top:
            (top / "judge/inputs").mkdir(parents=True)
            (top / "judge/__init__.py").touch()
            package = Path(names.__file__).parent
            below = (package / "names.py", package / "text.py")  # all else that `inputs` may import
            for module in (*below, *package.glob("inputs/*.py")):
                source = _for_python_39(module.read_text("utf-8"))
                (top / "judge" / module.relative_to(package)).write_text(source, "utf-8")
            (top / "main.py").write_text(template("description.txt", rules=rules), "utf-8")
            return self.sources(Program(top / "main.py"))[1]["main.py"]

    def _main_text(self, program: Program) -> bytes:
        solution = self._prepared.gather(program)
        return solution.files.get(solution.main, b"")


def _step(role: str, tool: Tool, interactive: bool) -> str:
    """The lines of `run` that call one program."""
    if tool.protocol in ("kattis", "function"):
        recorded = ' < "$output"' if interactive and role == "checker" else ""
        return f'{role} "$input" "$answer" "$feedback"{recorded}\nkattis_ending $?'
    saving = "" if interactive else 'cat > "$output"\n'
    if tool.protocol == "cms":
        call = f'{role} "$input" "$answer" "$output" 2> "$message"'
        return f"{saving}share=$({call})\ncms_ending $?"
    own = ' "$@"' if role == "checker" else ""
    return f'{saving}{role} "$input" "$output" "$answer"{own} 2> "$message"\ntestlib_ending $?'


def by_group(arguments: Mapping[str, tuple[str, ...]]) -> str:
    """The arms of a shell's `case`, which set the arguments for each group."""
    arms = (
        f"  {group}) set -- {shlex.join(words)} ;;\n" for group, words in arguments.items() if words
    )
    return "".join(arms) + "  *) set -- ;;"


def template(name: str, **values: str) -> str:
    return re.sub(r"@(\w+)@", lambda found: values[found[1]], (TEMPLATES / name).read_text())


def _for_python_39(module: str) -> str:
    """A real judge's PyPy may be older than the Python that the judge needs."""
    module = re.sub(r"(?m)^(\w+) = \w+ \| \w+", r"\1 = object", module)
    module = re.sub(r"(?m)^(\w+ = list)\[.* \| .*\]$", r"\1", module)
    module = re.sub(r", strict=(True|False)", "", module)
    return re.sub(r'(?s)\A(""".*?"""\n)', r"\1from __future__ import annotations\n", module)


def _as_unix(source: bytes) -> bytes:
    return without_mark(source).replace(b"\r\n", b"\n")
