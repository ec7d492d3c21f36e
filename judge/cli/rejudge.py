from argparse import ArgumentParser, Namespace

from judge.cli import grade, options
from judge.errors import UsageError
from judge.formats import workspace
from judge.judging.engine import Engine
from judge.model import codec
from judge.report import history, screen
from judge.report.live import live
from judge.store.history import History
from judge.workflows.teach.grading import rejudge, stored


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    options.add_limits(parser)
    grade.add_runner(parser)


def run(args: Namespace) -> int:
    problem = options.problem(args)
    with History(problem.workspace or workspace.require()) as kept:
        if not (entries := stored(kept, problem)):
            raise UsageError(f"nothing is stored for {problem.id}; `submit` or `grade` comes first")
        with Engine(problem, args.jobs) as engine, live(not args.json) as progress:
            problem = options.prepared(engine, problem, progress)
            with grade.runner(args, engine, problem, any(e.student for e in entries)) as judge:
                results = rejudge(problem, kept, entries, judge, progress)
    if args.json:
        rows = [
            codec.encode(one.report) | {"before": one.before._asdict(), "changed": one.changed}
            for one in results
        ]
        screen.show_json({"results": rows})
    else:
        screen.show(history.changes(results))
    return grade.exit_status([result.report for result in results])
