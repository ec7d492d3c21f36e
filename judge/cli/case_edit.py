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
from judge.cases.version import Version
from judge.cli import asking, loading, options
from judge.errors import UsageError
from judge.files import cache
from judge.formats import casefolder
from judge.judging import casefiles
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import Case
from judge.report import failure, screen
from judge.sandbox.blob import Blob
from judge.text import decode_output
from judge.workflows.author import doubts
from judge.workflows.author.cases import answer_note, pattern_fault

_OFFERED_BYTES = 4 << 10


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
    seen, old_files = Version.on_disk(case), _copies(case)
    _edit(files, args.json)
    objection = ""
    if _digest(case.input) != before[case.input]:
        with Executor(1) as executor:
            prepared = PreparedProblem(executor, problem)
            objection = _review(prepared, case, seen, old_files, args.json)
    changed = [file for file in files if _digest(file) != before[file]]
    answer = next((file for file in changed if not casefolder.is_input(file.name)), None)
    objection = objection or pattern_fault(problem, answer)
    if args.json:
        facts = {"name": case.name, "changed": changed, "message": objection}
        screen.show_json({"problem": problem.id, **facts})
    else:
        names = " and ".join(file.name for file in changed) or "nothing"
        screen.show([["Changed ", (names, "bold"), f" in case {case.name} of {problem.id}"]])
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


def _copies(case: Case) -> tuple[Blob, Blob]:
    """The input and the answer, byte for byte as they are now."""
    answer = casefiles.read_input(case.answer, False) if case.answer else Blob.of()
    return casefiles.read_input(case.input, False), answer


def _review(
    prepared: PreparedProblem, case: Case, seen: Version, old: tuple[Blob, Blob], as_json: bool
) -> str:
    """Asks about the doubts that an edited input raises. Returns why it is invalid, or ""."""
    problem, cases, tools = prepared.problem, CaseSet(prepared.problem), ProblemTools(prepared)
    saved = Version.on_disk(case)
    given = casefiles.read_input(case.input, problem.windows_text)
    answer = casefiles.read_answer(case.answer, False)
    for doubt in doubts.of_input(seen, given):
        if not asking.ask(doubt.text, "Keep this edit?", as_json, in_script=True):
            cases.replace(case, *old, saved)
            return ""
    try:
        tools.validate(given, case)
    except Refused as error:
        return str(error)
    if not (case.answer and doubts.keeps_old_answer(problem, seen, given, answer)):
        return ""
    if not (kept := next(doubts.of_old_answer(tools, case, given, answer), None)):
        screen.say("note: the reference gives the same answer for the new input")
    elif not (offered := kept.offered):
        screen.say(f"note: {kept.text}")
    else:
        start = screen.plain(failure.excerpt(decode_output(offered.read(0, _OFFERED_BYTES))))
        text = f"{kept.text}:\n{start.rstrip()}"
        if asking.ask(text, "Take the reference's answer?", as_json, in_script=False):
            cases.replace(case, given, offered, saved)
    return ""
