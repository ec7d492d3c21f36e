import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge import extras
from judge.cli import loading, options
from judge.errors import UsageError, warn
from judge.formats import sets, workspace
from judge.judging.executor import Executor
from judge.model.contest import OWNER
from judge.model.problem_set import ProblemSet
from judge.names import count_text
from judge.report import screen
from judge.report.live import live
from judge.workflows.contest.clock import Clock, date_text
from judge.workflows.contest.contest import running

if TYPE_CHECKING:
    from judge.web.server import Server


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    text = "a set's id or path, to run as a contest (default: your workspace, for you alone)"
    add("set", nargs="?", metavar="SET", help=text)
    text = "the address to listen on; 0.0.0.0 lets other machines in (default: 127.0.0.1)"
    add("--host", default="127.0.0.1", metavar="H", help=text)
    text = "0 takes a free one (default: 8000)"
    add("--port", type=options.port, default=8000, metavar="N", help=text)
    add("--public", action="store_true", help="show the scoreboard and the API with no login")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, or `local`")
    options.add_jobs(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    with opened(args, Clock()) as server:
        _announce(args, server)
        server.run_until_stopped()
    return 0


@contextlib.contextmanager
def opened(args: Namespace, clock: Clock) -> Iterator["Server"]:
    """Yields the server that the arguments ask for. It listens, but does not answer yet."""
    extras.require("server", "serve needs its libraries")
    problems = sets.require(args.set) if args.set else None
    home = sets.home_of(problems.path) if problems and problems.path else workspace.require()
    if problems and args.public and problems.scoreboard == "hidden":
        text = "--public would show what `scoreboard: hidden` hides; leave one of them out"
        raise UsageError(text, problems.path)
    for problem in problems.problems if problems else ():
        loading.announce_and_limit(problem)
    with Executor(args.jobs) as executor:
        executor.prestart()
        from judge.web import guard, server

        if not problems and (args.public or args.host not in guard.LOOPBACK):
            advice = "name a SET to let others in, or reach it through `ssh -L`"
            raise UsageError(f"your workspace is served on loopback, to you alone; {advice}")
        with contextlib.ExitStack() as stack:
            listener = stack.enter_context(server.listen(args.host, args.port))
            with live(not args.json) as progress:
                opening = running(executor, home, problems, args.cluster, progress, clock)
                contest = stack.enter_context(opening)
            if problems:
                _note_open_marks(problems)
            yield server.Server(contest, listener, args.public)


def _note_open_marks(problems: ProblemSet) -> None:
    """A set that is scored by points may be a homework, whose marks are seldom meant to be open."""
    if problems.scoring != "icpc" and not problems.scoreboard:
        advice = "write `scoreboard: hidden` in the set, or `scoreboard: visible` if you mean it"
        warn(f"note: every student sees every mark; {advice}")


def _announce(args: Namespace, server: "Server") -> None:
    from judge.web.guard import LOOPBACK

    contest, url = server.contest, server.link
    if args.json:
        screen.show_json({"url": url})
        return
    view = contest.view(OWNER)
    lines: list[screen.Line] = [[(view.set.title or view.set.id, "bold"), " is at"], [f"  {url}"]]
    if not contest.is_alone:
        timetable = view.timetable
        moments = {"Start": timetable.start, "Freeze": timetable.freeze, "End": timetable.end}
        if view.cutoff > timetable.end:  # with late work and the longest extension
            moments["Cutoff"] = view.cutoff
        if view.set.reveal:
            moments["Reveal"] = view.cutoff
        for name, time in moments.items():
            if time < float("inf"):
                passed = ", which has passed" if time < view.now - 60 else ""
                lines.append([(f"{name:8}", "dim"), date_text(time), passed])
        lines.append([("Logins  ", "dim"), count_text(len(view.teams), "team")])
        if len(view.teams) == len(contest.ledger.accounts):
            lines.append([f"There is no admin; run `judge accounts {args.set} --admin`."])
        if args.host in LOOPBACK:
            lines.append(["Only this machine can reach it; --host 0.0.0.0 lets others in."])
    screen.show([*lines, [("Ctrl-C stops.", "dim")]])
