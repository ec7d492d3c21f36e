"""Runs a file on one input, with no answer and no record."""

import os

from judge.errors import UsageError
from judge.judging import casefiles
from judge.judging.console import Console
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import Case, CaseResult, Problem, Program
from judge.sandbox.blob import Blob
from judge.workflows.solve.selection import select


def named_case(problem: Problem, name: str) -> tuple[Case, Blob]:
    """Returns the one case that `name` means, and its input."""
    if problem.interactor:
        advice = f"`judge submit --case {name} -v` shows the dialogue"
        raise UsageError(f"{problem.id} is interactive, so a case is the interactor's; {advice}")
    case, *others = select(problem, [name])
    if others:
        raise UsageError(f"{name} matches {case.name}, {others[0].name} and so on; name one case")
    return case, casefiles.read_input(case.input, problem.windows_text)


def build(prepared: PreparedProblem, program: Program, variant: Variant) -> Executable:
    prepared.executor.prestart()  # a launcher starts while the files are read
    return prepared.build(prepared.gather(program), variant)


def run(
    prepared: PreparedProblem, built: Executable, case: Case, given: Blob, console: Console
) -> CaseResult:
    """Runs a build with its output on the console. AC only means that it ended well.

    No interactor is started: whoever types the input takes its part.
    """
    problem = prepared.problem._replace(interactor=None)
    input_file, output_file = problem.file_io
    if input_file and console.typed:
        given, console = Blob.filled(console.typed), console._replace(typed=None)

    folder, open_noise = os.fsencode(built.folder), b""

    def renamed(line: bytes) -> bytes:
        """Names the user's file in a line of a traceback, in place of our copy."""
        return built.tidy(line).encode() if folder in line else line

    def errors(data: bytes) -> None:
        """Passes stderr on. Noise comes in pieces, so its start is kept to match with the rest."""
        nonlocal open_noise
        data = open_noise + data
        open_noise = built.noise_at_end(data)
        if data := built.without_noise(data):
            console.errors(b"".join(map(renamed, data.splitlines(keepends=True))))

    tidied = console._replace(errors=errors)
    attempt = prepared.using(problem).run(built, case, given, console=tidied)
    for chunk in attempt.output.chunks() if output_file else ():
        console.output(chunk)
    return attempt.result
