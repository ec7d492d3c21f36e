"""What the jury expects of each solution: from its folder, and from submissions.yaml."""

import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.files import document
from judge.files.document import Fields
from judge.formats.kattis import domjudge, programs
from judge.model import Expectation, Program, Rule, Verdict
from judge.model.authoring import Constants

# The format knows four verdicts. Each stands for those of ours that a Kattis judge reports as it.
_OUR_VERDICTS = {
    "AC": {Verdict.AC},
    "WA": {Verdict.WA, Verdict.OLE},
    "TLE": {Verdict.TLE},
    "RTE": {Verdict.RE, Verdict.MLE, Verdict.OLE},
}
_ANY = "AC WA TLE RTE"
_FOLDERS = {  # what is permitted, and what is required
    "accepted": ("AC", ""),
    "partially_accepted": (_ANY, ""),
    "rejected": (_ANY, "WA TLE RTE"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "brute_force": ("AC RTE TLE", "RTE TLE"),
}
_LEGACY_FOLDERS = _FOLDERS | {
    "time_limit_exceeded": ("AC WA TLE", "TLE"),
    "run_time_error": (_ANY, "RTE"),
}
_RULE_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
_OTHER_KEYS = ("language", "entrypoint", "authors", "model_solution")


class Goal(NamedTuple):
    """Which way the problem's scores are better, and so what counts as partially accepted."""

    minimise: bool
    partial: tuple[float, float]  # the scores that are not the best


def expectations(
    top: Path, legacy: bool, constants: Constants, goal: Goal
) -> Iterator[Expectation]:
    listing = top / "submissions.yaml"
    patterns = document.read(listing, optional=True).mapping()
    for path in filter(Path.is_file, programs.programs_in(top)):
        if annotated := _annotated(path.name, Program(path, constants=constants)):
            yield annotated
    for folder in filter(Path.is_dir, programs.entries(top)):
        for path in programs.programs_in(folder):
            name = f"{folder.name}/{path.name}"
            entries = {
                pattern: value.mapping()
                for pattern, value in patterns.items()
                if re.match(f"(?:{_regex(pattern)})(/|$)", name)
            }
            about = {
                key: f[key].text() for f in entries.values() for key in _OTHER_KEYS[:2] if f[key]
            }
            program = Program(
                path, about.get("language"), about.get("entrypoint"), constants=constants
            )
            if not entries and (annotated := _annotated(name, program)):
                yield annotated
                continue
            rules = _rules(folder.name, entries, legacy)
            if folder.name == "partially_accepted":
                rules.append(Rule(score=goal.partial))
            # A failing solution may still earn every point if it fails only samples. It may also if
            # its score is stated, or if the highest score is the worst.
            stated = any(rule.score and not rule.scope for rule in rules)
            unpaid = (".*",) if stated or goal.minimise else ("sample",)
            plain = Expectation(name, program, rules=tuple(rules), unpaid=unpaid)
            yield _with_interpreters(_with_verdicts(plain, legacy))


def _annotated(name: str, program: Program) -> Expectation | None:
    """The expectation that DOMjudge's comment in a source states. It wins over the folder's."""
    if not (words := domjudge.expected_results(program.path)):
        return None
    if unknown := [word for word in words if word not in domjudge.RESULTS]:
        return Expectation(name, program, skip=f"its @EXPECTED_RESULTS@ has {unknown[0]}")
    if programs.is_python_2(program.path):
        return Expectation(name, program, skip="Python 2 is not supported")
    verdicts = frozenset(verdict for word in words for verdict in domjudge.RESULTS[word])
    rules = (Rule(permitted=verdicts),) if verdicts == {Verdict.AC} else ()
    plain = Expectation(name, program, tuple(sorted(verdicts)), rules, unpaid=("sample",))
    return _with_interpreters(plain)


def _with_verdicts(plain: Expectation, legacy: bool) -> Expectation:
    """Works out from a solution's rules which overall verdicts it may have.

    They are those that every rule for all cases permits, without AC if some rule requires a
    failure. A legacy solution is first held to its folder's verdict alone, since juries file it
    under its overall verdict. If it does not have that, the format's rule for each case is tried.
    """
    name, program, rules = plain.name, plain.program, plain.rules
    if not rules:
        return Expectation(name, program, skip="its folder sets no expectation")
    if programs.is_python_2(program.path):
        return Expectation(name, program, skip="Python 2 is not supported")
    if legacy and name.startswith("partially_accepted/"):
        return plain._replace(verdicts=(Verdict.AC,), graded=True)
    overall = [rule for rule in rules if not rule.scope]
    possible = _verdicts(_ANY).intersection(*(rule.permitted for rule in overall))
    if any(rule.required and Verdict.AC not in rule.required for rule in rules):
        possible -= {Verdict.AC}
    by_cases = plain._replace(verdicts=tuple(sorted(possible)))
    if not legacy or not rules[0].required:
        return by_cases
    verdicts = tuple(sorted(rules[0].required))
    return plain._replace(verdicts=verdicts, rules=(), graded=True, otherwise=(by_cases,))


def _with_interpreters(expectation: Expectation) -> Expectation:
    """Tries a Python solution under PyPy, as juries run it, and under CPython as a fallback."""
    program = expectation.program
    sources = programs.python_sources(program.path)
    if not sources or program.language not in (None, "python3", "python3numpy"):
        return expectation
    plain = [expectation._replace(otherwise=()), *expectation.otherwise]
    numpy = any(re.search(rb"(?m)^[ \t]*+(import|from) numpy", source) for source in sources)
    names = ("pypy", "python") if shutil.which("pypy3") and not numpy else ("python",)
    first, *rest = (
        one._replace(program=program._replace(language=name), needs=("numpy",) * numpy)
        for name in names
        for one in plain
    )
    return first._replace(otherwise=tuple(rest))


def _rules(folder: str, entries: dict[str, Fields], legacy: bool) -> list[Rule]:
    """The rule of a solution's folder, and those of its matching entries in submissions.yaml."""
    rules = []
    if default := (_LEGACY_FOLDERS if legacy else _FOLDERS).get(folder):
        timed = folder == "accepted" or not legacy
        rules.append(Rule((), _verdicts(default[0]), _verdicts(default[1]), bounds_time=timed))
    for pattern, fields in entries.items():
        if pattern == folder and default:  # the folder's bare name changes its own rule
            rules[0] = _rule(fields, rules[0])
        elif any(key in fields for key in _RULE_KEYS):
            rules.append(_rule(fields, Rule()))
        for key, value in fields.items():
            if key not in (*_RULE_KEYS, *_OTHER_KEYS):
                rules.append(_rule(value.mapping(_RULE_KEYS), Rule(scope=(_regex(key),))))
    return rules


def _rule(fields: Fields, base: Rule) -> Rule:
    def listed(key: str) -> frozenset[Verdict]:
        return _verdicts(" ".join(item.choice(_OUR_VERDICTS, "AC") for item in fields[key].items()))

    timing = fields["use_for_time_limit"].text().lower()
    permitted = listed("permitted") or base.permitted
    scores = [item.number(0.0, -math.inf) for item in fields["score"].items()]
    return Rule(
        base.scope,
        permitted - {Verdict.TLE} if timing == "lower" else permitted,
        _verdicts("TLE") if timing == "upper" else listed("required") or base.required,
        (scores[0], scores[-1]) if scores else None,
        fields["message"].text(),
        base.bounds_time and timing != "false",
    )


def _verdicts(names: str) -> frozenset[Verdict]:
    return frozenset(verdict for name in names.split() for verdict in _OUR_VERDICTS[name])


def _regex(glob: str) -> str:
    """Translates one of the format's globs, which have * within a name, and {a,b}."""
    pattern = re.escape(glob.rstrip("/")).replace(r"\*", "[^/]*")
    braces = re.compile(r"\\\{((?:(?!\\\{).)*?)\\\}")
    while found := braces.search(pattern):
        pattern = pattern.replace(found[0], f"(?:{found[1].replace(',', '|')})")
    return pattern
