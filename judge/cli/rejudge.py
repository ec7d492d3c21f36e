from argparse import ArgumentParser, Namespace

from judge.cli import grade, options
from judge.model import codec
from judge.report import history, screen
from judge.workflows.teach.jobs import Where
from judge.workflows.teach.rejudging import rejudge


def configure(parser: ArgumentParser) -> None:
    options.add_id(parser)
    options.add_limits(parser)
    grade.add_runner(parser)


def run(args: Namespace) -> int:
    with options.judging(args, options.problem(args), args.jobs) as (prepared, progress):
        results = rejudge(prepared, Where(args.cluster, args.allow_unconfined), progress)
    if args.json:
        rows = [
            codec.encode(one.report) | {"before": one.before._asdict(), "changed": one.changed}
            for one in results
        ]
        screen.show_json({"results": rows})
    else:
        screen.show(history.changes(results))
    return grade.exit_status([result.report for result in results])
