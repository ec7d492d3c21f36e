"""The SQLite file in .judge/: opened, created or migrated, and never replaced."""

import os
import sqlite3
from pathlib import Path

from judge.files import lock

APPLICATION_ID = 0x4A444745  # "JDGE"
_BUSY_SECONDS = 3

# Step n takes a store from format n to n + 1. Add a step; never change one that is released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE sources (
            digest TEXT NOT NULL, name BLOB NOT NULL, content BLOB NOT NULL,
            PRIMARY KEY (digest, name))""",
        """CREATE TABLE results (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, command TEXT NOT NULL,
            problem TEXT NOT NULL, state TEXT NOT NULL,
            student TEXT NOT NULL, submission TEXT NOT NULL, language TEXT NOT NULL,
            source TEXT NOT NULL, main BLOB NOT NULL,
            verdict TEXT NOT NULL, score REAL, cpu_time REAL NOT NULL,
            unfinished TEXT, report TEXT NOT NULL)""",
        "CREATE INDEX unfinished ON results (unfinished) WHERE unfinished IS NOT NULL",
    ),
    (
        "ALTER TABLE results ADD COLUMN place TEXT",  # tells problems of one id apart
        "ALTER TABLE results ADD COLUMN solution TEXT",  # how its source's files fit together
        "CREATE INDEX by_problem ON results (problem)",
    ),
    (
        "CREATE TABLE contests (id TEXT PRIMARY KEY, opened REAL NOT NULL, thaw REAL, froze REAL)",
        """CREATE TABLE accounts (
            contest TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
            admin INTEGER NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (contest, id))""",
        """CREATE TABLE sessions (
            contest TEXT NOT NULL, digest TEXT PRIMARY KEY, account TEXT NOT NULL)""",
        """CREATE TABLE submissions (
            id INTEGER PRIMARY KEY, contest TEXT NOT NULL, time REAL NOT NULL, team TEXT NOT NULL,
            problem TEXT NOT NULL, language TEXT NOT NULL, name TEXT NOT NULL,
            source TEXT NOT NULL, solution TEXT NOT NULL, queued INTEGER NOT NULL DEFAULT true,
            result INTEGER REFERENCES results, earned REAL, started REAL, error TEXT)""",
        """CREATE TABLE clarifications (
            id INTEGER PRIMARY KEY, contest TEXT NOT NULL, time REAL NOT NULL, text TEXT NOT NULL,
            sender TEXT, recipient TEXT, problem TEXT, reply_to INTEGER)""",
    ),
)


class Unusable(Exception):
    """The file is not a store that this version may touch."""


def location(workspace: Path) -> Path:
    return workspace / ".judge" / "history.db"


def connect(path: Path, writing: bool, durable: bool = False) -> sqlite3.Connection:
    """Only a `durable` connection waits for the disk, so that its writes outlast a power cut."""
    if writing and not path.exists():
        path.parent.mkdir(exist_ok=True)
        (path.parent / ".gitignore").write_text("*\n")
    connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if _version(connection) < len(MIGRATIONS):
            if not (writing or os.access(path, os.W_OK)):
                connection = _in_memory(connection)
            with lock.on_folder(path.parent):  # SQLite does not wait its turn to switch to WAL
                _migrate(connection)
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    except BaseException:
        connection.close()
        raise
    return connection


def _in_memory(connection: sqlite3.Connection) -> sqlite3.Connection:
    """A copy, through which an older store can be read where it cannot be changed."""
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.backup(copy)
    connection.close()
    return copy


def _version(connection: sqlite3.Connection) -> int:
    version, owner, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > len(MIGRATIONS):
        raise Unusable(f"it has format {version}, from a newer judge")
    if tables and owner != APPLICATION_ID:
        raise Unusable("it is another program's database")
    return int(version)


def _migrate(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[_version(connection) :]:  # another judge may have been faster
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
