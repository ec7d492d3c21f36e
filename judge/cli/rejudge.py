from argparse import ArgumentParser, Namespace

from judge.authoring.prepare import prepare
from judge.batch.jobs import Where
from judge.cli import class_exports, grade, loading, options
from judge.errors import UsageError
from judge.judging.executor import Executor
from judge.model import codec
from judge.report import findings, gradebook, history, record, screen
from judge.report.live import live
from judge.workflows.teach import checks, rejudging


def configure(parser: ArgumentParser) -> None:
    options.add_id_or_set(parser)
    class_exports.configure(parser)
    options.add_limits(parser)
    grade.add_runner(parser)


def run(args: Namespace) -> int:
    # The limit flags apply after this, since `scope` may read the problem again from its set.
    scope = rejudging.scope(loading.load_set(args.problem, loading.NO_LIMIT_FLAGS))
    limits = options.limit_flags(args)
    exports = class_exports.Exports(args, scope.problems)
    with Executor(args.jobs) as executor, live(not args.json) as progress:
        limited = (problem.with_limits(*limits) for problem in scope.problems.problems)
        prepared = [prepare(executor, problem, progress) for problem in limited]
        work = rejudging.Rejudging(scope, prepared, progress)
        book = work.book
        if exports.are_wanted and not book.rows:
            text = f"no student's work is stored for {book.problems.id}"
            raise UsageError(f"{text}; `grade` comes first")
        exports.with_record(book)
        where = Where(args.cluster, args.allow_unconfined)
        results = work.run(where)
        if args.debug:
            book = checks.run(book, prepared, where, progress)
    shown, remarks, of_class = exports.write(book)
    if args.json:
        rows = [
            codec.encode(one.report) | {"before": one.before._asdict(), "changed": one.changed}
            for one in results
        ]
        screen.show_json({"results": rows, **of_class})
    else:
        if not exports.are_wanted:
            remarks = record.remarks(shown) | findings.remarks(shown)
        screen.show(gradebook.sections(remarks))
        screen.show(history.changes(results, shown))
    return grade.exit_status([result.report for result in results])
