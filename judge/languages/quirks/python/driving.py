"""Python: the driver imports the submission as the module `solution`."""

import keyword
import re
from collections.abc import Iterator

from judge.languages.driving import Driving, Side, runs_on_import, words
from judge.languages.quirks.python.statements import top_level_statements
from judge.languages.slips import Source
from judge.languages.sources import Staged

_DEFINITION = r"(?:(?:async[ \t]++)?def|class)[ \t]++(\w++)"
_FROM_SOLUTION = r"\bfrom\s++solution\s++import\b\s*+(\([^()]*+\)|[^\n;]*+)"
_TAKES_ALL = r"\bfrom\s++solution\s++import\s*+\*"
_MISSED = (
    r"(?m)^ImportError: cannot import name '(\w+)' from 'solution'"
    r"|^AttributeError: module 'solution' has no attribute '(\w+)'"
    r"|^TypeError: (?:\w+\.)*(\w+)\(\) (?:takes|missing|got) "
)
_GUARD = r"if\b.{0,20}\b__name__"
_CALL = r"(?<![\w.])(\w++)\s*+\("
# What a statement may do that spoils a run, the worst first.
_EFFECTS = {
    "takes input that was meant for the driver": r"(?<![\w.])input\s*+\(|\bopen\(0"
    r"|\bstdin\.(?:buffer\.)?read\w*+\s*+\(|\bin\s++(?:sys\.)?stdin\b",
    "ends the program": r"\b(?:exit|quit|unittest\.main)\s*+\(",
    "prints": r"(?<![\w.])print\s*+\((?!.{0,200}stderr)|\bstdout\.write\s*+\(",
}
_GIVES_RESULT = r"\breturn\b[ \t]*+\S|\byield\b"
_PLAINLY_THE_DRIVERS = r"(?:Name|ModuleNotFound|Syntax|Value|EOF|Index|FileNotFound)Error"


class PythonDriving(Driving):
    module = "solution"
    import_form = "`from solution import NAME`, or `import solution`"
    what_to_check = "its parameters, and that it is not inside a class, a function or an `if`"

    def definitions(self, code: str) -> dict[str, int]:
        found = re.finditer(rf"(?m)^(?:{_DEFINITION}|(\w++)[ \t]*+=(?!=))", code)
        return {one[1] or one[2]: one.start() for one in found}

    def members(self, code: str) -> dict[str, int]:
        return {one[1]: one.start() for one in re.finditer(rf"\b{_DEFINITION}", code)}

    def imported(self, driver: Side) -> list[str]:
        code = self.code(driver)
        listed = ",".join(re.findall(_FROM_SOLUTION, code))
        names = re.findall(r"(?:^|,)[\s(]*+(\w+)", listed)
        for module in ("solution", *re.findall(r"\bimport\s++solution\s++as\s++(\w+)", code)):
            names += re.findall(rf"(?<![\w.]){module}\.(?!__)(\w+)", code)
        return list(dict.fromkeys(names))

    def never_run(self, code: str) -> list[tuple[int, int]]:
        found = _statements(code)
        return [(at, at + len(statement)) for at, statement in found if re.match(_GUARD, statement)]

    def finished(self, staged: Staged, solution: Side, driver: Side) -> Staged:
        return staged._replace(checked=(staged.own_main,))

    def names_missed(self, said: str, driver: Side) -> list[str]:
        names, code = list(map("".join, re.findall(_MISSED, said))), self.code(driver)
        if re.search(_TAKES_ALL, code):
            names += re.findall(r"(?m)^NameError: name '(\w+)' is not defined", said)
        theirs = self.members(code)
        return [name for name in names if name not in theirs]

    def explain_top_level(self, said: str, is_slow: bool, main: Source) -> str:
        """Blames the line that a traceback shows, or else the first that uses the streams."""
        guard = 'if __name__ == "__main__":'
        if frame := re.search(r'solution\.py", line (\d+), in <module>', said):
            return runs_on_import(f"{main.name}, line {frame[1]}", "fails", guard)
        functions, run = _functions_and_rest(main.code)
        effects = dict(_EFFECTS)
        if is_slow:
            effects["may take the time"] = r"\b(?:while|for)\b"
        for effect, pattern in effects.items():
            doers = _reaching(pattern, functions)
            for offset, statement in run:
                calls = (call for call in re.finditer(_CALL, statement) if call[1] in doers)
                if found := re.search(pattern, statement) or next(calls, None):
                    return runs_on_import(main.place(offset + found.start()), effect, guard)
        return ""

    def explain_results(self, driver: Side, main: Source) -> list[str]:
        found, theirs = [], self.code(driver)
        wanted = self.wanted(driver)
        for offset, statement in _statements(main.code):
            defined = re.match(r"def[ \t]++(\w++)", statement)
            if not defined or defined[1] not in wanted or re.search(_GIVES_RESULT, statement):
                continue
            if re.search(rf"[(=,][ \t]*+(?:\w++\.)?{defined[1]}\(", theirs):
                cause = f"`{defined[1]}` ({main.place(offset)}) returns nothing"
                advice = " Use `return`, not `print`." * ("print" in words(statement))
                found.append(f"{cause}, but the driver uses its result.{advice}")
        return found

    def stand_in(self, cause: str, driver: Side) -> str:
        code = self.code(driver)
        may_reject = "raise" in words(code) or re.search(_TAKES_ALL, code)
        if may_reject or not re.match(_PLAINLY_THE_DRIVERS, cause):
            return ""
        names = (name for name in self.imported(driver) if not keyword.iskeyword(name))
        functions = (f"def {name}(*args, **keys): os._exit(0)\n" for name in names)
        return "".join(["import os\n", *functions])


def _functions_and_rest(code: str) -> tuple[dict[str, str], list[tuple[int, str]]]:
    """The top-level functions by name, and the statements that an import runs, with offsets."""
    functions, rest = {}, []
    for offset, statement in _statements(code):
        if defined := re.match(rf"{_DEFINITION}|(\w++)\s*+=\s*+lambda\b", statement):
            functions[defined[1] or defined[2]] = statement
        elif not re.match(f"@|{_GUARD}", statement):
            rest.append((offset, statement))
    return functions, rest


def _statements(code: str) -> Iterator[tuple[int, str]]:
    offset = 0
    for statement in filter(None, top_level_statements(code)):
        yield offset, statement
        offset += len(statement)


def _reaching(pattern: str, functions: dict[str, str]) -> set[str]:
    """The functions whose code has the pattern, or that call such a function, however deep."""
    callers: dict[str, list[str]] = {}
    for caller, called in _calls(functions):
        callers.setdefault(called, []).append(caller)
    reached = set()
    waiting = [name for name, code in functions.items() if re.search(pattern, code)]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += callers.get(name, ())
    return reached


def _calls(functions: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((name, one) for name, code in functions.items() for one in re.findall(_CALL, code))
