"""For root in a container: each student process is a user of its own, whom files' modes keep out.

Root's Python is often inside a folder that other users cannot enter, such as /root. No mode is
changed for that. The child keeps a descriptor for what lies behind that folder, and reaches it
through /proc.
"""

import contextlib
import errno
import os
import pwd
import resource
import secrets
import socket
import stat
from collections.abc import Iterator
from pathlib import Path

from grader.limits import Limits
from grader.runtime.sandbox import linux
from grader.runtime.sandbox.readable import TEMPORARY_FOLDERS, Policy

_SPARE_IDS = range(50_000, 60_000)  # Above those of people, and a container can still map them.


class OwnUser:
    def __init__(self, policy: Policy) -> None:
        entrances = {_behind_closed_folder(Path(path)) for path in policy.readable}
        self.descriptors = {str(path): os.open(path, os.O_PATH) for path in entrances if path}

    def enter(self, limits: Limits, user: int) -> None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        linux.own_proc_entries()
        os.umask(0o077)  # The filter keeps it so, and no other student can read this one's files.
        linux.limit(resource.RLIMIT_NPROC, limits.processes + 1)

    def detours(self) -> dict[str, str]:
        """For each folder behind a closed one, the path by which the child can reach it."""
        return {path: f"/proc/{os.getpid()}/fd/{fd}" for path, fd in self.descriptors.items()}


def _behind_closed_folder(path: Path) -> Path | None:
    """The part of `path` just below the last folder that other users cannot enter."""
    for part in (path, *path.parents):
        if not part.parent.stat().st_mode & stat.S_IXOTH:
            return part
    return None


class SpareUser:
    """A user id that no person and no other student process has, until it is released."""

    def __init__(self) -> None:
        # The kernel gives a socket's name to one process at a time, and frees it when that ends.
        self._reservation = socket.socket(socket.AF_UNIX)
        owners = {owner for _, owner in _temporary_files()}
        for _ in range(100):
            self.id = secrets.choice(_SPARE_IDS)
            if self.id not in owners and not _is_a_person(self.id):
                with contextlib.suppress(OSError):
                    self._reservation.bind(f"\0grader-user-{self.id}")
                    return
        raise OSError(errno.EUSERS, "no spare user id could be reserved")

    def stray_files(self) -> list[Path]:
        """What this user has put in the folders that every user may write to."""
        return [path for path, owner in _temporary_files() if owner == self.id]

    @contextlib.contextmanager
    def acted_as(self) -> Iterator[None]:
        """For this thread's use of files: in a container, even root cannot read another's /proc."""
        group, user = linux.libc.setfsgid(self.id), linux.libc.setfsuid(self.id)
        try:
            yield
        finally:
            linux.libc.setfsuid(user)
            linux.libc.setfsgid(group)

    def release(self) -> None:
        self._reservation.close()


def _is_a_person(user: int) -> bool:
    try:
        pwd.getpwuid(user)
    except KeyError:
        return False
    return True


def _temporary_files() -> list[tuple[Path, int]]:
    found = []
    for folder in (*TEMPORARY_FOLDERS, "/run/lock"):
        for path in Path(folder).glob("*"):
            with contextlib.suppress(FileNotFoundError):
                found.append((path, path.lstat().st_uid))
    return found
