"""Java: the driver uses the submission's classes by name.

An IDE puts a student's classes into a package. The driver is then moved into that package, so that
it finds them, and their members need not be public.
"""

import posixpath
import re

from judge.errors import CompileError
from judge.languages.driving import Driving, Side, top_level, words
from judge.languages.lexer import edited
from judge.languages.quirks.java.declarations import classes
from judge.languages.sources import Staged

_CLASS = r"(?<![.\w])(?:class|interface|enum|record)\s++([\w$]++)"
_METHOD = r"\b(?!(?:if|for|while|switch|catch|try)\b)(\w++)\s*+\([^(){};]*+\)\s*+(?=\{|throws\b)"
_PACKAGE = r"\bpackage\s++[\w.]++\s*+;"
_MISSED = (
    r"(?m)^ +symbol: +\w+ (\w+)|error: package (\w+) does not exist"
    r"|error: (?:non-static )?(?:method|constructor) (\w+)|error: (\w+)\S* has private access"
    r"|error: no suitable \w+ found for (\w+)"
)
_ERROR = r"(?m)^(?P<file>\S+\.java):(?P<text>\d+: error: .*)(?>\n(?!\S+\.java:).*)*+"


class JavaDriving(Driving):
    what_to_check = "its parameters and type, whether it is `static`, and that it is not `private`"
    error = _ERROR
    owed_to_solution = r"cannot find symbol|does not exist|static import|does not override"

    def definitions(self, code: str) -> dict[str, int]:
        return {found[1]: found.start() for found in top_level(_CLASS, code)}

    def members(self, code: str) -> dict[str, int]:
        methods = {found[1]: found.start() for found in re.finditer(_METHOD, code)}
        return methods | self.definitions(code)

    def is_submission(self, name: str) -> bool:
        """Nothing tells the driver's helper from the reference, so only the spec can list one."""
        return True

    def flaw(self, driver: Side) -> str:
        return "" if classes(driver.files[driver.main]).mains else "has no `main`"

    def solution_names(self, solution: Side, driver: Side) -> dict[str, str]:
        """A file with one of the driver's classes is left out, as a copy kept to test with."""
        theirs = {name for text in driver.files.values() for name in classes(text).top}
        if shared := sorted(theirs.intersection(classes(solution.files[solution.main]).top)):
            cause = f"{solution.main} has a class `{shared[0]}`, which is the driver's own name"
            advice = "Give it the name that the exercise asks for, or remove it if it is a test."
            raise CompileError(f"{cause}. {advice}")
        names = self._named_by_class(solution)
        taken = set(self.driver_names(solution, driver).values())
        for key, name in names.items():
            if theirs.intersection(classes(solution.files[key]).top):
                names[key] = ""
            elif posixpath.basename(name) in taken:  # a stack trace gives no folder
                names[key] = name.removesuffix(".java") + "_.java"
        return names

    def driver_names(self, solution: Side, driver: Side) -> dict[str, str]:
        names = self._named_by_class(driver)
        return {key: posixpath.basename(names.get(key, key)) for key in driver.files}

    def driver_text(self, key: str, solution: Side, driver: Side) -> str:
        text, package = driver.files[key], self._package(solution, driver)
        if not self.quirks.language.owns(key) or classes(text).package == package:
            return text
        declared = re.search(_PACKAGE, self.quirks.masked(text))
        start, end = declared.span() if declared else (0, 0)
        return edited(text, [(start, end, package and f"package {package}; ")])

    def finished(self, staged: Staged, solution: Side, driver: Side) -> Staged:
        stem = posixpath.splitext(posixpath.basename(staged.main))[0]
        start = classes(self.driver_text(driver.main, solution, driver)).main(stem) or stem
        # javac does not find by itself a class that is not named as its file is.
        own = staged.own if solution.is_folder else ()
        sources = dict.fromkeys((*staged.compiled, *filter(self.quirks.language.owns, own)))
        return staged._replace(main_class=start, compiled=tuple(sources))

    def names_missed(self, said: str, driver: Side) -> list[str]:
        theirs, code = set(self._named_by_class(driver).values()), self.code(driver)
        theirs = set(map(posixpath.basename, theirs))
        names: list[str] = []
        for error in re.finditer(_ERROR, said):
            if posixpath.basename(error["file"]) in theirs:
                names += map("".join, re.findall(_MISSED, error[0]))
                if "incompatible types" in error["text"]:  # the message quotes the call
                    names += re.findall(r"\b[A-Z]\w*+\.(\w++)\(", error[0])[-1:]
        used = words(code) - self.members(code).keys()
        return [name for name in names if name in used]

    def _named_by_class(self, side: Side) -> dict[str, str]:
        files = {key: text.encode(errors="replace") for key, text in side.files.items()}
        names = self.quirks.file_names(files, side.main, alone=False)[0]
        return names if len(files) > 1 else {k: posixpath.basename(n) for k, n in names.items()}

    def _package(self, solution: Side, driver: Side) -> str:
        """The submission's package, unless the driver names it, and so expects to be outside it."""
        ours, theirs = (classes(side.files[side.main]).package for side in (solution, driver))
        is_imported = ours and re.search(
            rf"\bimport\s++(?:static\s++)?{re.escape(ours)}\.", self.code(driver)
        )
        return theirs if is_imported else ours
