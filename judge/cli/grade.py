from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.authoring.prepare import prepare
from judge.batch.jobs import Where
from judge.cli import class_exports, loading, options
from judge.judging.executor import Executor
from judge.model import Report, Verdict, codec
from judge.names import count_text
from judge.report import gradebook, grades, screen
from judge.report.live import live
from judge.workflows.teach import checks
from judge.workflows.teach.grading import Grading
from judge.workflows.teach.intake.layouts import table


def configure(parser: ArgumentParser) -> None:
    options.add_id_or_set(parser)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="files, folders, zips or tar files")
    add("--list", action="store_true", help="show who sent which files, and judge nothing")
    text = "what each PATH holds (default: told by what is in it)"
    add("--layout", type=str.lower, choices=table.CHOICES, help=text)
    class_exports.configure(parser)
    text = "start the set anew: keep no earlier attempt, nor an interrupted grading"
    add("--fresh", action="store_true", help=text)
    options.add_limits(parser)
    add_runner(parser)


def add_runner(parser: ArgumentParser) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler, or `local`")
    text = "go on though this machine's sandbox is not full"
    parser.add_argument("--allow-unconfined", action="store_true", help=text)
    text = "also run each solution with its language's checks on; no score changes"
    parser.add_argument("--debug", action="store_true", help=text)
    options.add_jobs(parser)
    options.add_json(parser)


def exit_status(reports: list[Report]) -> int:
    """A student's wrong answer is no failure of the command. Only a JE is."""
    verdicts = [report.verdict for report in reports]
    verdicts += [case.verdict for report in reports for case in report.cases]
    return 3 if Verdict.JE in verdicts else 0


def run(args: Namespace) -> int:
    problems = loading.load_set(args.problem, options.limit_flags(args))
    exports = class_exports.Exports(args, problems, args.paths)
    is_kept = all(problem.workspace for problem in problems.problems)
    if not (is_kept or args.list):
        screen.say("note: results are not kept, since no folder here or above holds problems/")
    with Executor(args.jobs) as executor, live(not args.json) as progress:
        prepared = [prepare(executor, problem, progress) for problem in problems.problems]
        grading = Grading(problems, prepared, progress, args.fresh)
        joined = grading.join(grading.read(args.paths, args.layout))
        expected = exports.with_record(joined.blank_book(problems))
        matched = exports.match(expected.book)
        where = Where(args.cluster, args.allow_unconfined)
        try:
            graded = None if args.list else grading.run(joined, args.paths, where)
        except KeyboardInterrupt:
            if is_kept and args.fresh:
                screen.say("The set has not started anew: its earlier attempts still count.")
            elif is_kept:
                screen.say("The same command goes on from the results that were kept.")
            raise
        if graded and args.debug:
            graded = graded._replace(book=checks.run(graded.book, prepared, where, progress))
    if not graded:
        expected.warn()
        if args.json:
            screen.show_json(gradebook.listing_json(joined.as_class, matched, expected.book))
        else:
            screen.show(gradebook.listing(joined.as_class, matched, expected.book))
        return 0
    book, kept = graded
    if kept:
        screen.say(f"Kept {count_text(kept, 'result')} from the interrupted grading.")
    shown, remarks, of_class = exports.write(book)
    if args.json:
        passes = {
            f"{problem.id}/{case}" if problems.path else case: count
            for problem in book.problems.problems
            for case, count in grades.passes_by_case(problem, book.reports).items()
        }
        results = list(map(codec.encode, book.reports))
        screen.show_json({"results": results, "kept": kept, "passed": passes, **of_class})
    else:
        screen.show(gradebook.lines(shown, remarks))
    return exit_status(book.reports)
