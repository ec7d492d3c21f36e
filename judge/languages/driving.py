"""The contract by which a language joins a submission to a problem's driver.

The driver is the program, and the submission defines what it calls. The two are built together in
one folder. A language may change their texts, but every line keeps its number, so that messages
point at the right place. Methods that take `code` get a source as `Quirks.masked` leaves it.
"""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.languages import slips
from judge.languages.quirks import Quirks
from judge.languages.slips import Source
from judge.languages.sources import Staged

START = "_driver_"  # the stem of the driver's main file in a build, which no submission has
_MOST_NAMES = 5  # in one sentence, or explained for one failure


class Side(NamedTuple):
    """The sources of the driver, or those of the submission."""

    files: dict[str, str]
    main: str
    built: tuple[str, ...] = ()  # files for the compiler, besides the main one
    roots: tuple[str, ...] = ()  # as in Solution
    is_folder: bool = False


class Driving(ABC):
    """How one language does it. The members stand in the order in which a submission meets them."""

    module = ""  # the stem under which a driver imports the submission, if it does
    import_form = ""  # how it does that, to follow "It needs"
    headers: tuple[str, ...] = ()  # files with these extensions, beside the driver, go with it
    what_to_check = "its parameters and its type"  # of a definition that the driver cannot use
    # Finds the errors in a compiler's message, with the groups `file` and `text`.
    error = r'(?m)(?P<file>[^\s"/]++)"?(?:, line |:)(?P<text>\d+)'
    # Matches the `text` of an error in the driver that a submission's lack could be behind.
    owed_to_solution = r"(?!)"

    def __init__(self, quirks: Quirks) -> None:
        self.quirks = quirks

    def code(self, side: Side) -> str:
        return "\n".join(map(self.quirks.masked, side.files.values()))

    # Reading the two sides

    @abstractmethod
    def definitions(self, code: str) -> dict[str, int]:
        """The names that a source offers to other files, each with its offset."""

    def members(self, code: str) -> dict[str, int]:
        """Those, and the functions within its classes and blocks."""
        return self.definitions(code)

    def imported(self, driver: Side) -> list[str]:
        """The names that the driver plainly takes from the submission, where that can be read."""
        return []

    def wanted(self, driver: Side) -> set[str]:
        """The names that the driver may need of the submission, and perhaps many more."""
        code = self.code(driver)
        return set(self.imported(driver)) or words(code) - self.definitions(code).keys()

    def called(self, driver: Side) -> set[str]:
        """The wanted names that the driver uses as a function, a class or a module."""
        used = re.findall(r"(?<![\w$])([\w$]++)\s*+(?:[(.<]|::)", self.code(driver))
        return self.wanted(driver).intersection(used) - {"main"}

    def is_submission(self, name: str) -> bool:
        """Whether a file that the driver uses under this name stands for the submission.

        One that lies beside the driver is the reference or a starter file. It must stay out of the
        build, or it would answer for a student.
        """
        return bool(self.module) and self.module in posixpath.splitext(name)[0].split("/")

    def never_run(self, code: str) -> list[tuple[int, int]]:
        """Where the body of a submission's own `main` starts and ends. `mutate` leaves it alone."""
        spans, start, depth = [], 0, 0
        for found in re.finditer(r"(?<![\w.>:])(main\s*+\([^(){};]*+\)[\w\s,.]*+)?\{|[{}]", code):
            if depth:
                depth += -1 if found[0] == "}" else 1
                if not depth:
                    spans.append((start, found.start()))
            elif found[1]:
                start, depth = found.end(), 1
        return spans

    def flaw(self, driver: Side) -> str:
        """Why no submission could be judged with this driver, to follow its name; or ""."""
        if self.module and not any(self.module in text for text in driver.files.values()):
            return f"never imports the submission. It needs {self.import_form}"
        return ""

    # Laying the build out. Each of these may raise CompileError.

    def solution_names(self, solution: Side, driver: Side) -> dict[str, str]:
        """The new names of the submission's files. A file that is named "" is left out."""
        suffix = self.quirks.language.extensions[0]
        return {solution.main: beside(solution.main, self.module + suffix)}

    def driver_names(self, solution: Side, driver: Side) -> dict[str, str]:
        """The names of the driver's files. By default they go beside the submission's main file."""
        extensions = self.quirks.language.extensions
        suffix = posixpath.splitext(driver.main)[1]
        start = START + (suffix if suffix in extensions else extensions[0])
        return {k: beside(solution.main, start if k == driver.main else k) for k in driver.files}

    def solution_text(self, key: str, solution: Side, driver: Side) -> str:
        return solution.files[key]

    def driver_text(self, key: str, solution: Side, driver: Side) -> str:
        return driver.files[key]

    def finished(self, staged: Staged, solution: Side, driver: Side) -> Staged:
        """The layout, with whatever else its build needs."""
        return staged

    # Explaining a failure

    def names_missed(self, said: str, driver: Side) -> list[str]:
        """The names that the driver could not use, by what the compiler or the runtime said."""
        return []

    def explain(self, said: str, driver: Side, own: list[Source]) -> list[str]:
        """Sentences on how the submission fails to fit the driver. `own` are its files."""
        return self.sentences(self.names_missed(said, driver), driver, own)

    def sentences(self, names: Iterable[str], driver: Side, own: list[Source]) -> list[str]:
        """For each name, says where its definition is, or that there is none."""
        places = {n: f.place(at) for f in own[::-1] for n, at in self.members(f.code).items()}
        spare = sorted(places.keys() - words(self.code(driver)) - {"main"})
        found = []
        for name in list(dict.fromkeys(names))[:_MOST_NAMES]:
            form = self.expected_form(name, driver) or name
            if name in places:
                cause = f"The driver needs `{form}`, and cannot use the `{name}` at {places[name]}"
                found.append(f"{cause}. Check {self.what_to_check}.")
                continue
            advice = ""
            if near := slips.near_name(name, spare):
                advice = f" Is `{near}` ({places[near]}) meant to be it?"
            elif 0 < len(spare) <= _MOST_NAMES:
                advice = f" It defines {', '.join(f'`{one}`' for one in spare)}."
            found.append(f"The driver needs `{form}`, which the solution does not define.{advice}")
        return found

    def expected_form(self, name: str, driver: Side) -> str:
        """How the driver declares this name, if it does."""
        return ""

    def explain_top_level(self, said: str, is_slow: bool, main: Source) -> str:
        """A sentence on code that runs as the driver imports the file, if that may be the cause.

        `said` is a failed run's standard error, and `is_slow` says that it ran out of time.
        """
        return ""

    def explain_results(self, driver: Side, main: Source) -> list[str]:
        """Sentences on functions that return nothing, though the driver uses their results.

        Only a language that has no compiler to say so needs these.
        """
        return []

    def stand_in(self, cause: str, driver: Side) -> str:
        """A submission that ends the run at the driver's first call, or "".

        `cause` is an exception that was raised outside the submission. If the stand-in meets it
        too, the driver is broken. So there must be none for a cause that could be the driver's own
        way of rejecting a submission.
        """
        return ""


def words(code: str) -> set[str]:
    return set(re.findall(r"[\w$]+", code))


def beside(file: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), name))


def top_level(pattern: str, code: str) -> Iterator[re.Match[str]]:
    """The matches that lie outside all braces. The pattern itself must take no brace."""
    depth = 0
    for found in re.finditer(rf"[{{}}]|{pattern}", code):
        if found[0] in ("{", "}"):
            depth = depth + 1 if found[0] == "{" else max(depth - 1, 0)
        elif not depth:
            yield found


def runs_on_import(place: str, effect: str, advice: str) -> str:
    cause = f"The code at {place} is outside any function, so it runs when the driver imports it"
    return f"{cause}, and {effect}. Remove it, or put it under `{advice}`."
