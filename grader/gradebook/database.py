"""Opens the gradebook's SQLite file, as its folder allows, and in the present format."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from grader.errors import GraderError
from grader.gradebook import schema

DEFAULT_PATH = Path("grades", "gradebook.sqlite")

# SQLite's write-ahead log needs memory that all its users share, and so a disk of this machine.
_LOCAL_DISKS = re.compile(r"ext\d|xfs|btrfs|zfs|f2fs|bcachefs|tmpfs|overlay|apfs|hfs|NTFS")
# These copy the log and the database at different times, which can lose what the log holds.
_SYNCED_FOLDERS = re.compile(
    r"Dropbox|OneDrive|Google ?Drive|Nextcloud|ownCloud|iCloud|Mobile Documents|CloudStorage|^Box$",
    re.I,
)
_NO_LOCKS = {"nolock", "nobrl", "noflock", "localflock", "local_lock=all", "local_lock=posix"}


class Unusable(GraderError):
    """The gradebook cannot be read or written, as on a full disk."""


def is_read_only(path: Path) -> bool:
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def connect(path: Path, *, durable: bool) -> sqlite3.Connection:
    """Every commit survives a killed process. With `durable`, it survives a power cut too."""
    with explained(path):
        if is_read_only(path):
            return _connect_to_read(path)
        journal = journal_mode(path)
        _keep_out_of_git(path.parent)
        connection = sqlite3.connect(path, timeout=120, isolation_level=None)
        try:
            if _format(connection, path) < schema.FORMAT:
                _upgrade(connection, path, keep_copy=True)
            _set_journal(connection, journal)
            careful = durable or journal != "WAL"
            connection.execute(f"PRAGMA synchronous = {'FULL' if careful else 'NORMAL'}")
            connection.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            connection.close()
            raise
        return connection


def journal_mode(path: Path) -> str:
    path = path.resolve()
    mounts = [
        each for each in psutil.disk_partitions(all=True) if path.is_relative_to(each.mountpoint)
    ]
    # Of two mounts in one place, the later one is in use.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    if mount and (options := _NO_LOCKS.intersection(mount.opts.split(","))):
        raise Unusable(
            f"{path} is on a network folder that is mounted with {options.pop()}, so two machines "
            "could damage it by writing at once. Keep it on this machine, with --gradebook FILE."
        )
    is_local = mount is None or _LOCAL_DISKS.fullmatch(mount.fstype)
    return "WAL" if is_local and not any(map(_SYNCED_FOLDERS.search, path.parts)) else "DELETE"


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise unusable(path, error) from None


def unusable(path: Path, error: Exception) -> Unusable:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or isinstance(
        error, sqlite3.DataError
    ):
        advice = (
            "It is damaged. Put back a copy of it, or move it away and grade the submissions "
            "again, which does not bring back marks given by hand."
        )
    elif code == sqlite3.SQLITE_READONLY:
        advice = "It or its folder is read-only. Grades can be shown and exported, but not changed."
    else:
        advice = "What it held before is unchanged; fix the cause and run the command again."
    return Unusable(f"The gradebook {path} cannot be used: {error}. {advice}")


def _connect_to_read(path: Path) -> sqlite3.Connection:
    # With no log beside it the file is complete, and SQLite must not try to make one.
    has_log = any(path.with_name(f"{path.name}-{log}").exists() for log in ("wal", "journal"))
    address = f"{path.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    connection = sqlite3.connect(address, uri=True, timeout=120, isolation_level=None)
    if _format(connection, path) < schema.FORMAT:
        with closing(connection) as original:
            connection = sqlite3.connect("", isolation_level=None)  # A temporary file.
            original.backup(connection)
        _upgrade(connection, path, keep_copy=False)
    connection.execute("PRAGMA query_only = ON")
    return connection


def _keep_out_of_git(folder: Path) -> None:
    ignore = folder / ".gitignore"
    is_ours = folder.name == DEFAULT_PATH.parent.name or not folder.exists()
    if is_ours and not ignore.exists():
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        ignore.write_text("# Student data stays out of git.\n*\n")


def _format(connection: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file."""
    found, tables, is_ours = connection.execute(
        "SELECT (SELECT user_version FROM pragma_user_version), count(*), "
        "coalesce(sum(name = 'counted'), 0) FROM sqlite_master"
    ).fetchone()
    if found > schema.FORMAT:
        raise GraderError(f"{path} was written by a newer grader. Open it with the newer version.")
    if tables and not is_ours:
        raise GraderError(f"{path} is another program's database, not a gradebook. Name another.")
    return int(found)


def _upgrade(connection: sqlite3.Connection, path: Path, keep_copy: bool) -> None:
    with transaction(connection):
        found = _format(connection, path)  # Another process may have got the lock first.
        if found == 0:
            for statement in schema.statements():
                connection.execute(statement)
        elif found == 1:
            from grader.gradebook.migration import from_format1

            if keep_copy:
                _copy_aside(path, found)
            from_format1.migrate(connection, path)
        connection.execute(f"PRAGMA user_version = {schema.FORMAT}")


def _copy_aside(path: Path, format_: int) -> None:
    copy = path.with_stem(f"{path.stem}-format{format_}")
    while copy.exists():
        copy = copy.with_stem(f"{copy.stem}-again")
    try:
        with closing(sqlite3.connect(path)) as original, closing(sqlite3.connect(copy)) as target:
            shutil.copymode(path, copy)
            original.backup(target)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise


def _set_journal(connection: sqlite3.Connection, mode: str) -> None:
    try:
        connection.execute(f"PRAGMA journal_mode = {mode}")
    except sqlite3.OperationalError as error:
        # This switch does not wait for a lock. The other connection will make it.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
