"""A solution with its library inside, as the one file that a contest's site takes."""

from typing import NamedTuple

from judge.errors import CompileError, UsageError
from judge.languages import settings
from judge.languages.table import Language
from judge.model import Problem, Program, Solution
from judge.names import size_text
from judge.solutions import gather, staging
from judge.solutions.inlining import c, python, shown

SITE_LIMIT = 64 * 1024
_INLINERS = {"c": c.inline, "python": python.inline}


class OneFile(NamedTuple):
    source: bytes
    warnings: list[str]


def bundle(program: Program, problem: Problem) -> OneFile:
    rules = settings.load(problem.workspace)
    solution = gather.gather(program, problem, rules)
    try:
        source, warnings = join(solution, rules.languages.named(solution.language))
    except CompileError as error:
        raise UsageError(str(error), program.path) from None
    if len(source) > SITE_LIMIT:
        size = size_text(len(source))
        warnings.append(f"it comes to {size}, and many sites refuse over {size_text(SITE_LIMIT)}")
    return OneFile(source, warnings)


def join(solution: Solution, language: Language) -> OneFile:
    staged = staging.stage(solution, language)
    if not staged.files.get(staged.main, b"").strip():
        raise CompileError("is empty; note that `> FILE` empties FILE before a command starts")
    inline = _INLINERS.get(language.scanner or "")
    if len(staged.files) == 1:
        is_notebook = solution.main.lower().endswith(".ipynb")
        source = staged.files[staged.main] if is_notebook else solution.files[solution.main]
        return OneFile(
            source, [*staged.warnings, *(inline(staged)[1] if inline is c.inline else ())]
        )
    if not inline:
        others = ", ".join(shown(key, staged) for key in staged.files if key != staged.main)
        advice = "only C, C++ and Python can be bundled, so move that code into the main file"
        raise CompileError(f"uses {others}; {advice}")
    source, warnings = inline(staged)
    return OneFile(source, [*staged.warnings, *warnings])
