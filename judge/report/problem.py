"""Shows a problem and its cases."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.errors import short_path, warn
from judge.judging import casefiles
from judge.model import Case, InputText, Problem
from judge.names import count_text, size_text
from judge.report import failure, material, screen
from judge.report.screen import Cell, Line
from judge.text import decode_output, read_text

_SAMPLE_BYTES = 1000
_SAMPLES = 3
SHOWN = 64 << 10
_CASE_LINES = 100
TEMPLATE_HINT = "To start from your own code, put `templates: {cpp: FILE}` in judge.yaml."


def as_json(problem: Problem) -> dict[str, Any]:
    return {
        "id": problem.id,
        "title": problem.title,
        "path": problem.path,
        "limits": problem.limits._asdict() | ({"time": None} if problem.timing else {}),
        "time_factors": dict(problem.time_factors),
        "checker": checker(problem),
        "interactive": bool(problem.interactor),
        "files": {"input": problem.file_io[0] or None, "output": problem.file_io[1] or None},
        "cases": len(problem.cases),
        "groups": [
            {"name": group.name, "points": group.points, "requires": group.requires}
            for group in problem.root.groups()
        ],
        "notes": problem.notes,
    }


def input_json(problem: Problem) -> dict[str, Any] | None:
    if not (described := problem.authoring.input):
        return None
    return {
        "format": described.format,
        "where": {key: rule for key, rule, _ in described.where},
        "groups": {
            group: {key: rule for key, rule, _ in where}
            for group, where in described.groups.items()
        },
    }


def case_json(case: Case) -> dict[str, Any]:
    sizes = {"input_size": _size(case.input), "answer_size": _size(case.answer)}
    return {
        "name": case.name,
        "input": case.input,
        "answer": case.answer,
        **sizes,
        "sample": case.sample,
    }


def checker(problem: Problem) -> str:
    tools = [problem.interactor] if problem.interactor else problem.checkers
    if tools:
        names = ", ".join(f"{tool.program.path.name} ({tool.protocol})" for tool in tools)
        return f"interactor {names}" if problem.interactor else names
    how = problem.comparison
    parts = [how.mode, "any letter case" * how.ignore_case]
    tolerances = (("absolute", how.absolute), ("relative", how.relative))
    parts += [f"{kind} tolerance {value:g}" for kind, value in tolerances if value is not None]
    return ", ".join(filter(None, parts))


def statement(problem: Problem) -> str:
    if not problem.authoring.statement or problem.authoring.statement.suffix.lower() == ".pdf":
        return (
            f"See {short_path(problem.authoring.statement)}" if problem.authoring.statement else ""
        )
    return read_text(problem.authoring.statement)


def text(path: Path | None) -> str:
    return decode_output(casefiles.read_answer(path, True).content())


def samples(problem: Problem) -> list[dict[str, str]]:
    """Picks a few short samples for the owner. With none marked, it takes any case not secret."""
    cases = [] if problem.interactor else problem.cases
    marked = [case for case in cases if case.sample]
    unnamed = (case for case in cases if "/secret" not in f"/{case.name.lower()}")
    short = (
        case
        for case in marked or unnamed
        if case.input.exists()
        and max(_size(case.input) or 0, _size(case.answer) or 0) <= _SAMPLE_BYTES
    )
    return [
        {"name": case.name, "input": text(case.input), "answer": text(case.answer)}
        for _, case in zip(range(_SAMPLES), short, strict=False)
    ]


def start(problem: Problem, path: Path | None) -> str:
    """Reads as much of a case's file as a page shows."""
    file = casefiles.read_answer(path, problem.windows_text)
    return decode_output(file.read(0, SHOWN)) + "…" * (file.size > SHOWN)


def is_only_start(text: str) -> bool:
    """Whether `start` cut the file of this text short."""
    return text.endswith("…") and len(text.encode(errors="replace")) > SHOWN


def show(problem: Problem, languages: list[str]) -> None:
    """`languages` are those that it allows, or none if it allows all."""
    time = "derived from the accepted solutions" if problem.timing else f"{problem.limits.time:g} s"
    time += "".join(f", ×{factor:g} for {name}" for name, factor in problem.time_factors.items())
    facts: list[list[Cell]] = [
        [("time", "dim"), time],
        [("memory", "dim"), size_text(problem.limits.memory)],
        [("checker", "dim"), checker(problem)],
        [("cases", "dim"), f"{len(problem.cases):,}"],
    ]
    files = zip(("input", "output"), problem.file_io, strict=True)
    facts[2:2] = [[(side, "dim"), f"the file {name}"] for side, name in files if name]
    if problem.data:
        facts.insert(-2, [("data", "dim"), ", ".join(material.data_names(problem))])
    if languages:
        facts.insert(-2, [("languages", "dim"), ", ".join(languages)])
    if problem.drivers:
        driven = ", ".join(driver.language for driver in problem.drivers)
        facts.insert(-2, [("driver", "dim"), f"calls your code in {driven}"])
    for group in problem.root.groups():
        parts = [count_text(len(list(group.cases())), "case")]
        parts += [] if group.points is None else [f"{group.points:g} points"]
        if group.limits and group.limits != problem.limits:
            parts += [f"{group.limits.time:g} s", size_text(group.limits.memory)]
        parts += [f"requires {name}" for name in group.requires]
        facts.append([(f"  {group.name}", "dim"), ", ".join(parts)])
    screen.show(
        [[(problem.title or problem.id, "bold"), f" ({problem.id})"], *screen.table(facts), []]
    )
    if problem.authoring.statement:
        _show_statement(problem, problem.authoring.statement)
    if described := problem.authoring.input:
        screen.show(_description(described))
    for sample in samples(problem):
        screen.show(failure.section(f"Input of {sample['name']}", sample["input"]))
        screen.show(list(failure.section("Answer", sample["answer"]))[1:])
    screen.show(material.lines(problem))


def _show_statement(problem: Problem, path: Path) -> None:
    from judge.formats import statement as statements
    from judge.formats.statement import to_text

    if path.suffix.lower() == ".pdf":
        screen.show(screen.block(statement(problem), indent=""))
        return
    found = statements.of(problem)
    if not found.is_readable:
        warn(f"{short_path(path)} {found.faults[0]}")
    elif path.suffix.lower() == ".md" and sys.stdout.isatty():
        screen.show_markdown(to_text.for_terminal(found))
    elif path.suffix.lower() == ".tex":
        screen.show(screen.block(to_text.plain(found), indent=""))
    elif words := statements.as_typed(found):
        screen.show(screen.block(words, indent=""))


def _description(described: InputText) -> Iterator[Line]:
    yield from ([], [("Input format", "dim")], *screen.block(described.format))
    for group, where in (("", described.where), *described.groups.items()):
        yield [(f"and in group {group}" if group else "where", "dim")]
        yield from screen.block("\n".join(f"{key}: {rule}" for key, rule, _ in where))


def listing(problems: list[Problem]) -> Iterator[Line]:
    rows = [screen.heads("id", "title", "time", "memory", "cases")]
    for problem in problems:
        limits = [f"{problem.limits.time:g} s", size_text(problem.limits.memory)]
        rows.append([(problem.id, "bold"), problem.title, *limits, f"{len(problem.cases):,}"])
    return screen.table(rows, right=(2, 3, 4))


def case_listing(problem: Problem) -> Iterator[Line]:
    def size(path: Path | None) -> Cell:
        found = _size(path)
        return ("missing", "yellow") if found is None else size_text(found)

    rows: list[list[Cell]] = [[c.name, size(c.input), size(c.answer)] for c in problem.cases]
    return screen.table([screen.heads("case", "input", "answer"), *rows], right=(1, 2))


def case_lines(problem: Problem, case: Case) -> Iterator[Line]:
    yield ["Case ", (case.name, "bold"), f" of {problem.id}"]
    for title, path in (("Input", case.input), ("Answer", case.answer)):
        yield []
        yield [(f"{title}  {os.path.relpath(path)}" if path else title, "dim")]
        if content := text(path):
            yield from failure.excerpt(content, _CASE_LINES)
        else:
            yield from screen.block("(empty)" if path else "(missing)", "dim")


def started(folder: Path, solutions: list[Path]) -> Iterator[Line]:
    """Shows where to write the solution of a new problem."""
    paths = [os.path.relpath(file) for file in solutions] or [f"{os.path.relpath(folder)}/"]
    return screen.block("\n".join(paths))


def _size(path: Path | None) -> int | None:
    return path.stat().st_size if path and path.exists() else None
