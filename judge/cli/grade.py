from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import options
from judge.model import Report, Verdict, codec
from judge.names import count_text
from judge.report import export, grades, screen
from judge.workflows.teach.grading import grade
from judge.workflows.teach.jobs import Where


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
    where = Where(args.cluster, args.allow_unconfined)
    with options.judging(args, problem, args.jobs) as (prepared, progress):
        problem = prepared.problem
        try:
            reports, kept = grade(prepared, args.paths, where, args.fresh, progress)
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
