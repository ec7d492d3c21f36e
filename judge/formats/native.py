"""The judge's own format: a YAML spec, with cases and submissions in the workspace."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError, short_path
from judge.files import document
from judge.formats import generation_file, samples
from judge.formats.casefolder import Listing, Pair
from judge.formats.keys import Key, Schema, Section
from judge.formats.kinds import (
    POINTS,
    SIZE,
    TIME_LIMIT,
    Choice,
    ExistingPath,
    ListOf,
    MappingOf,
    Nested,
    Number,
    OrEmpty,
    Text,
    ToolProgram,
)
from judge.formats.spec import groups, material, recipes, submissions
from judge.formats.spec.checker import Checker, ToolKeys, wide_tolerances
from judge.formats.spec.drivers import Drivers, LanguageNames
from judge.formats.spec.groups import GroupKeys
from judge.formats.spec.input_text import InputKeys
from judge.formats.spec.named_files import FileKeys
from judge.formats.spec.recipes import RecipeKeys
from judge.formats.spec.submissions import SubmissionKeys
from judge.model import Authoring, Comparison, Group, InputText, Limits, Problem, Program, Tool


class SpecKeys(Section):
    title = Key(Text(), "The problem's name.", default="")
    statement = Key(ExistingPath(), "The [statement](statements.md), in Markdown or TeX.")
    time_limit = Key(
        TIME_LIMIT,
        "CPU time for one case: `2`, `2.5s`, `1500ms`, `1m30s`. "
        "A bare number above 600 is refused.",
        default=Limits().time,
    )
    memory_limit = Key(
        SIZE,
        "Peak resident memory: `256`, `256MB`, `1GiB`. A bare number is MiB, and MB means MiB.",
        default=Limits().memory,
    )
    output_limit = Key(SIZE, "Standard output and files together.", default=Limits().output)
    time_factors = Key(
        MappingOf(OrEmpty(Number(least=0.01, most=1e6), 1.0)),
        "Multiplies the time limit for a language, as in `{python: 3}`. "
        "`python` and `pypy` are two languages.",
        default={},
    )
    languages = Key(
        LanguageNames(),
        "[The languages allowed](exercises.md#languages), as in `[c, cpp]`. Any other is CE.",
        default=(),
        otherwise="those of `driver`, or else all",
    )
    driver = Key(
        Drivers(),
        "For each language, [a program that calls the submission](exercises.md#a-function-to-write)"
        ", as in `{c: add/main.c, python: add/main.py}`.",
        default=(),
    )
    checker = Key(
        Checker(),
        "How an output is checked: by a [built-in checker](#built-in-checkers), "
        "or by [a program](#checker-programs).",
        default=Comparison(),
    )
    interactor = Key(
        Nested(ToolKeys),
        "[A program](#checker-programs) that talks with the submission. Cases then need no answer.",
    )
    files = Key(
        Nested(FileKeys),
        "[Named files](#named-files) that a solution reads and writes, "
        "as in `{input: add.in, output: add.out}`.",
        otherwise="the standard streams",
    )
    data = Key(
        material.GivenFiles(),
        "[Files or folders](exercises.md#data-files) that each run finds in its working folder, "
        "under their own names.",
        default=(),
    )
    attachments = Key(
        material.GivenFiles(),
        "[Files or folders](exercises.md#attachments) for students and teams to download.",
        default=(),
    )
    hints = Key(
        material.Hints(),
        "[Advice](exercises.md#hints) for anyone who fails a case, secret or not, "
        "as in `{negative-*: Try a negative number.}`.",
        default=(),
    )
    prompts = Key(
        Choice(("keep", "ignore")),
        "With `ignore`, [text that asks for input](#prompts), or that leads up to the answer, "
        "does not count.",
        default="keep",
    )
    input = Key(
        Nested(InputKeys),
        "[A description of the input](#inputs). It validates, generates and shrinks.",
    )
    reference = Key(
        ExistingPath(),
        "The solution that writes the answers of new cases.",
        otherwise="[a file `brute.*`](cases.md#the-reference) in `submissions/ID/`",
    )
    validator = Key(
        ToolProgram(),
        "Reads an input on standard input. Exit status 0 or 42 means valid; otherwise what it "
        "prints is the reason. It may be a checktestdata `.ctd` file.",
    )
    generator = Key(
        ToolProgram(),
        "Prints an input. It is called as `generator SEED SIZE`, "
        "or with the arguments in `generate`.",
    )
    generate = Key(
        MappingOf(Nested(RecipeKeys)),
        "Cases for `judge case generate`: a name, then [the generator's arguments](#inputs).",
        default={},
    )
    points = Key(POINTS, "Shared equally among the cases, where no group has points.")
    groups = Key(
        MappingOf(Nested(GroupKeys)),
        "[Folders of cases](#groups), in the order of judging.",
        default={},
    )
    samples = Key(
        ListOf(Text()),
        "[The cases that anyone may see](#samples): names, folders, or patterns such as `small/*`.",
        otherwise="those named `sample…` or `example…`",
    )
    submissions = Key(
        MappingOf(Nested(SubmissionKeys)),
        "[What `judge verify` expects](#submissions) of each file. An unlisted file must be AC.",
        default={},
    )

    @classmethod
    def extra_schema(cls) -> Schema:
        """With no `generator`, each entry of `generate` must name its own program."""
        entry = {"type": "object", "required": ["program"]}
        return {
            "if": {"not": {"required": ["generator"]}},
            "then": {"properties": {"generate": {"additionalProperties": entry}}},
        }


def schema_text() -> str:
    from judge.formats import schema

    return schema.as_text(SpecKeys, "A problem spec for judge")


class Outline(NamedTuple):
    """A problem that may lack its cases, which are slow to load if there are many.

    It has all of its rules, groups and notes, so a case can be added to it. Nothing may be judged
    on its cases, or decided by them.
    """

    problem: Problem
    listing: Listing | None  # of its case folder; a package has none


def load(path: Path) -> Problem:
    return _read(path, needs_cases=True).problem


def outline(path: Path) -> Outline:
    return _read(path, needs_cases=False)


def _read(path: Path, needs_cases: bool) -> Outline:
    spec = SpecKeys(document.read(path))
    workspace = path.parent.parent if path.parent.name == "problems" else path.parent
    folder, solutions = workspace / "cases" / path.stem, workspace / "submissions" / path.stem
    listing = Listing(folder)
    pairs = listing.pairs() if needs_cases or _notes_need_cases(spec, listing, folder) else []
    problem = problem_of(spec, path.stem, workspace, pairs, listing.groups(), listing.names)
    edges = samples.published_edges((case.name for case in problem.cases), spec.samples, folder)
    notes = (*listing.notes(), *problem.notes, *edges)
    expected = submissions.read(spec.submissions, solutions, problem.root, bool(spec.reference))
    problem = problem.with_authoring(case_folder=folder, expectations=tuple(expected))
    return Outline(problem._replace(notes=notes), listing)


def problem_of(
    spec: SpecKeys,
    id: str,
    workspace: Path | None,
    pairs: list[Pair],
    folders: list[str],
    names: Callable[[], list[str]],
) -> Problem:
    """The problem that a spec makes of some cases, wherever those lie.

    `folders` and `names` are of all the cases, of which an outline's `pairs` may hold none.
    """
    limits = Limits(spec.time_limit, spec.memory_limit, spec.output_limit)
    comparison = spec.checker if isinstance(spec.checker, Comparison) else Comparison()
    if comparison.mode == "regex" and spec.prompts == "ignore":
        text = "checker: regex already passes over all that no pattern matches; take `prompts` out"
        raise spec.error(SpecKeys.prompts, text)
    root = _with_points(spec, groups.arranged(spec.groups, folders, pairs, limits, comparison))
    to_generate = tuple(recipes.read(spec.generate, spec.generator))
    notes = list(groups.misnamed(root, spec.groups, folders))
    for patterns in filter(None, (spec.source(SpecKeys.samples), spec.source(SpecKeys.hints))):
        notes += samples.unmatched(patterns, names(), [one.name for one in to_generate])
    root = samples.marked_and_first(root, spec.samples)
    notes += wide_tolerances(spec.source(SpecKeys.checker))
    problem = Problem(
        id=id,
        path=spec.whole.path,
        root=root,
        title=spec.title,
        limits=limits,
        time_factors=dict(spec.time_factors),
        comparison=comparison,
        checkers=(spec.checker,) if isinstance(spec.checker, Tool) else (),
        interactor=spec.interactor.tool() if spec.interactor else None,
        scored=root.points is not None,
        workspace=workspace,
        file_io=spec.files.names(interactive=bool(spec.interactor)) if spec.files else ("", ""),
        ignore_prompts=spec.prompts == "ignore",
        drivers=spec.driver,
        languages=spec.languages,
        data=spec.data,
        hints=spec.hints,
        authoring=Authoring(
            shares_points=spec.points is not None,
            statement=spec.statement,
            reference=Program(spec.reference) if spec.reference else None,
            validators=(Tool(spec.validator, "native"),) if spec.validator else (),
            generator=spec.generator,
            recipes=to_generate,
            samples=spec.samples,
            input=_input_text(spec),
            attachments=spec.attachments,
        ),
    )
    material.check_data_names(problem, spec.source(SpecKeys.data))
    for files, key in ((spec.data, SpecKeys.data), (spec.attachments, SpecKeys.attachments)):
        notes += material.secrets_given_away(problem, files, spec.source(key))
    return problem._replace(notes=tuple(notes))


def _notes_need_cases(spec: SpecKeys, listing: Listing, folder: Path) -> bool:
    """Whether a secret case may be given away. The notes on that take more than the names."""
    has_material = bool(spec.data or spec.attachments)
    edges = listing.names(holding=generation_file.EDGE_PREFIX)
    return has_material or any(samples.published_edges(edges, spec.samples, folder))


def _with_points(spec: SpecKeys, root: Group) -> Group:
    if spec.points is None:
        return root
    if root.points is not None:
        raise spec.error(SpecKeys.points, "the groups have points too; keep those, or this")
    return groups.with_equal_shares(root, spec.points)


def _input_text(spec: SpecKeys) -> InputText | None:
    if spec.input:
        return spec.input.with_groups({name: group.where for name, group in spec.groups.items()})
    for group in spec.groups.values():
        if where := group.source(GroupKeys.where):
            raise where.error("a group's where adds to the problem's; describe the `input` first")
    return None


def with_cases(problem: Problem, folder: Path) -> Problem:
    """The problem with the cases of another folder in place of its own, and no groups."""
    if not folder.is_dir():
        raise UsageError("no such folder; --cases takes a folder of NAME.in and NAME.ans", folder)
    listing = Listing(folder)
    pairs, notes = listing.pairs(), listing.notes()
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
    """The cases of a folder whose files are not named NAME.in and NAME.ans, and notes on them."""
    from judge.formats import layouts

    pairs, left = layouts.pair_up(folder)
    strays = (short_path(folder / file) for file in left if layouts.looks_like_case(file))
    notes = [f"{file} pairs with no file, so it is no case" for file in strays]
    return (pairs, notes) if pairs else None
