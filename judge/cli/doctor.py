import platform
import re
from argparse import ArgumentParser, Namespace

from judge.cli import options
from judge.files import cache
from judge.formats import workspace
from judge.judging.events import Stage
from judge.report import screen
from judge.report.live import live
from judge.report.screen import Cell
from judge.workflows.doctor import Status, examine

_STYLES = {Status.OK: "green", Status.FAILED: "red"}
_TIER_STYLES = {"full": "green", "partial": "yellow", "none": "red"}


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)


def run(args: Namespace) -> int:
    with live(not args.json) as progress:
        progress(Stage("testing each language"))
        confinement, languages = examine(workspace.find())
    tier, gaps = confinement.tier, confinement.gaps
    status = int(any(language.status is Status.FAILED for language in languages))
    if args.json:
        sandbox: dict[str, object] = {"sandbox": tier, "gaps": gaps, "advice": confinement.advice}
        sandbox |= {**confinement._asdict(), "cache": cache.root()}
        screen.show_json(sandbox | {"languages": [language._asdict() for language in languages]})
        return status

    landlock = f"Landlock ABI {confinement.landlock}" if confinement.landlock else "no Landlock"
    kernel = f"{platform.system()} {platform.release()}"
    why = f"{kernel}, {landlock}, {'seccomp' if confinement.seccomp else 'no seccomp'}"
    screen.show([["Sandbox  ", (tier, f"bold {_TIER_STYLES[tier]}"), f" ({why})"]])
    reach = [f"a submission can {gap}" for gap in gaps]
    if confinement.advice:
        reach.append(f"for the full sandbox, {confinement.advice}")
    safe = "files, sockets and other processes are out of a submission's reach"
    screen.show([*screen.block("\n".join(reach) or safe, indent=" " * 9)])
    rows: list[list[Cell]] = []
    for one in languages:
        number = re.search(r"(?<![\d.])\d+\.\d+(\.\d+)?", one.version)
        version = number[0] if number else one.version[:8]
        program = one.program if len(one.program) <= 48 else f"…{one.program[-47:]}"
        about: Cell = [(f"{version:9}", "dim"), (program, "")] if program else one.message
        rows.append([one.language, (one.status, _STYLES.get(one.status, "yellow")), about])
    screen.show([[f"Cache    {cache.root()}"], [], *screen.table(rows)])
    for one in languages:
        if one.status is Status.FAILED:
            screen.show([[], [(one.language, "bold")], *screen.block(one.message)])
    return status
