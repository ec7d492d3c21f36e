import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.authoring.prepare import prepare
from judge.cli import given, loading, options
from judge.errors import CompileError
from judge.judging.console import Console
from judge.judging.events import Building
from judge.judging.executor import Executor
from judge.model import Verdict
from judge.report import run as ending
from judge.report import screen, submission
from judge.report.live import live
from judge.report.streams import LiveOutput
from judge.sandbox.blob import Blob
from judge.workflows.solve import run as running


def configure(parser: ArgumentParser) -> None:
    options.add_file(parser)
    either = parser.add_mutually_exclusive_group()
    text = "the input, with \\n for a line break (default: standard input)"
    either.add_argument("--input", metavar="TEXT", help=text)
    either.add_argument("--input-file", type=Path, metavar="F", help="a file with the input")
    either.add_argument("--case", metavar="NAME", help="take the input of this case")
    options.add_debug(parser)


def run(args: Namespace) -> int:
    target = loading.find_target(args.file, args.problem, args.language)
    program = target.program
    problem = target.load_problem(options.limit_flags(args), spec_optional=not args.case)
    flagged = given.from_flags(args.input, args.input_file)
    with Executor(1) as executor:
        try:
            with live() as progress:
                prepared = prepare(executor, problem, progress)
                case = prepared.problem.new_case("", program.path)
                if args.case:
                    case, flagged = running.named_case(prepared.problem, args.case)
                progress(Building(program.path.name))
                built = running.build(prepared, program, options.variant(args))
        except CompileError as error:
            screen.say(str(error))
            screen.show([[screen.verdict(Verdict.CE), "  does not compile"]], sys.stderr)
            return 1
        screen.show(submission.warnings(built.warnings), sys.stderr)
        source = flagged or given.whole_or_coming()
        whole, typed = (source, None) if isinstance(source, Blob) else (Blob.of(), source)
        output, errors = LiveOutput(sys.stdout), LiveOutput(sys.stderr)
        result = running.run(prepared, built, case, whole, Console(output, errors, typed))
    if output.left_line_open_on(sys.stderr) or errors.left_line_open_on(sys.stderr):
        screen.say("")
    screen.show(ending.lines(result), sys.stderr)
    return options.exit_status([result.verdict])
