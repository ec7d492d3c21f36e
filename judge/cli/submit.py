import contextlib
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from judge.authoring.prepare import prepare
from judge.cli import loading, options
from judge.errors import JudgeError
from judge.judging.executor import Executor
from judge.judging.submission import Options
from judge.model import Problem, Report, Verdict, codec
from judge.report import screen, submission
from judge.report.live import live
from judge.workflows.solve.submit import submit, try_cases


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    text = "judge only these cases: a name, a group or a glob; may be repeated"
    parser.add_argument("--case", action="append", metavar="PATTERN", help=text)
    text = "show what each case printed, on both streams"
    parser.add_argument("-v", "--verbose", action="store_true", help=text)
    parser.add_argument("--all", action="store_true", help="go on after a failing case")
    parser.add_argument("--watch", action="store_true", help="judge again on each save")
    options.add_debug(parser)
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    target = loading.find_target(args.file, args.problem, args.language, cases=args.cases)
    problem = target.load_problem(options.limit_flags(args))
    if args.watch:
        _watch(args, target, problem)
    return options.exit_status([_submit(args, target, problem).verdict])


def _submit(
    args: Namespace, target: loading.Target, problem: Problem, failed_last: str | None = None
) -> Report:
    """Judges and shows one submission. The case `failed_last` is first tried by itself."""
    program = target.program
    how = Options(every_case=args.all, variant=options.variant(args), verbose=args.verbose)

    def show(report: Report) -> None:
        executor.hang_up()
        display.close()
        if args.json:
            screen.show_json(codec.encode(report))
        else:
            advice = _advice(args, target, report)
            screen.show(submission.lines(report, prepared.problem, advice, args.verbose))

    with Executor(args.jobs) as executor, contextlib.ExitStack() as display:
        progress = display.enter_context(live(not args.json))
        prepared = prepare(executor, problem, progress)
        if args.case:
            from judge.workflows.solve.selection import select

            cases = select(prepared.problem, args.case)
            show(report := try_cases(prepared, program, cases, how, progress))
            return report
        if not args.json and (
            first := [c for c in prepared.problem.cases if c.name == failed_last]
        ):
            screen.show(submission.failed_last_time(try_cases(prepared, program, first, how)))
        return submit(prepared, program, show, how, progress, not args.cases)


def _advice(args: Namespace, target: loading.Target, report: Report) -> str:
    """Suggests a command that would say more about this failure."""
    case = report.failure
    if case and case.verdict is Verdict.RE and not (args.debug or case.fault and case.fault.line):
        return "To see where: add --debug" if case.signal else ""
    if report.verdict is not Verdict.TLE:
        return ""
    import shlex

    flags = {
        "-p": target.problem_name,
        "--cases": args.cases,
        "--language": args.language,
        "--time-limit": args.time_limit and f"{args.time_limit:g}s",
        "--memory-limit": args.memory_limit and f"{args.memory_limit}B",
    }
    words = [str(word) for flag in flags.items() if flag[1] for word in flag]
    return "To see why: " + shlex.join(["judge", "explain", str(target.program.path), *words])


def _watch(args: Namespace, target: loading.Target, problem: Problem) -> NoReturn:
    """Judges again after each save, and reads the problem anew each time."""
    from judge.workflows.solve.watch import Watch

    failed = None
    while True:
        watch = Watch(target.program, problem)
        try:
            problem = target.load_problem(options.limit_flags(args))
            if (report := _submit(args, target, problem, failed)).verdict is not Verdict.CE:
                failed = report.failure.name if report.failure else None
        except (JudgeError, OSError) as error:  # the next save may mend it
            screen.say(str(error))
        screen.say("\nWatching for a save. Ctrl-C stops.")
        watch.wait()
        if not args.json:
            screen.new_page()
