import contextlib
import importlib.util
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import options
from judge.errors import UsageError
from judge.judging.case import Examiner
from judge.judging.engine import Engine
from judge.judging.submission import check_cases
from judge.model import Problem, Report, Verdict, codec
from judge.names import count_text
from judge.report import export, grades, screen
from judge.report.live import live
from judge.workflows.teach import jobs
from judge.workflows.teach.grading import grade, require_confinement


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="files, folders or zips")
    add("--csv", type=Path, metavar="F", help="also write a table for a spreadsheet")
    add("--junit", type=Path, metavar="F", help="also write JUnit XML")
    add("--html", type=Path, metavar="F", help="also write a page")
    add("--fresh", action="store_true", help="keep nothing from an interrupted grading")
    options.add_limits(parser)
    add_runner(parser)


def add_runner(parser: ArgumentParser) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler, or `local`")
    text = "go on though this machine's sandbox is not full"
    parser.add_argument("--allow-unconfined", action="store_true", help=text)
    options.add_jobs(parser)
    options.add_json(parser)


def runner(
    args: Namespace, engine: Engine, problem: Problem, strangers: bool = True
) -> contextlib.AbstractContextManager[jobs.Runner]:
    check_cases(problem)
    if not args.cluster:
        if strangers and not args.allow_unconfined:
            require_confinement(engine)
        Examiner(problem, engine)  # a checker that does not build fails once, not for each student
        return contextlib.nullcontext(jobs.local(engine, problem))
    if not importlib.util.find_spec("distributed"):
        raise UsageError(
            "--cluster needs Dask; in the judge's checkout run `pip install '.[cluster]'`"
        )
    from judge.workflows.teach.cluster import connected

    return connected(args.cluster, problem, engine.pool.jobs)


def exit_status(reports: list[Report]) -> int:
    verdicts = [report.verdict for report in reports]
    verdicts += [case.verdict for report in reports for case in report.cases]
    return 3 if Verdict.JE in verdicts else 0


def run(args: Namespace) -> int:
    problem = options.problem(args)
    for path, *suffixes in ((args.csv, ".csv"), (args.junit, ".xml"), (args.html, ".html", ".htm")):
        export.check(path, tuple(suffixes))
    if not problem.workspace:
        screen.say("note: results are not kept, since no folder here or above holds problems/")
    with Engine(problem, args.jobs) as engine, live(not args.json) as progress:
        problem = options.prepared(engine, problem, progress)
        with runner(args, engine, problem) as judge:
            try:
                reports, kept = grade(engine, problem, args.paths, judge, args.fresh, progress)
            except KeyboardInterrupt:
                if problem.workspace:
                    screen.say("The same command goes on from the results that were kept.")
                raise
    if kept:
        screen.say(
            f"Kept {count_text(kept, 'result')} from the interrupted grading; --fresh would not."
        )
    if args.csv:
        export.write(args.csv, grades.as_csv(problem, reports))
    if args.junit:
        export.write(args.junit, grades.as_junit(problem, reports))
    if args.html:
        from judge.report import page

        export.write(
            args.html, page.render("grade.html", problem=problem, reports=reports, words=grades)
        )
    if args.json:
        passes = grades.passes_by_case(problem, reports)
        screen.show_json(
            {"results": list(map(codec.encode, reports)), "kept": kept, "passed": passes}
        )
    else:
        screen.show(grades.lines(problem, reports))
    return exit_status(reports)
