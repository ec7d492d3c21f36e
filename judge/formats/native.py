"""The judge's own format: a YAML spec, with cases and submissions in the workspace."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError, short_path
from judge.files import document
from judge.files.document import Fields, Value
from judge.formats import casefolder, input_text, samples, submissions, tolerances, units
from judge.formats.casefolder import Pair
from judge.model import (
    Authoring,
    Case,
    Comparison,
    Group,
    Limits,
    Problem,
    Program,
    Recipe,
    Scoring,
    Tool,
    case_names,
)
from judge.names import hint

SCHEMA = Path(__file__).with_name("spec.schema.json")
LIMIT_KEYS = ("time_limit", "memory_limit", "output_limit")
SPEC_KEYS = (
    *("title", "statement", *LIMIT_KEYS, "time_factors", "checker", "interactor", "files"),
    *("prompts", "input", "reference", "validator", "generator", "generate", "points", "groups"),
    *("samples", "submissions"),
)
GROUP_KEYS = ("points", "scoring", "requires", "where", "validator_args", *LIMIT_KEYS)
COMPARISON_KEYS = ("tolerance", "absolute_tolerance", "relative_tolerance", "ignore_case")
TOOL_KEYS = ("program", "protocol")
FILE_NAME = re.compile(r"\w[\w .+-]{0,99}")
_MOST_POINTS = 1e15  # so that no sum of points overflows


def load(path: Path) -> Problem:
    spec = document.read(path).mapping(SPEC_KEYS)
    workspace = path.parent.parent if path.parent.name == "problems" else path.parent
    folder = workspace / "cases" / path.stem
    limits = _limits(spec, Limits())
    checker = spec["checker"]
    is_program = checker.is_mapping and bool(set(TOOL_KEYS) & set(checker.mapping()))
    comparison = Comparison() if is_program else _comparison(checker)
    generator = _program(spec["generator"]) if spec["generator"] else None
    pairs, notes = casefolder.scan(folder)
    root = _shared_out(spec["points"], _root(spec["groups"], pairs, limits, comparison))
    recipes = tuple(_recipes(spec["generate"], generator))
    patterns = samples.patterns(spec["samples"])
    notes += _misnamed(root, spec["groups"])
    names = [pair.name for pair in pairs] + [recipe.name for recipe in recipes]
    notes += samples.unmatched(spec["samples"], names)
    root = samples.marked_and_first(root, patterns)
    notes += samples.published_edges(root, patterns, folder)
    notes += _wide_tolerances(checker)
    factors = spec["time_factors"].mapping()
    return Problem(
        id=path.stem,
        path=path,
        root=root,
        title=spec["title"].text(),
        limits=limits,
        time_factors={
            name: factor.number(1.0, least=0.01, most=1e6) for name, factor in factors.items()
        },
        comparison=comparison,
        checkers=(_tool(checker),) if is_program else (),
        interactor=_tool(spec["interactor"]) if spec["interactor"] else None,
        scored=root.points is not None,
        workspace=workspace,
        file_io=_file_io(spec),
        ignore_prompts=spec["prompts"].choice(("keep", "ignore"), "keep") == "ignore",
        notes=tuple(notes),
        authoring=Authoring(
            shares_points=bool(spec["points"]),
            statement=_file(spec["statement"]) if spec["statement"] else None,
            reference=Program(_file(spec["reference"])) if spec["reference"] else None,
            validators=(Tool(_program(spec["validator"]), "native"),) if spec["validator"] else (),
            generator=generator,
            recipes=recipes,
            expectations=tuple(
                submissions.read(spec["submissions"], workspace / "submissions" / path.stem, root)
            ),
            case_folder=folder,
            samples=patterns,
            input=input_text.read(spec["input"], spec["groups"]),
        ),
    )


def with_cases(problem: Problem, folder: Path) -> Problem:
    """The problem with the cases of another folder in place of its own, and no groups."""
    if not folder.is_dir():
        raise UsageError("no such folder; --cases takes a folder of NAME.in and NAME.ans", folder)
    pairs, notes = casefolder.scan(folder)
    if not any(pair.answer for pair in pairs):
        pairs, notes = _in_other_layout(folder) or (pairs, notes)
    if not pairs:
        advice = "it takes pairs such as NAME.in with NAME.ans, or input1.txt with output1.txt"
        raise UsageError(f"no cases; {advice}", folder)
    problem = problem.only([problem.new_case(*pair) for pair in pairs])
    kept = [note for note in problem.notes if note not in (*problem.authoring.faults, *notes)]
    return problem.with_authoring(case_folder=folder, faults=())._replace(
        root=samples.marked_and_first(problem.root, problem.authoring.samples),
        notes=(*kept, *notes),
    )


def _in_other_layout(folder: Path) -> tuple[list[Pair], list[str]] | None:
    from judge.formats import layouts

    pairs, left = layouts.pair_up(folder)
    strays = (short_path(folder / file) for file in left if layouts.looks_like_case(file))
    notes = [f"{file} pairs with no file, so it is no case" for file in strays]
    return (pairs, notes) if pairs else None


def _limits(fields: Fields, base: Limits) -> Limits:
    return Limits(
        fields["time_limit"].parsed(units.seconds, base.time),
        fields["memory_limit"].parsed(units.size, base.memory),
        fields["output_limit"].parsed(units.size, base.output),
    )


def _comparison(checker: Value) -> Comparison:
    if not checker.is_mapping:
        if "." in checker.text():
            raise checker.error(f"write checker: {{program: {checker.text()}, protocol: testlib}}")
        return Comparison(checker.choice(("tokens", "exact", "lines"), "tokens"))
    fields = checker.mapping((*COMPARISON_KEYS, *TOOL_KEYS))
    both = fields["tolerance"].number(None)
    return Comparison(
        absolute=fields["absolute_tolerance"].number(both),
        relative=fields["relative_tolerance"].number(both),
        ignore_case=fields["ignore_case"].flag(),
    )


def _file_io(spec: Fields) -> tuple[str, str]:
    files = spec["files"]
    if files and not files.is_mapping:
        raise files.error("write files: {input: add.in, output: add.out}")
    fields = files.mapping(("input", "output"))
    given, written = _file_name(fields["input"], "stdin"), _file_name(fields["output"], "stdout")
    if given and given == written:
        raise files.error(f"{given} is both the input and the output; give them two names")
    if (given or written) and spec["interactor"]:
        raise files.error("an interactor talks by the standard streams; remove files or interactor")
    return given, written


def _file_name(value: Value, stream: str) -> str:
    """Empty for the standard stream, which statements and packages also call by its name."""
    name = value.text()
    if name.lower() in ("", stream, f"standard {value.key}"):
        return ""
    if not FILE_NAME.fullmatch(name):
        raise value.error(f"{value.key} takes a plain file name with no folder, not {name!r}")
    return name


def _wide_tolerances(checker: Value) -> Iterator[str]:
    for key, value in checker.mapping().items() if checker.is_mapping else ():
        if key.endswith("tolerance") and value:
            yield from tolerances.doubts(key, value.text(), value)


def _file(value: Value) -> Path:
    path = value.path.parent / value.text().replace("\\", "/")
    try:
        return path.resolve(strict=True)
    except (OSError, RuntimeError):
        text = f"{value.key} names {value.text()}, which is not there; paths start from the spec"
        raise value.error(text) from None


def _program(value: Value) -> Program:
    return Program(_file(value), tool=True)


def _tool(value: Value) -> Tool:
    fields = value.mapping(TOOL_KEYS)
    if not fields["program"].text():
        raise value.error(f"{value.key} needs a program, as in {{program: ID/check.cpp}}")
    protocol = fields["protocol"].choice(("testlib", "kattis"), "testlib")
    return Tool(_program(fields["program"]), "kattis" if protocol == "kattis" else "testlib")


def _root(listed: Value, pairs: list[Pair], limits: Limits, how: Comparison) -> Group:
    settings = {name: value.mapping(GROUP_KEYS) for name, value in listed.mapping().items()}
    points = {
        name: fields["points"].number(None, most=_MOST_POINTS) for name, fields in settings.items()
    }
    scored = any(value is not None for value in points.values())
    unpaid = 0 if scored else None  # beside groups with points, a checker can give no more
    by_group: dict[str, list[Pair]] = {name: [] for name in settings}
    members: list[Case | Group] = []
    for pair in pairs:
        if settings and (folder := case_names.group_of(pair.name)):
            by_group.setdefault(folder, []).append(pair)
        else:
            members.append(Case(*pair, limits, how, unpaid))

    for index, (name, own) in enumerate(by_group.items()):
        fields = settings.get(name, Fields(listed))
        earlier = list(by_group)[:index]
        for required in fields["requires"].items():
            if required.text() not in earlier:
                text = f"{name} requires {required.text()}, which is no group above it"
                raise required.error(f"{text}; {hint(required.text(), earlier)}")
        requires = tuple(required.text() for required in fields["requires"].items())
        own_limits, worth = _limits(fields, limits), points.get(name)
        each = fields["scoring"].choice(("all", "each"), "all") == "each"
        if each and worth is None:
            raise fields["scoring"].error(f"{name} has no `points` for its cases to share")
        share = worth / len(own) if each and worth and own else worth
        cases = tuple(Case(*pair, own_limits, how, share or unpaid) for pair in own)
        scoring = Scoring("sum" if worth is None or each else "min", stop=not scored)
        args = fields["validator_args"].words()
        group = Group(name, cases, worth, requires, scoring, own_limits, validator_args=args)
        members.append(group.map(group.own))
    total = sum(filter(None, points.values())) if scored else None
    return Group("", tuple(members), total, scoring=Scoring(stop=not scored))


def _shared_out(listed: Value, root: Group) -> Group:
    """The problem's own `points`, in equal shares for its cases."""
    if (points := listed.number(None, most=_MOST_POINTS)) is None:
        return root
    if root.points is not None:
        raise listed.error("the groups have points too; keep those, or this")
    share = points / max(len(list(root.cases())), 1)

    def paid(member: Case | Group) -> Case | Group:
        if isinstance(member, Case):
            return member._replace(points=share)
        members = tuple(map(paid, member.members))
        own = round(share * len(members), 9) or None
        return member._replace(members=members, points=own, scoring=Scoring(stop=False))

    return Group("", tuple(map(paid, root.members)), points, scoring=Scoring(stop=False))


def _misnamed(root: Group, listed: Value) -> Iterator[str]:
    settings = listed.mapping()
    unlisted = [group.name for group in root.groups() if group.name not in settings]
    for group in root.groups():
        if unlisted and not group.members:
            text = f"group {group.name} has no cases, but a folder has no group"
            yield str(settings[group.name].error(f"{text}; {hint(group.name, unlisted)}"))


def _recipes(listed: Value, generator: Program | None) -> Iterator[Recipe]:
    for name, args in listed.mapping().items():
        program = generator
        if args.is_mapping:
            fields = args.mapping(("program", "args"))
            program = _program(fields["program"]) if fields["program"] else generator
        if not program:
            advice = "name one under `generator`, or write {program: FILE, args: ...}"
            raise args.error(f"generate needs a generator; {advice}")
        if not case_names.NAME.fullmatch(name):
            raise args.error(f"{name} cannot name a case; write NAME or GROUP/NAME")
        yield Recipe(name, program, (fields["args"] if args.is_mapping else args).words())
