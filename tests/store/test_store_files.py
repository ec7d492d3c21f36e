"""The store's files: who may read them, and the advice when they cannot be used."""

import contextlib
import errno
import os
import resource
import sqlite3
import stat
from unittest import mock

import pytest
from programs import ADD

from judge.store import database, trouble
from judge.store.contest import ContestStore
from judge.store.history import History, StoreError

PRIVATE = {".judge": 0o700, "history.db": 0o600, "history.db-wal": 0o600, "history.db-shm": 0o600}


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def write(history):
    with history.transaction(writing=True) as connection:
        connection.execute("INSERT INTO sources VALUES ('', randomblob(8), zeroblob(99999))")


def advice(workspace):
    with History(workspace) as history, pytest.raises(StoreError) as caught:
        write(history)
    return caught.value.text


def parts(store):
    return [store.parent, *store.parent.glob("history.db*")]


def modes(store):
    return {part.name: stat.S_IMODE(part.stat().st_mode) for part in parts(store)}


@pytest.fixture
def store(tmp_path):
    with History(tmp_path) as history:
        write(history)
    return database.location(tmp_path)


def test_a_new_store_is_private(tmp_path):
    with History(tmp_path) as history:
        write(history)
        assert modes(database.location(tmp_path)) == PRIVATE


def test_an_older_store_becomes_private_when_it_is_read(tmp_path, store):
    with History(tmp_path) as older, History(tmp_path) as history:
        write(older)
        for part in parts(store):
            part.chmod(0o755 if part.is_dir() else 0o644)
        assert history.rows("SELECT count(*) FROM sources") == [(2,)]
        assert modes(store) == PRIVATE


def test_a_linked_folder_keeps_its_mode_and_the_store_in_it_is_private(tmp_path):
    (tmp_path / "elsewhere").mkdir(0o755)
    (tmp_path / ".judge").symlink_to("elsewhere")
    with History(tmp_path) as history:
        write(history)
        assert modes(database.location(tmp_path)) == PRIVATE | {".judge": 0o755}


def test_serving_from_a_store_that_cannot_be_made_private_warns(tmp_path, store, caplog):
    store.chmod(0o644)
    with mock.patch("os.chmod", side_effect=PermissionError), ContestStore(tmp_path, None) as kept:
        kept.open(0)
    assert "cannot be made private" in caplog.text


def test_another_users_store_does_not_pass_for_an_empty_one(tmp_path, store):
    closed = mock.patch("pathlib.Path.stat", side_effect=OSError(errno.EACCES, "denied"))
    with History(tmp_path) as history, pytest.raises(StoreError, match="as its owner"), closed:
        history.entries(None)


def test_a_store_that_has_no_room_to_grow(tmp_path, store):
    with History(tmp_path) as history:
        history.rows("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="its disk is full"):
            write(history)


@pytest.mark.parametrize("code", [sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_CANTOPEN])
@pytest.mark.parametrize(
    ("cause", "words"),
    [
        (errno.ENOSPC, "free some room"),
        (errno.EDQUOT, "quota"),
        (errno.EROFS, "read-only"),
        (errno.EACCES, "no permission"),
        (errno.EIO, "check its disk"),
    ],
)
def test_where_sqlite_names_no_cause_a_trial_write_does(store, code, cause, words):
    error = sqlite3.OperationalError("any text")
    error.sqlite_errorcode = code
    with mock.patch("os.fsync", side_effect=OSError(cause, "any text")):
        assert words in trouble.describe(error, store)


def test_a_write_that_really_fails_is_not_taken_for_damage(ws):
    ws.submit(ADD)
    limit = resource.RLIMIT_FSIZE, (8192, 8192)
    said = ws.refused("history", preexec_fn=lambda: resource.setrlimit(*limit))
    assert "ulimit -f" in said and "move it away" not in said
    assert len(ws.json("history")["results"]) == 1


def test_a_locked_store(tmp_path, store, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    with contextlib.closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "another program has locked it" in advice(tmp_path)


@pytest.mark.parametrize("kept", [0, 100], ids=["its header", "its pages"])
def test_a_damaged_store(tmp_path, store, kept):
    store.write_bytes(damaged := store.read_bytes()[:kept] + b"rubbish" * 99999)
    assert "it is damaged" in advice(tmp_path)
    assert store.read_bytes() == damaged


def test_an_sqlite_that_is_too_old(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    assert "SQLite 3.24 or later" in advice(tmp_path)
