"""Groups and their scores."""

import itertools
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import ADD

from judge.errors import Cancelled
from judge.judging.executor import Executor, Ticket
from judge.judging.schedule import Schedule
from judge.judging.scoring import Walk, total
from judge.model import Case, CaseResult, Group, Limits, Program, Scoring, Verdict

FAILURES = [verdict for verdict in Verdict if verdict not in (Verdict.AC, Verdict.CE)]
POINTS = st.sampled_from([None, 0, 0.1, 7, 30])
SCORINGS = st.builds(
    Scoring,
    score=st.sampled_from(["all", "sum", "min", "max", "avg"]),
    verdict=st.sampled_from(["first", "worst", "accept"]),
    any_accepted=st.booleans(),
    stop=st.booleans(),
    grader=st.sampled_from([None, None, None, Program(None)]),
)


@st.composite
def trees(draw):
    """A tree of groups, with each case's result and how long that takes to come."""
    numbers, finished, outcomes = itertools.count(), [], {}

    def case():
        name = f"case{next(numbers)}"
        verdict = draw(st.just(Verdict.AC) | st.sampled_from(FAILURES))
        delay = draw(st.sampled_from([0, 0.001, 0.004]))
        outcomes[name] = CaseResult(name, verdict, score=draw(POINTS)), delay
        return Case(name, None, None, Limits())

    def group(name, depth):
        requires = draw(st.lists(st.sampled_from(finished), max_size=2)) if finished else []
        members = tuple(
            group(f"group{next(numbers)}", depth - 1) if depth and nested else case()
            for nested in draw(st.lists(st.booleans(), min_size=0 if name else 2, max_size=5))
        )
        ignore = tuple(member.name for member in members[:1] if draw(st.booleans()))
        finished.append(name)
        scoring = draw(SCORINGS)._replace(ignore=ignore)
        return Group(name, members, draw(POINTS), tuple(requires), scoring)

    return group("", 3), outcomes


def grader(group, marks):
    """Its score depends on the order of the marks."""
    return total(group, marks)[0], sum(place * score for place, (_, score) in enumerate(marks))


def one_by_one(root, every_case, outcomes):
    walk, result = Walk(root, every_case, grader), None
    while True:
        try:
            result = outcomes[walk.steps.send(result).name][0]
        except StopIteration:
            return walk


@pytest.fixture(scope="module")
def executor():
    with Executor(1) as executor:
        yield executor


@settings(max_examples=25)
@given(trees(), st.booleans())
def test_any_number_of_jobs_gives_the_same_walk(executor, tree, every_case):
    root, outcomes = tree
    expected = one_by_one(root, every_case, outcomes)
    if every_case:
        assert [result.name for result in expected.cases] == [case.name for case in root.cases()]

    def judge(series, ticket):
        time.sleep(outcomes[series[0].name][1])
        if ticket.cancelled:
            raise Cancelled
        return [outcomes[case.name][0] for case in series[:3]]

    for jobs in (1, 2, 3, 16) if outcomes else ():
        walk, events = Walk(root, every_case, grader), []
        Schedule(executor, Ticket(), list(root.cases()), walk, judge, events.append).run(jobs)
        assert walk.cases == expected.cases == [event.result for event in events]
        assert list(walk.groups.items()) == list(expected.groups.items())


GROUPS = "groups: {gate: {}, idle: {points: 0}, a: {points: 30, requires: gate}, b: {points: 70}}\n"


def failing(ws, *names):
    """Cases in and beside the groups. `print(5)` fails those that are named."""
    for name in ("loose", "gate/1", "idle/1", "a/1", "b/1", "unlisted/1"):
        ws.case(name, *(("1 1", "2") if name in names else ()))


@pytest.mark.parametrize(
    ("names", "score", "warning"),
    [
        (["loose"], 100, "case loose fails, and costs no points"),
        (["idle/1", "b/1", "unlisted/1"], 30, "case idle/1 and 1 other fail, and cost no points"),
        (["gate/1"], 70, ""),
        (["b/1"], 30, ""),
    ],
)
def test_a_failure_that_costs_no_points_is_pointed_out(ws, names, score, warning):
    ws.spec(GROUPS)
    failing(ws, *names)
    report = ws.submit("print(5)")
    assert (report["score"], report["warnings"]) == (score, warning)
    assert warning in ws.run("submit", "submissions/t/a.py").stdout


def test_verify_wants_a_wrong_solution_to_lose_points(ws):
    ws.spec(GROUPS + "submissions: {five.py: WA}")
    ws.solution(ADD), ws.solution("print(5)", "five.py")
    failing(ws, "loose")
    done = ws.run("verify")
    assert (done.returncode, "still earns all 100 points" in done.stdout) == (1, True)
    failing(ws, "loose", "a/1")
    done = ws.run("verify")
    assert (done.returncode, "loose fails, and costs no points" in done.stdout) == (0, True)
