from argparse import ArgumentParser, Namespace
from pathlib import Path

import shtab

from judge.cli import main

_SPECS = "ls problems 2>/dev/null | sed -n 's/\\.ya*ml$//p' | grep -v '[^[:alnum:]._-]'"
_IDS = {
    "bash": f'_judge_ids() {{ compgen -W "$({_SPECS})" -- "$1" || compgen -f -- "$1"; }}',
    "zsh": f"_judge_ids() {{ compadd -- $({_SPECS}) || _files }}",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=list(_IDS))


def run(args: Namespace) -> int:
    parser = main.overview(in_full=True)
    _mark(parser)
    print(shtab.complete(parser, args.shell, preamble=_IDS[args.shell]))
    return 0


def _mark(parser: ArgumentParser) -> None:
    """Tells shtab which arguments are files, and which are problems."""
    for action in parser._actions:
        if action.type is Path:
            vars(action)["complete"] = shtab.FILE
        elif action.metavar == "ID":
            vars(action)["complete"] = dict.fromkeys(_IDS, "_judge_ids")
        for child in action.choices.values() if isinstance(action.choices, dict) else ():
            _mark(child)
