"""Reads from a solution what a hacker would: its constants, and the hash tables that it uses."""

import re

from judge.errors import CompileError
from judge.inputs.shape_space import Hints
from judge.judging.prepared import PreparedProblem
from judge.languages import quirks
from judge.languages.attacks import Target
from judge.model import Solution
from judge.search.constants import constants_of
from judge.text import decode


def of(prepared: PreparedProblem, solution: Solution) -> Hints:
    language = prepared.languages.named(solution.language)
    known, constants = quirks.of(language), constants_of(prepared, solution)

    def probe(source: str) -> list[list[int]]:
        name = "probe" + "".join(language.extensions[:1])
        program = Solution(name, language.name, name, {name: source.encode()})
        try:
            run = prepared.run_tool(prepared.build(program, included=False))
        except CompileError:
            return []
        lines = [] if run.status else run.output.content().splitlines()
        return [list(map(int, re.findall(rb"\d+", line))) for line in lines]

    code = "\n".join(known.without_comments(decode(text)) for text in solution.sources().values())
    attacks = known.attacks(Target(code, constants.numbers, probe))
    return Hints(constants.numbers, constants.words, attacks)
