"""Makes a contest's logins, and checks their passwords."""

import contextlib
import itertools
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import argon2

from judge.errors import UsageError, warn
from judge.formats.sheet import Sheet
from judge.model.contest import Account
from judge.names import count_text, hint
from judge.store.contest import ContestStore
from judge.text import fold_login, tidy

_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19 << 10, parallelism=1)  # OWASP's advice
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on paper
_ID = re.compile(r"[A-Za-z0-9_]([A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?")  # a Contest API id
_LONGEST_NAME = 80
_LOGINS = ("username", "login", "team", "team name", "SIS Login ID")
_NAMES = ("name", "full name", "student")


class Login(NamedTuple):
    name: str
    password: str | None  # only when it has just been made
    admin: bool


def find(accounts: Iterable[Account], name: str) -> Account | None:
    """Returns the account of this name. Letter case and spacing do not count."""
    wanted = fold_login(name)
    return next((account for account in accounts if fold_login(account.name) == wanted), None)


def has_password(account: Account | None, password: str) -> bool:
    """Checks a password. It takes as long without an account, so timing gives no name away."""
    given = password.strip().encode(errors="replace")
    with contextlib.suppress(argon2.exceptions.VerificationError):
        return _HASHER.verify(account.password_hash, given) if account else not _HASHER.hash(given)
    return False


def listed(store: ContestStore) -> list[Login]:
    return [Login(account.name, None, account.admin) for account in store.accounts().values()]


def make(store: ContestStore, names: list[str], admin: bool) -> list[Login]:
    """Makes the accounts that do not exist yet, and returns them with their passwords.

    Hashing is slow, so it is done before the store is locked. The names are then looked up again,
    in case another command has added one meanwhile.
    """
    names, known = _valid_names(names), store.accounts()
    made = {name: _new_password() for name in names if not find(known.values(), name)}
    with store.writing():
        known = store.accounts()  # hashing took a while
        for name in names:
            if old := find(known.values(), name):
                if old.admin != admin:
                    kind = "an admin" if old.admin else "a team"
                    raise UsageError(f"{old.name} is {kind} already; choose another name")
                made.pop(name, None)
            else:
                account = Account(_free_id(name, known, names), name, admin, made[name][1])
                store.put_account(account)
                known[account.id] = account
    if kept := [name for name in names if name not in made]:
        who = kept[0] if len(kept) == 1 else count_text(len(kept), "name")
        warn(f"note: {who} had an account already; --reset gives a new password")
    return [Login(name, password, admin) for name, (password, _) in made.items()]


def add_teams(store: ContestStore, names: list[str]) -> list[Login]:
    """Makes these teams, or none of them if a name is taken."""
    if not names:
        raise UsageError("give a name for the team")
    known = store.accounts().values()
    if taken := [old.name for name in _valid_names(names) if (old := find(known, name))]:
        advice = "choose another name, or reset its password"
        raise UsageError(f"there is an account for {', '.join(taken)} already; {advice}")
    return make(store, names, admin=False)


def reset(store: ContestStore, names: list[str]) -> list[Login]:
    """Gives each account a new password, which logs it out everywhere."""
    made = {account: _new_password() for account in _existing(store, names)}
    with store.writing():
        for account, (_, hashed) in made.items():
            store.put_account(account._replace(password_hash=hashed))
    return [Login(one.name, password, one.admin) for one, (password, _) in made.items()]


def remove(store: ContestStore, names: list[str]) -> None:
    """Removes the accounts, or none of them if one has sent or received anything."""
    with store.writing():
        for account in _existing(store, names):
            if store.has_taken_part(account):
                raise UsageError(
                    f"{account.name} has taken part, so it stays; --reset locks it out"
                )
            store.remove_account(account)


def names_in(path: Path) -> list[str]:
    """Reads names from a sheet's column of logins or names, or from a bare list."""
    sheet = Sheet(path)
    column = sheet.find(*_LOGINS, *_NAMES)
    if column is None and sum(map(bool, sheet.header)) > 1:
        advice = (
            f"give its column of logins the title username, not {' or '.join(sheet.header[:3])}"
        )
        raise UsageError(f"has several columns; {advice}", path)
    names = [sheet.cell(line, column or 0) for line in sheet.lines]
    for line, name in zip(sheet.lines, names, strict=True):
        if not name:
            warn(f"note: {path.name}:{line + 1} has no name, and gets no account")
    if column is None:
        names.insert(0, sheet.header[0])
    if not any(names):
        raise UsageError("holds no names; give one on each line", path)
    return list(filter(None, names))


def _existing(store: ContestStore, names: list[str]) -> list[Account]:
    known, found = store.accounts().values(), []
    for name in _valid_names(names):
        if not (account := find(known, name)):
            raise UsageError(f"no account is called {name}; {hint(name, (a.name for a in known))}")
        found.append(account)
    return found


def _valid_names(names: list[str]) -> list[str]:
    seen: dict[str, str] = {}
    for name in map(tidy, names):
        # HTTP Basic ends a name at its first colon.
        if not 0 < len(name) <= _LONGEST_NAME or ":" in name or not name.isprintable():
            advice = f"use up to {_LONGEST_NAME} printable characters, and no colon"
            raise UsageError(f"{name!r} cannot name an account; {advice}")
        if fold_login(name) in seen:
            raise UsageError(f"{name} is given twice; two people need two names")
        seen[fold_login(name)] = name
    return list(seen.values())


def _free_id(name: str, known: dict[str, Account], names: list[str]) -> str:
    """Uses the name as the id if the Contest API allows that, and otherwise `team-N`."""
    if _ID.fullmatch(name) and name not in known:
        return name
    numbered = (f"team-{number}" for number in itertools.count(len(known) + 1))
    return next(id for id in numbered if id not in known and id not in names)


def _new_password() -> tuple[str, str]:
    """Returns a random password of 59 bits, and its hash."""
    password = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
    return password, _HASHER.hash(password)
