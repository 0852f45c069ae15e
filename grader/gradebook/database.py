"""Opens the gradebook's SQLite file and brings it to the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderError
from grader.gradebook import schema

DEFAULT_PATH = Path("grades", "gradebook.sqlite")


class Unusable(GraderError):
    """The gradebook cannot be read or written, as on a full disk."""


def connect(path: Path, *, durable: bool) -> sqlite3.Connection:
    """Every commit survives a killed process. With `durable`, it survives a power cut too."""
    with explained(path):
        ignore = path.parent / ".gitignore"
        ours = path.parent.name == DEFAULT_PATH.parent.name or not path.parent.exists()
        if ours and not ignore.exists():
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            ignore.write_text("# Student data stays out of git.\n*\n")
        connection = sqlite3.connect(path, timeout=120, isolation_level=None)
        try:
            _migrate(connection, path)
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            connection.close()
            raise
        return connection


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() > schema.FORMAT:
        raise GraderError(f"{path} was written by a newer grader. Upgrade grader to open it.")
    if version() < schema.FORMAT:
        with transaction(connection):
            # The version is read again, as another process may have got the lock first.
            if version() == 0:
                for statement in schema.statements():
                    connection.execute(statement)
            elif version() == 1:
                from grader.gradebook.migration import from_format1

                from_format1.migrate(connection)
            connection.execute(f"PRAGMA user_version = {schema.FORMAT}")
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # This switch does not wait for a lock. The other connection will make it.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise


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
        advice = "What it held before is unchanged; fix the cause and run the command again."
        raise Unusable(f"The gradebook {path} cannot be used: {error}. {advice}") from None
