from argparse import ArgumentParser, Namespace
from pathlib import Path

from judge import extras
from judge.cli import options
from judge.errors import UsageError
from judge.formats import sets
from judge.report import screen
from judge.store.contest import ContestStore


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("set", metavar="SET", help="a set's id or path")
    add("names", nargs="*", metavar="NAME", help="default: list the accounts")
    add("--from", dest="sheet", type=Path, metavar="CSV", help="a sheet or a list of names")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--admin", action="store_true", help="for the jury (default name: admin)")
    either("--reset", action="store_true", help="give them new passwords")
    either("--remove", action="store_true", help="remove those that have sent nothing")
    options.add_json(parser)


def run(args: Namespace) -> int:
    extras.require("server", "accounts needs the server's libraries")
    from judge.workflows.contest import accounts

    problems = sets.require(args.set)
    assert problems.path
    names = args.names + (accounts.names_in(args.sheet) if args.sheet else [])
    if not names and (args.reset or args.remove):
        raise UsageError("name the accounts to change")
    with ContestStore(sets.home_of(problems.path), problems.path) as store:
        if args.remove:
            accounts.remove(store, names)
            logins = accounts.listed(store)
        elif args.reset:
            logins = accounts.reset(store, names)
        elif names or args.admin:
            logins = accounts.make(store, names or ["admin"], args.admin)
        else:
            logins = accounts.listed(store)
    if args.json:
        screen.show_json({"accounts": [login._asdict() for login in logins]})
    elif logins:
        rows: list[list[screen.Cell]] = [
            [(name, "bold"), word or "", "admin" * admin] for name, word, admin in logins
        ]
        screen.show(screen.table(rows))
        if logins[0].password:
            screen.say("Hand the passwords out now: only their hashes are kept.")
    elif not names and not args.admin:
        screen.say(
            f"{problems.id} has no accounts; make them with `judge accounts {args.set} NAME...`"
        )
    return 0
