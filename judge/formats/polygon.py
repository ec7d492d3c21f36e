"""A Polygon package: problem.xml and the files that it names."""

import math
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from judge.errors import Unsupported, UsageError, short_path
from judge.files import cache
from judge.formats import polygon_graders
from judge.model import (
    TOOL_LIMITS,
    Authoring,
    Case,
    CheckerPoints,
    Expectation,
    Group,
    Limits,
    Problem,
    Program,
    Recipe,
    Rule,
    Scoring,
    Tool,
    Verdict,
)
from judge.model.verdict import FAILURES
from judge.names import count_text

_LANGUAGES = {
    "cpp": "cpp",
    "c.": "c",
    "python.3": "python",
    "python.pypy3": "pypy",
    "java": "java",
    "rust": "rust",
    "go": "go",
}
_PYTHON_2 = ("python.2", "python.pypy2")
_TAGS = {
    "main": (Verdict.AC,),
    "accepted": (Verdict.AC,),
    "rejected": FAILURES,
    "wrong-answer": (Verdict.WA,),
    "presentation-error": (Verdict.WA,),
    "time-limit-exceeded": (Verdict.TLE,),
    "memory-limit-exceeded": (Verdict.MLE,),
    "time-limit-exceeded-or-accepted": (Verdict.AC, Verdict.TLE),
    "time-limit-exceeded-or-memory-limit-exceeded": (Verdict.TLE, Verdict.MLE),
}


def load(top: Path) -> Problem:
    path = top / "problem.xml"
    try:
        return _Package(top, ElementTree.parse(path).getroot()).problem()
    except ParseError as error:
        raise UsageError(f"not valid XML: {error}", path, error.position[0]) from None
    except DefusedXmlException:
        raise UsageError("declares XML entities, which are not read; remove them", path) from None
    except (ValueError, TypeError) as error:
        raise UsageError(f"holds a value that cannot be read: {error}", path) from None


class _Package:
    """Reads one problem.xml. On the way it collects a recipe for each test that is missing."""

    def __init__(self, top: Path, xml: Element | None) -> None:
        self._top, self._path = top, top / "problem.xml"
        testsets = [] if xml is None else xml.findall("judging/testset")
        if xml is None or not testsets:
            raise UsageError("has no judging/testset", self._path)
        self._xml = xml
        self._testset = next((one for one in testsets if one.get("name") == "tests"), testsets[0])
        self._limits = Limits(
            self._positive_number("time-limit") / 1000, int(self._positive_number("memory-limit"))
        )
        places = (top, top / "files")
        self._headers = tuple(file for place in places for file in sorted(place.glob("*.h*")))
        percent = xml.find("judging[@treat-points-from-checker-as-percent='true']") is not None
        self._checker_points = CheckerPoints.PERCENT if percent else CheckerPoints.CAPPED
        self._recipes: list[Recipe] = []
        self._made: Path | None = None

    def problem(self) -> Problem:
        xml = self._xml
        judging = xml.findall("judging")[0].attrib
        if judging.get("run-count", "1") != "1":
            raise Unsupported("problems that run a solution twice are not supported", self._path)
        graders = polygon_graders.read(xml, self._file, self._path)
        root = self._root()
        interactors = self._tools("assets/interactor/source")
        names = {name.get("language"): name.get("value", "") for name in xml.findall("names/name")}
        texts = xml.findall("statements/statement[@type='application/x-tex']")
        texts.sort(key=lambda text: text.get("language") != "english")
        statements = [file for text in texts if (file := self._file(text.get("path"))).is_file()]
        main = xml.find("assets/solutions/solution[@tag='main']/source")
        files = [judging.get(f"{side}-file", "") for side in ("input", "output")]
        given, written = ("" if f in ("stdin", "stdout") else Path(f).name for f in files)
        faults = tuple(self._unlisted(len(list(root.cases()))))
        all_samples = root.members and all(case.sample for case in root.cases())
        notes = (f"{short_path(self._path)}: has no secret tests, only samples",)
        return Problem(
            id=xml.get("short-name", self._top.name),
            path=self._top,
            root=root,
            title=names.get("english") or next(iter(names.values()), ""),
            limits=self._limits,
            checkers=self._tools("assets/checker/source"),
            interactor=interactors[0] if interactors else None,
            tool_limits=TOOL_LIMITS._replace(time=30),
            scored=root.points is not None,
            file_io=("", "") if interactors else (given, written),
            stdin_too=True,
            incomplete=self._made is not None,
            drivers=graders.drivers,
            languages=graders.languages,
            include=graders.include,
            data=graders.data,
            notes=(*faults, *graders.notes, *(notes if all_samples else ())),
            authoring=Authoring(
                statement=statements[0] if statements else None,
                reference=None if main is None else self._program(main),
                validators=self._tools("assets/validators/validator/source"),
                recipes=tuple(self._recipes),
                expectations=tuple(self._expectations(root)),
                faults=faults,
            ),
        )

    def _positive_number(self, name: str) -> float:
        if not 0 < (value := float(self._testset.findtext(name, "0"))) < math.inf:
            raise UsageError(f"needs a {name} above 0", self._path)
        return value

    def _file(self, name: str | None) -> Path:
        path = self._top / (name or "").replace("\\", "/")
        if not path.resolve().is_relative_to(self._top.resolve()):
            raise UsageError(f"names {name}, which lies outside the package", self._path)
        return path

    def _program(self, source: Element) -> Program:
        kind = source.get("type", "")
        known = (name for start, name in _LANGUAGES.items() if kind.startswith(start))
        language = None if kind.startswith("javascript") else next(known, None)
        language = kind if kind.startswith(_PYTHON_2) else language
        language = "cpp23" if language == "cpp" and "++23" in kind else language
        path, search = self._file(source.get("path")), (self._top / "files", self._top)
        if source in self._xml.findall("assets/solutions/solution/source"):
            return Program(path, language, search=search[:1], sent=True)
        return Program(path, language, search=search, tool=True)

    def _tools(self, where: str) -> tuple[Tool, ...]:
        return tuple(Tool(self._program(source), "testlib") for source in self._xml.findall(where))

    def _test_files(self, number: int) -> Iterator[Path]:
        """A test's input and answer."""
        return (
            self._file(self._testset.findtext(f"{part}-path-pattern", default) % number)
            for part, default in (("input", "tests/%02d"), ("answer", "tests/%02d.a"))
        )

    def _unlisted(self, count: int) -> Iterator[str]:
        """Yields a fault if there are files for a test after the last one that is listed."""
        for path in filter(Path.is_file, self._test_files(count + 1)):
            yield f"{short_path(path)} is not judged: problem.xml lists {count_text(count, 'test')}"

    def _case(self, number: int, test: Element) -> Case:
        given, answer = self._test_files(number)
        name, group = str(number), test.get("group")
        if not given.is_file():
            given = self._made_folder() / f"{number}.in"
            self._recipes.append(self._recipe(name, test))
        if not answer.is_file():
            answer = self._made_folder() / f"{number}.ans"
        args = ("--testset", "tests", *(("--group", group) if group else ()))
        points = float(test.attrib["points"]) if "points" in test.attrib else None
        return Case(
            name,
            given,
            answer,
            self._limits,
            points=points,
            checker_points=self._checker_points,
            validator_args=(("", args),),
            sample=test.get("sample") == "true",
            group=group or "",
        )

    def _recipe(self, name: str, test: Element) -> Recipe:
        """How to generate a missing test, from the command that problem.xml gives for it."""
        program, *args = shlex.split(test.get("cmd", "")) or [""]
        for source in self._xml.findall("files/executables/executable/source"):
            if Path(source.get("path", "")).stem == program:
                return Recipe(name, self._program(source), tuple(args), test.get("from-file"))
        raise UsageError(
            f"test {name} is missing, and no generator of the package makes it", self._path
        )

    def _made_folder(self) -> Path:
        """Where missing tests and answers go: a cache entry for everything that they depend on."""
        if not self._made:
            named = (*self._xml.iter("source"), *self._xml.findall("files/resources/file[assets]"))
            sources = {self._file(source.get("path")) for source in named}
            files = sorted({self._path, *sources, *self._headers, *self._top.glob("tests/*")})
            digests = [cache.file_digest(file) for file in files if file.is_file()]
            self._made = cache.folder("tests", cache.digest(digests), lambda _: None)
        return self._made

    def _root(self) -> Group:
        """Builds the tree of cases.

        Without points it is flat, whatever groups the tests name. With points, the tests outside
        any group come first. The groups follow in the order of their tests, but each after those
        that it depends on.
        """
        tests = self._testset.findall("tests/test")
        tests = tests or [Element("test")] * int(self._testset.findtext("test-count", "0"))
        cases = [self._case(number, test) for number, test in enumerate(tests, 1)]
        declared = {group.get("name"): group for group in self._testset.findall("groups/group")}
        worths = [case.points for case in cases] + [
            float(g.get("points", 0)) for g in declared.values()
        ]
        if not any(worths):
            # Where the tests say points="0", it is the checker that gives them.
            scoring = Scoring(stop=all(case.points is None for case in cases))
            plain = tuple(case._replace(points=None) for case in cases)
            return Group("", plain, scoring=scoring)

        cases = [case._replace(points=case.points or 0) for case in cases]
        by_group: dict[str | None, list[Case]] = {}
        for case, test in zip(cases, tests, strict=True):
            by_group.setdefault(test.get("group"), []).append(case)
        members: list[Case | Group] = [*by_group.pop(None, [])]
        groups = {
            name: _group(name or "", own, declared.get(name, Element("group")))
            for name, own in by_group.items()
        }
        while groups:
            ready = [name for name, group in groups.items() if not groups.keys() & group.requires]
            if not ready:
                raise UsageError("its groups depend on each other in a circle", self._path)
            members.append(groups.pop(ready[0]))
        total = sum(member.points or 0 for member in members)
        return Group("", tuple(members), total, scoring=Scoring(stop=False))

    def _expectations(self, root: Group) -> Iterator[Expectation]:
        samples = tuple(re.escape(case.name) for case in root.cases() if case.sample)
        for solution in self._xml.findall("assets/solutions/solution"):
            for source in solution.findall("source"):
                tag, program = solution.get("tag", ""), self._program(source)
                verdicts = _TAGS.get(tag, ())
                skip = "" if verdicts else f"it is tagged {tag}"
                skip = skip if program.path.is_file() else "its file is not in the package"
                plain = Expectation(program.path.name, program, verdicts, skip=skip, unpaid=samples)
                if root.points and Verdict.WA in verdicts:  # partial points count as wrong
                    partial = Rule(score=(0, root.points - 1e-5))
                    plain = plain._replace(
                        otherwise=(plain._replace(verdicts=(Verdict.AC,), rules=(partial,)),)
                    )
                yield plain


def _group(name: str, cases: list[Case], declared: Element) -> Group:
    """Under `complete-group` a group earns its points as a whole; otherwise test by test."""
    requires = tuple(one.get("group", "") for one in declared.findall("dependencies/dependency"))
    points = sum(case.points or 0 for case in cases)
    if declared.get("points-policy") != "complete-group":
        return Group(name, tuple(cases), points, requires, Scoring(stop=False))
    points = float(declared.get("points", 0)) or points
    worth = (case._replace(points=points) for case in cases)
    return Group(name, tuple(worth), points, requires, Scoring("min"))
