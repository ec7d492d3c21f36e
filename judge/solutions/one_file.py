"""A solution with its library inside, as the one file that a contest's site takes."""

from typing import NamedTuple

from judge.errors import CompileError, UsageError
from judge.languages import quirks, settings
from judge.languages.sources import is_notebook
from judge.languages.table import Language
from judge.model import Problem, Program, Solution
from judge.names import size_text
from judge.solutions import gather, staging
from judge.solutions.drivers import Drivers

SITE_LIMIT = 64 * 1024


class OneFile(NamedTuple):
    source: bytes
    warnings: list[str]


def bundle(program: Program, problem: Problem) -> OneFile:
    rules = settings.load(problem.workspace)
    solution = gather.gather(program, problem, rules)
    language = rules.languages.named(solution.language)
    theirs = _files_of_driver(problem, rules, language)
    files = {
        key: text
        for key, text in solution.files.items()
        if key == solution.main or key.rpartition("/")[2] not in theirs
    }
    built = tuple(key for key in solution.built if solution.folder + key in files)
    try:
        source, warnings = join(solution._replace(files=files, built=built), language)
    except CompileError as error:
        raise UsageError(str(error), program.path) from None
    warnings = [one for one in warnings if one.partition(" ")[0].strip('"<>') not in theirs]
    if len(source) > SITE_LIMIT:
        size = size_text(len(source))
        warnings.append(f"it comes to {size}, and many sites refuse over {size_text(SITE_LIMIT)}")
    return OneFile(source, warnings)


def _files_of_driver(problem: Problem, rules: settings.Settings, language: Language) -> set[str]:
    """The headers and modules that come with the driver. The site has them, so they stay out."""
    if not problem.drivers or not (driver := Drivers(problem, rules).of(language)):
        return set()
    return driver.side.files.keys() - {driver.side.main}


def join(solution: Solution, language: Language) -> OneFile:
    staged = staging.stage(solution, language)
    if not staged.files.get(staged.main, b"").strip():
        raise CompileError("is empty; note that `> FILE` empties FILE before a command starts")
    own = quirks.of(language)
    if len(staged.files) == 1:
        saved = solution.files[solution.main]
        source = staged.files[staged.main] if is_notebook(solution.main) else saved
        return OneFile(source, [*staged.warnings, *own.bundle_warnings(staged)])
    if not own.bundle_suffix():
        others = ", ".join(staged.shown(key) for key in staged.files if key != staged.main)
        advice = "only C, C++ and Python can be bundled, so move that code into the main file"
        raise CompileError(f"uses {others}; {advice}")
    source, warnings = own.inline(staged)
    return OneFile(source, [*staged.warnings, *warnings])
