"""A package as DOMjudge reads it.

DOMjudge takes a part of Kattis's legacy format, and passes over the rest without a word. This
follows the importer and the judgedaemon of its releases 8.3 and 9.0:

- A submission is right or wrong. There are no groups and no points, and testdata.yaml is not read.
- `validation` is only `custom` or `custom interactive`, and a validator is not told its case.
- The samples run first, and then the secret cases in the order of their paths.
- The statement is one file: problem.pdf, problem.html or problem.txt.
"""

import base64
import hashlib
import json
import mimetypes
import re
import shlex
from pathlib import Path

from judge.errors import Unsupported, UsageError
from judge.judging import casefiles
from judge.judging.events import Progress
from judge.judging.prepared import PreparedProblem
from judge.model import SCORE_SLACK, Case, CheckerPoints, Problem, Report, Verdict
from judge.text import decode
from judge.workflows.author.export import settings, solutions
from judge.workflows.author.export.data import Files, case_files, dump
from judge.workflows.author.export.programs import TEMPLATES, Programs, Wrapper, template

_VALIDATOR = "output_validators/checker"
_FOLDERS = solutions.FOLDERS | {Verdict.OLE: "output_limit"}
_UNKNOWN_CASE = """\
unknown_case() {
  echo "this case was not in the package; export the problem again" > "$message"
  exit 1
}
"""


def files(prepared: PreparedProblem, dest: Path, notes: list[str], progress: Progress) -> Files:
    problem, programs = prepared.problem, Programs(prepared)
    cases = sorted(problem.cases, key=lambda case: not case.sample)
    notes += _notes(problem, programs, dest)
    validator = _validator(problem, programs)
    about = settings.names(problem) | {"limits": settings.sizes(problem)}
    # Always in quotes, since DOMjudge's YAML reader takes more for a number than ours, such as 1e3.
    name = f"name: {json.dumps(about.pop('name'), ensure_ascii=False)}\n".encode()
    if validator:
        about["validation"] = "custom interactive" if problem.interactor else "custom"
    elif flags := settings.comparison_flags(problem.comparison):
        about["validator_flags"] = " ".join(flags)
    found: Files = {"problem.yaml": name + dump(about)}
    found |= settings.domjudge_ini(problem) | validator
    for folder, is_sample in (("data/sample", True), ("data/secret", False)):
        own = [case for case in cases if case.sample == is_sample]
        found |= case_files(folder, own, [case.name for case in own])
    found |= _statement(problem, notes)
    filing = solutions.Filing(lambda report: _folder(cases, report), every_case=True, flat=True)
    return found | solutions.filed(prepared, programs, filing, notes, progress)


def _notes(problem: Problem, programs: Programs, dest: Path) -> list[str]:
    notes = []
    if problem.scored:
        notes.append(
            "the points are left out, since DOMjudge 9 has none: only a solution that is right "
            "on every case counts. --format kattis keeps them"
        )
    if problem.hints:
        notes.append("the hints are left out, since DOMjudge shows none")
    if programs.scores:
        notes.append("a case that earns only a part of its points is a wrong answer there")
    if dest.suffix != ".zip" or not re.fullmatch(r"[A-Za-z0-9_-]+", dest.stem):
        notes.append("DOMjudge takes only ID.zip, with letters, digits, - and _ in the ID")
    return notes


def _validator(problem: Problem, programs: Programs) -> Files:
    """One that speaks Kattis's protocol is copied, if DOMjudge can build it and needs no more."""
    if not problem.referees:
        return programs.comparer(_VALIDATOR)
    first, *others = problem.referees
    if first.protocol == "kattis" and not (others or programs.give_points):
        main, sources = programs.sources(first.program)
        if len(sources) > 1 or not _is_built_by_domjudge(Path(main), sources[main]):
            raise Unsupported(
                "DOMjudge cannot build it; that takes C, C++ or Python with no data files, "
                "or one Java file that is named after its class and is in no package",
                first.program.path,
            )
        return {f"{_VALIDATOR}/{Path(main).name}": sources[main]}
    ending = template("all_or_nothing.sh") if problem.scored else ""
    return programs.translator(_VALIDATOR, Wrapper(_case_lookup(problem, programs), ending))


def _is_built_by_domjudge(main: Path, source: bytes) -> bool:
    """It compiles one file, whichever it finds first, and runs Java by that file's name."""
    if main.suffix == ".java":
        has_class = re.search(rf"\bclass\s+{re.escape(main.stem)}\b".encode(), source)
        return bool(has_class) and not re.search(rb"(?m)^\s*package\s", source)
    return main.suffix in (".c", ".cpp", ".py")


def _case_lookup(problem: Problem, programs: Programs) -> str:
    """The lines of `run` that set a case's points and the checker's arguments.

    DOMjudge gives a validator the same arguments for every case, so the script knows a case by a
    digest of its input and answer. Equal cases of two groups need the higher points of the two.
    """
    if not (problem.scored or programs.ask_for_group):
        return "set --"
    known: dict[str, tuple[float, str]] = {}
    for case in problem.cases:
        digest = _digest(case, problem.windows_text)
        points, group = known.get(digest, (0, case.group))
        if programs.ask_for_group and group != case.group:
            text = (
                f"the checker asks for a case's group, which DOMjudge does not tell it, and case "
                f"{case.name} is in group {group or 'none'} too; try --format kattis"
            )
            raise Unsupported(text, problem.path)
        known[digest] = max(points, _points_needed(case)), group
    arms = []
    for digest, (points, group) in known.items():
        words = ["--testset", "tests", *(["--group", group] if group else [])]
        arguments = f"; set -- {shlex.join(words)}" if programs.ask_for_group else ""
        arms.append(f"  {digest}*) most={points!r}{arguments} ;;")
    arms += ["  *) unknown_case ;;"] if programs.ask_for_group else []
    selection = 'case $(cat "$input" "$answer" | md5sum) in'
    return "\n".join([_UNKNOWN_CASE, "set --", selection, *arms, "esac"])


def _digest(case: Case, windows_text: bool) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    for path in (case.input, case.answer):
        for chunk in casefiles.read_answer(path, windows_text).chunks():
            digest.update(chunk)
    return digest.hexdigest()


def _points_needed(case: Case) -> float:
    return 0 if case.checker_points is CheckerPoints.IGNORED else case.points or 0


def _folder(cases: list[Case], report: Report) -> str:
    """For the verdict that DOMjudge will give, which it checks against the folder's name."""
    results = {result.name: result for result in report.cases}
    for case in cases:
        if not (result := results.get(case.name)):
            continue
        is_partial = result.score is not None and result.score < _points_needed(case) - SCORE_SLACK
        if result.verdict is Verdict.WA and not (result.stdout_size or result.interactive):
            return "no_output"
        if result.verdict is not Verdict.AC:
            return _FOLDERS.get(result.verdict, _FOLDERS[report.verdict])
        if is_partial:
            return _FOLDERS[Verdict.WA]
    return _FOLDERS[Verdict.AC]


def _statement(problem: Problem, notes: list[str]) -> Files:
    """A page that holds its own pictures, and the samples, which DOMjudge does not add."""
    import jinja2

    from judge.formats import statement
    from judge.formats.statement import to_html

    if not (path := problem.authoring.statement):
        notes.append("there is no statement")
        return {}
    if path.suffix.lower() == ".pdf":
        return {"problem.pdf": path.read_bytes()}
    found = statement.of(problem)
    if not found.is_readable:
        raise UsageError(found.faults[0], path)
    if path.suffix.lower() in (".html", ".htm"):  # teams get this file, in its own encoding
        own = statement.html_without_comments(path.read_bytes().decode(errors="surrogateescape"))
        return {"problem.html": own.encode(errors="surrogateescape")}
    rendered = to_html.render(found, lambda _, file: _embedded(file))
    for name in found.picture_names():
        if found.picture(name) not in rendered.files.values():
            why = "it is a PDF, or not beside it"
            notes.append(f"the statement's picture {name} is left out: {why}")
    notes += [f"in the statement, {fault}" for fault in statement.faults(found, pictures=False)]
    if path.suffix.lower() == ".tex":
        notes.append("the statement is turned from TeX into HTML; look problem.html over")
    samples = [
        [_text(file, problem.windows_text) for file in (case.input, case.answer)]
        for case in problem.cases
        if case.sample and not problem.interactor  # an interactive sample's input stays secret
    ]
    page = jinja2.Template((TEMPLATES / "statement.html").read_text("utf-8"), autoescape=True)
    title = problem.title or problem.id
    html = page.render(title=title, statement=rendered.html, samples=samples)
    return {"problem.html": html.encode()}


def _embedded(picture: Path) -> str | None:
    if picture.suffix.lower() == ".pdf":  # browsers refuse to open one from a data: URL
        return None
    kind = mimetypes.guess_type(picture.name)[0] or f"image/{picture.suffix[1:].lower()}"
    return f"data:{kind};base64,{base64.b64encode(picture.read_bytes()).decode()}"


def _text(file: Path | None, windows_text: bool) -> str:
    return decode(casefiles.read_answer(file, windows_text).content())
