import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import ADD

from judge.errors import UsageError
from judge.formats import native
from judge.formats.spec.checker import ToolKeys
from judge.formats.spec.groups import GroupKeys
from judge.model import MIB, Limits, Problem


def load(ws, text):
    ws.spec(text)
    return native.load(ws.path / "problems/t.yaml")


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("", Limits(2, 256 * MIB, 64 * MIB)),
        ("time_limit: 1500 ms\nmemory_limit: 1GiB", Limits(1.5, 1024 * MIB)),
        ("time_limit: 2.5\nmemory_limit: 64MB\noutput_limit: 1", Limits(2.5, 64 * MIB, MIB)),
        ("\ufefftime_limit: '3 seconds' \r\n", Limits(3)),
        ("title: fácil\r\ntime_limit: 3s\r\n".encode("utf-16"), Limits(3)),
    ],
)
def test_limits_as_people_type_them(ws, text, limits):
    assert load(ws, text).limits == limits


def test_scalars_mean_what_they_say(ws):
    problem = load(ws, "title: 1984\ngroups: {01: &g {points: 5}, no: {<<: *g, requires: 01}}")
    assert problem.title == "1984"
    groups = [(group.name, group.points, group.requires) for group in problem.root.groups()]
    assert groups == [("01", 5, ()), ("no", 5, ("01",))]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("title: x\ntime_limt: 1", 2, "did you mean time_limit?"),
        ("time_limit: 1\n\ntime_limit: 2", 3, "given twice"),
        ("time_limit: 2000", 1, "2000ms"),
        ("time_limit: 0", 1, "out of range"),
        ("time_limit: fast", 1, "2.5s"),
        ("memory_limit: 268435456", 1, "would be MiB"),
        ("groups:\n\tsmall: {}", 2, "tabs"),
        ("title:\xa0x\ntime_limit: 2", 2, "no-break spaces"),
        ("```yaml\ntitle: x\n```", 1, "```"),
        ("time_limit:2", 1, "space after the colon"),
        ("title: Part 1: Sums", 1, "quote"),
        ("checker: token", 1, "did you mean tokens?"),
        ("checker: {tolerance: -1}", 1, "from 0 up"),
        ("checker:\n  program: nope.py", 2, "not there"),
        ("groups:\n  a: {requires: [b]}\n  b: {}", 2, "no group above"),
        ("submissions:\n  a.py: TL", 2, "did you mean TLE?"),
        ("\ntitle: fácil".encode("latin-1"), 2, "UTF-8"),
        ("title: " + "[" * 60 + "]" * 60, 1, "levels deep"),
        ("groups: &g {<<: *g}", 1, "aliases"),
        (BOMB, 6, "aliases"),
        ("#" * 2 * MIB, 1, "over 1 MiB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_spec_names_the_line_and_the_mend(ws, text, line, words):
    with pytest.raises(UsageError) as caught:
        load(ws, text)
    assert f"t.yaml:{line}: " in str(caught.value)
    assert words in str(caught.value)


PIECES = [f"{key}: " for keys in (native.SpecKeys, GroupKeys, ToolKeys) for key in keys.declared]
PIECES += [*"{}[],-'\"\n", "\n  ", ": ", "&a ", "*a", "<<: ", "1", "nan", "x", "t.yaml", "? ", "~"]


def test_any_text_gives_a_problem_or_a_located_error(ws):
    outcomes = set()

    @settings(max_examples=500)
    @given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text() | st.binary())
    def check(text):
        try:
            assert isinstance(load(ws, text), Problem)
            outcomes.add("loaded")
        except UsageError as error:
            assert str(error).partition("t.yaml:")[2][0].isdigit()
            outcomes.add("refused")

    check()
    assert outcomes == {"loaded", "refused"}


def test_case_folders_as_people_save_them(ws):
    files = {"10.in": "", "10.out": "", "2.IN": "", "2.ANS": "", "3.in.txt": "", "3.ans.txt": ""}
    ws.files(files | {"._2.in": "", "2.in~": "", "notes.md": "", "9.ans": ""}, "cases/t")
    problem = load(ws, "")
    assert [(case.name, bool(case.answer)) for case in problem.cases] == [
        ("2", True),
        ("3", True),
        ("10", True),
    ]
    assert "9.ans has no input" in problem.notes[0]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "judge case add t"),
        ({"1.in": "2 3"}, "1.in: has no answer"),
        ({"1.in": "2 3", "1.ans": "5".encode("utf-16")}, "1.ans:1: is saved as UTF-16"),
        ({"1.in": "2 3", "1.ans": "5", "1.out": "6"}, "keep one"),
    ],
)
def test_wrong_cases_are_never_accepted(ws, files, words):
    ws.files(files, "cases/t")
    assert words in ws.refused("submit", ws.solution(ADD))


def test_a_misspelt_group_gets_a_note(ws):
    ws.case("big/1")
    assert "did you mean big?" in load(ws, "groups: {Big: {time_limit: 9s}}").notes[0]


def test_a_misspelt_language_in_time_factors_is_refused(ws):
    ws.spec("time_factors: {pyton: 3}")
    ws.case()
    assert "did you mean python?" in ws.refused("submit", ws.solution(ADD))


NAMES = ("Example1", "a/sample-2", "a/small-1", "a/small/1", "b/1", "counterexample", "samples/1")


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("", {"Example1", "a/sample-2", "samples/1"}),
        ("samples: []", set()),
        ("samples: b/", {"b/1"}),
        ("samples: ['*1', a/small-*]", {"Example1", "a/small-1"}),
    ],
)
def test_samples_go_by_the_spec_or_else_by_name(ws, text, samples):
    for name in NAMES:
        ws.case(name)
    problem = load(ws, text)
    other = native.with_cases(problem, ws.path / "cases/t")
    assert {case.name for case in problem.cases if case.sample} == samples
    assert {case.name for case in other.cases if case.sample} == samples
    assert problem.notes == ()


def test_a_pattern_that_matches_no_sample_is_named(ws):
    ws.case("small/first")
    (note,) = load(ws, "samples:\n- small\n- smal/first").notes
    assert "t.yaml:3: samples names smal/first, which matches no case; did you mean small/" in note


def test_show_prints_samples_or_else_cases_that_are_not_called_secret(ws):
    def shown():
        return [sample["name"] for sample in ws.json("show", "t")["samples"]]

    ws.case("a/Secret/1"), ws.case("b"), ws.case("c")
    assert shown() == ["b", "c"]
    ws.spec("samples: c")
    assert shown() == ["c"]


@pytest.mark.parametrize(
    ("setting", "meant"),
    [
        ("tolerance: 1e9", "1e-9"),
        ("relative_tolerance: 1", "1e-6"),
        ("absolute_tolerance: 1e2", "1e-2"),
        ("absolute_tolerance: 10000", "1e-4"),
        ("absolute_tolerance: 2", None),
        ("tolerance: 0.5", None),
        ("tolerance: 10^-6", None),
        ("tolerance: 0,001", None),
        ("absolute_tolerance: 10^2", "1e-2"),
    ],
)
def test_a_tolerance_that_lets_anything_pass_gets_a_note(ws, setting, meant):
    ws.case()
    problem = load(ws, f"checker:\n  {setting}")
    assert native.with_cases(problem, ws.path / "cases/t").notes == problem.notes
    found = [("t.yaml:2" in note, note.split()[-1]) for note in problem.notes]
    assert found == ([(True, f"{meant}?")] if meant else [])
