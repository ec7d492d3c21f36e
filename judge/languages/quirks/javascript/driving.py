"""JavaScript: the driver imports the submission as ./solution.js.

Beginners export nothing. So a last line is added, which exports each top-level definition that the
driver names, in the style that the file has: ES modules or CommonJS.
"""

import re

from judge.languages.driving import Driving, Side, beside, runs_on_import, top_level, words
from judge.languages.lexer import edited
from judge.languages.slips import Source
from judge.languages.sources import Staged

_DEFINITION = r"(?<![\w$.])(?:function\b\s*+\*?|class\b|const\b|let\b|var\b)\s*+([\w$]++)"
_ASSIGNMENT = r"(?<![\w$.])([\w$]++)\s*+=(?![=>])"
_SOLUTION = r"""["']\./solution(?:\.js)?["']"""
_BOUND = r"(\{[^{}]*+\}|[\w$]++)"
_IMPORT = (
    rf"\b(?:const|let|var)\s*+{_BOUND}\s*+=\s*+(?:require|await\s++import)\(\s*+{_SOLUTION}"
    rf"|\bimport\s*+(?:\*\s*+as\s++)?{_BOUND}\s*+from\s*+{_SOLUTION}"
)
_IS_ES_MODULE = r"""(?<![\w$.])(?:export\b\s*+[\w{*]|import(?:\s++\w|\s*+[{*"]))"""
_CALL_OF_MAIN = r"(?m:^(?:await +)?main\(\)[ \t]*+(?:;|\r?$))"
_MISSED = (
    r"(?m)^TypeError: (?:[\w$]+\.)*([\w$]+) is not a (?:function|constructor)"
    r"|^SyntaxError: .*(?:an export named|Named export) '([\w$]+)'"
)
_EFFECTS = {
    "takes input that was meant for the driver": r"\breadFileSync\b|\bprocess\.stdin\b",
    "ends the program": r"\bprocess\.exit\b",
    "prints": r"\bconsole\.log\b|\bstdout\.write\b",
}


class JavaScriptDriving(Driving):
    module = "solution"
    import_form = '`require("./solution.js")`, or an `import` from that file'
    what_to_check = "that it is a function, and is not inside a class or a block"

    def definitions(self, code: str) -> dict[str, int]:
        exported = r"\bexports\.([\w$]++)\s*+=(?!=)"
        found = top_level(f"{_DEFINITION}|{exported}", code)
        return {one[1] or one[2]: one.start() for one in found}

    def members(self, code: str) -> dict[str, int]:
        inner = re.finditer(r"\bfunction\s++([\w$]++)", code)
        return {one[1]: one.start() for one in inner} | self.definitions(code)

    def imported(self, driver: Side) -> list[str]:
        names, code = [], self.code(driver)
        for bound in self._bindings(driver):
            names += re.findall(r"[{,]\s*+([\w$]+)", bound)
            if bound[0] != "{":
                names += re.findall(rf"(?<![\w$.]){re.escape(bound)}\.([\w$]+)", code)
        return list(dict.fromkeys([*names, *self._called_whole(driver)]))

    def solution_text(self, key: str, solution: Side, driver: Side) -> str:
        text = solution.files[key]
        code = self.quirks.masked(text)
        if key != solution.main or any(code.count(a) != code.count(b) for a, b in ("{}", "()")):
            return text  # an error at its end must not point at a line that we added
        names, whole = self._to_export(code, driver), self._called_whole(driver)
        write = _es_exports if re.search(_IS_ES_MODULE, code) else _common_exports
        text = edited(text, ((*call.span(), "") for call in top_level(_CALL_OF_MAIN, code)))
        return f"{text}\n;{write(names, [name for name in whole if name in names], code)}\n"

    def finished(self, staged: Staged, solution: Side, driver: Side) -> Staged:
        """`node --check` passes any ES module that is called .js, so that gets a copy to check."""
        if not re.search(_IS_ES_MODULE, self.quirks.masked(solution.files[solution.main])):
            return staged._replace(checked=(staged.own_main,))
        copy = beside(staged.own_main, "_solution_.mjs")
        return staged._replace(
            files=staged.files | {copy: staged.files[staged.own_main]},
            renamed=(*staged.renamed, (copy.removeprefix(staged.home), solution.main)),
            checked=(copy,),
        )

    def names_missed(self, said: str, driver: Side) -> list[str]:
        imported = self.imported(driver)
        return [name for name in map("".join, re.findall(_MISSED, said)) if name in imported]

    def explain_top_level(self, said: str, is_slow: bool, main: Source) -> str:
        for effect, pattern in _EFFECTS.items():
            for found in top_level(pattern, main.code):
                line = main.code[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
                if "=>" not in line and "require.main" not in line:
                    guard = "if (require.main === module)"
                    return runs_on_import(main.place(found.start()), effect, guard)
        return ""

    def stand_in(self, cause: str, driver: Side) -> str:
        is_plain = re.match(r"ReferenceError|Error.*(?:Cannot find (?:mod|pack)|ENOENT)", cause)
        if not is_plain or "throw" in words(self.code(driver)):
            return ""
        names = self.imported(driver)
        return "".join(f"function {name}() {{ process.exit(0); }}\n" for name in names)

    def _to_export(self, code: str, driver: Side) -> list[str]:
        """The top-level names that the driver mentions, but no variable of a `for`.

        One that it imports may also lack a keyword of its own, as in `const k = 1, add = ...`.
        """
        wanted, imported = words(self.code(driver)), self.imported(driver)
        unbracketed = code.translate(str.maketrans("()[]", "{}{}"))
        found = top_level(f"{_DEFINITION}|{_ASSIGNMENT}", unbracketed)
        names = (one[1] or one[2] for one in found if one[1] in wanted or one[2] in imported)
        return list(dict.fromkeys(names))

    def _bindings(self, driver: Side) -> list[str]:
        """What each import of the submission binds: a name, or a list in braces."""
        text = self.quirks.without_comments(driver.files[driver.main])
        return list(map("".join, re.findall(_IMPORT, text)))

    def _called_whole(self, driver: Side) -> list[str]:
        """The name under which the driver calls the module itself, if it does."""
        called = set(re.findall(r"(?<![\w$.])([\w$]++)\(", self.code(driver)))
        return [name for name in self._bindings(driver) if name in called]


def _common_exports(names: list[str], whole: list[str], code: str) -> str:
    lines = [f'if (typeof module.exports != "function") module.exports = {n};' for n in whole]
    # A name that the pattern found may be that of a function expression, and so be unbound.
    lines += (
        f'if (typeof {n} != "undefined" && !Object.hasOwn(Object(module.exports), "{n}")) '
        f"module.exports.{n} = {n};"
        for n in names
    )
    return " ".join(lines)


def _es_exports(names: list[str], whole: list[str], code: str) -> str:
    exported = set(re.findall(rf"\bexport\s++(?:async\s++)?{_DEFINITION}", code))
    for listed in re.findall(r"\bexport\s*+\{([^{}]*+)\}", code):
        exported.update(re.findall(r"([\w$]++)\s*+(?:,|$)", listed))
    items = [name for name in names if name not in exported]
    if whole and "default" not in exported and not re.search(r"\bexport\s++default\b", code):
        items.append(f"{whole[0]} as default")
    return f"export {{ {', '.join(items)} }};"
