"""The gradebook's file is safe where it lies, or is refused with the reason."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from gradebook.test_migration import restored
from nbcourse.courses import run
from support import GRADER

from grader.errors import GraderError
from grader.gradebook import database
from grader.gradebook.book import Gradebook


def test_a_migration_first_keeps_a_copy(tmp_path):
    root = restored("native", tmp_path)
    with closing(sqlite3.connect(root / database.DEFAULT_PATH)) as sql:
        before = list(sql.iterdump())
    Gradebook(root / database.DEFAULT_PATH).close()
    with closing(sqlite3.connect(root / "grades/gradebook-format1.sqlite")) as copy:
        assert list(copy.iterdump()) == before
        assert copy.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize("damage", ["cut short", "a table", "a record"])
def test_damage_anywhere_is_told(tmp_path, damage):
    path = (root := restored("native", tmp_path)) / database.DEFAULT_PATH
    with Gradebook(path) as book:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'results'"
        start = 4096 * (book.sql.execute(query).fetchone()[0] - 1)
        if damage == "a record":
            book.sql.execute("UPDATE results SET result = '{'")
    content = path.read_bytes()
    if damage == "cut short":
        path.write_bytes(content[:50_000])
    elif damage == "a table":
        path.write_bytes(content[:start] + b"\xff" * 4096 + content[start + 4096 :])
    assert "It is damaged" in run(root, "show", "hw", "ann", status=1)


def test_another_programs_database_is_left_alone(tmp_path):
    root = restored("nbgrader", tmp_path)
    before = (root / "gradebook.db").read_bytes()
    assert "not a gradebook" in run(root, "log", "--gradebook", "gradebook.db", status=1)
    assert (root / "gradebook.db").read_bytes() == before


@pytest.mark.parametrize("migrated", [True, False])
def test_a_read_only_gradebook_can_be_read(tmp_path, migrated):
    root = restored("native", tmp_path)
    if migrated:
        Gradebook(root / database.DEFAULT_PATH).close()
    # Without its capabilities, root obeys a file's mode as others do.
    if not shutil.which("setpriv"):
        pytest.skip("it needs setpriv, from util-linux")
    plain = ["setpriv", "--bounding-set=-all"] if psutil.Process().uids().real == 0 else []
    (root / database.DEFAULT_PATH).chmod(0o400)
    (root / "grades").chmod(0o500)

    def said(*arguments):
        done = subprocess.run(
            [*plain, *GRADER, *arguments], cwd=root, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    shown, refused = said("show", "hw", "ann"), said("mark", "hw", "ann", "hw.1", "1")
    (root / "grades").chmod(0o700)
    assert shown[0] == 0 and "ann: 3.2 of 6" in shown[1]
    assert refused[0] == 1 and "is read-only" in refused[1]


@pytest.mark.parametrize(
    ("folder", "kind", "options", "journal"),
    [
        ("course", "ext4", "rw", "wal"),
        ("course", "nfs4", "rw,local_lock=none", "delete"),
        ("course", "fuse.sshfs", "rw", "delete"),
        ("Dropbox", "ext4", "rw", "delete"),
        ("course", "nfs", "rw,nolock", None),
    ],
)
def test_a_shared_folder_gets_no_write_ahead_log(
    tmp_path, monkeypatch, folder, kind, options, journal
):
    path = tmp_path / folder / "gradebook.sqlite"
    Gradebook(path).close()
    mounts = [("/", "ext4", "rw"), (str(tmp_path), kind, options)]
    mounts = [SimpleNamespace(mountpoint=m, fstype=k, opts=o) for m, k, o in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    if journal is None:
        with pytest.raises(GraderError, match="network folder that is mounted with nolock"):
            Gradebook(path)
        return
    with Gradebook(path) as book:
        assert book.sql.execute("PRAGMA journal_mode").fetchone() == (journal,)
