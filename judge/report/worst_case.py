"""Shows what `explain` found on the largest inputs, and what it does not know."""

import math
from collections.abc import Iterator
from typing import Any

from judge.errors import short_path
from judge.model import Verdict
from judge.names import clipped, count_text, size_text
from judge.report import failure, screen
from judge.report.screen import Line
from judge.workflows.solve.explain.explain import Explanation
from judge.workflows.solve.explain.keep import Saved
from judge.workflows.solve.explain.trials import Trial
from judge.workflows.solve.explain.worst import Outcome

_TINY_CASE = 64 << 10  # bytes
_ADVICE = "Run `judge describe` to describe the input, or give --generator F with --size N."


def lines(found: Explanation) -> Iterator[Line]:
    if worst := found.worst:
        yield from screen.prose([("Worst    ", "bold"), *_trial(worst, found.projected_worst)])
        for outcome in found.outcomes:
            if outcome.worst and outcome.worst is not worst:
                yield from screen.prose(_trial(outcome.worst, None), indent="  ")
        if worst.attack:
            yield from screen.prose([worst.attack.cure], indent="  ")
    elif found.outcomes:
        yield [("Worst    ", "bold"), "none of the largest inputs could be used"]
    if worst:
        yield from screen.prose([(_effort(found), "dim")], indent="  ")
    for note in notes(found) if found.outcomes else ():
        yield from screen.prose([(note, "dim")], indent="  ")
    if worst and (worst.result.verdict not in (Verdict.AC, Verdict.TLE) or worst.result.is_idle):
        yield []
        yield from failure.case_explanation(worst.result._replace(name=worst.family.name))


def saving(found: Explanation, saved: Saved | None) -> Iterator[Line]:
    if saved and saved.why_no_case:
        yield from screen.prose([(next(saving_notes(saved)), "yellow")])
    elif saved:
        yield [f"Saved as {short_path(saved.path)}"]
    elif found.worst and found.worst.has_failed:
        yield [("--save keeps the input", "dim")]


def saving_notes(saved: Saved | None) -> Iterator[str]:
    if saved and saved.why_no_case:
        yield f"The input is in {short_path(saved.path)}, and is no case: {saved.why_no_case}."


def conclusion(found: Explanation) -> Iterator[Line]:
    """Yields the last line, with the verdict. An AC always says which inputs it covers."""
    report, worst, verdict = found.report, found.worst, screen.verdict(found.verdict)
    cases = count_text(len(report.cases), "case")
    if report.verdict is not Verdict.AC:
        yield [verdict]
    elif worst and found.verdict is not Verdict.AC:
        passed = f", though it passes {cases}" if report.cases else ""
        build = "in the debug build, " if worst.has_checks else ""
        yield from screen.prose([verdict, f"  {build}on {worst.given.text}{passed}"])
    elif worst:
        passed = f"on {cases}, and " if report.cases else ""
        slowest = max(one.worst.result.cpu_time for one in found.outcomes if one.worst)
        time = screen.seconds(math.ceil(slowest * 1000) / 1000)
        text = f"  {passed}no input of the {found.tried:,} tried took over {time}"
        text += " (output not checked)"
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
        "shape": worst.family.name,
        "basis": basis,
        "time_limit": result.time_limit,
        "memory": result.memory,
        "group": worst.group or None,
        "size": worst.given.size,
        "text": worst.given.text,
        "capped": worst.given.capped,
        "message": result.message,
        "fault": result.fault and result.fault._asdict(),
        "tried": found.tried,
        "cure": worst.attack.cure if worst.attack else None,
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


def _effort(found: Explanation) -> str:
    """Says how much was tried and, unless an input failed, the most memory that one took."""
    largest = sum(outcome.largest for outcome in found.outcomes)
    text = f"Tried {count_text(found.tried, 'input')}, {largest:,} at full size."
    trials = [outcome.hungriest for outcome in found.outcomes if outcome.hungriest]
    if not trials or (found.worst and found.worst.has_failed):
        return text
    most = max(trials, key=lambda trial: trial.result.memory)
    matters = most is not found.worst and most.result.memory > most.case.limits.memory / 4
    where = f", on {most.given.text}" if matters else ""
    return f"{text} The most memory was {size_text(most.result.memory)}{where}."


def _notes(outcome: Outcome) -> Iterator[str]:
    for reason in dict.fromkeys(outcome.capped.values()):
        shapes = ", ".join(shape for shape, why in outcome.capped.items() if why == reason)
        why = f"but {reason}" if reason else "too large to make"
        yield f"The input was capped for {shapes}: the rules allow a larger one, {why}."
    if outcome.suspects:
        inputs = count_text(outcome.suspects, "smaller input")
        yield f"Time ran out before {inputs} that looked slow could be scaled up. Raise --budget."
    if outcome.screened:
        yield f"Tried only on smaller inputs: {', '.join(outcome.screened)}."
    if outcome.untried:
        yield f"Not tried: {', '.join(outcome.untried)}. Raise --budget."
    for reason in dict.fromkeys(outcome.skipped.values()):
        shapes = ", ".join(shape for shape, why in outcome.skipped.items() if why == reason)
        yield f"Skipped {shapes}: {clipped(' '.join(reason.split()), 200)}"
    if outcome.worst and outcome.worst.has_checks:
        yield "The crash is in the debug build, with the checks on and LOCAL defined."
    if (sweep := outcome.sweep) and sweep.why_not:
        yield f"No input was run with the checks on: {sweep.why_not}."
    elif sweep and not (outcome.worst and outcome.worst.result.verdict is Verdict.RE):
        more = f"; {sweep.unfinished} more did not finish or begin" if sweep.unfinished else ""
        yield f"The checks found nothing on {sweep.finished} of the largest inputs{more}."
