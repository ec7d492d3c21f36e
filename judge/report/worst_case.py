"""Shows what `explain` found on the largest inputs, and what it does not know."""

from collections.abc import Iterator
from typing import Any

from judge.model import Verdict
from judge.names import clipped, count_text, size_text
from judge.report import failure, screen
from judge.report.screen import Line
from judge.workflows.solve.explain.explain import Explanation
from judge.workflows.solve.explain.worst import Outcome, Trial

_TINY_CASE = 64 << 10  # bytes
_ADVICE = "Describe the input under `input:` in the spec, or give --generator F with --size N."


def lines(found: Explanation) -> Iterator[Line]:
    if worst := found.worst:
        yield from screen.prose([("Worst    ", "bold"), *_trial(worst, found.projected_worst)])
        for outcome in found.outcomes:
            if outcome.worst and outcome.worst is not worst:
                yield from screen.prose(_trial(outcome.worst, None), indent="  ")
    elif found.outcomes:
        yield [("Worst    ", "bold"), "none of the largest inputs could be used"]
    for note in notes(found) if found.outcomes else ():
        yield from screen.prose([(note, "dim")], indent="  ")
    if worst and (worst.result.verdict not in (Verdict.AC, Verdict.TLE) or worst.result.is_idle):
        yield []
        yield from failure.case_explanation(worst.result._replace(name=worst.family.shape))


def conclusion(found: Explanation) -> Iterator[Line]:
    """Yields the last line, with the verdict. An AC always says which inputs it covers."""
    report, worst, verdict = found.report, found.worst, screen.verdict(found.verdict)
    cases = count_text(len(report.cases), "case")
    if report.verdict is not Verdict.AC:
        yield [verdict]
    elif worst and found.verdict is not Verdict.AC:
        passed = f", though it passes {cases}" if report.cases else ""
        yield from screen.prose([verdict, f"  on {worst.given.text}{passed}"])
    elif worst:
        partial = any(outcome.is_partial for outcome in found.outcomes)
        largest = "some of the largest inputs" if partial else "the largest inputs"
        passed = f"on {cases}, and " if report.cases else ""
        text = f"  {passed}within the limits on {largest} (output not checked)"
        yield from screen.prose([verdict, text])
    elif report.cases:
        for note in () if found.outcomes else notes(found):
            yield from (*screen.prose([(note, "yellow")]), [])
        unknown = "; the worst case is not known" if any(notes(found)) else ""
        yield [verdict, f"  on {cases}{unknown}"]
    else:
        yield [verdict, "  there is no input to run it on"]


def notes(found: Explanation) -> Iterator[str]:
    """Yields a sentence for each way in which the search fell short of the largest inputs."""
    for outcome in found.outcomes:
        start = f"Group {outcome.group}: " if outcome.group and len(found.outcomes) > 1 else ""
        yield from (start + note for note in _notes(outcome))
    if not found.outcomes and found.verdict is Verdict.AC and found.longest_case < _TINY_CASE:
        longest = size_text(found.longest_case)
        yield f"The longest case is {longest}, and the real tests may be far larger. {_ADVICE}"


def as_json(found: Explanation) -> dict[str, Any] | None:
    if not (worst := found.worst):
        return None
    result, projected = worst.result, found.projected_worst
    basis = "projected" if projected else "lower bound" if result.stopped else "measured"
    return {
        "verdict": result.verdict,
        "time": round(projected or result.cpu_time, 3),
        "shape": worst.family.shape,
        "basis": basis,
        "time_limit": result.time_limit,
        "memory": result.memory,
        "group": worst.group or None,
        "size": worst.given.size,
        "text": worst.given.text,
        "capped": worst.given.capped,
        "message": result.message,
        "fault": result.fault and result.fault._asdict(),
    }


def roughly(seconds: float) -> str:
    """Rounds a time to two digits, which is all that a projection is good for."""
    rounded = float(f"{seconds:.2g}")
    return f"{rounded:,.0f} s" if rounded >= 10 else f"{rounded:.1f} s"


def _trial(trial: Trial, projected: float | None) -> Line:
    result = trial.result
    time = ("more than " if result.stopped else "") + screen.seconds(result.cpu_time)
    if projected:
        time = f"about {roughly(projected)} (projected)"
    group = f"in group {trial.group} ({result.time_limit:g} s), " if trial.group else ""
    if result.verdict not in (Verdict.AC, Verdict.TLE) or result.is_idle:
        return [f"{group}on {trial.given.text}: ", screen.verdict(result.verdict)]
    return [f"{group}on {trial.given.text}, {time}: ", screen.verdict(result.verdict)]


def _notes(outcome: Outcome) -> Iterator[str]:
    def listed(shapes: list[str]) -> str:
        return ", ".join(dict.fromkeys(shapes))

    worst = outcome.worst
    for reason in dict.fromkeys(outcome.capped.values()):
        shapes = [shape for shape, why in outcome.capped.items() if why == reason]
        why = f"but {reason}" if reason else "too large to make"
        yield f"The input was capped for {listed(shapes)}: the rules allow a larger one, {why}."
    if screened := [
        shape for shape in outcome.screened if not worst or shape != worst.family.shape
    ]:
        yield f"Tried only on smaller inputs: {listed(screened)}."
    if untried := [shape for shape in outcome.untried if not worst or shape != worst.family.shape]:
        advice = "" if worst and worst.badness[0] else " Raise --budget."
        yield f"Not tried: {listed(untried)}.{advice}"
    for reason in dict.fromkeys(outcome.skipped.values()):
        shapes = [shape for shape, why in outcome.skipped.items() if why == reason]
        yield f"Skipped {listed(shapes)}: {clipped(' '.join(reason.split()), 200)}"
