"""C and C++: the driver and the submission are compiled apart, and linked.

A `main` of the submission's own is made harmless by `#pragma weak main`, which every source is
given. Of several weak definitions the linker takes the first, and the driver comes first. Unlike
`-Dmain=other`, this keeps what is special to `main`: it may lack a type, and a `return`.
"""

import posixpath
import re
from collections.abc import Iterator

from judge.languages.driving import Driving, Side, beside, top_level, words
from judge.languages.lexer import edited
from judge.languages.quirks.c import library_names
from judge.languages.slips import Source
from judge.languages.sources import Staged

_WEAK_MAIN = "judge-weak-main.h"
_PARAMETERS = r"\((?P<parameters>(?>[^(){};]|\([^(){};]*+\))*+)\)"
_FUNCTION = rf"\b(?P<name>\w++)\s*+{_PARAMETERS}\s*+(?>(?:const|noexcept)\s*+|->[^(){{}};]*+)*+"
_CLASS = r"\b(?:class|struct)\s++(?P<class>\w++)\s*+(?=[:{])"
_OPEN_SCOPE = r"""\b(?:namespace\s*+\w*+|extern\s*+"'*+)\s*+\{"""
_INCLUDES_SOLUTION = r'(?m)^[ \t]*+#[ \t]*+include[ \t]*+"(solution\.\w++)"'
_DEFINED_TWICE = r"multiple definition of [`'‘](\w+)|duplicate symbol:? '?_?(\w+)"
_NO_HEADER = r"(?m)^(?:\S*/)?_driver_\.\S+ fatal error: '?([^\s:']+)'?(?:: No such| file not)"
_BASIC_TYPE = r"void|char|short|int|long|float|double|bool|_Bool|\*"
_NO_PART_OF_TYPE = ("const", "signed", "unsigned", "extern", "static", "inline", "restrict")


class CDriving(Driving):
    headers = (".h", ".hh", ".hpp", ".hxx")
    what_to_check = "its parameters, and that it is neither `static` nor `inline`"
    error = r"(?m)^(?P<file>[^:\s]++):(?P<text>\d+:\d+: error: .*)"

    def definitions(self, code: str) -> dict[str, int]:
        found = top_level(rf"{_FUNCTION}(?=\{{)|{_CLASS}", _without_scopes(code))
        return {one["name"] or one["class"]: one.start() for one in found}

    def is_submission(self, name: str) -> bool:
        return posixpath.basename(name).startswith("solution.") and self.quirks.language.owns(name)

    def flaw(self, driver: Side) -> str:
        language = self.quirks.language
        if "{sources}" not in language.build:
            return f"cannot be built with a submission: the build of {language.name} has no sources"
        return "" if "main" in words(self.code(driver)) else "has no `main`"

    def solution_names(self, solution: Side, driver: Side) -> dict[str, str]:
        if name := self._included_as(driver):
            return {solution.main: beside(solution.main, name)}
        alone = len(solution.files) == 1 and not solution.is_folder
        return self.quirks.file_names(dict.fromkeys(solution.files, b""), solution.main, alone)[0]

    def solution_text(self, key: str, solution: Side, driver: Side) -> str:
        """Renames a `main` that C++ refuses, or that would be in one unit with the driver's."""
        text = solution.files[key]
        shares_unit = key == solution.main and self._included_as(driver)
        pattern = r"(?<![\w.>:])main(?=\s*+\()" if shares_unit else r"\bvoid\s++main(?=\s*+\()"
        found = re.finditer(pattern, self.quirks.masked(text)) if "main" in text else ()
        return edited(text, ((one.end(), one.end(), "_") for one in found))

    def finished(self, staged: Staged, solution: Side, driver: Side) -> Staged:
        # A problem's header, such as search.h, must win over the system's of the same name.
        flags = ("-iquote", posixpath.dirname(staged.main) or ".", "-include", _WEAK_MAIN)
        inside = staged.own_main if self._included_as(driver) else None
        staged = staged._replace(
            files=staged.files | {_WEAK_MAIN: b"#pragma weak main\n"},
            compiled=tuple(key for key in staged.compiled if key != inside),
            flags=flags,
            warnings=(*staged.warnings, *self._other_types(solution, driver)),
        )
        declared = dict(self._declarations(driver, ";"))
        return library_names.withheld(staged, self.wanted(driver).intersection(declared))

    def names_missed(self, said: str, driver: Side) -> list[str]:
        said = said.replace(library_names.PREFIX, "")
        names = [name.rpartition("::")[2] for name in self.quirks.undefined_names(said)]
        names += re.findall(r"error: (?:conflicting types for|ambiguating new \D+?) \W(\w+)", said)
        names += re.findall(r"(?m)^_driver_\.\S+ error: \W(\w+)\W was not declared", said)
        wanted = self.wanted(driver)
        return [name for name in names if name in wanted]

    def explain(self, said: str, driver: Side, own: list[Source]) -> list[str]:
        found, theirs = super().explain(said, driver, own), words(self.code(driver))
        for name in dict.fromkeys(map("".join, re.findall(_DEFINED_TWICE, said))):
            if name in theirs:
                found.append(f"The driver defines `{name}` too. Rename yours, or make it `static`.")
        for header in re.findall(_NO_HEADER, said):
            found.append(f"The driver includes {header}, which the solution does not have.")
        return [*self._including_driver(said, driver, own), *found]

    def _including_driver(self, said: str, driver: Side, own: list[Source]) -> Iterator[str]:
        """Its name finds no file, or else the student's own, which then includes itself."""
        name = posixpath.basename(driver.main)
        is_missing = re.search(rf"fatal error: \S*{re.escape(name)}(?:: No such|' file not)", said)
        include = rf'(?m)^[ \t]*+#[ \t]*+include[ \t]*+"(?:[^"\n]*/)?{re.escape(name)}"'
        for file in own:
            is_itself = posixpath.basename(file.name) == name and "#include nested" in said
            found = re.search(include, self.quirks.without_comments(file.text))
            if found and (is_missing or is_itself):
                advice = f"Remove the `#include` at {file.place(found.start())}"
                yield f"{advice}. It names the driver, which the judge builds with your file."

    def expected_form(self, name: str, driver: Side) -> str:
        return dict(self._declarations(driver, ";")).get(name, "")

    def _included_as(self, driver: Side) -> str:
        """The name under which the driver includes the submission, if it does, as for templates."""
        code = self.quirks.without_comments(driver.files[driver.main])
        return next(filter(self.is_submission, re.findall(_INCLUDES_SOLUTION, code)), "")

    def _declarations(self, side: Side, end: str) -> Iterator[tuple[str, str]]:
        """Each function whose head is followed by `end`, with that head on one line."""
        for text in side.files.values():
            code = _without_scopes(self.quirks.masked(text))
            for found in top_level(rf"{_FUNCTION}(?={end})", code):
                before = code[max(found.start() - 200, 0) : found.start()]
                result = re.split(r"[;{}]|#.*\n", before)[-1]
                yield found["name"], " ".join((result + found[0]).split())

    def _other_types(self, solution: Side, driver: Side) -> Iterator[str]:
        """Warns of each function whose types plainly differ from those that the driver declares.

        The linker checks no type in C, and no result's type in C++, so the run would print garbage.
        """
        declared = dict(self._declarations(driver, ";"))
        if re.search(r"#\s*+define\s++(?:int|long|double|float)\b", self.code(solution)):
            return
        for name, head in self._declarations(solution, r"\{"):
            ours, theirs = _basic_types(head), _basic_types(declared.get(name, ""))
            if ours and theirs and ours != theirs:
                yield f"the driver needs `{declared[name]}`, but the solution has `{head}`"


def _without_scopes(code: str) -> str:
    """Blanks the openings of namespaces and of `extern "C"`, whose content is at the top level."""
    return re.sub(_OPEN_SCOPE, lambda found: " " * len(found[0]), code)


def _basic_types(head: str) -> list[list[str]] | None:
    """The types of a function's result and parameters, or None unless all are built in."""
    result, _, parameters = head.partition("(")
    if not parameters.strip(" )"):
        return None  # in C, `f()` says nothing of them
    types = []
    for part in (result, *parameters.removesuffix(")").split(",")):
        tokens = re.findall(r"\w+|\S", re.sub(r"(\w+) ?\[\w*\]", r"* \1", part))
        tokens = [token for token in tokens if token not in _NO_PART_OF_TYPE]
        if len(tokens) > 1 and re.fullmatch(rf"(?!(?:{_BASIC_TYPE})$)\w+", tokens[-1]):
            tokens.pop()  # its name
        if not (tokens and all(re.fullmatch(_BASIC_TYPE, token) for token in tokens)):
            return None
        types.append([token.strip("_").lower() for token in tokens if token != "int"])
    return types
