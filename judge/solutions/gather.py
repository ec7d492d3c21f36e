"""Reads a program's files."""

from pathlib import Path

from judge.errors import UsageError
from judge.languages.settings import Settings
from judge.model import MIB, Problem, Program, Solution
from judge.names import is_litter

MAX_SOURCE = 8 * MIB


def gather(program: Program, problem: Problem, settings: Settings) -> Solution:
    name = program.path.resolve().name if program.path.is_dir() else program.path.name
    prefix = f"{name}/" if program.path.is_dir() else ""
    files = {header.name: header.read_bytes() for header in program.headers}
    files |= {prefix + inside: text for inside, text in read_files(program.path).items()}
    language = settings.languages.of(program).name
    return Solution(name, language, name, files, entry=program.entry, constants=program.constants)


def paths(program: Program, problem: Problem, settings: Settings) -> list[Path]:
    files = sorted(program.path.rglob("*")) if program.path.is_dir() else [program.path]
    return [file for file in (*files, *program.headers) if not file.is_dir()]


def from_format_1(
    main: str, files: dict[str, bytes], language: str, problem: Problem, settings: Settings
) -> Solution:
    return Solution(main, language, main, files)


def read_files(path: Path) -> dict[str, bytes]:
    """A file, or those of a folder, by name."""
    if path.is_dir():
        names = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
        found = {str(name): path / name for name in names if not any(map(is_litter, name.parts))}
    elif path.is_file():
        found = {path.name: path}
    else:
        raise UsageError("no such file; check the path", path)
    if sum(file.stat().st_size for file in found.values()) > MAX_SOURCE:
        raise UsageError(f"is over {MAX_SOURCE // MIB} MiB, too large for a source", path)
    return {name: file.read_bytes() for name, file in found.items()}
