import os
import shutil
import signal
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.authoring.tools import ProblemTools, Refused
from judge.cases import descriptions
from judge.cases.case_set import CaseSet
from judge.cli import loading, options
from judge.errors import UsageError
from judge.files import cache
from judge.formats import casefolder
from judge.judging import casefiles
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem
from judge.report import screen
from judge.workflows.author.cases import answer_note, pattern_fault


def configure(parser: ArgumentParser) -> None:
    options.add_case_name(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = loading.load_problem(args.problem)
    cases = CaseSet(problem)
    case = cases.find(args.name)
    files = cases.editable_files(case)
    descriptions.description(problem)  # so that an error in it is reported before the editing
    before = {file: _digest(file) for file in files}
    _edit(files, args.json)
    changed = [file for file in files if _digest(file) != before[file]]
    answer = next((file for file in changed if not casefolder.is_input(file.name)), None)
    objection = _objection(problem, case) if case.input in changed else ""
    objection = objection or pattern_fault(problem, answer)
    if args.json:
        facts = {"name": case.name, "changed": changed, "message": objection}
        screen.show_json({"problem": problem.id, **facts})
    else:
        names = " and ".join(file.name for file in changed) or "nothing"
        screen.show([["Changed ", (names, "bold"), f" in case {case.name} of {problem.id}"]])
    if changed == [case.input] and case.answer:
        screen.say("note: the answer is still that of the old input")
    if changed and cases.is_generated(case):
        screen.say("note: it now counts as made by hand, so `judge case generate` keeps it")
    if note := answer_note(problem, case.input, answer):
        screen.say(f"note: {note}")
    if objection:
        screen.say(f"Your edit is kept, but {objection}")
    return int(bool(objection))


def _edit(files: list[Path], as_json: bool) -> None:
    """Opens the files themselves, not copies, so what is saved stays, however the editor ends."""
    usual = sys.stdin.isatty() and next(filter(shutil.which, ("editor", "nano", "vi")), None)
    if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual):
        raise UsageError("no editor is set; name one in VISUAL or EDITOR")
    handler = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the editor's
    try:
        command = ["/bin/sh", "-c", f'{editor} "$@"', "editor", *map(str, files)]
        status = subprocess.call(command, stdout=sys.stderr if as_json else None)
    finally:
        signal.signal(signal.SIGINT, handler)
    if status:
        raise UsageError(f"the editor `{editor}` ended with status {status}; what it saved is kept")


def _digest(file: Path) -> str | None:
    return cache.file_digest(file) if file.exists() else None


def _objection(problem: Problem, case: Case) -> str:
    """Returns why the edited input is invalid, or "" if it is valid."""
    if not (problem.authoring.validators or problem.authoring.input):
        return ""
    with Executor(1) as executor:
        try:
            given = casefiles.read_input(case.input, problem.windows_text)
            ProblemTools(PreparedProblem(executor, problem)).validate(given, case)
        except Refused as error:
            return str(error)
    return ""
