from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge.cli import given, loading, options
from judge.errors import short_path
from judge.formats import load, short_ids, workspace
from judge.judging.events import Stage
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.report import failure, screen
from judge.report.live import live
from judge.sandbox.blob import Blob
from judge.text import decode_output
from judge.workflows.author.cases import add_case, answer_note, check_patterns


def configure(parser: ArgumentParser) -> None:
    options.add_optional_id(parser)
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: the next number")
    for part, default in (("input", "standard input"), ("answer", "what the reference prints")):
        either = parser.add_mutually_exclusive_group()
        text = f"the {part}, with \\n for a line break (default: {default})"
        either.add_argument(f"--{part}", metavar="TEXT", help=text)
        either.add_argument(
            f"--{part}-file", type=Path, metavar="F", help=f"a file with the {part}"
        )
    parser.add_argument("--group", default="", metavar="G", help="the group to put it in")
    options.add_json(parser)


def run(args: Namespace) -> int:
    problem_name, case_name = _problem_and_case(args.problem, args.name)
    problem, listing = loading.load_outline(problem_name)
    answer = given.from_flags(args.answer, args.answer_file)
    if args.answer_file:
        check_patterns(problem, answer, args.answer_file)
    text = given.from_flags(args.input, args.input_file) or given.standard_input()
    if not answer and any(one.is_brute_force for one in problem.authoring.expectations):
        problem = load.load(problem.path)  # a brute force is tried on the cases before it answers
    with Executor(1) as executor, live(not args.json) as progress:
        prepared = PreparedProblem(executor, problem)
        progress(Stage("adding the case"))
        added = add_case(prepared, case_name, args.group, text, answer, listing)
    if note := answer_note(problem, added.input, added.answer):
        screen.say(f"note: {note}")
    if args.json:
        screen.show_json({"problem": problem.id, **added._asdict()})
        return 0
    screen.show([["Added ", (short_path(added.input), "bold"), f" and {added.answer.name}"]])
    if not answer and not problem.interactor:
        start = decode_output(Blob.open(added.answer).read(0, 4096))
        screen.show(failure.section("Answer, from the reference", start))
    return 0


def _problem_and_case(first: str | None, second: str | None) -> tuple[str | None, str | None]:
    """Inside submissions/ID/, a lone word names the case, unless it is a whole id or a path."""
    if not first or second or not (here := workspace.current()):
        return first, second
    if load.is_whole(first, home := workspace.require()):
        return first, second
    if short_ids.matches(home, first):
        screen.say(f"note: {first} names the new case; for a problem, give the whole id")
    return here, first
