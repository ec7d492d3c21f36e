"""The core: every command, the API, the pytest plugin and each cluster worker judge through it.

A submission takes three steps. `gather` reads its files, `build` compiles them, and `judge` runs
the build on the cases. Within `judge`, a `Walk` decides which case is needed next, a `Schedule`
runs cases ahead of it on several launchers, and a `CaseRun` gives each run its verdict.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from judge.errors import Cancelled, CompileError, JudgingError, UsageError, warn
from judge.files import cache
from judge.judging import attempts, casefiles, machine, submission, variants
from judge.judging.build import Builder
from judge.judging.case import Attempt, CaseRun
from judge.judging.events import Building, Judging, Progress, silent
from judge.judging.executable import Executable
from judge.judging.executor import Executor, Ticket
from judge.judging.schedule import Schedule
from judge.judging.scoring import Mark, Walk
from judge.judging.submission import DEFAULTS, Options
from judge.judging.variants import Variant
from judge.languages import settings as settings_files
from judge.languages import toolchain
from judge.languages.compiler import BuildFailed, Precompile
from judge.languages.settings import Settings
from judge.languages.sources import Restage
from judge.languages.table import Language
from judge.languages.toolchain import Toolchain
from judge.model import (
    Case,
    CaseResult,
    GivenFile,
    Group,
    Limits,
    Problem,
    Program,
    Report,
    Solution,
    Tool,
    Verdict,
)
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.solutions.gather import gather

if TYPE_CHECKING:
    from judge.judging.console import Console
    from judge.judging.prompt_rule import AnswerLines
    from judge.judging.protocols import Referee
    from judge.judging.tools import Role, ToolRun
    from judge.solutions.drivers import Drivers


class PreparedProblem:
    """A problem, bound to the executor that runs its programs. Any thread may use it.

    The problem's own programs (its tools: checkers, validators, generators and so on) are built
    when they are first needed, and only once. No run may read the workspace, the cases or the
    cache, even where they lie inside a folder that its toolchain needs.
    """

    def __init__(
        self, executor: Executor, problem: Problem, settings: Settings | None = None
    ) -> None:
        self.executor, self.problem = executor, problem
        self.settings = settings or settings_files.load(problem.workspace)
        self.languages = self.settings.languages
        self._factors = self._time_factors()
        private = (problem.workspace, problem.path, problem.authoring.case_folder, cache.root())
        hidden = [str(path) for path in (*private, executor.pool.scratch.path) if path]
        self.allowed = list(self.languages.values())  # the languages that a submission may be in
        self.drivers: Drivers | None = None
        if problem.limits_languages:
            from judge.languages import allowed
            from judge.solutions import drivers

            self.allowed = allowed.languages(problem, self.languages)
            self.drivers = drivers.Drivers(problem, self.settings)
        self._builder = Builder(executor, hidden, self.languages, problem.include, self.drivers)
        self._tools: dict[tuple[Program, bool], Executable] = {}
        self._tools_lock = threading.Lock()
        # Copies made by `using` share these, so a case has the same verdict when judged alone.
        self._answer_lines = functools.cache(functools.partial(_answer_lines, problem))

    def using(self, problem: Problem) -> PreparedProblem:
        """Returns a copy for the same problem with other cases or limits. It shares the builds."""
        import copy

        other = copy.copy(self)
        other.problem = problem
        other._factors = other._time_factors()
        return other

    def for_jury(self, program: Program) -> PreparedProblem:
        """Returns a copy that allows any language if this is the reference, and otherwise itself.

        A course in C may well take its answers from a few lines of Python.
        """
        authoring = self.problem.authoring
        brutes = (one.program for one in authoring.expectations if one.is_brute_force)
        paths = {one.path.resolve() for one in (authoring.reference, *brutes) if one}
        return self._in_any_language() if program.path.resolve() in paths else self

    def _in_any_language(self) -> PreparedProblem:
        other = self.using(self.problem)
        other.allowed = list(self.languages.values())
        return other

    def limits(self, limits: Limits, language: str, debug: bool = False) -> Limits:
        """Scales limits by the language's time factor, and by a debug build's allowance."""
        if debug and language in self.languages:
            limits = variants.allowance(limits, self.languages[language])
        factor = self._factors.get(language)
        if not factor and language in self.languages:
            factor = self._factors.get(self.languages[language].dialect_of)
        return limits._replace(time=limits.time * factor) if factor else limits

    def toolchain(self, language: Language, refresh: bool = False) -> Toolchain:
        """Finds a language's compiler or interpreter. Raises Unsupported if there is none."""
        return toolchain.find(language, refresh)

    def gather(self, program: Program | Solution) -> Solution:
        """Reads a file or a folder, and the files that it uses, into a `Solution`.

        One of a package's own solutions is read with the settings that the package gives it. A
        solution that has been read already, as a stored one has, is returned as it is.
        """
        if isinstance(program, Solution):
            return program
        if not program.path.exists():
            raise UsageError("no such file; check the path", program.path)
        if self.problem.path.is_dir():
            known = {one.program.path.resolve(): one for one in self.problem.authoring.expectations}
            if jury := known.get(program.path.resolve()):
                program = jury.program._replace(language=program.language)
        return gather(program, self.problem, self.settings)

    def build(
        self,
        solution: Solution,
        variant: Variant = Variant.NORMAL,
        ticket: Ticket | None = None,
        *,
        precompile: Precompile = Precompile.ANYTHING,
        included: bool = True,
        restage: Restage | None = None,
    ) -> Executable:
        """Compiles a solution in the sandbox, unless the cache has the build.

        `included` makes it a submission: it must be in a language that is allowed, and gets the
        problem's driver and files. Raises CompileError if the solution is at fault, JudgingError
        if the toolchain or the driver is broken, and Unsupported if it is not installed.
        """
        if solution.fault:
            raise CompileError(solution.fault)
        language = self.languages.named(solution.language)
        if included and language not in self.allowed:
            from judge.languages import allowed

            raise CompileError(allowed.refusal(language, self.allowed))
        try:
            return self._builder.build(
                solution, variant, ticket, included, precompile, restage=restage
            )
        except BuildFailed as failure:
            from judge.judging import selftest

            selftest.check_compiler(self._builder, language, failure, ticket)
            if included and (driver := self._builder.driver(language.name)):
                from judge.judging import driver_faults

                build = functools.partial(self._builder.build, variant=variant, ticket=ticket)
                driver_faults.check_build(driver, language, failure, build)
            raise

    def build_once(self, solution: Solution) -> Executable:
        """Builds a solution that will not be built again, so no header is precompiled for it."""
        return self.build(solution, precompile=Precompile.NOTHING)

    def run(
        self,
        built: Executable,
        case: Case,
        given: Blob,
        answer: Blob | None = None,
        *,
        cap: float = 0,
        ticket: Ticket | None = None,
        verbose: bool = False,
        console: Console | None = None,
        timed: bool = True,
    ) -> Attempt:
        """Runs a build once on the input `given`, under a case's limits and checker.

        With no `answer`, any output is accepted. With a `cap`, the run may go on past its time
        limit, up to that much CPU time. A run that is not `timed`, such as a reference's, may be
        forked from a warm interpreter, and then reports no CPU time.
        """
        run = self._case_run(built, case, given, answer, cap, verbose, console)
        return attempts.run_series(self.executor, [run], ticket, timed)[0]

    def checkers_accept(self, case: Case, given: Blob, output: Blob, answer: Blob) -> bool:
        """Whether every checker program accepts an output that no run has made."""
        checkers = [self._referee(tool, "checker") for tool in self.problem.checkers]
        with self.executor.pool.slot() as slot:
            return all(
                one.check(slot, given, output, answer, one.arguments(case)).verdict is Verdict.AC
                for one in checkers
            )

    def judge(
        self, solution: Solution, options: Options = DEFAULTS, progress: Progress = silent
    ) -> Report:
        """Builds a solution, runs it on the problem's cases, and scores it.

        Raises UsageError for a fault in the problem or the setup that the user must mend, and
        Cancelled if the ticket is cancelled. Every other outcome is a report: a solution that does
        not compile is CE, and a failure of a checker or of the machine is JE.
        """
        problem, ticket = self.problem, options.ticket or Ticket()
        submission.check_cases(problem)
        cases, jobs = problem.cases, options.jobs or self.executor.jobs
        debug = options.variant is Variant.DEBUG
        limits = self.limits(problem.limits, solution.language, debug)
        report = submission.unjudged(problem, solution, limits)._replace(debug=debug)
        walk = Walk(problem.root, options.every_case, self._grade, options.give_up)
        try:
            progress(Building(solution.name))
            self.executor.pool.prestart(min(jobs, len(cases)))
            report = report._replace(sandbox=self.executor.confinement.tier)
            is_others = options.for_outsider or self.executor.endless
            precompile = Precompile.STANDARD if is_others else Precompile.ANYTHING
            built = self.build(solution, options.variant, ticket, precompile=precompile)
            report = report._replace(warnings=built.warnings)
            self.build_referees()
            progress(Judging(solution.name, len(cases)))
            judge = functools.partial(self._judge_cases, built, options)
            Schedule(self.executor, ticket, cases, walk, judge, progress).run(jobs)
            self._check_blame(built, options, walk, ticket)
            if built.driver and options.for_outsider:
                from judge.judging import driver_faults

                report = driver_faults.with_notes(report, built, walk.cases)
        except CompileError as error:
            return report._replace(verdict=Verdict.CE, message=str(error))
        except (JudgingError, OSError, MemoryError) as error:
            return report._replace(message=machine.describe(error), cases=tuple(walk.cases))
        report = submission.concluded(report, problem, walk)
        if options.for_outsider and (left := submission.skipped_samples(problem, report)).members:
            walk = Walk(left, True, self._grade)
            Schedule(self.executor, ticket, list(left.cases()), walk, judge, progress).run(jobs)
            report = submission.with_samples(report, walk.cases)
        return report

    def build_referees(self) -> None:
        """Builds the checkers and the interactor. Raises JudgingError if one does not compile."""
        for tool in self.problem.referees:
            self._referee(tool, "interactor" if tool is self.problem.interactor else "checker")

    def tool(self, program: Program, role: Role, is_function: bool = False) -> Executable:
        """Returns the build of one of the problem's own programs, and makes it on first use.

        `is_function` is for a checker under `protocol: function`.
        """
        from judge.judging import function_checker, tools

        with self._tools_lock:
            if (program, is_function) not in self._tools:
                language = "python" if program.is_checktestdata else program.language
                solution = self.gather(program._replace(language=language))
                for line in solution.warnings.splitlines():
                    warn(f"note: the {role} {solution.name}: {line}")
                if is_function:
                    solution = function_checker.with_caller(solution)
                try:
                    included = role == "reference"  # the one tool that is also a solution
                    built = self._in_any_language().build(solution, included=included)
                except CompileError as error:
                    raise tools.build_error(program, role, error) from None
                if is_function:
                    built = function_checker.started_by_caller(built)
                self._tools[program, is_function] = built
            return self._tools[program, is_function]

    def run_tool(
        self,
        built: Executable,
        args: Iterable[str] = (),
        stdin: Blob | None = None,
        *,
        files: tuple[GivenFile, ...] = (),
        output_file: str | None = None,
        successes: tuple[int, ...] = (0,),
    ) -> ToolRun:
        """Runs a tool, such as a validator or a generator, under the limits for tools.

        The `files` are copied into the run's folder. `successes` lists the exit statuses
        that are trusted from a warm interpreter; see `untimed`.
        """
        from judge.judging import tools, untimed

        with self.executor.pool.slot() as slot:
            limits, words, given = self.problem.tool_limits, tuple(args), stdin or Blob.of()

            def work(sandbox: Sandbox) -> ToolRun:
                return tools.run(slot, sandbox, built, limits, words, given, files, output_file)

            def is_success(run: ToolRun) -> bool:
                return run.status in successes

            return untimed.call(slot, built, limits, work, is_success, cold=slot.helper)

    def _check_blame(self, built: Executable, options: Options, walk: Walk, ticket: Ticket) -> None:
        """Raises JudgingError if the cases failed because the runtime or the driver is broken, and
        CompileError if the driver passed them without the solution.
        """

        def judge(stand_in: Solution, names: list[str]) -> Iterator[CaseResult]:
            alone = self._builder.build(stand_in, options.variant, ticket)
            cases = {case.name: case for case in self.problem.cases}
            return (self._judge_cases(alone, options, [cases[name]], ticket)[0] for name in names)

        if built.driver:
            from judge.judging import driver_faults

            driver_faults.check_is_used(built, walk.cases, judge)
        try:
            if walk.cases and walk.cases[0].verdict is not Verdict.AC:
                from judge.judging import selftest

                language = self.languages.named(built.language.name)
                selftest.check_runtime(self._builder, self.executor, language, walk.cases, ticket)
            if built.driver:
                driver_faults.check_run(built, walk.cases, judge)
        except JudgingError:
            walk.cases.clear()  # they say nothing about the solution
            raise

    def _judge_cases(
        self, built: Executable, options: Options, cases: list[Case], ticket: Ticket
    ) -> list[CaseResult]:
        """Judges the first case, and as many of the next as can run in one series with it.

        If a series fails as a whole, the first case is judged again by itself, so that an error is
        never charged to the wrong case.
        """

        def case_run(case: Case) -> CaseRun:
            given = casefiles.read_input(case.input, self.problem.windows_text)
            answer = casefiles.read_answer(case.answer, self.problem.windows_text)
            return self._case_run(built, case, given, answer, options.cap, options.verbose)

        try:
            runs = attempts.take_series(self.executor, map(case_run, cases))
            made = attempts.run_series(self.executor, runs, ticket)
            return [attempt.result.with_hint(self.problem.hint_for) for attempt in made]
        except (UsageError, JudgingError, OSError, MemoryError) as error:
            if ticket.cancelled:
                raise Cancelled from None
            if len(cases) > 1:
                return self._judge_cases(built, options, cases[:1], ticket)
            if isinstance(error, UsageError):
                raise
            time = self.limits(cases[0].limits, built.language.name, built.debug).time
            failed = CaseResult(cases[0].name, Verdict.JE, time_limit=time, sample=cases[0].sample)
            return [failed._replace(message=machine.describe(error))]

    def _case_run(
        self,
        built: Executable,
        case: Case,
        given: Blob,
        answer: Blob | None,
        cap: float,
        verbose: bool,
        console: Console | None = None,
    ) -> CaseRun:
        problem = self.problem
        if self._factors or built.debug:
            case = case._replace(limits=self.limits(case.limits, built.language.name, built.debug))
        return CaseRun(
            program=built,
            case=case,
            given=given,
            answer=answer,
            answer_lines=self._answer_lines,
            checkers=[self._referee(tool, "checker") for tool in problem.checkers if answer],
            interactor=problem.interactor and self._referee(problem.interactor, "interactor"),
            files=problem.files_for(case),
            file_io=problem.file_io,
            stdin_too=problem.stdin_too,
            cap=cap,
            verbose=verbose,
            console=console,
            ignore_prompts=problem.ignore_prompts,
            passes=problem.passes,
        )

    def _referee(self, tool: Tool, role: Role) -> Referee:
        from judge.judging.protocols import Referee

        built = self.tool(tool.program, role, tool.protocol == "function")
        return Referee(built, tool.protocol, role, self.problem.tool_limits)

    def _grade(self, group: Group, marks: list[Mark]) -> Mark:
        """Asks a Kattis grader for a group's verdict and score."""
        from judge.judging import tools

        assert group.scoring.grader
        if any(verdict is Verdict.JE for verdict, _ in marks):
            return Verdict.JE, 0
        grader = self.tool(group.scoring.grader, "grader")
        given = tools.grader_input(marks)
        # A grader rejects by what it prints, so no exit status proves a success.
        run = self.run_tool(grader, group.scoring.grader_args, given, successes=())
        return tools.grader_mark(run, group)

    def _time_factors(self) -> dict[str, float]:
        """Returns the spec's time factors, keyed by the languages' own names and not by aliases."""
        if not self.problem.time_factors:
            return {}
        from judge.languages import allowed

        return {
            allowed.named(name, "time_factors", self.problem.path, self.languages).name: factor
            for name, factor in self.problem.time_factors.items()
        }


def _answer_lines(problem: Problem) -> AnswerLines:
    from judge.judging.prompt_rule import AnswerLines  # only a wrong answer needs it

    return AnswerLines(problem)
