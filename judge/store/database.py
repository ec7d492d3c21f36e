"""Opens, creates and migrates the SQLite file in .judge/. It never replaces one."""

import contextlib
import json
import os
import sqlite3
import stat
from pathlib import Path

from judge.files import lock

APPLICATION_ID = 0x4A444745  # "JDGE"
_BUSY_SECONDS = 3
_OLDEST_SQLITE = 3, 24  # the first with INSERT ... ON CONFLICT (...) DO UPDATE
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO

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
    (
        """CREATE TABLE attempts (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, assignment TEXT,
            student BLOB NOT NULL, sender TEXT NOT NULL)""",
        "CREATE TABLE fresh_starts (assignment TEXT PRIMARY KEY, first_attempt INTEGER NOT NULL)",
        """CREATE TABLE marks (
            assignment TEXT NOT NULL, cell TEXT NOT NULL, mark REAL NOT NULL,
            PRIMARY KEY (assignment, cell))""",
        "ALTER TABLE submissions ADD COLUMN fingerprint TEXT",  # by which a repeat is known
        "CREATE INDEX by_fingerprint ON submissions (fingerprint)",
        "ALTER TABLE clarifications ADD COLUMN fingerprint TEXT",
        "ALTER TABLE results ADD COLUMN assignment TEXT",
        "ALTER TABLE results ADD COLUMN attempt INTEGER REFERENCES attempts",
        # Each result of a grading becomes an attempt of no assignment, since none was recorded.
        """INSERT INTO attempts
            SELECT id, time, NULL, CAST(student AS BLOB), sender_of(report) FROM results
            WHERE command = 'grade' AND student != ''""",
        "UPDATE results SET attempt = id WHERE id IN (SELECT id FROM attempts)",
        # A rejudge was of the last graded solution like it: in that place, or else with that id.
        "CREATE INDEX alike ON results (student, source, submission, language, command)",
        """UPDATE results SET attempt = (
            SELECT coalesce(
                max(CASE WHEN graded.place = results.place THEN graded.id END),
                max(CASE WHEN graded.problem = results.problem THEN graded.id END))
            FROM results AS graded
            WHERE graded.command = 'grade' AND graded.id < results.id
                AND (graded.student, graded.source, graded.submission, graded.language)
                    = (results.student, results.source, results.submission, results.language))
            WHERE command = 'rejudge' AND student != ''""",
        "DROP INDEX alike",
        "ALTER TABLE submissions ADD COLUMN group_results TEXT",  # so that no start reads reports
        """UPDATE submissions SET group_results = (
            SELECT groups_of(report) FROM results WHERE results.id = result AND score NOT NULL)""",
        """CREATE TABLE spells (
            contest TEXT NOT NULL, phase TEXT NOT NULL, since REAL NOT NULL, until REAL,
            is_sudden INTEGER NOT NULL)""",
        """CREATE TABLE rulings (
            id INTEGER PRIMARY KEY, contest TEXT NOT NULL, time REAL NOT NULL, admin TEXT NOT NULL,
            action TEXT NOT NULL, reason TEXT NOT NULL, team TEXT NOT NULL,
            submission INTEGER REFERENCES submissions, verdict TEXT, score REAL NOT NULL,
            out_of REAL, judges_verdict TEXT, judges_score REAL NOT NULL)""",
        """CREATE TABLE rejudges (
            id INTEGER PRIMARY KEY, contest TEXT NOT NULL, time REAL NOT NULL, admin TEXT NOT NULL,
            subject TEXT NOT NULL, moves TEXT)""",
        """CREATE TABLE rejudged (
            rejudge INTEGER NOT NULL REFERENCES rejudges,
            submission INTEGER NOT NULL REFERENCES submissions, old TEXT NOT NULL, new TEXT,
            PRIMARY KEY (rejudge, submission))""",
        "CREATE INDEX awaited ON rejudged (submission) WHERE new IS NULL",
    ),
)


class Unusable(Exception):
    """The file is not a store that this judge may touch. The text says why, and what to do."""


def location(workspace: Path) -> Path:
    return workspace / ".judge" / "history.db"


def connect(path: Path, writing: bool, durable: bool = False) -> sqlite3.Connection:
    """Opens the store, and migrates it to the current format.

    Only a `durable` connection waits for the disk, so that its writes outlast a power cut.
    """
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        found = f"this Python has SQLite {sqlite3.sqlite_version}"
        raise Unusable(f"{found}; use a Python with SQLite {oldest} or later")
    if writing and not exists(path):
        _create(path)
    _make_private(path.parent)
    connection = sqlite3.connect(
        path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        version = _version(connection)
        for ending in ("", "-wal", "-shm", "-journal"):  # only now are they known to be ours
            _make_private(os.path.realpath(path) + ending)
        if version < len(MIGRATIONS):
            if not (writing or os.access(path, os.W_OK)):
                connection = _in_memory(connection)
            with lock.on_folder(path.parent):  # SQLite does not wait its turn to switch to WAL
                _migrate(connection)
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    except BaseException:
        connection.close()
        raise
    return connection


def exists(path: Path) -> bool:
    """Tells whether there is a store.

    Raises PermissionError for one in another user's folder, which must not be taken for no store.
    """
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def is_private(path: Path) -> bool:
    return not path.stat().st_mode & _OTHER_USERS


def _create(path: Path) -> None:
    """Creates a private, empty file. SQLite gives its -wal, -shm and -journal the same mode."""
    path.parent.mkdir(0o700, exist_ok=True)
    (path.parent / ".gitignore").write_text("*\n")
    with lock.on_folder(path.parent):  # closing the file would drop a migrating thread's locks
        path.touch(0o600)


def _make_private(part: Path | str) -> None:
    """Takes away other users' access to a file or folder of the store.

    The store holds sources and password hashes, and earlier releases let every user read it. A link
    is left alone, because a linked folder may hold other things than ours. Where modes cannot be
    changed, as on a read-only disk, the store is still used.
    """
    with contextlib.suppress(OSError):
        mode = os.lstat(part).st_mode
        if mode & _OTHER_USERS and (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
            os.chmod(part, stat.S_IMODE(mode) & ~_OTHER_USERS)


def _in_memory(connection: sqlite3.Connection) -> sqlite3.Connection:
    """Copies an older store that cannot be written, so that the copy can be migrated and read."""
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.backup(copy)
    connection.close()
    return copy


def _version(connection: sqlite3.Connection) -> int:
    """Returns the store's format. Raises Unusable for a newer one, or another program's file."""
    version, owner, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > len(MIGRATIONS):
        raise Unusable(f"it has format {version}, from a newer judge; upgrade this one")
    if tables and owner != APPLICATION_ID:
        raise Unusable("it is another program's database; move it away")
    return int(version)


def _migrate(connection: sqlite3.Connection) -> None:
    """Takes all the steps in one transaction, so a judge that is killed leaves the old format."""
    connection.execute("PRAGMA journal_mode = WAL")
    connection.create_function("sender_of", 1, _sender_of)
    connection.create_function("groups_of", 1, _groups_of)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[_version(connection) :]:  # another judge may have been faster
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _sender_of(report: str) -> str:
    """Returns a stored report's sender as JSON. Not every SQLite has functions for that."""
    try:
        return json.dumps(json.loads(report)["sender"] or {})
    except (ValueError, LookupError, TypeError):  # it is damaged, or from before senders were kept
        return "{}"


def _groups_of(report: str) -> str | None:
    """Returns the results of a stored report's groups as JSON."""
    try:
        return json.dumps(json.loads(report)["groups"])
    except (ValueError, LookupError, TypeError):  # it is damaged
        return None
