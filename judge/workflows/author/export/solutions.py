"""The package's submissions/: each solution, filed by how it is judged."""

from collections import defaultdict
from pathlib import Path

from judge.errors import UsageError
from judge.judging.events import Progress
from judge.judging.prepared import PreparedProblem
from judge.model import SCORE_SLACK, Expectation, Report, Verdict
from judge.solutions.parts import whole_solutions
from judge.workflows.author.export.data import Files, plain_name
from judge.workflows.author.export.programs import Programs
from judge.workflows.author.solutions import Skipped, verify_one

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.TLE: "time_limit_exceeded",
    **dict.fromkeys((Verdict.WA, Verdict.OLE), "wrong_answer"),
    **dict.fromkeys((Verdict.RE, Verdict.MLE), "run_time_error"),
}


def filed(
    prepared: PreparedProblem,
    programs: Programs,
    legacy: bool,
    notes: list[str],
    progress: Progress,
) -> Files:
    problem, ways = prepared.problem, defaultdict(list)
    for one in whole_solutions(problem, prepared.settings):
        ways[one.program.path.resolve()].append(one)
    if (reference := problem.authoring.reference) and reference.path.resolve() not in ways:
        ways[reference.path] = [Expectation(reference.path.name, reference)]
    files = Files()
    for own in ways.values():
        try:
            folder = _folder(prepared, own, legacy, progress)
            main, sources = programs.sources(own[0].program)
        except UsageError as error:
            notes.append(f"{own[0].name} is left out: {error.text}")
            continue
        # Java needs its file's name. The others keep what tells them apart.
        stem = plain_name(own[0].name.removesuffix(Path(own[0].name).suffix))
        if len(sources) == 1 and not (main.endswith(".java") and main != f"{stem}.java"):
            name = f"submissions/{folder}/{stem}{Path(main).suffix}"
            files[name if name not in files else name.replace(stem, f"{stem}-{len(files)}")] = (
                sources[main]
            )
        else:
            files |= {f"submissions/{folder}/{stem}/{key}": text for key, text in sources.items()}
    if not any(name.startswith("submissions/accepted/") for name in files):
        notes.append("there is no accepted solution, and a package needs one")
    return files


def _folder(
    prepared: PreparedProblem, ways: list[Expectation], legacy: bool, progress: Progress
) -> str:
    """Raises UsageError, with the reason, if no folder is sure to be right."""
    first, verdicts = ways[0], {verdict for way in ways for verdict in way.verdicts}
    if first.needs:
        raise UsageError(f"it needs {', '.join(first.needs)}, which a package cannot ask for")
    is_open = Verdict.AC in verdicts and len(verdicts) > 1
    if is_open and not (first.groups or first.rules):
        raise UsageError("it may pass or fail, and a package has no folder for that")
    outcome = verify_one(prepared, first, progress, every_case=not prepared.problem.scored)
    if isinstance(outcome, Skipped):
        raise UsageError(outcome.reason)
    if outcome.disagreements:
        raise UsageError(f"{outcome.disagreements[0]}; see `judge verify`")
    if outcome.report.verdict not in _FOLDERS:
        raise UsageError(f"a package has no folder for {outcome.report.verdict}")
    return _by_result(outcome.report, legacy)


def _by_result(report: Report, legacy: bool) -> str:
    is_partial = report.score and report.score < (report.max_score or 0) - SCORE_SLACK
    if is_partial and (legacy or report.verdict is Verdict.AC):
        return "partially_accepted"
    kinds = {_FOLDERS.get(case.verdict) for case in report.cases if case.verdict is not Verdict.AC}
    is_mixed = len(kinds) > 1 or (kinds and len(report.cases) < report.total_cases)
    return "rejected" if is_mixed and not legacy else _FOLDERS[report.verdict]
