"""The package's submissions/: each solution, filed by how it is judged."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.authoring.solutions import Skipped, verify_one
from judge.errors import CompileError, UsageError
from judge.judging.events import Progress
from judge.judging.prepared import PreparedProblem
from judge.model import Expectation, Report, Verdict
from judge.solutions.parts import whole_solutions
from judge.workflows.author.export import included
from judge.workflows.author.export.data import Files, plain_name
from judge.workflows.author.export.programs import Programs

FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.TLE: "time_limit_exceeded",
    **dict.fromkeys((Verdict.WA, Verdict.OLE), "wrong_answer"),
    **dict.fromkeys((Verdict.RE, Verdict.MLE), "run_time_error"),
}


class Filing(NamedTuple):
    """How a format files its solutions."""

    folder: Callable[[Report], str]
    every_case: bool  # the folder depends on cases after the first failure
    flat: bool = False  # a solution's files must all be in one folder


def filed(
    prepared: PreparedProblem,
    programs: Programs,
    filing: Filing,
    notes: list[str],
    progress: Progress,
) -> Files:
    """Judges each solution, and puts its files in the folder for its verdict.

    A solution that the package cannot hold is left out, with a note.
    """
    problem, ways = prepared.problem, defaultdict(list)
    for one in whole_solutions(problem, prepared.settings):
        ways[one.program.path.resolve()].append(one)
    if (reference := problem.authoring.reference) and reference.path.resolve() not in ways:
        ways[reference.path] = [Expectation(reference.path.name, reference)]
    files = Files()
    for own in ways.values():
        try:
            folder = _folder(prepared, own, filing, progress)
            program = own[0].program
            main, sources = included.fitted(prepared, program, *programs.sources(program))
            if filing.flat and any("/" in key for key in sources):
                raise UsageError("it has files in folders, which the importer would pass over")
        except UsageError as error:
            notes.append(f"{own[0].name} is left out: {error.text}")
            continue
        except CompileError as error:  # it cannot be bundled
            notes.append(f"{own[0].name} is left out: {error}")
            continue
        # Java needs its file's name, and so does what a driver imports.
        # The others keep what tells them apart.
        stem = plain_name(own[0].name.removesuffix(Path(own[0].name).suffix))
        keeps_name = main.endswith(".java") or (problem.drivers and Path(main).stem == "solution")
        if len(sources) == 1 and not (keeps_name and main != stem + Path(main).suffix):
            name = f"submissions/{folder}/{stem}{Path(main).suffix}"
            files[name if name not in files else name.replace(stem, f"{stem}-{len(files)}")] = (
                sources[main]
            )
        else:
            top = f"submissions/{folder}/{stem}"
            top += f"-{len(files)}" if any(name.startswith(f"{top}/") for name in files) else ""
            files |= {f"{top}/{key}": text for key, text in sources.items()}
    if not any(name.startswith("submissions/accepted/") for name in files):
        notes.append("there is no accepted solution, and a package needs one")
    return files


def _folder(
    prepared: PreparedProblem, ways: list[Expectation], filing: Filing, progress: Progress
) -> str:
    """Returns a solution's folder. Raises UsageError if none is sure to be right."""
    first, verdicts = ways[0], {verdict for way in ways for verdict in way.verdicts}
    if first.needs:
        raise UsageError(f"it needs {', '.join(first.needs)}, which a package cannot ask for")
    is_open = Verdict.AC in verdicts and len(verdicts) > 1
    if is_open and not (first.groups or first.rules or first.is_brute_force):
        raise UsageError("it may pass or fail, and a package has no folder for that")
    outcome = verify_one(prepared, first, progress, filing.every_case)
    if isinstance(outcome, Skipped):
        raise UsageError(outcome.reason)
    if outcome.disagreements:
        raise UsageError(f"{outcome.disagreements[0]}; see `judge verify`")
    if outcome.report.verdict not in FOLDERS:
        raise UsageError(f"a package has no folder for {outcome.report.verdict}")
    return filing.folder(outcome.report)
