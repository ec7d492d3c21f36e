import shlex
from argparse import ArgumentParser, Namespace
from typing import NoReturn

from judge.cli import options
from judge.errors import JudgeError
from judge.judging.engine import Engine
from judge.judging.submission import Options, judge_submission
from judge.model import Problem, Program, Report, Verdict, codec
from judge.report import screen, submission
from judge.report.live import live
from judge.workflows.solve.record import recorder


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_cases(parser)
    parser.add_argument("--all", action="store_true", help="go on after a failing case")
    parser.add_argument("--watch", action="store_true", help="judge again on each save")
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    if args.watch:
        _watch(args, problem)
    return options.exit_status([_submit(args, problem).verdict])


def _submit(args: Namespace, problem: Problem, failed_last: str | None = None) -> Report:
    program = Program(args.file, args.language)
    with Engine(problem, args.jobs) as engine:
        with live(not args.json) as progress:
            problem = options.prepared(engine, problem, progress)
        record = recorder(problem, program, not args.cases)  # while the launcher starts
        if not args.json and (first := [c for c in problem.cases if c.name == failed_last]):
            early = judge_submission(engine, problem.only(first), program)
            screen.show(submission.failed_last_time(early))
        with live(not args.json) as progress:
            report = judge_submission(engine, problem, program, Options(args.all), progress)
    if args.json:
        screen.show_json(codec.encode(report))
    else:
        screen.show(submission.lines(report, _advice(args) * (report.verdict is Verdict.TLE)))
    record(report)
    return report


def _advice(args: Namespace) -> str:
    flags = {
        "-p": args.problem,
        "--cases": args.cases,
        "--language": args.language,
        "--time-limit": args.time_limit and f"{args.time_limit:g}s",
        "--memory-limit": args.memory_limit and f"{args.memory_limit}B",
    }
    words = [str(word) for flag in flags.items() if flag[1] for word in flag]
    return ". To see why: " + shlex.join(["judge", "explain", str(args.file), *words])


def _watch(args: Namespace, problem: Problem) -> NoReturn:
    from judge.workflows.solve.watch import Watch

    failed = None
    while True:
        watch = Watch(args.file, problem)
        try:
            problem = options.problem(args)
            if (report := _submit(args, problem, failed)).verdict is not Verdict.CE:
                failed = report.failure.name if report.failure else None
        except (JudgeError, OSError) as error:  # the next save may mend it
            screen.say(str(error))
        screen.say("\nWatching for a save. Ctrl-C stops.")
        watch.wait()
        if not args.json:
            screen.new_page()
